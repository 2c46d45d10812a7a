/* The bits and the range that an integer can have, from the few instructions that made it. */
#include "passes/optimize/fold/rules.h"

#define MAX_DEPTH 4

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Each of the two facts limits the other. */
static Bounds tightened(uint64_t possible, uint64_t least, uint64_t most)
{
    return (Bounds){possible & low_bits(bit_length(most)), least, lesser(most, possible)};
}

static Bounds range(uint64_t least, uint64_t most)
{
    return tightened(UINT64_MAX, least, most);
}

static Bounds either(Bounds a, Bounds b)
{
    return (Bounds){a.possible | b.possible, lesser(a.least, b.least), greater(a.most, b.most)};
}

static uint32_t trailing_zeros(Bounds bounds)
{
    return lowest_set_bit(bounds.possible);
}

static Bounds of_constant(const Inst *constant, Bounds any)
{
    Bounds bounds = {0, UINT64_MAX, 0};
    for (uint32_t lane = 0; lane < type_lanes(constant->type); lane++) {
        uint64_t bits;
        if (!lane_bits(constant, lane, &bits))
            return any;
        bounds = either(bounds, (Bounds){bits, bits, bits});
    }
    return bounds;
}

static Bounds of_sum(Bounds x, Bounds y, uint64_t all)
{
    uint64_t possible = all & ~low_bits((uint32_t)lesser(trailing_zeros(x), trailing_zeros(y)));
    if (!(x.possible & y.possible))
        possible = x.possible | y.possible;
    if (x.most > all - y.most)
        return tightened(possible, 0, all);
    return tightened(possible, x.least + y.least, x.most + y.most);
}

static Bounds of_product(Bounds x, Bounds y, uint64_t all)
{
    uint64_t possible = all & ~low_bits(trailing_zeros(x) + trailing_zeros(y));
    if (y.most && x.most > all / y.most)
        return tightened(possible, 0, all);
    return tightened(possible, x.least * y.least, x.most * y.most);
}

/* A shift by the width or more gives any value. */
static Bounds of_shift(SpvOp opcode, Bounds x, Bounds count, uint32_t width)
{
    uint64_t all = low_bits(width);
    if (count.most >= width || (opcode == SpvOpShiftRightArithmetic && x.most >= sign_bit(width)))
        return range(0, all);
    bool is_fixed = count.least == count.most;
    if (opcode != SpvOpShiftLeftLogical)
        return tightened(is_fixed ? x.possible >> count.most : all, x.least >> count.most,
                         x.most >> count.least);
    uint64_t possible = is_fixed ? (x.possible << count.most) & all : all;
    if (x.most > all >> count.most)
        return tightened(possible, 0, all);
    return tightened(possible, x.least << count.least, x.most << count.most);
}

static Bounds bounds_at(const Inst *value, uint32_t depth);

static Bounds of_binary(const Inst *value, uint32_t depth, Bounds any)
{
    Bounds x = bounds_at(inst_arg(value, 0), depth), y = bounds_at(inst_arg(value, 1), depth);
    bool both_positive = greater(x.most, y.most) <= any.most / 2;
    switch (value->opcode) {
    case SpvOpBitwiseAnd:
        return tightened(x.possible & y.possible, 0, lesser(x.most, y.most));
    case SpvOpBitwiseOr:
        return tightened(x.possible | y.possible, greater(x.least, y.least), any.most);
    case SpvOpBitwiseXor:
        return tightened(x.possible | y.possible, 0, any.most);
    case SpvOpIAdd:
        return of_sum(x, y, any.most);
    case SpvOpISub:
        return x.least >= y.most ? range(x.least - y.most, x.most - y.least) : any;
    case SpvOpIMul:
        return of_product(x, y, any.most);
    case SpvOpUDiv:
    case SpvOpSDiv:
        if (y.least == 0 || (value->opcode == SpvOpSDiv && !both_positive))
            return any;
        return range(x.least / y.most, x.most / y.least);
    case SpvOpUMod:
    case SpvOpSMod:
    case SpvOpSRem:
        if (y.least == 0 || (value->opcode != SpvOpUMod && !both_positive))
            return any;
        return range(0, lesser(x.most, y.most - 1));
    default:
        return of_shift(value->opcode, x, y, lane_width(value->type));
    }
}

