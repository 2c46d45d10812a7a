/* Freezing some constants. What is derived from them is left to derived.h. */
#pragma once

#include "passes/spec_constants/derived.h"
#include "passes/spec_constants/variant.h"

/* By its argument, "ID:VALUE,...". Warns of an id that is neither the module's nor in `known`. */
Frozen freeze_named(const PassRun *run, WordList known);
Frozen freeze_at_bytes(const PassRun *run, const RawValue *values, size_t count);
