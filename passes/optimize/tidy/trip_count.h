#pragma once

#include "passes/optimize/optimizer.h"

/* A test that every trip of a loop makes, and that is sure to leave it in the end. */
typedef struct LoopExit {
    Block *test;
    uint32_t succ;    /* the edge that leaves */
    uint32_t repeats; /* how often the back edge is taken before that, at most */
    bool exact;       /* the test is known to stay in the loop until then */
} LoopExit;

/* Runs the loop's constant part for up to `limit` repeats. `entry` and `back` are the header's two
 * predecessors, by position. */
bool find_loop_exit(Optimizer *o, Block *header, uint32_t entry, uint32_t back, uint32_t limit,
                    LoopExit *exit);
