#include "analysis/range.h"

#include "ir/traits.h"

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static Bounds as_unsigned(Range range)
{
    return range_bounds(range, ORDERING_UNSIGNED);
}

/* The arc and the bits each limit the other. */
static Range tightened(uint64_t all, uint64_t possible, uint64_t first, uint64_t span)
{
    first &= all;
    possible &= all;
    if (span > all - first)
        return span < possible ? (Range){all, possible, first, span} : range_of_bits(all, possible);
    possible &= low_bits(bit_length(first + span));
    return (Range){all, possible, first, first <= possible ? lesser(span, possible - first) : span};
}

Range range_between(uint64_t all, Ordering ordering, uint64_t least, uint64_t most)
{
    return tightened(all, all, least ^ order_bias(all, ordering), most - least);
}

/* The span of the arc that starts where `a` does and covers both. */
static uint64_t span_over(Range a, Range b)
{
    uint64_t distance = (b.first - a.first) & a.all;
    return b.span > a.all - distance ? a.all : greater(a.span, distance + b.span);
}

Range range_union(Range a, Range b)
{
    uint64_t from_a = span_over(a, b), from_b = span_over(b, a);
    return tightened(a.all, a.possible | b.possible, from_a <= from_b ? a.first : b.first,
                     lesser(from_a, from_b));
}

bool range_contains(Range outer, Range inner)
{
    return span_over(outer, inner) == outer.span && !(inner.possible & ~outer.possible);
}

uint32_t range_outcomes(Range x, Range y, Ordering ordering)
{
    Bounds a = range_bounds(x, ordering), b = range_bounds(y, ordering);
    bool arcs_meet =
        ((y.first - x.first) & x.all) <= x.span || ((x.first - y.first) & x.all) <= y.span;
    bool bits_differ = !y.span && (y.first & ~x.possible);
    return (a.least < b.most ? RELATION_LESS : 0) | (a.most > b.least ? RELATION_GREATER : 0) |
           (arcs_meet && !bits_differ ? RELATION_EQUAL : 0);
}

/* An arc can only lose a value at one of its ends. The whole circle has its ends anywhere. */
static Range without(Range x, uint64_t value)
{
    if (x.span && (x.first == value || x.span == x.all))
        return tightened(x.all, x.possible, value + 1, x.span - 1);
    if (x.span && ((x.first + x.span) & x.all) == value)
        return tightened(x.all, x.possible, x.first, x.span - 1);
    return x;
}

/* If nothing is left, the code that asks never runs, and any answer will do. */
Range range_where(Range x, Comparison comparison, Range y)
{
    if (comparison.holds == RELATION_UNEQUAL)
        return y.span ? x : without(x, y.first);
    Bounds left = range_bounds(x, comparison.ordering), y_is = range_bounds(y, comparison.ordering);
    bool is_strict = !(comparison.holds & RELATION_EQUAL);
    if (!(comparison.holds & RELATION_GREATER))
        left.most = lesser(left.most, y_is.most - (is_strict && y_is.most > 0));
    if (!(comparison.holds & RELATION_LESS))
        left.least = greater(left.least, y_is.least + (is_strict && y_is.least < x.all));
    if (left.least > left.most || left.most - left.least >= x.span)
        return x;
    return tightened(x.all, x.possible, left.least ^ order_bias(x.all, comparison.ordering),
                     left.most - left.least);
}

static Range of_sum(Range x, Range y)
{
    uint64_t possible = x.possible | y.possible;
    if (x.possible & y.possible) /* a carry may set any bit above the lowest */
        possible |= -possible;
    return tightened(x.all, possible, x.first + y.first,
                     x.span > x.all - y.span ? x.all : x.span + y.span);
}

static Range negated(Range x)
{
    return tightened(x.all, x.possible | -x.possible, -(x.first + x.span), x.span);
}

/* Or `all`, if it would be larger. */
static uint64_t capped_product(uint64_t a, uint64_t b, uint64_t all)
{
    bool may_overflow = (a | b) > UINT32_MAX; /* else no division is needed to find out */
    return may_overflow && b && a > all / b ? all : lesser(a * b, all);
}

