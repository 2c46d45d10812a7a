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

    const Function *function; /* the original that is being copied */
    bool *is_named;           /* by order: the blocks that have a copy */
    uint32_t next_order;
    bool has_stubs;
} Replica;

/* Copies all but the functions' blocks. The Replica lives in the context's scratch arena. */
Replica *replica_begin(Context *context, const Module *original);
/* Call it after globals of the copy have been replaced by others. */
void replica_follow_globals(Replica *replica);

/* A function's code is copied by following its edges, so what no copied edge leads to costs
 * nothing:
 *
 *     replica_begin_function(r, function);
 *     while ((block = replica_next_block(r)))
 *         ...replicate_insts, and then the edges and the merge instruction that are wanted...
 *
 * The original must have had cfg_require. */
void replica_begin_function(Replica *replica, const Function *original);
/* The original's next block in structured order that an edge of the copy leads to, or NULL. */
const Block *replica_next_block(Replica *replica);
/* Copies a run of that block's instructions, and returns their number. `end` may be NULL. A phi has
 * operands only for the edges that are copied. */
uint32_t replicate_insts(Replica *replica, const Inst *first, const Inst *end);
void replicate_edge(Replica *replica, const Block *original, uint32_t succ);
void replicate_merge(Replica *replica, const Block *original);

/* Sets the operands that are still open. A value that was left out becomes poison. */
void replica_link_pending(Replica *replica);

static inline Inst *replica_of(const Replica *replica, const Inst *original)
{
    return replica->copies[original->index];
}
