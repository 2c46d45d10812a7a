/* Operations that mix lanes: bit casts, packing, geometry and matrix products. A device may add
 * products in any order, which changes the rounding, so such sums are evaluated only with
 * FP_APPROXIMATE. */
#include <math.h>

#include "analysis/evaluate/operation.h"

typedef struct Reals {
    double at[MAX_LANES];
} Reals;

/* A normalized integer format of GLSL's pack and unpack functions. */
typedef struct Packing {
    uint32_t width;
    bool is_signed;
} Packing;

static bool bit_cast(const Value *from, Value *to)
{
    if (from->width * from->count != to->width * to->count || from->width % 8 || to->width % 8)
        return false;
    memset(to->lanes, 0, sizeof to->lanes);
    for (uint32_t bit = 0; bit < from->width * from->count; bit += 8) {
        uint64_t byte = (from->lanes[bit / from->width] >> (bit % from->width)) & 0xFF;
        to->lanes[bit / to->width] |= byte << (bit % to->width);
    }
    return true;
}

static bool reduce_booleans(bool all, const Value *vector, Value *result)
{
    result->lanes[0] = all;
    for (uint32_t i = 0; i < vector->count; i++)
        if (vector->lanes[i] != all)
            result->lanes[0] = !all;
    return true;
}

static bool transpose(const Value *matrix, Value *result)
{
    if (matrix->count != result->count)
        return false;
    for (uint32_t i = 0; i < matrix->count; i++)
        result->lanes[i] = matrix->lanes[(i % result->rows) * matrix->rows + i / result->rows];
    return true;
}

static bool read_reals(const Value *value, Reals *reals)
{
    for (uint32_t i = 0; i < value->count; i++) {
        if (!value->is_float || float_class(value->lanes[i], value->width) > FLOAT_NORMAL)
            return false;
        reals->at[i] = float_value(value->lanes[i], value->width);
    }
    return true;
}

static bool write_reals(const Reals *reals, Value *value)
{
    for (uint32_t i = 0; i < value->count; i++)
        if (!float_round(reals->at[i], value->width, &value->lanes[i]))
            return false;
    return true;
}

/* The sums here start from +0, so the sign of a zero among their results is not to be trusted. */
static bool write_sums(const Operation *op, const Reals *sums, Value *result)
{
    for (uint32_t i = 0; i < result->count; i++)
        if (sums->at[i] == 0 && !(op->permissions & FP_NO_SIGNED_ZERO))
            return false;
    return write_reals(sums, result);
}

static bool pack_normalized(Packing packing, const Value *vector, Value *result)
{
    Reals reals;
    if (!read_reals(vector, &reals) || vector->count * packing.width != 32)
        return false;
    double scale = (double)low_bits(packing.width - packing.is_signed);
    double least = packing.is_signed ? -1 : 0;
    result->lanes[0] = 0;
    for (uint32_t i = 0; i < vector->count; i++) {
        double x = reals.at[i], scaled = (x < least ? least : x > 1 ? 1 : x) * scale;
        double whole = real_round_even(scaled);
        if (fabs(scaled - whole) > 0.49) /* the device chooses which way halves go */
            return false;
        uint64_t field = (uint64_t)(int64_t)whole & low_bits(packing.width);
        result->lanes[0] |= field << (i * packing.width);
    }
    return true;
}

static bool unpack_normalized(Packing packing, const Value *packed, Value *result)
{
    Reals reals;
    if (result->count * packing.width != 32)
        return false;
    double scale = (double)low_bits(packing.width - packing.is_signed);
    for (uint32_t i = 0; i < result->count; i++) {
        uint64_t field = (packed->lanes[0] >> (i * packing.width)) & low_bits(packing.width);
        double x = packing.is_signed ? (double)as_signed(field, packing.width) : (double)field;
        reals.at[i] = x < -scale ? -1 : x / scale;
    }
    return write_reals(&reals, result);
}

/* Only halves that need no rounding: devices truncate or round as they like. */
static bool pack_halves(const Value *vector, Value *result)
{
    Value halves = {.width = 16, .count = 2};
    Reals reals = {0};
    return read_reals(vector, &reals) && write_reals(&reals, &halves) &&
           float_value(halves.lanes[0], 16) == reals.at[0] &&
           float_value(halves.lanes[1], 16) == reals.at[1] && bit_cast(&halves, result);
}

static bool unpack_halves(const Value *packed, Value *result)
{
    Value halves = {.width = 16, .count = 2, .is_float = true};
    Reals reals = {0};
    return bit_cast(packed, &halves) && read_reals(&halves, &reals) && write_reals(&reals, result);
}

static double dot(const Reals *x, const Reals *y)
{
    double sum = 0;
    for (uint32_t i = 0; i < MAX_LANES; i++)
        sum += x->at[i] * y->at[i];
    return sum;
}

/* x * a + y * b */
static Reals combine(const Reals *x, double a, const Reals *y, double b)
{
    Reals sum;
    for (uint32_t i = 0; i < MAX_LANES; i++)
        sum.at[i] = x->at[i] * a + y->at[i] * b;
    return sum;
}

/* Takes x as a matrix of `rows` rows, and y as one with a row for each column of x. Vulkan
 * allows any order; like lavapipe, this adds the terms last to first and rounds each sum. */
