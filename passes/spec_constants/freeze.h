/* Freezing some constants. What is derived from them is left to derived.h. */
#pragma once

#include "passes/spec_constants/derived.h"
#include "passes/spec_constants/variant.h"

Frozen freeze_named(const PassRun *run); /* by its argument, "ID:VALUE,..." */
Frozen freeze_at_bytes(const PassRun *run, const RawValue *values, size_t count);
