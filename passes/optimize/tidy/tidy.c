/* Removes the blocks and branches that structure does not need. Inlining, pruning and front ends
 * all leave many. There are five edits:
 *
 *     select          a short if becomes OpSelect (select.c)
 *     fall through    if (c) { return; }  return;     =>    if (c) { }  return;
 *     bypass          A -> (empty) -> exit            =>    A -> exit
 *     early test      loop { if (c) break;  B }       =>    while (!c) { B }
 *     join            A -> B, and nothing else        =>    one block
 *
 * One walk in structured order does them all. Each block looks back at its predecessors, which are
 * tidy by then: an inner if has become selects before the outer one is judged, and a run of blocks
 * is joined in linear time.
 *
 * What makes this hard is that blocks have roles. A block may head a construct, be the merge block
 * of one, or be a loop's continue target, and it can have each role only once. The merge block is
 * also where invocations that took different paths meet again. */
#include "analysis/speculation.h"
#include "ir/cfg.h"
#include "ir/traits.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_MOVED_INSTRUCTIONS = 64 /* or a growing block would be read again at each join */
};

static bool has_role(const Block *block)
{
    return block->merge || block->merge_of || block->continue_of;
}

/* Whether the block's instructions may run after the merge block of `header` instead of before it,
 * where more invocations run them together. Subgroup operations and derivatives may not.
 *
 * A loop asks more, since invocations leave it on different trips. A descriptor's index that is
 * uniform on each trip is not uniform afterwards, and a store on the way out may be what the others
 * are waiting for. So only harmless instructions leave a loop. */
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

/* The header keeps its OpLoopMerge and takes over the block's terminator. */
static bool can_join_loop_header(const Block *header, const Block *block)
{
    /* It has room for one merge instruction, and cannot be where its own loop or another ends. */
    if (block->merge || block->merge_of)
        return false;
    /* OpLoopMerge may only stand before OpBranch or OpBranchConditional. */
    if (!block->succs.count || block->last->opcode == SpvOpSwitch)
        return false;
    if (!block->continue_of)
        return true;
    /* It would be its own continue target. Only a loop of one block may be, so the back edge must
     * start in `block`, and the header must not be the continue target of an outer loop too. */
    return !header->continue_of &&
           (block_succ(block, 0) == header || block_succ(block, block->succs.count - 1) == header);
}

/* `pred` becomes the merge block, so its instructions leave the construct:
 *
 *     if (c) { A } else { return; }  B        =>    if (c) { } else { return; }  A B
 *     loop { if (c) { A; break; } ... }  B    =>    loop { if (c) break; ... }  A B
 */
static bool can_join_merge_block(const Optimizer *o, const Block *pred, const Block *merge)
{
    const Block *header = merge->merge_of;
    /* A header would end up outside the construct that its own is inside of, and a block cannot
     * close two. The edge into `pred` becomes an exit from the construct; where there are several,
     * we do not check that each would be a legal one. */
    if (has_role(pred) || pred->preds.count != 1)
        return false;
    /* The switch would branch straight to `merge`, which it may only if that is its own merge
     * block. can_bypass deals with that. */
    if (block_pred(pred, 0)->last->opcode == SpvOpSwitch)
        return false;
    /* Only the two shapes above. A branch to a selection's merge block is legal only from directly
     * inside it. A block directly inside a loop is its body and not a way out of it: nothing is
     * gained by moving that. */
    bool is_directly_inside = pred->construct == header;
    return (block_is_loop(header) ? !is_directly_inside : is_directly_inside) &&
           may_leave_construct(o, pred, header);
}

/* SPIRV-Cross may skip a continue target on its first try at a loop, and then fails at the
 * function's call if it has not seen the pointer of a store there. */
static bool stores_for_a_caller(const Block *block)
{
    if (!block->function->def.uses)
        return false;
    EACH_INST(inst, block) {
        if (inst->opcode == SpvOpStore && inst_is_access_chain(inst_arg(inst, 0)))
            return true;
    }
    return false;
}

/* The header of the switch in which this block begins a case, or NULL. */
static const Block *switch_of_case(const Block *block)
{
    for (uint32_t i = 0; !block_is_exit(block) && i < block->preds.count; i++) {
        if (block_is_switch(block_pred(block, i)))
            return block_pred(block, i);
    }
    return NULL;
}

/* In ESSL 100, SPIRV-Cross refuses a case of one block that falls into or out of the default. So
 * `last` stays apart from `first`, where the case begins. */
static bool needs_longer_case(Optimizer *o, const Block *first, const Block *last)
{
    const Block *next = last->succs.count == 1 ? block_succ(last, 0) : NULL;
    const Block *header = next ? switch_of_case(next) : NULL;
    return header && (first == block_succ(header, 0) || next == block_succ(header, 0)) &&
           switch_of_case(first) == header && may_be_essl_100_shader(&o->folder.legacy);
}

