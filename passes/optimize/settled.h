/* Tells which instructions have changed since they were simplified: in an earlier round, or in the
 * module that this one is a copy of (ir/replica.h).
 *
 * An instruction's fingerprint is a hash of its opcode and operands. Comparing it with the one that
 * was noted finds a change whichever step made it, so no edit has to report one. A change that the
 * hash misses costs a simplification, and nothing else.
 *
 * Most blocks of a large variant need not even be looked at. Those that no frozen constant has
 * reached start out with `is_as_prepared`, and the first brief round skips them. The simplifier
 * clears that flag wherever its own changes lead. Other steps do not, so no later round uses it. */
#pragma once

#include "passes/optimize/optimize.h"

struct Settled {
    /* Whether it is a change when an operand loses its other users, or the instruction's first
     * user becomes another kind. Rules wait for both, and a round's sweep brings them about. */
    bool watches_uses;
    uint32_t count, capacity;
    uint32_t fingerprints[]; /* by index */
};

/* An operand's opcode counts too, since rules look that far, and may rewrite one in place. */
static inline uint32_t fingerprint(const Settled *settled, const Inst *inst)
{
    uint32_t hash = inst->opcode;
    if (settled->watches_uses && inst->uses)
        hash += (uint32_t)inst->uses->user->opcode << 16;
    EACH_OPERAND(operand, inst) {
        const Inst *def = operand->def;
        hash = hash * 0x9E3779B1U + (def ? def->index * 8191 + def->opcode : operand->literal);
        if (settled->watches_uses && def && def->block)
            hash += inst_has_one_use(def) ? 0x85EBCA6BU : 0;
    }
    return hash;
}

/* For rounds: `old`, which may be NULL, with room for all the instructions that exist now. */
Settled *settled_with_room(Module *module, Settled *old);

static inline void settle(Settled *settled, const Inst *inst)
{
    if (inst->index < settled->count)
        settled->fingerprints[inst->index] = fingerprint(settled, inst);
}

static inline bool is_settled(const Settled *settled, const Inst *inst)
{
    return inst->index < settled->count &&
           settled->fingerprints[inst->index] == fingerprint(settled, inst);
}

static inline void unsettle_users(const Inst *inst)
{
    EACH_USE(use, inst) {
        if (use->user->block)
            use->user->block->is_as_prepared = false;
    }
}

static inline void unsettle_blocks(Function *function)
{
    EACH_BLOCK(block, function)
        block->is_as_prepared = false;
}

/* For a block that loses edges, and so changes the phis at their ends. */
static inline void unsettle_successors(const Block *block)
{
    for (uint32_t i = 0; i < block->succs.count; i++)
        block->succs.items[i].block->is_as_prepared = false;
}
