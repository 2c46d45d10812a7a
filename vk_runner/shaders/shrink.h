/* Edits that make a module simpler, for the reducer. They change what it computes, and some leave
 * it invalid. */
#pragma once

#include "ir/ir.h"

typedef enum Shrink {
    SHRINK_DELETE,     /* an instruction whose result, if any, is unused: a store, say */
    SHRINK_TO_ZERO,    /* a scalar or vector becomes 0 or false */
    SHRINK_TO_OPERAND, /* a value becomes its first non-constant operand of the same type */
    SHRINK_TO_ONE,
    SHRINK_COUNT,
} Shrink;

/* The instructions that an edit applies to are its sites, numbered in the module's order. This
 * edits those from `first` up to `end`, and returns how many there were in all. */
uint32_t shrink_module(Module *module, Shrink edit, uint32_t first, uint32_t end);
