/* Where a pointer leads, and what is done with it. */
#pragma once

#include "ir/ir.h"

/* Whether every index of an access chain is a constant within the bounds of its type. */
bool chain_is_static(const Inst *chain);

/* Memory that nothing writes while the shader runs. NonWritable is not enough: another descriptor
 * may lead to the same buffer. */
bool memory_is_constant(const Inst *root, SpvStorageClass storage);

/* For two pointers into memory of one kind. `shared`: distinct variables may overlap. */
bool may_alias(const Inst *a, const Inst *b, bool shared);

/* Appends the uses of a pointer and of the access chains and copies made from it, but for those
 * that make such a chain or copy. The list is in the scratch arena. */
typedef VEC(Operand *) AccessList;
void collect_accesses(Module *module, Inst *pointer, AccessList *accesses);

/* A place where an id is used. Unlike an Operand, it outlasts a call's gaining arguments. */
typedef struct Use {
    Inst *user;
    uint32_t index;
} Use;

typedef VEC(Use) UseList;

/* The uses inside functions as they are now, in the scratch arena. */
UseList uses_in_code(Module *module, const Inst *def);
