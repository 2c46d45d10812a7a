/* Moves an instruction out of the loops in which its operands do not change. */
#include "analysis/speculation.h"
#include "ir/cfg.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_LEVELS = 4 /* in one round, so that deep nests stay linear */
};

/* Being outside the loop is not enough: once a branch is pruned, a value from its arm may be used
 * in a loop whose recorded dominator still is the block before that arm. */
static bool is_invariant(const Inst *inst, const Block *loop)
{
    EACH_OPERAND(operand, inst) {
        const Block *block = operand->def ? operand->def->block : NULL;
        if (block && !block_dominates(block, loop->idom))
            return false;
    }
    return true;
}

/* A loop's header and test run whenever it is entered, so moving out of them speculates nothing,
 * unless something in them has ended the invocation. */
static bool runs_on_entry(const Inst *inst, const Block *loop, const Block *latest_stop)
{
    if (latest_stop && latest_stop->order >= loop->order)
        return false;
    const Block *first = loop->succs.count == 1 && block_succ(loop, 0)->preds.count == 1
                             ? block_succ(loop, 0)
                             : loop;
    return (inst->block == loop || inst->block == first) && loop->idom->succs.count == 1 &&
           block_succ(loop->idom, 0) == loop && inst->opcode != SpvOpPhi &&
           inst->opcode != SpvOpSampledImage && !(inst_traits(inst) & TRAIT_CONVERGENT) &&
           edit_is_allowed(inst, EDIT_MOVE);
}

void hoist_invariant(const Optimizer *o, Inst *inst, const Block *latest_stop)
{
    for (uint32_t level = 0; level < MAX_LEVELS; level++) {
        Block *loop = innermost_loop(inst->block);
        if (!loop || !is_invariant(inst, loop) ||
            !(can_speculate(&o->survey, inst) || runs_on_entry(inst, loop, latest_stop)))
            return;
        speculate(inst, loop->idom->last);
    }
}
