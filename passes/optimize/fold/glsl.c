/* Functions of GLSL.std.450. */
#include "passes/optimize/fold/rules.h"

/* The minimum, maximum and clamp of one kind of number. */
typedef struct Extremes {
    enum GLSLstd450 min, max, clamp;
    SpvOp at_most;
} Extremes;

static const Extremes extremes[] = {
    {GLSLstd450FMin, GLSLstd450FMax, GLSLstd450FClamp, SpvOpFOrdLessThanEqual},
    {GLSLstd450NMin, GLSLstd450NMax, GLSLstd450NClamp, SpvOpFOrdLessThanEqual},
    {GLSLstd450UMin, GLSLstd450UMax, GLSLstd450UClamp, SpvOpULessThanEqual},
    {GLSLstd450SMin, GLSLstd450SMax, GLSLstd450SClamp, SpvOpSLessThanEqual},
};

static const Extremes *extremes_of(enum GLSLstd450 op)
{
    const Extremes *kind = extremes;
    while (op != kind->min && op != kind->max && op != kind->clamp)
        kind++;
    return kind;
}

static bool is_float_valued(const Inst *inst)
{
    return type_has_lanes_of(inst->type, SpvOpTypeFloat);
}

/* Whether a <= b in every lane, for constants. */
static bool in_order(Folder *f, const Extremes *kind, Inst *a, Inst *b)
{
    if (!inst_is_constant(a) || !inst_is_constant(b))
        return false;
    Inst *type = type_vector(f->module, type_bool(f->module), type_lanes(a->type));
    const Inst *holds = evaluate_constants(f->module, kind->at_most, type, a, b);
    return holds && is_integer(holds, -1);
}

/* min(c, x) => min(x, c), and min(x, x) => x. */
static Inst *order_extreme(Folder *f, Inst *inst)
{
    Inst *x = glsl_arg(inst, 0), *y = glsl_arg(inst, 1);
    if (x == y)
        return !is_float_valued(inst) || fp_allows(f, inst, FP_UNFLUSHED) ? same_bits(f, inst, x)
                                                                          : NULL;
    if (is_float_valued(inst) || !inst_is_constant(x))
        return NULL;
    return rewrite_glsl(f, inst, inst_glsl_op(inst), ARGS(ID(y), ID(x)));
}

/* Whether x <= y in every lane, for two arguments of a minimum, a maximum or a clamp. */
static bool is_at_most(const Folder *f, const Inst *inst, const Inst *x, const Inst *y)
{
    if (is_float_valued(inst))
        return float_is_at_most(f, inst, x, y);
    Ordering ordering = comparison_of(extremes_of(inst_glsl_op(inst))->at_most).ordering;
    return !(integer_outcomes(f, inst, x, y, ordering) & RELATION_GREATER);
}

/* min(x, y) => x, if their ranges put them in order. */
static Inst *extreme_by_ranges(Folder *f, Inst *inst)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    for (uint32_t lower = 0; lower < 2; lower++) {
        if (is_at_most(f, inst, glsl_arg(inst, lower), glsl_arg(inst, !lower)))
            return same_bits(f, inst, glsl_arg(inst, op == extremes_of(op)->min ? lower : !lower));
    }
    return NULL;
}

/* min(min(x, a), b) => min(x, a or b), and min(max(x, a), b) => clamp(x, a, b) if a <= b. For
 * floats they need FP_NO_NAN and FP_NO_SIGNED_ZERO. */
