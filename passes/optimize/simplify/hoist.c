/* Moves an instruction out of the loops in which its operands do not change. It goes to the end of
 * the block that immediately dominates the loop, so no block is added.
 *
 * A hoisted value holds a register all through the loop. tidy/sink.c weighs that once the code is
 * clean, and sends back what is not worth it. A loop that never repeats, such as the one that
 * stands for early returns, gains nothing and is left alone. */
#include "analysis/speculation.h"
#include "ir/cfg.h"
#include "ir/traits.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_LEVELS = 4 /* in one round, so that deep nests stay linear */
};

/* The operands must be there at the new place, and it is not enough that they are outside the loop.
 * Take `if (true) { x = ... }` before a loop that uses x. Once this walk has pruned that branch,
 * the loop's recorded dominator still is the block before the if, where x does not exist yet. */
static bool is_invariant(const Inst *inst, const Block *loop)
{
    EACH_OPERAND(operand, inst) {
        const Block *block = operand->def ? operand->def->block : NULL;
        if (block && !block_dominates(block, loop->idom))
            return false;
    }
    return true;
}

/* Whether `inst` runs whenever its new place does, so that moving it speculates nothing. That holds
 * in the loop's header and in a test that follows it directly, if the new place always goes on to
 * the loop, and nothing before `inst` may have ended the invocation. */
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

void hoist_invariant(Optimizer *o, Inst *inst, const Block *latest_stop)
{
    for (uint32_t level = 0; level < MAX_LEVELS; level++) {
        Block *loop = innermost_loop(inst->block);
        if (!loop || !loop->continue_target->reachable || !is_invariant(inst, loop) ||
            !(can_speculate(&o->survey, inst) || runs_on_entry(inst, loop, latest_stop)))
            return;
        speculate(inst, loop->idom->last);
        if (!map_get(&o->hoisted, inst))
            map_put(&o->hoisted, inst, loop);
    }
}
