/* A set of integers, and arithmetic on such sets. value_ranges.h finds one for each value.
 *
 * SPIR-V's integers wrap, and have no sign until an instruction gives them one. So a range is an
 * arc on the circle of all values: -1 to 1 is as short as 0 to 2, and adding needs no sign. An
 * instruction that orders values cuts the circle, at zero or at the most negative number. */
#pragma once

#include "analysis/evaluate/relation.h"
#include "base/bits.h"

typedef struct Range {
    uint64_t all;         /* the bits of its width */
    uint64_t possible;    /* those that may be set */
    uint64_t first, span; /* first, first + 1, ..., first + span */
} Range;

/* A range on the cut circle. In signed order, `least` and `most` have their sign bit flipped, so
 * that they too compare as unsigned numbers. */
typedef struct Bounds {
    uint64_t possible;
    uint64_t least, most;
} Bounds;

static inline Range range_any(uint64_t all)
{
    return (Range){all, all, 0, all};
}

static inline Range range_of_bits(uint64_t all, uint64_t possible)
{
    return (Range){all, possible, 0, possible};
}

static inline Range range_exactly(uint64_t all, uint64_t bits)
{
    return (Range){all, bits, bits, 0};
}

static inline bool range_is_any(Range range)
{
    return (range.span & range.possible) == range.all;
}

static inline uint64_t order_bias(uint64_t all, Ordering ordering)
{
    return ordering == ORDERING_SIGNED ? all ^ all >> 1 : 0;
}

static inline Bounds range_bounds(Range range, Ordering ordering)
{
    uint64_t least = range.first ^ order_bias(range.all, ordering);
    if (range.span > range.all - least) /* the cut goes through it */
        return (Bounds){range.possible, 0, range.all};
    return (Bounds){range.possible, least, least + range.span};
}

/* The reverse of range_bounds. */
Range range_between(uint64_t all, Ordering ordering, uint64_t least, uint64_t most);
Range range_union(Range a, Range b);
bool range_contains(Range outer, Range inner);

/* The Relation bits of the ways in which a member of `x` may compare with one of `y`. */
uint32_t range_outcomes(Range x, Range y, Ordering ordering);
/* What is left of `x` where `comparison` holds between it and a member of `y`. */
Range range_where(Range x, Comparison comparison, Range y);

/* For the integer instructions of two operands. A result that may be undefined has any value. */
bool range_follows(SpvOp opcode);
Range range_of_binary(SpvOp opcode, Range x, Range y);
Range range_of_min(Range x, Range y, Ordering ordering);
Range range_of_max(Range x, Range y, Ordering ordering);
/* To another width. `ordering` says whether widening extends the sign. */
Range range_converted(Range x, uint64_t all, Ordering ordering);
