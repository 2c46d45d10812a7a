/* A copy of a whole module in another context, made piece by piece so that the caller can leave
 * code out. The original is only read, so any number of threads may copy it at once. It must
 * outlive the copy, which shares its strings and annotations.
 *
 * Each instruction keeps its `index`, so a table that was made for the original serves every copy.
 */
#pragma once

#include "ir/ir.h"

/* An operand whose definition had no copy yet. */
typedef struct PendingOperand {
    Operand *operand;
    const Inst *original;
} PendingOperand;

typedef struct Replica {
    Module *module;
    const Module *original;
    Inst **copies; /* by index: what stands for each of the original's instructions, or NULL */
    VEC(PendingOperand) pending;
    const Location *latest_location, *latest_location_copy;
} Replica;

/* Copies all but the functions' blocks. The Replica lives in the context's scratch arena. */
Replica *replica_begin(Context *context, const Module *original);
/* Call it after globals of the copy have been replaced by others. */
void replica_follow_globals(Replica *replica);
/* Copies a function's blocks, empty but with their edges and roles. The original must have had
 * cfg_require. */
void replicate_blocks(Replica *replica, const Function *original);
/* Appends a copy to the copy of its block. Each block needs at least its terminator. */
Inst *replicate_inst(Replica *replica, const Inst *original);
void replicate_code(Replica *replica, const Block *original); /* that, for a whole block */
/* Sets the operands that are still open. A value that was left out becomes poison. */
void replica_link_pending(Replica *replica);

static inline Inst *replica_of(const Replica *replica, const Inst *original)
{
    return replica->copies[original->index];
}