/* `pred` is the only predecessor of `block`, and takes over its instructions and its roles. */
static bool can_join(Optimizer *o, const Block *pred, const Block *block)
{
    if (pred->last->opcode != SpvOpBranch || !pred->reachable || !phis_can_go(block))
        return false;
    if (block_is_loop(pred))
        return can_join_loop_header(pred, block);
    /* A continue target lies directly inside its loop, not in an if or a switch there. */
    if (block->continue_of)
        return !has_role(pred) && pred->construct == block->continue_of &&
               !stores_for_a_caller(pred);
    if (block->merge_of)
        return can_join_merge_block(o, pred, block);
    return !needs_longer_case(o, pred, block);
}

static bool same_phi_values(const Block *block, uint32_t a, uint32_t b)
{
    EACH_PHI(phi, block) {
        if (inst_arg(phi, a) != inst_arg(phi, b))
            return false;
    }
    return true;
}

/* ESSL 100 has no switch. SPIRV-Cross writes one as ifs, but leaves the label of a case that goes
 * straight to the merge block, unless the default goes there too. */
static bool needs_empty_case(Optimizer *o, const Block *header, const Block *empty)
{
    const Block *default_case = block_succ(header, 0);
    return default_case != empty && default_case != header->merge &&
           may_be_essl_100_shader(&o->folder.legacy);
}

/* Whether the edge into `empty` may go straight to `target`, a merge block or continue target. */
static bool can_bypass(Optimizer *o, const Block *empty, const Block *target)
{
    /* Only reachable blocks have an order, and in it a back edge is one that does not go forward.
     * That edge stays as it is, since a loop has exactly one. */
    if (empty->first->opcode != SpvOpBranch || has_role(empty) || empty->preds.count != 1 ||
        !empty->reachable || empty->order >= target->order)
        return false;
    Edge in = empty->preds.items[0];
    const Block *from = in.block;
    /* The only exit that a switch may branch to is its own merge block. If that has a phi, the edge
     * must stay apart: a phi takes one value for all the edges that come from one block. */
    if (from->last->opcode == SpvOpSwitch)
        return target == from->merge && target->first->opcode != SpvOpPhi &&
               !needs_empty_case(o, from, empty);
    if (from->succs.count != 2) /* joining does better */
        return false;
    Edge other = from->succs.items[1 - in.twin];
    if (other.block != target) /* what `empty` could leave, the branch into it can leave too */
        return true;
    /* Both edges would then lead to `target`, which SPIR-V 1.6 forbids, so the branch has to become
     * a plain one. Its selection goes with it, and so must end at `target`. A loop's merge
     * instruction may stand before a plain branch, and stays. */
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

/* Returns whether a condition lost a use. Backwards, since an edge that goes is replaced in the
 * list by the last one; when two go at once, the list may have become shorter than `i`. */
static bool bypass_empty_preds(Optimizer *o, Block *block)
{
    bool pruned = false;
    for (uint32_t i = block->preds.count; i-- > 0;) {
        if (i >= block->preds.count || !can_bypass(o, block_pred(block, i), block))
            continue;
        Block *from = block_pred(block_pred(block, i), 0);
        bypass(block_pred(block, i), block);
        if (from->last->opcode == SpvOpBranchConditional &&
            block_succ(from, 0) == block_succ(from, 1))
            pruned |= prune_branch(from, 0);
    }
    return pruned;
}

/* A branch to the loop's merge block needs no selection of its own. Without one, a test that comes
 * first in the loop can move into the header, which is the form that unrolling looks for.
 *
 *     header: goto test                                header: if (c) goto exit, else rest
 *     test:   if (c) goto exit, else rest       =>
 *             (a selection that ends at rest)
 */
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

/* A return becomes a branch to the merge block if all that the merge block does is return. The
 * construct then has one way out, so it can be removed when it is empty, or become selects. The
 * test of `header->merge` is for a selection that this walk has already turned into selects. */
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

/* In a variant, an if that nothing has changed was judged when the module was prepared. */
static bool is_as_prepared(const Block *header)
{
    return header->is_as_prepared && header->merge->is_as_prepared && header->succs.count == 2 &&
           block_succ(header, 0)->is_as_prepared && block_succ(header, 1)->is_as_prepared;
}

static bool tidy_block(Optimizer *o, Block *block)
{
    bool again = block->merge_of && o->plan.may.select && !is_as_prepared(block->merge_of) &&
                 convert_to_selects(o, block->merge_of);
    if (!o->plan.may.join)
        return again;
    again |= o->plan.may.sweep && fall_through_to_return(block);
    if (block->merge_of || block->continue_of)
        again |= bypass_empty_preds(o, block);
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
