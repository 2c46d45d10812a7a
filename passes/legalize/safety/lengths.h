/* How many elements there are, where that is not known before the shader runs. */
#pragma once

#include "ir/builder.h"

/* Refuses the module, and names the variable behind the pointer. */
_Noreturn void refuse_access(Module *module, Inst *pointer, const char *reason);

/* Of an array that has a size, a vector or a cooperative matrix; else NULL. A matrix counts the
 * elements that one invocation holds. */
Inst *build_type_length(Builder *b, Inst *type);
/* Of `type`, which operand `position` of `chain` indexes. Refuses if it cannot be measured. */
Inst *build_length(Builder *b, Inst *chain, uint32_t position, Inst *type);
