/* One lane of an operation on floats. It is computed in double and rounded once, which for +, -, *,
 * / and sqrt is the correctly rounded 16- or 32-bit result too. Devices may flush denormals and
 * need not keep infinities and NaNs, so arithmetic that meets or makes one is left to the device.
 */
#include <math.h>

#include "analysis/evaluate/operation.h"
#include "analysis/evaluate/relation.h"

/* x - y * to_whole(x / y), or NaN if devices may disagree. Their division is inexact, so a quotient
 * that is nearly a whole number may fall on either side of it, which changes the result by y. */
static double remainder_of(double x, double y, double (*to_whole)(double))
{
    double quotient = x / y, distance = fabs(quotient - real_round_even(quotient));
    if (!(fabs(quotient) < 256) || (distance != 0 && distance < fabs(quotient) / 128))
        return NAN;
    return x - y * to_whole(quotient);
}

static double clamp(double x, double low, double high)
{
    return low > high ? NAN : x < low ? low : x > high ? high : x;
}

static double smooth_step(double low, double high, double x)
{
    double t = low < high ? clamp((x - low) / (high - low), 0, 1) : NAN;
    return t * t * (3 - 2 * t);
}

static double power(double x, double y)
{
    return x == 0 && y > 0 ? 0 : real_exp2(y * real_log2(x));
}

static double natural_exp(double x)
{
    return real_exp2(x / REAL_LN2);
}

static double natural_log(double x)
{
    return real_log2(x) * REAL_LN2;
}

/* Near zero, the formulas for sinh, tanh and their inverses subtract nearly equal numbers and lose
 * their precision. There each of these functions equals x as nearly as a device computes it. */
static double unless_tiny(double x, double value)
{
    return fabs(x) < 0x1p-16 ? x : value;
}

/* Functions whose result is one of the arguments or a whole number. NaN stands for "unknown". */
static double exact_glsl(enum GLSLstd450 op, double x, double y, double z)
{
    bool opposite_zeros = x == y && !signbit(x) != !signbit(y);
    switch (op) {
    case GLSLstd450FAbs:
        return fabs(x);
    case GLSLstd450FSign:
        return x > 0 ? 1 : x < 0 ? -1 : signbit(x) ? NAN : 0;
    case GLSLstd450Floor:
        return real_floor(x);
    case GLSLstd450Ceil:
        return -real_floor(-x);
    case GLSLstd450Trunc:
        return real_trunc(x);
    case GLSLstd450RoundEven:
        return real_round_even(x);
    case GLSLstd450Round: /* the device chooses which way halves go */
        return fabs(x - real_trunc(x)) == 0.5 ? NAN : real_round_even(x);
    case GLSLstd450FMin:
    case GLSLstd450NMin:
        return opposite_zeros ? NAN : y < x ? y : x;
    case GLSLstd450FMax:
    case GLSLstd450NMax:
        return opposite_zeros ? NAN : y > x ? y : x;
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
        return opposite_zeros || (x == z && !signbit(x) != !signbit(z)) ? NAN : clamp(x, y, z);
    case GLSLstd450Step:
        return y < x ? 0 : 1;
    default:
        return NAN;
    }
}

static double approximate_glsl(enum GLSLstd450 op, double x, double y, double z)
{
    switch (op) {
    case GLSLstd450Fract:
        return x - real_floor(x);
    case GLSLstd450Radians:
        return x * (REAL_PI / 180);
    case GLSLstd450Degrees:
        return x * (180 / REAL_PI);
    case GLSLstd450Sin:
        return real_sin(x);
    case GLSLstd450Cos:
        return real_cos(x);
    case GLSLstd450Tan:
        return real_sin(x) / real_cos(x);
    case GLSLstd450Asin:
        return fabs(x) <= 1 ? real_atan2(x, sqrt(1 - x * x)) : NAN;
    case GLSLstd450Acos:
        return fabs(x) <= 1 ? 2 * real_atan2(sqrt(1 - x), sqrt(1 + x)) : NAN;
    case GLSLstd450Atan:
        return real_atan2(x, 1);
    case GLSLstd450Atan2:
        return real_atan2(x, y);
    case GLSLstd450Sinh:
        return unless_tiny(x, (natural_exp(x) - natural_exp(-x)) / 2);
    case GLSLstd450Cosh:
        return (natural_exp(x) + natural_exp(-x)) / 2;
    case GLSLstd450Tanh:
        return unless_tiny(x, 1 - 2 / (natural_exp(2 * x) + 1));
    case GLSLstd450Asinh:
        return unless_tiny(x, copysign(natural_log(fabs(x) + sqrt(x * x + 1)), x));
    case GLSLstd450Acosh:
        return x >= 1 ? natural_log(x + sqrt(x * x - 1)) : NAN;
    case GLSLstd450Atanh:
        return unless_tiny(x, natural_log((1 + x) / (1 - x)) / 2);
    case GLSLstd450Pow:
        return power(x, y);
    case GLSLstd450Exp:
        return natural_exp(x);
    case GLSLstd450Exp2:
        return real_exp2(x);
    case GLSLstd450Log:
        return natural_log(x);
    case GLSLstd450Log2:
        return real_log2(x);
    case GLSLstd450Sqrt:
        return x >= 0 ? sqrt(x) : NAN;
    case GLSLstd450InverseSqrt:
        return x > 0 ? 1 / sqrt(x) : NAN;
    case GLSLstd450FMix:
        return x * (1 - z) + y * z;
    case GLSLstd450SmoothStep:
        return smooth_step(x, y, z);
    case GLSLstd450Fma:
        return x * y + z;
    default:
        return NAN;
    }
}

