/* The range of a float, from the few instructions that made it. Only those that round nothing are
 * followed, and the sign of a square, so a range holds however a device computes.
 *
 * Each of them, and the user, must be free to ignore NaNs and the sign of zero. Even then, a
 * minimum, maximum or clamp of what may be a NaN stays: shaders use them to be rid of one. */
#include "passes/optimize/fold/float_rules.h"

enum {
    MAX_DEPTH = 3,
    WANTED = FP_NO_NAN | FP_NO_SIGNED_ZERO | FP_UNFLUSHED,
};

typedef struct FloatRange {
    double least, most;
    bool may_be_nan;
} FloatRange;

static const FloatRange any_float = {-INFINITY, INFINITY, true};

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static FloatRange either(FloatRange a, FloatRange b)
{
    return (FloatRange){lesser(a.least, b.least), greater(a.most, b.most),
                        a.may_be_nan || b.may_be_nan};
}

static FloatRange of_min(FloatRange a, FloatRange b)
{
    return (FloatRange){lesser(a.least, b.least), lesser(a.most, b.most),
                        a.may_be_nan && b.may_be_nan};
}

static FloatRange of_max(FloatRange a, FloatRange b)
{
    return (FloatRange){greater(a.least, b.least), greater(a.most, b.most),
                        a.may_be_nan && b.may_be_nan};
}

static FloatRange of_constant(const Inst *constant)
{
    FloatRange range = {INFINITY, -INFINITY, false};
    for (uint32_t lane = 0; lane < type_lanes(constant->type); lane++) {
        uint64_t bits;
        if (!lane_bits(constant, lane, &bits))
            return any_float;
        double number = float_value(bits, lane_width(constant->type));
        if (isnan(number))
            return any_float;
        range = either(range, (FloatRange){number, number, false});
    }
    return range;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it */
static FloatRange range_of(const Folder *f, const Inst *user, const Inst *value, uint32_t depth);

static FloatRange of_glsl(const Folder *f, const Inst *inst, uint32_t depth)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    bool is_min = op == GLSLstd450FMin || op == GLSLstd450NMin;
    bool clamps = op == GLSLstd450FClamp || op == GLSLstd450NClamp;
    if (!is_min && !clamps && op != GLSLstd450FMax && op != GLSLstd450NMax && op != GLSLstd450FAbs)
        return any_float;
    FloatRange x = range_of(f, inst, glsl_arg(inst, 0), depth);
    if (op == GLSLstd450FAbs)
        return (FloatRange){0, greater(-x.least, x.most), x.may_be_nan};
    FloatRange y = range_of(f, inst, glsl_arg(inst, 1), depth);
    if (!clamps)
        return is_min ? of_min(x, y) : of_max(x, y);
    FloatRange high = range_of(f, inst, glsl_arg(inst, 2), depth);
    return y.most <= high.least ? of_min(of_max(x, y), high) : any_float;
}

static FloatRange range_of(const Folder *f, const Inst *user, const Inst *value, uint32_t depth)
{
    if (inst_is_constant(value))
        return of_constant(value);
    bool is_square = value->opcode == SpvOpFMul && inst_arg(value, 0) == inst_arg(value, 1);
    if ((!is_square && value->opcode != SpvOpExtInst && value->opcode != SpvOpSelect) ||
        depth++ == MAX_DEPTH || !fp_allows(f, value, WANTED) ||
        (value->flags & ~user->flags & INST_RELAXED_PRECISION)) /* its limits may be rounded */
        return any_float;
    if (is_square)
        return (FloatRange){0, INFINITY, true};
    if (value->opcode == SpvOpExtInst)
        return of_glsl(f, value, depth);
    return either(range_of(f, value, inst_arg(value, 1), depth),
                  range_of(f, value, inst_arg(value, 2), depth));
}
/* NOLINTEND(misc-no-recursion) */

bool float_is_at_most(const Folder *f, const Inst *user, const Inst *x, const Inst *y)
{
    FloatRange low = range_of(f, user, x, 0);
    if (low.may_be_nan)
        return false;
    FloatRange high = range_of(f, user, y, 0);
    return !high.may_be_nan && low.most <= high.least && fp_allows(f, user, WANTED);
}

bool float_is_never_negative(const Folder *f, const Inst *user, const Inst *x)
{
    return range_of(f, user, x, 0).least >= 0 && fp_allows(f, user, WANTED);
}
