/* Branches whose outcome is known. */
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

/* A conditional branch without a merge of its own may leave the selection around it. That
 * selection must then stay. */
static bool has_early_exit(const Block *header)
{
    const Block *merge = header->merge;
    for (uint32_t i = 0; i < merge->preds.count; i++) {
        const Block *pred = block_pred(merge, i);
        if (pred != header && pred->succs.count > 1 && pred->continue_of != merge &&
            pred->loop != merge)
            return true;
    }
    return false;
}

/* A loop must keep its back edge, even one that is never taken. */
static bool drops_back_edge(const Block *block, const Block *kept)
{
    for (uint32_t i = 0; i < block->succs.count; i++) {
        const Block *succ = block_succ(block, i);
        if (succ != kept && block_is_loop(succ) && (succ == block || succ == block->loop))
            return true;
    }
    return false;
}

/* Of the edges into one block, each from `from` looks as far as the next, so all take one lap. */
static bool is_loosely_chosen(const Block *from, Edge edge)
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

/* A branch without a merge may choose between going on and falling into another case or arm, but
 * only while that is one. */
static bool drops_fall_through_target(const Block *block, const Block *kept)
{
    for (uint32_t i = 0; i < block->succs.count; i++) {
        Edge edge = block->succs.items[i];
        if (edge.block != kept && !block_is_exit(edge.block) && is_loosely_chosen(block, edge))
            return true;
    }
    return false;
}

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

bool prune_branch(Block *block, uint32_t succ)
{
    Module *module = block->function->module;
    Block *target = block_succ(block, succ);
    if (drops_fall_through_target(block, target))
        return false;
    if (block->last->opcode == SpvOpSwitch && target != block->merge) {
        /* Breaks may still need the construct; unwrap.c removes it if they do not. */
        if (block->succs.count == 1)
            return false;
        cfg_keep_successor(block, succ);
        inst_rewrite(module, block->last, SpvOpSwitch, ARGS(ID(const_u32(module, 0))));
        return true;
    }
    bool is_selection = block->merge && !block_is_loop(block);
    if (drops_back_edge(block, target) ||
        (is_selection && target != block->merge && has_early_exit(block)))
        return false;
    cfg_keep_successor(block, succ);
    if (is_selection)
        cfg_set_merge(block, NULL, NULL);
    return true;
}
