/* The range and the possible bits of each integer in a function, at each place where it is used.
 *
 * This rides on a walk in dominator preorder, which tells it of each block and each instruction in
 * turn, and may edit the code in between. What it has not been told of may have any value. A
 * vector's range holds for all its lanes. It keeps its notes on integers alone (ir/walk.h). */
#pragma once

#include "analysis/range.h"
#include "ir/walk.h"

typedef struct KnownRange KnownRange;

/* Start one as `{module}`. It serves for any number of walks. */
typedef struct ValueRanges {
    Module *module;
    NOTES(KnownRange) known;
    bool has_read_workgroup;
    uint32_t workgroup[3]; /* the largest size along each axis; 0 if that is not known */
} ValueRanges;

void ranges_begin_walk(ValueRanges *ranges); /* its notes go in the scratch arena */
/* Learns from the branch that leads to the block. */
void ranges_enter_block(ValueRanges *ranges, const Block *block);
/* Learns an instruction's range. One that moves must be told of again, since what its operands
 * were under a branch they need not be in its new place. */
void ranges_define(ValueRanges *ranges, Inst *inst);

Range range_at(const ValueRanges *ranges, const Inst *integer, const Block *block);
