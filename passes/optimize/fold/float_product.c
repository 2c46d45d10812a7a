/* Float products and quotients. */
#include "passes/optimize/fold/float_rules.h"

/* value = base * factor, base / factor or factor / base, for a constant factor. */
typedef struct Scaled {
    Inst *base, *factor;
    bool divides_by_factor, divides_by_base;
} Scaled;

/* x * 1 => x and x * -1 => -x, also for quotients. Exact. */
static Inst *scale_by_one(Folder *f, Inst *inst)
{
    double factor;
    if (!match_float(inst_arg(inst, 1), &factor) || fabs(factor) != 1 ||
        !fp_allows(f, inst, FP_UNFLUSHED))
        return NULL;
    return factor == 1 ? inst_arg(inst, 0) : rewrite1(f, inst, SpvOpFNegate, inst_arg(inst, 0));
}

/* x * 0 => 0 and 0 / x => 0. An infinite or NaN x, or 0 / 0, would give NaN; a negative one, -0. */
static Inst *scale_zero(Folder *f, Inst *inst)
{
    bool has_zero =
        is_float(inst_arg(inst, 0), 0) || (is_product(inst) && is_float(inst_arg(inst, 1), 0));
    return has_zero && fp_allows(f, inst, FP_FINITE | FP_NO_SIGNED_ZERO) ? float_like(f, inst, 0)
                                                                         : NULL;
}

/* -x * -y => x * y, and -x * c => x * -c, also for quotients. Exact. */
static Inst *cancel_negations(Folder *f, Inst *inst)
{
    Inst *args[2];
    if (!match_float_negation(f, inst, 0) && !match_float_negation(f, inst, 1))
        return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        Inst *operand = inst_arg(inst, i);
        args[i] =
            match_float_negation(f, inst, i) ? inst_arg(operand, 0) : negated_constant(f, operand);
        if (!args[i])
            return NULL;
    }
    return rewrite2(f, inst, inst->opcode, args[0], args[1]);
}

static Scaled as_scaled(const Inst *inst)
{
    bool divides = inst->opcode == SpvOpFDiv, by_base = inst_is_constant(inst_arg(inst, 0));
    return (Scaled){unknown_operand(inst), constant_operand(inst), divides && !by_base,
                    divides && by_base};
}

static Inst *rewrite_product(Folder *f, Inst *inst, Inst *x, Inst *y)
{
    if (x->type == y->type)
        return rewrite2(f, inst, SpvOpFMul, x, y);
    bool x_is_vector = x->type == inst->type;
    return rewrite2(f, inst, SpvOpVectorTimesScalar, x_is_vector ? x : y, x_is_vector ? y : x);
}

/* (x * a) * b => x * (a * b), with any mix of quotients. Needs FP_REASSOCIATE and FP_RECIPROCAL. */
static Inst *merge_factors(Folder *f, Inst *inst)
{
    const Inst *inner = unknown_operand(inst);
    if (!has_constant_operand(inst) || (!is_product(inner) && inner->opcode != SpvOpFDiv) ||
        !has_constant_operand(inner) || !may_absorb(inst, inner) ||
        !fp_may_merge(f, inst, inner, FP_REASSOCIATE | FP_RECIPROCAL))
        return NULL;
    Scaled a = as_scaled(inner), b = as_scaled(inst);
    bool a_below = a.divides_by_factor != b.divides_by_base, b_below = b.divides_by_factor;
    bool base_below = a.divides_by_base != b.divides_by_base, both_below = a_below && b_below;
    bool is_quotient = base_below || both_below;
    /* A reciprocal is computed once so that its users need not divide. */
    if (is_quotient && (is_product(inst) || a.base->type != inst->type))
        return NULL;
    bool all_scalar = a.factor->type != inst->type && b.factor->type != inst->type;
    Inst *type = all_scalar && !is_quotient ? a.factor->type : inst->type;
    Inst *factor = evaluate_constants(f->module, a_below == b_below ? SpvOpFMul : SpvOpFDiv, type,
                                      a_below ? b.factor : a.factor, a_below ? a.factor : b.factor);
    if (!suits_precision(inst, factor))
        return NULL;
    if (!is_quotient)
        return rewrite_product(f, inst, a.base, factor);
    return rewrite2(f, inst, SpvOpFDiv, base_below ? factor : a.base, base_below ? a.base : factor);
}

