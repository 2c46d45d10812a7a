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

/* These take more than a look-up, so they are for the few instructions that gain much by them. */

/* As range_at, but works the range out again from the operands, lane by lane. A branch may have
 * narrowed them since: `2 * i` may stand before `if (i < 8)`, and be used inside it. */
Range range_recomputed_at(const ValueRanges *ranges, const Inst *integer, const Block *block);
/* Whether only a branch that finds x < y leads to the block. ORDERING_EITHER: in one of the two. */
bool is_tested_less(const Inst *x, const Inst *y, Ordering ordering, const Block *block);

/* The operand of a bit cast between signed and unsigned; any other integer itself. */
const Inst *without_sign_change(const Inst *integer);
