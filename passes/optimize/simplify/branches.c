/* Removes the edges that a branch is known never to take.
 *
 *     if (true) { A } else { B }    =>    A
 *
 * In an ordinary graph that is all there is to it. But SPIR-V's control flow must stay structured,
 * and a dead edge or its merge instruction may be what makes some other branch legal. The rule at
 * stake: a conditional branch needs a merge instruction of its own, unless one of its targets is
 * already accounted for. A target is accounted for if it is an exit (a merge block or a continue
 * target), or if an earlier header has it as an arm or a case.
 *
 * So each test here looks for one branch that leans on what is about to go. If there is one, the
 * constant branch stays, which costs little: a driver removes it. */
#include "ir/cfg.h"
#include "ir/constant.h"
#include "passes/optimize/optimizer.h"

uint32_t taken_successor(const Block *block, const Inst *constant)
{
    uint64_t value = const_bits(constant);
    if (block->last->opcode == SpvOpBranchConditional)
        return value ? 0 : 1;
    for (uint32_t i = 1; i < block->succs.count; i++) {
        if (switch_case_value(block->last, i - 1) == value)
            return i;
    }
    return 0;
}

/* Whether a conditional branch inside the selection goes straight to its merge block. That branch
 * needs no merge instruction only because the block is an exit, and so the selection must stay.
 *
 *     header: if (true) goto body, else merge        (selection)
 *     body:   if (c) goto merge, else rest           (legal only inside that selection)
 */
static bool has_early_exit(const Block *header)
{
    const Block *merge = header->merge;
    for (uint32_t i = 0; i < merge->preds.count; i++) {
        const Block *pred = block_pred(merge, i);
        /* The merge block may also head a loop, whose back edge is no exit. */
        bool is_back_edge = pred->continue_of == merge || pred->loop == merge;
        if (pred != header && pred->succs.count > 1 && !is_back_edge)
            return true;
    }
    return false;
}

/* A loop must keep its back edge, even one that is never taken, as in `do { } while (false)`.
 * unroll.c removes such a loop whole. */
static bool drops_back_edge(const Block *block, const Block *kept)
{
    for (uint32_t i = 0; i < block->succs.count; i++) {
        const Block *succ = block_succ(block, i);
        if (succ != kept && block_is_loop(succ) && (succ == block || succ == block->loop))
            return true;
    }
    return false;
}

/* Looks for a conditional fall-through into the block at the end of `edge`: a branch with no merge
 * instruction, whose other target is no exit.
 *
 * One call searches only a part of the block's predecessors: from `edge` to the next edge that also
 * comes from `from`, wrapping round at the end of the list. The caller asks for every edge of
 * `from`, and so the calls together see each predecessor once. A whole search for each edge would
 * be quadratic, since a switch may have thousands of edges into one block. */
static bool is_fallen_into(const Block *from, Edge edge)
{
    const EdgeList *preds = &edge.block->preds;
    for (uint32_t i = edge.twin + 1; preds->items[i % preds->count].block != from; i++) {
        Edge in = preds->items[i % preds->count];
        if (in.block->merge || in.block->succs.count != 2)
            continue;
        const Block *other = block_succ(in.block, 1 - in.twin);
        if (other != edge.block && !block_is_exit(other))
            return true;
    }
    return false;
}

/* Whether an arm or a case is about to lose its edge from the header while another falls into it on
 * a condition. That branch is legal only as long as its target is an arm.
 *
 *     header: switch (0) { case 0: goto first; case 1: goto second; }
 *     first:  if (c) goto second, else rest          (illegal once `second` is no case)
 */
static bool drops_arm_that_is_fallen_into(const Block *block, const Block *kept)
{
    for (uint32_t i = 0; i < block->succs.count; i++) {
        Edge edge = block->succs.items[i];
        if (edge.block != kept && !block_is_exit(edge.block) && is_fallen_into(block, edge))
            return true;
    }
    return false;
}

/* Checks the rule above for a whole function. Khronos' validator is laxer: it also accepts a target
 * that any earlier branch has named, which any removal of dead code could undo. */
bool lacks_selection_merge(Function *function)
{
    cfg_require(function);
    Walk is_arm = walk_begin(function->module);
    EACH_LISTED_BLOCK(block, function->order) {
        uint32_t new_ways = 0;
        for (uint32_t i = 0; block->succs.count > 1 && i < block->succs.count; i++) {
            Block *succ = block_succ(block, i);
            if (block->merge)
                walk_mark(is_arm, &succ->label);
            new_ways += !walk_has(is_arm, &succ->label) && !block_is_exit(succ);
        }
        if (new_ways > 1 && block_succ(block, 0) != block_succ(block, 1))
            return true;
    }
    return false;
}

bool can_prune_any_branch(const Block *block)
{
    bool is_if = block->merge && !block_is_loop(block) && block->last->opcode != SpvOpSwitch;
    return !drops_arm_that_is_fallen_into(block, NULL) && !drops_back_edge(block, NULL) &&
           !(is_if && has_early_exit(block));
}

bool stays_a_switch(const Block *block, uint32_t succ)
{
    return block->last->opcode == SpvOpSwitch && block_succ(block, succ) != block->merge;
}

bool can_prune_branch(const Block *block, uint32_t succ)
{
    const Block *target = block_succ(block, succ);
    if (drops_arm_that_is_fallen_into(block, target))
        return false;
    if (stays_a_switch(block, succ))
        return block->succs.count > 1;
    bool is_selection = block->merge && !block_is_loop(block);
    return !drops_back_edge(block, target) &&
           !(is_selection && target != block->merge && has_early_exit(block));
}

bool prune_branch(Block *block, uint32_t succ)
{
    Module *module = block->function->module;
    if (!can_prune_branch(block, succ))
        return false;
    bool is_switch = stays_a_switch(block, succ);
    cfg_keep_successor(block, succ);
    if (is_switch)
        inst_rewrite(module, block->last, SpvOpSwitch, ARGS(ID(const_u32(module, 0))));
    else if (block->merge && !block_is_loop(block))
        cfg_set_merge(block, NULL, NULL);
    return true;
}