static bool is_constant_multiple(const Folder *f, const Inst *user, const Inst *value)
{
    return is_product(value) && has_constant_operand(value) && may_rearrange(f, user, value);
}

/* ((x * a) * y) * b => (x * y) * (a * b). Needs FP_REASSOCIATE. */
static Inst *gather_factors(Folder *f, Inst *product)
{
    const Inst *middle = inst_arg(product, 0);
    Inst *b = inst_arg(product, 1);
    if (!inst_is_constant(b) || !is_product(middle) || !may_rearrange(f, product, middle))
        return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *inner = inst_arg(middle, i);
        if (!is_constant_multiple(f, middle, inner) || unknown_operand(inner)->type != inner->type)
            continue;
        Inst *a = constant_operand(inner), *x = unknown_operand(inner), *y = inst_arg(middle, !i);
        Inst *factor = evaluate_constants(f->module, SpvOpFMul,
                                          a->type == b->type ? a->type : product->type, a, b);
        if (!suits_precision(product, factor))
            return NULL;
        Inst *rest =
            emit(f, product, middle->opcode, product->type, ARGS(ID(i ? y : x), ID(i ? x : y)));
        return rewrite_product(f, product, rest, factor);
    }
    return NULL;
}

/* (x * a + b) * c => x * (a * c) + b * c. Needs FP_REASSOCIATE. */
static Inst *distribute_factor(Folder *f, Inst *product)
{
    const Inst *sum = inst_arg(product, 0);
    Inst *c = inst_arg(product, 1);
    if (!inst_is_constant(c) || !is_sum(sum) || !has_constant_operand(sum) ||
        !may_rearrange(f, product, sum) || !is_constant_multiple(f, sum, unknown_operand(sum)) ||
        magnitude(constant_operand(sum)) > 4)
        return NULL;
    const Inst *inner = unknown_operand(sum);
    Inst *a = constant_operand(inner), *x = unknown_operand(inner);
    Inst *factor = evaluate_constants(f->module, SpvOpFMul,
                                      a->type == c->type ? a->type : product->type, a, c);
    Inst *offset =
        evaluate_constants(f->module, SpvOpFMul, product->type, constant_operand(sum), c);
    if (x->type != product->type || !suits_precision(product, factor) ||
        !suits_precision(product, offset))
        return NULL;
    SpvOp opcode = factor->type == x->type ? SpvOpFMul : SpvOpVectorTimesScalar;
    Inst *scaled = emit(f, product, opcode, product->type, ARGS(ID(x), ID(factor)));
    return negates_unknown(sum) ? rewrite2(f, product, SpvOpFSub, offset, scaled)
                                : rewrite2(f, product, sum->opcode, scaled, offset);
}

/* v * splat(s) => v * s. Exact. */
static Inst *multiply_by_splat(Folder *f, Inst *product)
{
    for (uint32_t i = 0; product->opcode == SpvOpFMul && i < 2; i++) {
        Inst *vector = inst_arg(product, i);
        Inst *scalar = vector->opcode == SpvOpCompositeConstruct ? splat_scalar(f, vector) : NULL;
        if (scalar && fp_allows(f, product, FP_OTHER_OPCODE))
            return rewrite2(f, product, SpvOpVectorTimesScalar, inst_arg(product, !i), scalar);
    }
    return NULL;
}