static Inst *nested_extremes(Folder *f, Inst *inst)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    const Extremes *kind = extremes_of(op);
    Inst *inner = glsl_arg(inst, 0), *b = glsl_arg(inst, 1);
    enum GLSLstd450 inner_op = inst_glsl_op(inner);
    if ((inner_op != kind->min && inner_op != kind->max) || !may_absorb(inst, inner) ||
        (is_float_valued(inst) && !fp_may_merge(f, inst, inner, FP_NO_NAN | FP_NO_SIGNED_ZERO)))
        return NULL;
    Inst *x = glsl_arg(inner, 0), *a = glsl_arg(inner, 1);
    Inst *low = op == kind->min ? a : b, *high = op == kind->min ? b : a;
    if (inner_op == op) {
        if (b == x || b == a || in_order(f, kind, low, high))
            return is_as_exact(inner, inst) ? same_bits(f, inst, inner) : NULL;
        return in_order(f, kind, high, low) ? rewrite_operand(f, inst, 2, x) : NULL;
    }
    /* max(min(NaN, a), b) is a, where NClamp gives b. */
    if (op == GLSLstd450NMax || !is_used_only_by(inner, inst) || !in_order(f, kind, low, high))
        return NULL;
    return rewrite_glsl(f, inst, kind->clamp, ARGS(ID(x), ID(low), ID(high)));
}

/* clamp(x, a, b) => x, if x is a clamp to the same range or cannot leave that range. */
static Inst *clamp_within(Folder *f, Inst *clamp)
{
    Inst *x = glsl_arg(clamp, 0), *low = glsl_arg(clamp, 1), *high = glsl_arg(clamp, 2);
    if (inst_glsl_op(x) == inst_glsl_op(clamp) && glsl_arg(x, 1) == low && glsl_arg(x, 2) == high &&
        is_as_exact(x, clamp))
        return same_bits(f, clamp, x);
    return is_at_most(f, clamp, x, high) && is_at_most(f, clamp, low, x) ? same_bits(f, clamp, x)
                                                                         : NULL;
}

static bool is_never_negative(const Folder *f, const Inst *user, const Inst *x)
{
    return is_float_valued(user) ? float_is_never_negative(f, user, x)
                                 : integer_bounds(f, user, x).most < sign_bit(lane_width(x->type));
}

/* abs(abs(x)) => abs(x), and abs(-x) => abs(x). Exact; the most negative integer is its own.
 * abs(x) => x, if x is never negative. */
static Inst *absolute(Folder *f, Inst *inst)
{
    Inst *x = glsl_arg(inst, 0);
    if ((inst_glsl_op(x) == inst_glsl_op(inst) && is_as_exact(x, inst)) ||
        is_never_negative(f, inst, x))
        return same_bits(f, inst, x);
    if (match_operand(inst, 2, is_float_valued(inst) ? SpvOpFNegate : SpvOpSNegate))
        return rewrite_operand(f, inst, 2, inst_arg(x, 0));
    return NULL;
}

static bool rounds_to_whole(enum GLSLstd450 op)
{
    return op == GLSLstd450Round || op == GLSLstd450RoundEven || op == GLSLstd450Trunc ||
           op == GLSLstd450Floor || op == GLSLstd450Ceil;
}

/* floor(x) => x, if x is whole already. Exact. */
static Inst *round_whole(const Inst *inst)
{
    Inst *x = glsl_arg(inst, 0);
    bool is_whole = x->opcode == SpvOpConvertSToF || x->opcode == SpvOpConvertUToF ||
                    rounds_to_whole(inst_glsl_op(x));
    return is_whole ? x : NULL;
}

/* mix(x, y, 0) => x, mix(x, y, 1) => y, mix(x, x, t) => x, mix(0, y, t) => y * t. */
static Inst *mix(Folder *f, Inst *inst)
{
    Inst *x = glsl_arg(inst, 0), *y = glsl_arg(inst, 1), *t = glsl_arg(inst, 2);
    if (!fp_allows(f, inst, FP_FAST))
        return NULL;
    if (x == y || is_float(t, 0))
        return x;
    if (is_float(t, 1))
        return y;
    return is_float(x, 0) ? rewrite2(f, inst, SpvOpFMul, y, t) : NULL;
}

/* pow(x, 1) => x, pow(x, 2) => x * x, pow(x, 0.5) => sqrt(x), pow(2, y) => exp2(y). */
static Inst *power(Folder *f, Inst *inst)
{
    Inst *x = glsl_arg(inst, 0), *y = glsl_arg(inst, 1);
    if (!fp_allows(f, inst, FP_FAST | FP_APPROXIMATE))
        return NULL;
    if (is_float(y, 1))
        return x;
    if (is_float(y, 2))
        return rewrite2(f, inst, SpvOpFMul, x, x);
    if (is_float(y, 0.5))
        return rewrite_glsl(f, inst, GLSLstd450Sqrt, ARGS(ID(x)));
    return is_float(x, 2) ? rewrite_glsl(f, inst, GLSLstd450Exp2, ARGS(ID(y))) : NULL;
}

