/* Edits of pointers and of the accesses through them. Most shorten the way from an access to the
 * variable that it reaches. */
#pragma once

#include "ir/ir.h"

/* A copy of a pointer, or an access chain without indices. */
bool inst_is_pointer_alias(const Inst *inst);
/* Replaces such an alias by its source, unless their types differ or a decoration forbids it. */
void forward_pointer_alias(Module *module, Inst *alias);
/* Forwards every alias. Runs of them may be of any length; without them, the way to a pointer's
 * root is no longer than its type is deep. */
void forward_pointer_copies(Module *module);
/* Returns whether it could join a chain with the one that is its base:
 *
 *     chain(chain(v, i), j)    =>    chain(v, i, j)
 */
bool merge_with_base(Module *module, Inst *chain);
/* Makes a chain go from `base` through `index`, unless that is NULL, and then through its own
 * operands from `first_kept` on. */
void rebase_chain(Module *module, Inst *chain, Inst *base, Inst *index, uint32_t first_kept);
/* Deletes a chain that nothing uses, and so on down its bases. */
void delete_unused_chains(Module *module, Inst *pointer);

/* Gives a new load or store the memory operands and decorations of `model`, whose work it does in
 * whole or in part, and returns it. The caller lowers Aligned for a part that needs it. */
Inst *access_like(Module *module, Inst *access, const Inst *model);

/* A phi or select that chooses as `choice` does, for something that travels with the pointer or
 * handle that it chooses. All its options start as `value`. */
Inst *build_choice_like(Inst *choice, Inst *value);

/* Lets a pointer's type, and the aggregate behind it, go unwritten if nothing else uses them. */
void unpin_type_of(const Inst *pointer);
