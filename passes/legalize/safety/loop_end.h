/* Which loops are sure to end. Unlike the unroller's trip count, this needs no known number of
 * trips, and sees counters that are still in variables. */
#pragma once

#include "analysis/value_ranges.h"
#include "base/map.h"

/* A conditional branch that every trip of a loop makes, with one edge that never leads back. */
typedef struct ExitTest {
    Block *block;  /* NULL: the loop has none */
    bool stays_if; /* the condition's value that keeps the loop going */
} ExitTest;

/* What is known of one function. It holds until an edge changes, and begins walks. */
typedef struct LoopEnds {
    Function *function;
    Walk repeating; /* the blocks that may lead to their loop's back edge */
    Map writes;     /* by variable and loop */
    ValueRanges ranges;
    bool may_use_ranges, has_ranges;
} LoopEnds;

/* Without ranges, only constants are known of a counter's step and limit. */
LoopEnds loop_ends_of(Function *function, bool may_use_ranges);

/* The place of the back edge among a loop header's predecessors. */
uint32_t back_edge_of(const Block *header);

/* Whether the loop ends, if the loops and calls inside it do. If not, gives its first exit test. */
bool loop_is_known_to_end(LoopEnds *ends, Block *header, ExitTest *first_test);