/* fma(x, 0, z) => z, fma(x, 1, z) => x + z, fma(x, y, 0) => x * y. */
static Inst *fused(Folder *f, Inst *inst)
{
    Inst *x = glsl_arg(inst, 0), *y = glsl_arg(inst, 1), *z = glsl_arg(inst, 2);
    if (!fp_allows(f, inst, FP_FAST))
        return NULL;
    if (is_float(x, 0) || is_float(y, 0))
        return z;
    if (is_float(x, 1) || is_float(y, 1))
        return rewrite2(f, inst, SpvOpFAdd, is_float(x, 1) ? y : x, z);
    return is_float(z, 0) ? rewrite2(f, inst, SpvOpFMul, x, y) : NULL;
}

/* The argument, if it has this opcode, dies, and may be computed as the device likes. */
static const Inst *merged_argument(const Folder *f, const Inst *inst, SpvOp opcode)
{
    const Inst *inner = match_operand(inst, 2, opcode);
    return inner && is_used_only_by(inner, inst) && inner->block == inst->block &&
                   fp_may_merge(f, inst, inner, FP_APPROXIMATE)
               ? inner
               : NULL;
}

/* sqrt(dot(v, v)) => length(v), which is defined so. */
static Inst *length_by_hand(Folder *f, Inst *root)
{
    const Inst *dot = merged_argument(f, root, SpvOpDot);
    if (!dot || inst_arg(dot, 0) != inst_arg(dot, 1))
        return NULL;
    return rewrite_glsl(f, root, GLSLstd450Length, ARGS(ID(inst_arg(dot, 0))));
}

/* length(a - b) => distance(a, b), which is defined so. */
static Inst *distance_by_hand(Folder *f, Inst *length)
{
    const Inst *difference = merged_argument(f, length, SpvOpFSub);
    if (!difference)
        return NULL;
    return rewrite_glsl(f, length, GLSLstd450Distance,
                        ARGS(ID(inst_arg(difference, 0)), ID(inst_arg(difference, 1))));
}

/* normalize(normalize(v)) => normalize(v). */
static Inst *normalize_twice(const Folder *f, const Inst *inst)
{
    Inst *inner = glsl_arg(inst, 0);
    return inst_glsl_op(inner) == GLSLstd450Normalize && is_as_exact(inner, inst) &&
                   fp_allows(f, inst, FP_FAST)
               ? inner
               : NULL;
}

Inst *fold_glsl(Folder *f, Inst *inst)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    switch (op) {
    case GLSLstd450FMin:
    case GLSLstd450FMax:
    case GLSLstd450NMin:
    case GLSLstd450NMax:
    case GLSLstd450UMax:
    case GLSLstd450SMin:
    case GLSLstd450SMax:
        return FIRST_RULE(f, inst, order_extreme, extreme_by_ranges, nested_extremes);
    case GLSLstd450UMin:
        return FIRST_RULE(f, inst, order_extreme, extreme_by_ranges, nested_extremes,
                          fold_index_clamp);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
    case GLSLstd450UClamp:
        return clamp_within(f, inst);
    case GLSLstd450SClamp:
        return FIRST_RULE(f, inst, clamp_within, fold_index_clamp);
    case GLSLstd450FAbs:
    case GLSLstd450SAbs:
        return absolute(f, inst);
    case GLSLstd450FMix:
        return mix(f, inst);
    case GLSLstd450Pow:
        return power(f, inst);
    case GLSLstd450Fma:
        return fused(f, inst);
    case GLSLstd450Sqrt:
        return length_by_hand(f, inst);
    case GLSLstd450Length:
        return distance_by_hand(f, inst);
    case GLSLstd450Normalize:
        return normalize_twice(f, inst);
    default:
        return rounds_to_whole(op) ? round_whole(inst) : NULL;
    }
}