/* v * inversesqrt(dot(v, v)) => normalize(v), if the root dies. Needs FP_FAST. */
static Inst *normalize_by_root(Folder *f, Inst *product)
{
    Inst *vector = inst_arg(product, 0);
    const Inst *root = match_glsl_operand(product, 1, GLSLstd450InverseSqrt);
    const Inst *dot = root ? match_operand(root, 2, SpvOpDot) : NULL;
    if (!dot || inst_arg(dot, 0) != vector || inst_arg(dot, 1) != vector ||
        !may_rearrange(f, product, root) || !fp_may_merge(f, product, dot, FP_FAST))
        return NULL;
    return rewrite_glsl(f, product, GLSLstd450Normalize, ARGS(ID(vector)));
}

Inst *fold_float_multiply(Folder *f, Inst *product)
{
    if (!has_constant_operand(product))
        return FIRST_RULE(f, product, cancel_negations, multiply_by_splat, normalize_by_root);
    return FIRST_RULE(f, product, scale_by_one, scale_zero, cancel_negations, merge_factors,
                      gather_factors, distribute_factor, multiply_by_splat);
}

/* x / 2^k => x * 2^-k. Exact. */
static Inst *divide_by_power_of_two(Folder *f, Inst *quotient)
{
    double divisor;
    if (!match_float(inst_arg(quotient, 1), &divisor) || !(fabs(divisor) <= 0x1p14) ||
        !(fabs(divisor) >= 0x1p-14) || !real_is_power_of_two(divisor))
        return NULL;
    Inst *factor = float_like(f, quotient, 1 / divisor);
    if (!suits_precision(quotient, factor))
        return NULL;
    return rewrite2(f, quotient, SpvOpFMul, inst_arg(quotient, 0), factor);
}

/* x / c => x * (1 / c), which is how GPUs divide. Needs FP_RECIPROCAL. */
static Inst *divide_by_constant(Folder *f, Inst *quotient)
{
    Inst *divisor = inst_arg(quotient, 1);
    if (!inst_is_constant(divisor) || !fp_allows(f, quotient, FP_RECIPROCAL))
        return NULL;
    Inst *factor = evaluate_constants(f->module, SpvOpFDiv, quotient->type,
                                      float_like(f, quotient, 1), divisor);
    if (!suits_precision(quotient, factor))
        return NULL;
    return rewrite2(f, quotient, SpvOpFMul, inst_arg(quotient, 0), factor);
}

/* 1 / sqrt(x) => inversesqrt(x), if the root dies. Needs FP_RECIPROCAL and FP_APPROXIMATE. */
static Inst *divide_by_root(Folder *f, Inst *quotient)
{
    const Inst *root = match_glsl_operand(quotient, 1, GLSLstd450Sqrt);
    if (!root || !is_float(inst_arg(quotient, 0), 1) || !is_used_only_by(root, quotient) ||
        !fp_may_merge(f, quotient, root, FP_RECIPROCAL | FP_APPROXIMATE))
        return NULL;
    return rewrite_glsl(f, quotient, GLSLstd450InverseSqrt, ARGS(ID(glsl_arg(root, 0))));
}

/* v / splat(length(v)) => normalize(v), which is defined so. Needs FP_APPROXIMATE. */
static Inst *normalize_by_hand(Folder *f, Inst *quotient)
{
    Inst *vector = inst_arg(quotient, 0), *divisor = inst_arg(quotient, 1);
    const Inst *length = inst_is_constant(divisor) ? NULL : splat_scalar(f, divisor);
    if (!length || inst_glsl_op(length) != GLSLstd450Length || glsl_arg(length, 0) != vector ||
        !may_absorb(quotient, length) || !is_used_only_by(divisor, quotient) ||
        !fp_may_merge(f, quotient, length, FP_APPROXIMATE | FP_OTHER_OPCODE))
        return NULL;
    return rewrite_glsl(f, quotient, GLSLstd450Normalize, ARGS(ID(vector)));
}

Inst *fold_float_divide(Folder *f, Inst *quotient)
{
    return FIRST_RULE(f, quotient, scale_by_one, scale_zero, cancel_negations, merge_factors,
                      divide_by_power_of_two, divide_by_constant, divide_by_root,
                      normalize_by_hand);
}
