/* Freezing some constants. What is derived from them is left to derived.h. */
#pragma once

#include "passes/spec_constants/variant.h"

void freeze_named(const PassRun *run); /* by its argument, "ID:VALUE,..." */
void freeze_at_bytes(const PassRun *run, const RawValue *values, size_t count);
