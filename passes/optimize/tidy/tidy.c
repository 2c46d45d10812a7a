/* Removes the blocks and branches that structure does not need, in one walk in structured order.
 *
 * Each block looks back at its predecessors, which are tidy by then: an inner if has become
 * selects before the outer one is judged, and a run of blocks is joined in linear time. */
#include "analysis/speculation.h"
#include "ir/cfg.h"
#include "ir/traits.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_MOVED_INSTRUCTIONS = 64
};

static bool has_role(const Block *block)
{
    return block->merge || block->merge_of || block->continue_of;
}

/* Whether its instructions may run after the invocations have reconverged instead of before.
 * Invocations leave a loop on different trips: a descriptor's index that is uniform on each trip
 * is not so afterwards, and a store may be what lets the others out. */
static bool may_leave_construct(const Optimizer *o, const Block *block, const Block *header)
{
    uint32_t count = 0;
    for (const Inst *inst = block->first; inst != block->last; inst = inst->next) {
        if (++count > MAX_MOVED_INSTRUCTIONS || (inst_traits(inst) & TRAIT_CONVERGENT) ||
            !edit_is_allowed(inst, EDIT_MOVE) ||
            (block_is_loop(header) && (!can_speculate(&o->survey, inst) || has_promises(inst))))
            return false;
    }
    return true;
}

static bool can_join_loop_header(const Block *header, const Block *block)
{
    if (block->merge || block->merge_of || !block->succs.count ||
        block->last->opcode == SpvOpSwitch)
        return false;
    if (!block->continue_of)
        return true;
    /* Only a loop of one block may be its own continue target, and then no other loop's. */
    return !header->continue_of &&
           (block_succ(block, 0) == header || block_succ(block, block->succs.count - 1) == header);
}

static bool can_join(const Optimizer *o, const Block *pred, const Block *block)
{
    if (pred->last->opcode != SpvOpBranch || !pred->reachable || !phis_can_go(block))
        return false;
    if (block_is_loop(pred))
        return can_join_loop_header(pred, block);
    if (block->continue_of) /* its predecessor takes over the role */
        return !has_role(pred) && pred->construct == block->continue_of;
    if (block->merge_of)
        return !has_role(pred) && pred->preds.count == 1 &&
               may_leave_construct(o, pred, block->merge_of) &&
               block_pred(pred, 0)->last->opcode != SpvOpSwitch &&
               !block_is_loop(block->merge_of) == (pred->construct == block->merge_of);
    return true;
}

static bool same_phi_values(const Block *block, uint32_t a, uint32_t b)
{
    EACH_PHI(phi, block) {
        if (inst_arg(phi, a) != inst_arg(phi, b))
            return false;
    }
    return true;
}

static bool can_bypass(const Block *empty, const Block *target)
{
    if (empty->first->opcode != SpvOpBranch || has_role(empty) || empty->preds.count != 1 ||
        !empty->reachable || empty->order >= target->order)
        return false;
    Edge in = empty->preds.items[0];
    const Block *from = in.block;
    /* A case must start a construct of its own, unless it goes straight to the merge block. */
    if (from->last->opcode == SpvOpSwitch)
        return target == from->merge && target->first->opcode != SpvOpPhi;
    if (from->succs.count != 2 || !(target->merge_of || target->continue_of))
        return false;
    Edge other = from->succs.items[1 - in.twin];
    if (other.block != target)
        return true;
    bool can_drop_branch = !from->merge || from->merge == target || block_is_loop(from);
    return can_drop_branch && same_phi_values(target, other.twin, empty->succs.items[0].twin);
}

static void bypass(Block *empty, Block *target)
{
    Edge in = empty->preds.items[0];
    uint32_t place = cfg_redirect(in.block, in.twin, target);
    EACH_PHI(phi, target)
        inst_set_arg(phi, place, inst_arg(phi, empty->succs.items[0].twin));
    block_delete(empty);
}

/* Returns whether a condition lost a use. */
static bool bypass_empty_preds(Block *block)
{
    bool pruned = false;
    for (uint32_t i = block->preds.count; i-- > 0;) {
        if (i >= block->preds.count || !can_bypass(block_pred(block, i), block))
            continue;
        Block *from = block_pred(block_pred(block, i), 0);
        bypass(block_pred(block, i), block);
        if (from->last->opcode == SpvOpBranchConditional &&
            block_succ(from, 0) == block_succ(from, 1))
            pruned |= prune_branch(from, 0);
    }
    return pruned;
}

/* `if (c) break;` first in a loop needs no selection, and without one it fits the loop's header. */
static bool drop_selection_around_exit(Block *loop)
{
    Block *test = block_succ(loop, 0);
    if (loop->succs.count != 1 || test->preds.count != 1 || !test->merge || block_is_loop(test) ||
        test->merge_of || test->continue_of || test->last->opcode != SpvOpBranchConditional)
        return false;
    uint32_t exit = block_succ(test, 0) == loop->merge ? 0 : 1;
    Block *rest = test->merge;
    if (block_succ(test, exit) != loop->merge || block_succ(test, 1 - exit) != rest ||
        rest->preds.count != 1 || (block_control(test) & SpvSelectionControlDontFlattenMask))
        return false;
    cfg_set_merge(test, NULL, NULL);
    cfg_join_successor(loop);
    return true;
}

/* A return just before the function's last one becomes a branch to it, so that the construct
 * around it can die, or become selects. */
static bool fall_through_to_return(Block *block)
{
    const Block *header = block->construct;
    if (block->last->opcode != SpvOpReturn || !header || !header->merge || block_is_loop(header) ||
        !header->merge->reachable || header->merge->first->opcode != SpvOpReturn)
        return false;
    inst_rewrite(block->function->module, block->last, SpvOpBranch, NULL, 0);
    cfg_add_edge(block, header->merge);
    return true;
}

static bool tidy_block(Optimizer *o, Block *block)
{
    bool again = block->merge_of && o->plan.may.select && convert_to_selects(o, block->merge_of);
    if (!o->plan.may.join)
        return again;
    again |= o->plan.may.sweep && fall_through_to_return(block);
    if (block->merge_of || block->continue_of)
        again |= bypass_empty_preds(block);
    if (block->merge_of && block_is_loop(block->merge_of))
        again |= drop_selection_around_exit(block->merge_of);
    if (block->preds.count == 1 && can_join(o, block_pred(block, 0), block))
        cfg_join_successor(block_pred(block, 0));
    return again;
}

bool tidy_blocks(Optimizer *o, Function *function)
{
    cfg_require(function);
    bool again = false;
    EACH_LISTED_BLOCK(block, function->order) {
        if (block->reachable)
            again |= tidy_block(o, block);
    }
    if (again)
        cfg_remove_unreachable(function);
    return again;
}
