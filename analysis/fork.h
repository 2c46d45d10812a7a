/* An if whose two arms each reach its merge block by one edge. A phi there is then a choice that
 * the condition alone makes. */
#pragma once

#include "ir/cfg.h"

typedef struct Fork {
    Block *header, *merge;
    Inst *condition;
    uint32_t places[2]; /* of the true and the false arm's edges among the merge block's preds */
} Fork;

/* False unless `merge`, which may be NULL, ends such an if. It reads the dominators. */
bool find_fork(Block *merge, Fork *fork);

/* Whether the block lies in the true (0) or the false (1) arm. An arm may have no blocks. */
static inline bool fork_arm_holds(const Fork *fork, uint32_t arm, const Block *block)
{
    const Block *start = block_succ(fork->header, arm);
    return start != fork->merge && block->reachable && block_dominates(start, block);
}
