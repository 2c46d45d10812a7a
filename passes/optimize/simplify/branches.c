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

bool prune_branch(Block *block, uint32_t succ)
{
    Module *module = block->function->module;
    Block *target = block_succ(block, succ);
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
