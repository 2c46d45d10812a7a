/* The memory operands of OpLoad, OpStore and OpCopyMemory. */
#pragma once

#include "ir/ir.h"

/* Of a load or a store. */
bool access_is_volatile(const Inst *access);

/* Replaces an OpCopyMemory by a load, which is returned, and a store after it. Each keeps the
 * memory operands that apply to it. */
Inst *split_copy_memory(Inst *copy);