static Bounds of_glsl(const Inst *value, uint32_t depth, Bounds any)
{
    enum GLSLstd450 op = inst_glsl_op(value);
    if (op != GLSLstd450UMin && op != GLSLstd450UMax && op != GLSLstd450UClamp &&
        op != GLSLstd450SClamp && op != GLSLstd450SMax && op != GLSLstd450SMin)
        return any;
    bool clamps = op == GLSLstd450UClamp || op == GLSLstd450SClamp;
    Bounds x = bounds_at(glsl_arg(value, clamps), depth);
    Bounds y = bounds_at(glsl_arg(value, clamps + 1), depth);
    uint64_t positive = any.most / 2;
    bool both_positive = greater(x.most, y.most) <= positive;
    if (clamps)
        return x.most <= y.least && (op == GLSLstd450UClamp || both_positive)
                   ? range(x.least, y.most)
                   : any;
    if (op == GLSLstd450UMin || (op == GLSLstd450SMin && both_positive))
        return range(lesser(x.least, y.least), lesser(x.most, y.most));
    if (op == GLSLstd450UMax || (op == GLSLstd450SMax && both_positive))
        return range(greater(x.least, y.least), greater(x.most, y.most));
    return op == GLSLstd450SMax && y.most <= positive ? range(y.least, positive) : any;
}

static Bounds of_field(const Inst *extract, uint32_t depth, Bounds any)
{
    Bounds offset = bounds_at(inst_arg(extract, 1), depth);
    Bounds count = bounds_at(inst_arg(extract, 2), depth);
    uint32_t width = lane_width(extract->type);
    if (offset.most > width || count.most > width - offset.most)
        return any;
    return range(0, low_bits((uint32_t)count.most));
}

static Bounds of_conversion(const Inst *value, uint32_t depth, Bounds any)
{
    const Inst *source = inst_arg(value, 0);
    if (!type_is_numeric(source->type) || !type_has_lanes_of(source->type, SpvOpTypeInt) ||
        type_lanes(source->type) != type_lanes(value->type))
        return any;
    Bounds x = bounds_at(source, depth);
    if (value->opcode == SpvOpSConvert && x.most >= sign_bit(lane_width(source->type)))
        return any;
    return x.most <= any.most ? x : tightened(x.possible, 0, any.most);
}

static Bounds bounds_at(const Inst *value, uint32_t depth)
{
    if (value->type->opcode == SpvOpTypeVectorIdEXT) /* which may be an operand beside a vector */
        return range(0, low_bits(type_width(inst_arg(value->type, 0))));
    uint64_t all = low_bits(lane_width(value->type));
    Bounds any = {all, 0, all};
    if (inst_is_constant(value))
        return of_constant(value, any);
    /* The upper bits of a relaxed result are the device's own. */
    if (depth++ == MAX_DEPTH || (value->flags & INST_RELAXED_PRECISION))
        return any;
    switch (value->opcode) {
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
        return of_binary(value, depth, any);
    case SpvOpSelect:
        return either(bounds_at(inst_arg(value, 1), depth), bounds_at(inst_arg(value, 2), depth));
    case SpvOpBitFieldUExtract:
        return of_field(value, depth, any);
    case SpvOpBitCount:
        return lane_width(value->type) >= 8 ? range(0, 64) : any;
    case SpvOpBitcast:
    case SpvOpUConvert:
    case SpvOpSConvert:
        return of_conversion(value, depth, any);
    case SpvOpCompositeExtract:
        return type_is_numeric(inst_arg(value, 0)->type) ? bounds_at(inst_arg(value, 0), depth)
                                                         : any;
    case SpvOpExtInst:
        return of_glsl(value, depth, any);
    default:
        return opcode_divides_integers(value->opcode) || opcode_shifts(value->opcode)
                   ? of_binary(value, depth, any)
                   : any;
    }
}

Bounds integer_bounds(const Inst *value)
{
    return bounds_at(value, 0);
}
