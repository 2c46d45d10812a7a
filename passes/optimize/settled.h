/* Tells what has changed in a copy of a module (ir/replica.h) since the original was optimized.
 *
 * An instruction's fingerprint is a hash of its opcode and operands. Comparing it with the one that
 * was noted finds a change whichever step made it, so no edit has to report one. A change that the
 * hash misses costs a simplification, and nothing else. */
#pragma once

#include "passes/optimize/optimize.h"

struct Settled {
    uint32_t count;
    uint32_t fingerprints[]; /* by index */
};

/* An operand's opcode counts too, since rules look that far, and may rewrite one in place. */
static inline uint32_t fingerprint(const Inst *inst)
{
    uint32_t hash = inst->opcode;
    EACH_OPERAND(operand, inst) {
        const Inst *def = operand->def;
        hash = hash * 0x9E3779B1U + (def ? def->index * 8191 + def->opcode : operand->literal);
    }
    return hash;
}

static inline bool is_settled(const Settled *settled, const Inst *inst)
{
    return inst->index < settled->count && settled->fingerprints[inst->index] == fingerprint(inst);
}
