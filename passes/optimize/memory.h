/* What the optimizer may assume about memory. */
#pragma once

#include "passes/optimize/optimizer.h"

/* Whether every index of an access chain is a constant within the bounds of its type. */
bool chain_is_static(const Inst *chain);

/* Memory that nothing writes while the shader runs. NonWritable is not enough: another descriptor
 * may lead to the same buffer. */
bool memory_is_constant(const Inst *root, SpvStorageClass storage);

/* A load or store that only moves a value: neither volatile nor coherent, and not a builtin that
 * changes by itself. Only these are merged, forwarded or moved. */
bool access_is_plain(const Optimizer *o, const Inst *access);
/* The same for its own memory operands, and a value of exactly the pointee's type. */
bool access_is_simple(const Inst *access);

/* Whether an instruction must stay although nothing uses its result. */
bool has_effect(const Optimizer *o, const Inst *inst);

/* For two pointers into memory of one kind. `shared`: distinct variables may overlap. */
bool may_alias(const Inst *a, const Inst *b, bool shared);

/* Appends the uses of a pointer and of the access chains and copies made from it, but for those
 * that make such a chain or copy. The list is in the scratch arena. */
typedef VEC(Operand *) UseList;
void collect_accesses(Module *module, Inst *pointer, UseList *accesses);

/* Rewrites an OpCopyMemory without memory operands as a load and a store. */
bool expand_copy_memory(Inst *copy);
