/* The memory operands of OpLoad, OpStore and OpCopyMemory, and memory semantics. */
#pragma once

#include "ir/ir.h"

/* Turns an OpCopyMemory into a store, of a new load before it, which is returned. Each keeps the
 * memory operands that apply to it. */
Inst *split_copy_memory(Inst *copy);
/* Whether an OpCopyMemory has no memory operands, and moves what a value of one type can hold. */
bool copy_is_of_one_value(const Inst *copy);

#define MEMORY_ORDERS \
    ((uint32_t)(SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | \
                SpvMemorySemanticsAcquireReleaseMask | \
                SpvMemorySemanticsSequentiallyConsistentMask))

/* The strongest order that Vulkan allows in the semantics at operand `at` of an atomic or a
 * barrier. Only what reads can acquire, and only what writes can release. */
uint32_t strongest_order(const Inst *inst, uint32_t at);