static bool multiply(const Operation *op, const Reals *in, uint32_t rows, Value *result)
{
    uint32_t depth = op->arguments[0].count / rows;
    if (result->count % rows || result->count / rows * depth != op->arguments[1].count)
        return false;
    Reals product = {0};
    for (uint32_t i = 0; i < result->count; i++) {
        for (uint32_t k = depth; k-- > 0;) {
            double term = in[0].at[k * rows + i % rows] * in[1].at[i / rows * depth + k];
            uint64_t sum;
            if (!float_round(product.at[i] + term, result->width, &sum))
                return false;
            product.at[i] = float_value(sum, result->width);
        }
    }
    return write_sums(op, &product, result);
}

/* Laplace expansion, from `column` on. `taken` has a bit for each row that an earlier column
 * used. */
static double determinant(const Reals *matrix, uint32_t size, uint32_t column, uint32_t taken)
{
    if (column == size)
        return 1;
    double sum = 0, sign = 1;
    for (uint32_t row = 0; row < size; row++) {
        if (taken & (1U << row))
            continue;
        sum += sign * matrix->at[column * size + row] *
               determinant(matrix, size, column + 1, taken | (1U << row));
        sign = -sign;
    }
    return sum;
}

static Reals refract(const Reals *incident, const Reals *normal, double eta)
{
    double cosine = dot(normal, incident), k = 1 - eta * eta * (1 - cosine * cosine);
    return k < 0 ? (Reals){0} : combine(incident, eta, normal, -(eta * cosine + sqrt(k)));
}

static Reals geometry(const Operation *op, const Reals *in)
{
    const Reals *x = &in[0], *y = &in[1];
    const Value *first = &op->arguments[0];
    Reals out = {{NAN}};
    switch (op->glsl) {
    case GLSLstd450Length:
        return (Reals){{sqrt(dot(x, x))}};
    case GLSLstd450Distance:
        out = combine(x, 1, y, -1);
        return (Reals){{sqrt(dot(&out, &out))}};
    case GLSLstd450Normalize:
        return dot(x, x) > 0 ? combine(x, 1 / sqrt(dot(x, x)), x, 0) : out;
    case GLSLstd450Cross:
        for (uint32_t i = 0; i < 3; i++)
            out.at[i] =
                x->at[(i + 1) % 3] * y->at[(i + 2) % 3] - y->at[(i + 1) % 3] * x->at[(i + 2) % 3];
        return out;
    case GLSLstd450FaceForward:
        return combine(x, dot(&in[2], y) < 0 ? 1 : -1, x, 0);
    case GLSLstd450Reflect:
        return combine(x, 1, y, -2 * dot(x, y));
    case GLSLstd450Refract:
        return refract(x, y, in[2].at[0]);
    case GLSLstd450Determinant:
        if (first->rows * first->rows == first->count)
            out.at[0] = determinant(x, first->rows, 0, 0);
        return out;
    default:
        return out;
    }
}

static bool evaluate_products(const Operation *op, Value *result)
{
    Reals in[MAX_ARGUMENTS] = {0};
    if (!(op->permissions & FP_APPROXIMATE))
        return false;
    for (uint32_t i = 0; i < op->argument_count; i++)
        if (!read_reals(&op->arguments[i], &in[i]))
            return false;
    if (op->opcode == SpvOpExtInst) {
        Reals out = geometry(op, in);
        return write_sums(op, &out, result);
    }
    bool first_is_row = op->opcode == SpvOpDot || op->opcode == SpvOpVectorTimesMatrix;
    return multiply(op, in, first_is_row ? 1 : op->arguments[0].rows, result);
}

static bool evaluate_glsl(const Operation *op, Value *result)
{
    const Value *x = &op->arguments[0];
    bool approximates = op->permissions & FP_APPROXIMATE;
    switch (op->glsl) {
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32:
        return bit_cast(x, result);
    case GLSLstd450PackHalf2x16:
        return pack_halves(x, result);
    case GLSLstd450UnpackHalf2x16:
        return unpack_halves(x, result);
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackUnorm4x8:
        return pack_normalized((Packing){8, op->glsl == GLSLstd450PackSnorm4x8}, x, result);
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450PackUnorm2x16:
        return pack_normalized((Packing){16, op->glsl == GLSLstd450PackSnorm2x16}, x, result);
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackUnorm4x8:
        return approximates &&
               unpack_normalized((Packing){8, op->glsl == GLSLstd450UnpackSnorm4x8}, x, result);
    case GLSLstd450UnpackSnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
        return approximates &&
               unpack_normalized((Packing){16, op->glsl == GLSLstd450UnpackSnorm2x16}, x, result);
    default:
        return evaluate_products(op, result);
    }
}

bool mixes_lanes(const Operation *op)
{
    switch (op->opcode) {
    case SpvOpBitcast:
    case SpvOpAny:
    case SpvOpAll:
    case SpvOpTranspose:
    case SpvOpDot:
    case SpvOpOuterProduct:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
        return true;
    default:
        return op->glsl == GLSLstd450Determinant ||
               (op->glsl >= GLSLstd450PackSnorm4x8 && op->glsl <= GLSLstd450Refract);
    }
}

bool evaluate_across_lanes(const Operation *op, Value *result)
{
    const Value *x = &op->arguments[0];
    switch (op->opcode) {
    case SpvOpBitcast:
        return bit_cast(x, result);
    case SpvOpAny:
    case SpvOpAll:
        return reduce_booleans(op->opcode == SpvOpAll, x, result);
    case SpvOpTranspose:
        return transpose(x, result);
    case SpvOpExtInst:
        return evaluate_glsl(op, result);
    default:
        return evaluate_products(op, result);
    }
}