static Range of_product(Range x, Range y)
{
    uint64_t all = x.all,
             possible = ~low_bits(lowest_set_bit(x.possible) + lowest_set_bit(y.possible));
    if (!y.span) {
        if (is_power_of_two(y.first))
            possible = x.possible * y.first;
        return tightened(all, possible, x.first * y.first, capped_product(x.span, y.first, all));
    }
    Bounds a = as_unsigned(x), b = as_unsigned(y);
    uint64_t most = capped_product(a.most, b.most, all), least = most < all ? a.least * b.least : 0;
    return tightened(all, possible, least, most - least);
}

static Range of_shift(SpvOp opcode, Range x, Bounds count)
{
    uint64_t all = x.all;
    if (count.most >= bit_length(all))
        return range_any(all);
    bool is_fixed = count.least == count.most;
    if (opcode == SpvOpShiftLeftLogical) {
        uint64_t least = (uint64_t)1 << count.least, most = (uint64_t)1 << count.most;
        return of_product(x, tightened(all, is_fixed ? least : -least, least, most - least));
    }
    Bounds a = as_unsigned(x);
    if (opcode == SpvOpShiftRightLogical || a.most <= all >> 1)
        return tightened(all, is_fixed ? x.possible >> count.most : all, a.least >> count.most,
                         (a.most >> count.least) - (a.least >> count.most));
    if (!is_fixed)
        return range_any(all);
    /* Shifting the biased number shifts its bias too. */
    a = range_bounds(x, ORDERING_SIGNED);
    uint64_t least = a.least >> count.most, bias = order_bias(all, ORDERING_SIGNED) >> count.most;
    return tightened(all, all, least - bias, (a.most >> count.most) - least);
}

/* Vulkan leaves a signed remainder undefined if an operand is negative. */
static Range of_division(SpvOp opcode, Bounds x, Bounds y, uint64_t all)
{
    bool is_signed = opcode != SpvOpUDiv && opcode != SpvOpUMod;
    if (y.least == 0 || (is_signed && greater(x.most, y.most) > all >> 1))
        return range_any(all);
    if (opcode == SpvOpUDiv || opcode == SpvOpSDiv)
        return range_between(all, ORDERING_UNSIGNED, x.least / y.most, x.most / y.least);
    return range_between(all, ORDERING_UNSIGNED, 0, lesser(x.most, y.most - 1));
}

bool range_follows(SpvOp opcode)
{
    return opcode == SpvOpIAdd || opcode == SpvOpISub || opcode == SpvOpIMul ||
           (opcode >= SpvOpBitwiseOr && opcode <= SpvOpBitwiseAnd) || opcode_shifts(opcode) ||
           opcode_divides_integers(opcode);
}

Range range_of_binary(SpvOp opcode, Range x, Range y)
{
    uint64_t all = x.all;
    switch (opcode) {
    case SpvOpIAdd:
        return of_sum(x, y);
    case SpvOpISub:
        return of_sum(x, negated(y));
    case SpvOpIMul:
        return of_product(x, y);
    case SpvOpBitwiseAnd:
        return tightened(all, x.possible & y.possible, 0,
                         lesser(as_unsigned(x).most, as_unsigned(y).most));
    case SpvOpBitwiseOr: {
        uint64_t least = greater(as_unsigned(x).least, as_unsigned(y).least);
        return tightened(all, x.possible | y.possible, least, all - least);
    }
    case SpvOpBitwiseXor:
        return range_of_bits(all, x.possible | y.possible);
    default:
        return opcode_shifts(opcode) ? of_shift(opcode, x, as_unsigned(y))
                                     : of_division(opcode, as_unsigned(x), as_unsigned(y), all);
    }
}

Range range_of_min(Range x, Range y, Ordering ordering)
{
    Bounds a = range_bounds(x, ordering), b = range_bounds(y, ordering);
    return range_between(x.all, ordering, lesser(a.least, b.least), lesser(a.most, b.most));
}

Range range_of_max(Range x, Range y, Ordering ordering)
{
    Bounds a = range_bounds(x, ordering), b = range_bounds(y, ordering);
    return range_between(x.all, ordering, greater(a.least, b.least), greater(a.most, b.most));
}

Range range_converted(Range x, uint64_t all, Ordering ordering)
{
    if (all <= x.all)
        return tightened(all, x.possible, x.first, lesser(x.span, all));
    Bounds a = range_bounds(x, ordering);
    uint64_t bias = order_bias(x.all, ordering);
    return tightened(all, x.possible & bias ? x.possible | ~x.all : x.possible, a.least - bias,
                     a.most - a.least);
}
