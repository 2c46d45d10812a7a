#include "analysis/fork.h"

/* One arm may run into the other, which the header then is not the only way into. */
static bool ends_arm(const Fork *fork, uint32_t arm, Edge edge)
{
    if (edge.block == fork->header)
        return edge.twin == arm;
    return block_succ(fork->header, arm)->preds.count == 1 &&
           edge.block->last->opcode == SpvOpBranch && fork_arm_holds(fork, arm, edge.block);
}

bool find_fork(Block *merge, Fork *fork)
{
    Block *header = merge ? merge->merge_of : NULL;
    if (!header || block_is_loop(header) || header->last->opcode != SpvOpBranchConditional ||
        merge->preds.count != 2 || !header->reachable ||
        block_succ(header, 0) == block_succ(header, 1))
        return false;
    *fork = (Fork){.header = header, .merge = merge, .condition = inst_arg(header->last, 0)};
    fork->places[0] = ends_arm(fork, 0, merge->preds.items[1]);
    fork->places[1] = 1 - fork->places[0];
    return ends_arm(fork, 0, merge->preds.items[fork->places[0]]) &&
           ends_arm(fork, 1, merge->preds.items[fork->places[1]]);
}
