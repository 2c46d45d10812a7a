#include "test_spv/fold/small_ranges.h"

#include "analysis/range.h"
#include "ir/grammar.h"

enum {
    WIDTH = 5,
    ALL = 31,
    UNDEFINED = 1000,
};

static bool holds(Range range, int64_t number)
{
    if (number == UNDEFINED)
        return range_is_any(range);
    uint64_t bits = (uint64_t)number & range.all;
    return ((bits - range.first) & range.all) <= range.span && !(bits & ~range.possible);
}

static Range range_of_members(uint32_t members)
{
    Range range = range_exactly(ALL, lowest_set_bit(members));
    for (uint32_t bits = 0; bits <= ALL; bits++) {
        if (members >> bits & 1)
            range = range_union(range, range_exactly(ALL, bits));
    }
    return range;
}

static const char *check_arithmetic(Range xs, Range ys, int64_t x, int64_t y)
{
    int64_t sx = as_signed((uint64_t)x, WIDTH), sy = as_signed((uint64_t)y, WIDTH);
    const struct {
        SpvOp opcode;
        int64_t result;
    } rows[] = {
        {SpvOpIAdd, x + y},
        {SpvOpISub, x - y},
        {SpvOpIMul, x * y},
        {SpvOpBitwiseAnd, x & y},
        {SpvOpBitwiseOr, x | y},
        {SpvOpBitwiseXor, x ^ y},
        {SpvOpShiftLeftLogical, y < WIDTH ? x << y : UNDEFINED},
        {SpvOpShiftRightLogical, y < WIDTH ? x >> y : UNDEFINED},
        {SpvOpShiftRightArithmetic, y < WIDTH ? (int64_t)((uint64_t)sx >> y & ALL) : UNDEFINED},
        {SpvOpUDiv, y ? x / y : UNDEFINED},
        {SpvOpUMod, y ? x % y : UNDEFINED},
        {SpvOpSDiv, y ? sx / sy : UNDEFINED},
        {SpvOpSRem, sx >= 0 && sy > 0 ? x % y : UNDEFINED},
        {SpvOpSMod, sx >= 0 && sy > 0 ? x % y : UNDEFINED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!holds(range_of_binary(rows[i].opcode, xs, ys), rows[i].result))
            return opcode_name(rows[i].opcode);
    }
    return NULL;
}

/* x and y are the numbers that the members stand for in this order. */
static const char *check_order(Range xs, Range ys, Ordering order, int64_t x, int64_t y)
{
    uint8_t outcome = x < y ? RELATION_LESS : x > y ? RELATION_GREATER : RELATION_EQUAL;
    if (!(range_outcomes(xs, ys, order) & outcome))
        return "outcomes";
    for (uint32_t set = 1; set < RELATION_ORDERED; set++) {
        if ((set & outcome) &&
            !holds(range_where(xs, (Comparison){(uint8_t)order, (uint8_t)set}, ys), x))
            return "where";
    }
    if (!holds(range_of_min(xs, ys, order), x < y ? x : y) ||
        !holds(range_of_max(xs, ys, order), x < y ? y : x))
        return "min or max";
    if (!holds(range_converted(xs, 7, order), x) ||
        !holds(range_converted(xs, UINT64_MAX, order), x))
        return "converted";
    if (!holds(range_union(xs, ys), y) || (range_contains(xs, ys) && !holds(xs, y)))
        return "union or contains";
    return NULL;
}

const char *unsound_range_operation(uint32_t x_members, uint32_t y_members)
{
    Range xs = range_of_members(x_members), ys = range_of_members(y_members);
    const char *fault = NULL;
    for (uint32_t pair = 0; pair < 1U << 2 * WIDTH && !fault; pair++) {
        uint32_t x = pair >> WIDTH, y = pair & ALL;
        if (!(x_members >> x & 1) || !(y_members >> y & 1))
            continue;
        fault = check_arithmetic(xs, ys, x, y);
        fault = fault ? fault : check_order(xs, ys, ORDERING_UNSIGNED, x, y);
        fault =
            fault ? fault
                  : check_order(xs, ys, ORDERING_SIGNED, as_signed(x, WIDTH), as_signed(y, WIDTH));
    }
    return fault;
}