static double glsl(const Operation *op, const Scalars *in, const double *x)
{
    double exact = exact_glsl(op->glsl, x[0], x[1], x[2]);
    if (!isnan(exact) || !(op->permissions & FP_APPROXIMATE))
        return exact;
    if (op->glsl == GLSLstd450Ldexp)
        return real_scale(x[0], as_signed(in->bits[1], op->arguments[1].width));
    return approximate_glsl(op->glsl, x[0], x[1], x[2]);
}

/* The value if `width` bits hold it, or if we may choose how to round it. */
static double narrowed(const Operation *op, double x, uint32_t width)
{
    uint64_t bits;
    if (!float_round(x, width, &bits))
        return NAN;
    double rounded = float_value(bits, width);
    return rounded == x || (op->permissions & FP_APPROXIMATE) ? rounded : NAN;
}

static double arithmetic(const Operation *op, const Scalars *in, const double *x)
{
    bool rounds = op->permissions & FP_NEAREST, approximates = op->permissions & FP_APPROXIMATE;
    switch (op->opcode) {
    case SpvOpFNegate:
        return -x[0];
    case SpvOpFAdd:
        return rounds ? x[0] + x[1] : NAN;
    case SpvOpFSub:
        return rounds ? x[0] - x[1] : NAN;
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
        return rounds ? x[0] * x[1] : NAN;
    case SpvOpFDiv:
        return approximates && x[1] != 0 ? x[0] / x[1] : NAN;
    case SpvOpFRem:
        return approximates && x[1] != 0 ? remainder_of(x[0], x[1], real_trunc) : NAN;
    case SpvOpFMod:
        return approximates && x[1] != 0 ? remainder_of(x[0], x[1], real_floor) : NAN;
    case SpvOpFConvert:
        return narrowed(op, x[0], in->result_width);
    case SpvOpQuantizeToF16:
        return narrowed(op, x[0], 16);
    case SpvOpExtInst:
        return glsl(op, in, x);
    default:
        return NAN;
    }
}

static bool to_integer(double x, bool is_signed, uint32_t width, uint64_t *out)
{
    double whole = real_trunc(x), limit = real_scale(1, width - is_signed);
    if (whole >= limit || whole < (is_signed ? -limit : 0))
        return false;
    *out = whole < 0 ? -(uint64_t)-whole : (uint64_t)whole;
    return true;
}

static Relation relate(double x, double y)
{
    if (isnan(x) || isnan(y))
        return RELATION_UNORDERED;
    return x < y ? RELATION_LESS : x > y ? RELATION_GREATER : RELATION_EQUAL;
}

bool evaluate_float_lane(const Operation *op, const Scalars *in, uint64_t *out)
{
    double x[MAX_ARGUMENTS] = {0};
    bool finite = true;
    for (uint32_t i = 0; i < op->argument_count; i++) {
        if (!op->arguments[i].is_float)
            continue;
        if (float_class(in->bits[i], op->arguments[i].width) == FLOAT_DENORMAL)
            return false;
        x[i] = float_value(in->bits[i], op->arguments[i].width);
        finite = finite && isfinite(x[i]);
    }

    Comparison comparison = comparison_of(op->opcode);
    if (comparison.holds) {
        *out = (comparison.holds & relate(x[0], x[1])) != 0;
        return true;
    }
    if (op->opcode == SpvOpIsNan || op->opcode == SpvOpIsInf) {
        *out = op->opcode == SpvOpIsNan ? isnan(x[0]) != 0 : isinf(x[0]) != 0;
        return true;
    }
    if (!finite)
        return false;
    if (op->opcode == SpvOpConvertFToS || op->opcode == SpvOpConvertFToU)
        return to_integer(x[0], op->opcode == SpvOpConvertFToS, in->result_width, out);
    return float_round(arithmetic(op, in, x), in->result_width, out);
}
