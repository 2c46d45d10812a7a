/* One lane of an operation on integers or booleans. Arithmetic is done on uint64_t, which wraps;
 * the caller drops the bits above the result's width. */
#include "analysis/evaluate/operation.h"
#include "analysis/evaluate/relation.h"

static bool give(uint64_t *out, uint64_t bits)
{
    *out = bits;
    return true;
}

static bool divide_signed(SpvOp opcode, const Scalars *in, uint64_t *out)
{
    int64_t x = as_signed(in->bits[0], in->width), y = as_signed(in->bits[1], in->width);
    if (y == 0 || (y == -1 && in->bits[0] == sign_bit(in->width)))
        return false;
    if (opcode == SpvOpSDiv)
        return give(out, (uint64_t)(x / y));
    int64_t rest = x % y;
    if (opcode == SpvOpSMod && rest != 0 && (rest < 0) != (y < 0))
        rest += y;
    return give(out, (uint64_t)rest);
}

static bool shift(SpvOp opcode, const Scalars *in, uint64_t *out)
{
    uint64_t x = in->bits[0], count = in->bits[1];
    if (count >= in->width)
        return false;
    if (opcode == SpvOpShiftLeftLogical)
        return give(out, x << count);
    bool fills = opcode == SpvOpShiftRightArithmetic && (x & sign_bit(in->width));
    return give(out, (x >> count) | (fills ? ~low_bits(in->width - (uint32_t)count) : 0));
}

static bool bit_field(SpvOp opcode, const Scalars *in, uint64_t *out)
{
    bool inserts = opcode == SpvOpBitFieldInsert;
    uint64_t base = in->bits[0], offset = in->bits[1 + inserts], count = in->bits[2 + inserts];
    if (offset > in->width || count > in->width - offset)
        return false;
    if (count == 0)
        return give(out, inserts ? base : 0);
    uint64_t mask = low_bits((uint32_t)count);
    if (inserts)
        return give(out, (base & ~(mask << offset)) | ((in->bits[1] & mask) << offset));
    uint64_t field = (base >> offset) & mask;
    bool extends = opcode == SpvOpBitFieldSExtract;
    return give(out, extends ? (uint64_t)as_signed(field, (uint32_t)count) : field);
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = (reversed << 1) | ((bits >> i) & 1);
    return reversed;
}

static bool to_float(const Operation *op, const Scalars *in, uint64_t *out)
{
    bool negative = op->opcode == SpvOpConvertSToF && (in->bits[0] & sign_bit(in->width));
    uint64_t size = negative ? -in->bits[0] & low_bits(in->width) : in->bits[0];
    /* Going through a double would round twice. */
    if (size && bit_length(size) - lowest_set_bit(size) > 53)
        return false;
    double value = negative ? -(double)size : (double)size;
    return float_round(value, in->result_width, out) &&
           ((op->permissions & FP_APPROXIMATE) || float_value(*out, in->result_width) == value);
}

static bool evaluate_glsl(enum GLSLstd450 op, const Scalars *in, uint64_t *out)
{
    uint64_t x = in->bits[0], y = in->bits[1], z = in->bits[2];
    int64_t sx = as_signed(x, in->width), sy = as_signed(y, in->width),
            sz = as_signed(z, in->width);
    switch (op) {
    case GLSLstd450SAbs:
        return give(out, sx < 0 ? -x : x);
    case GLSLstd450SSign:
        return give(out, sx < 0 ? UINT64_MAX : sx > 0);
    case GLSLstd450UMin:
        return give(out, x < y ? x : y);
    case GLSLstd450UMax:
        return give(out, x > y ? x : y);
    case GLSLstd450SMin:
        return give(out, sx < sy ? x : y);
    case GLSLstd450SMax:
        return give(out, sx > sy ? x : y);
    case GLSLstd450UClamp:
        return y <= z && give(out, x < y ? y : x > z ? z : x);
    case GLSLstd450SClamp:
        return sy <= sz && give(out, sx < sy ? y : sx > sz ? z : x);
    case GLSLstd450FindILsb:
        return give(out, (uint64_t)bit_length(x & -x) - 1);
    case GLSLstd450FindUMsb:
        return give(out, (uint64_t)bit_length(x) - 1);
    case GLSLstd450FindSMsb:
        return give(out, (uint64_t)bit_length((uint64_t)(sx < 0 ? ~sx : sx)) - 1);
    default:
        return false;
    }
}

static bool compare(Comparison comparison, const Scalars *in, uint64_t *out)
{
    /* With the sign bits flipped, unsigned order is signed order. */
    uint64_t flip = comparison.ordering == ORDERING_SIGNED ? sign_bit(in->width) : 0;
    uint64_t x = in->bits[0] ^ flip, y = in->bits[1] ^ flip;
    Relation relation = x < y ? RELATION_LESS : x > y ? RELATION_GREATER : RELATION_EQUAL;
    return comparison.holds && give(out, (comparison.holds & relation) != 0);
}

bool evaluate_integer_lane(const Operation *op, const Scalars *in, uint64_t *out)
{
    uint64_t x = in->bits[0], y = in->bits[1];
    switch (op->opcode) {
    case SpvOpSNegate:
        return give(out, -x);
    case SpvOpIAdd:
        return give(out, x + y);
    case SpvOpISub:
        return give(out, x - y);
    case SpvOpIMul:
        return give(out, x * y);
    case SpvOpUDiv:
        return y && give(out, x / y);
    case SpvOpUMod:
        return y && give(out, x % y);
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
        return divide_signed(op->opcode, in, out);
    case SpvOpNot:
    case SpvOpLogicalNot:
        return give(out, ~x);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return give(out, x & y);
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return give(out, x | y);
    case SpvOpBitwiseXor:
    case SpvOpLogicalNotEqual:
        return give(out, x ^ y);
    case SpvOpLogicalEqual:
        return give(out, x == y);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return shift(op->opcode, in, out);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return bit_field(op->opcode, in, out);
    case SpvOpBitReverse:
        return give(out, reverse_bits(x, in->width));
    case SpvOpBitCount:
        return give(out, count_set_bits(x));
    case SpvOpUConvert:
        return give(out, x);
    case SpvOpSConvert:
        return give(out, (uint64_t)as_signed(x, in->width));
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
        return to_float(op, in, out);
    case SpvOpExtInst:
        return evaluate_glsl(op->glsl, in, out);
    default:
        return compare(comparison_of(op->opcode), in, out);
    }
}
