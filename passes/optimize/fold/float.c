/* Float arithmetic. Each rule asks for the permissions without which it would change a result;
 * one that combines two instructions asks both. No rule forms Fma. */
#include <math.h>

#include "passes/optimize/fold/rules.h"

/* value = base * factor, base / factor or factor / base, for a constant factor. */
typedef struct Scaled {
    Inst *base, *factor;
    bool divides_by_factor, divides_by_base;
} Scaled;

static bool is_product(const Inst *inst)
{
    return inst->opcode == SpvOpFMul || inst->opcode == SpvOpVectorTimesScalar;
}

static bool is_sum(const Inst *inst)
{
    return inst->opcode == SpvOpFAdd || inst->opcode == SpvOpFSub;
}

static bool has_constant_operand(const Inst *inst)
{
    return inst_is_constant(inst_arg(inst, 0)) != inst_is_constant(inst_arg(inst, 1));
}

static Inst *unknown_operand(const Inst *inst)
{
    return inst_arg(inst, inst_is_constant(inst_arg(inst, 0)));
}

static Inst *constant_operand(const Inst *inst)
{
    return inst_arg(inst, !inst_is_constant(inst_arg(inst, 0)));
}

static Inst *negated_constant(Folder *f, Inst *value)
{
    return evaluate_constants(f, SpvOpFNegate, value->type, value, NULL);
}

/* The largest size among a constant's lanes. */
static double magnitude(Inst *constant)
{
    Value value;
    double most = 0;
    for (uint32_t i = 0, count = value_read(constant, &value) ? value.count : 0; i < count; i++) {
        double size = fabs(float_value(value.lanes[i], value.width));
        most = size > most ? size : most;
    }
    return most;
}

/* A relaxed instruction may run at 16 bits, where a merged constant could overflow or vanish. */
static bool suits_precision(const Inst *inst, Inst *constant)
{
    if (!constant || !(inst->flags & INST_RELAXED_PRECISION))
        return constant;
    Value value;
    uint64_t half;
    for (uint32_t i = 0, count = value_read(constant, &value) ? value.count : 0; i < count; i++)
        if (!float_round(float_value(value.lanes[i], value.width), 16, &half))
            return false;
    return true;
}

/* --- Sums --- */

/* x + 0 => x, 0 - x => -x: exact for one of the two zeros. x - x => 0, if x is finite. */
static Inst *sum_identities(Folder *f, Inst *sum)
{
    Inst *x = inst_arg(sum, 0), *y = inst_arg(sum, 1);
    bool subtracts = sum->opcode == SpvOpFSub;
    double zero;
    if (match_float(y, &zero) && zero == 0) {
        bool exact = !signbit(zero) == subtracts;
        return fp_allows(f, sum, FP_UNFLUSHED | (exact ? 0 : FP_NO_SIGNED_ZERO)) ? x : NULL;
    }
    if (subtracts && match_float(x, &zero) && zero == 0 &&
        fp_allows(f, sum, FP_UNFLUSHED | (signbit(zero) ? 0 : FP_NO_SIGNED_ZERO)))
        return rewrite1(f, sum, SpvOpFNegate, y);
    return subtracts && x == y && fp_allows(f, sum, FP_FINITE) ? float_like(f, sum, 0) : NULL;
}

/* x + -y => x - y, x - -y => x + y, -x + y => y - x, -x - c => -c - x. Exact. */
static Inst *sum_of_negation(Folder *f, Inst *sum)
{
    bool adds = sum->opcode == SpvOpFAdd;
    const Inst *negation = match_operand(sum, 1, SpvOpFNegate);
    if (negation)
        return rewrite2(f, sum, adds ? SpvOpFSub : SpvOpFAdd, inst_arg(sum, 0),
                        inst_arg(negation, 0));
    if (!(negation = match_operand(sum, 0, SpvOpFNegate)))
        return NULL;
    Inst *first = adds ? inst_arg(sum, 1) : negated_constant(f, inst_arg(sum, 1));
    return first ? rewrite2(f, sum, SpvOpFSub, first, inst_arg(negation, 0)) : NULL;
}

static bool negates_unknown(const Inst *sum)
{
    return sum->opcode == SpvOpFSub && inst_is_constant(inst_arg(sum, 0));
}

static Inst *added_constant(Folder *f, const Inst *sum)
{
    Inst *constant = constant_operand(sum);
    return sum->opcode == SpvOpFSub && !negates_unknown(sum) ? negated_constant(f, constant)
                                                             : constant;
}

/* (x + a) + b => x + (a + b). Needs FP_REASSOCIATE. A large a is there to round x, and stays. */
static Inst *merge_offsets(Folder *f, Inst *sum)
{
    const Inst *inner = unknown_operand(sum);
    if (!has_constant_operand(sum) || !is_sum(inner) || !has_constant_operand(inner) ||
        !may_absorb(sum, inner) || !fp_both_allow(f, sum, inner, FP_REASSOCIATE) ||
        magnitude(constant_operand(inner)) > 256)
        return NULL;
    Inst *a = added_constant(f, inner), *b = added_constant(f, sum), *x = unknown_operand(inner);
    SpvOp opcode = negates_unknown(sum) ? SpvOpFSub : SpvOpFAdd;
    Inst *offset = a && b ? evaluate_constants(f, opcode, sum->type, b, a) : NULL;
    if (!suits_precision(sum, offset))
        return NULL;
    return negates_unknown(sum) != negates_unknown(inner) ? rewrite2(f, sum, SpvOpFSub, offset, x)
                                                          : rewrite2(f, sum, SpvOpFAdd, x, offset);
}

/* x * y + x * z => x * (y + z), and y / x + z / x => (y + z) / x. Needs FP_REASSOCIATE. */
static Inst *factor_sum(Folder *f, Inst *sum)
{
    const Inst *left = inst_arg(sum, 0), *right = inst_arg(sum, 1);
    if (left->opcode != right->opcode || (!is_product(left) && left->opcode != SpvOpFDiv) ||
        !fp_both_allow(f, left, right, FP_REASSOCIATE) || !fp_allows(f, sum, FP_REASSOCIATE))
        return NULL;
    return factor_out(f, sum, left->opcode);
}

/* x - floor(x) => fract(x), which is defined so. Needs FP_APPROXIMATE: devices clamp it below 1. */
static Inst *fract_by_hand(Folder *f, Inst *sum)
{
    const Inst *floor =
        sum->opcode == SpvOpFSub ? match_glsl_operand(sum, 1, GLSLstd450Floor) : NULL;
    if (!floor || glsl_arg(floor, 0) != inst_arg(sum, 0) || !is_used_only_by(floor, sum) ||
        !fp_allows(f, sum, FP_APPROXIMATE))
        return NULL;
    return rewrite_glsl(f, sum, GLSLstd450Fract, ARGS(ID(inst_arg(sum, 0))));
}

/* Whether `inner` dies with `user`, and may be rearranged with it. */
static bool may_rearrange(const Folder *f, const Inst *user, const Inst *inner)
{
    return inner->block == user->block && inst_has_one_use(inner) && may_absorb(user, inner) &&
           fp_both_allow(f, user, inner, FP_REASSOCIATE);
}

static bool is_one_minus(const Inst *value, const Inst *t)
{
    return value->opcode == SpvOpFSub && inst_arg(value, 1) == t && is_float(inst_arg(value, 0), 1);
}

/* x * (1 - t) + y * t => mix(x, y, t), which is defined so. Needs FP_REASSOCIATE. */
static Inst *mix_by_hand(Folder *f, Inst *sum)
{
    if (sum->opcode != SpvOpFAdd || inst_arg(sum, 0)->opcode != SpvOpFMul ||
        inst_arg(sum, 1)->opcode != SpvOpFMul || !may_rearrange(f, sum, inst_arg(sum, 0)) ||
        !may_rearrange(f, sum, inst_arg(sum, 1)))
        return NULL;
    for (uint32_t order = 0; order < 8; order++) {
        const Inst *from = inst_arg(sum, order & 1), *to = inst_arg(sum, !(order & 1));
        const Inst *weight = inst_arg(from, !!(order & 2));
        Inst *t = inst_arg(to, !!(order & 4));
        if (is_one_minus(weight, t) && may_absorb(sum, weight) &&
            fp_allows(f, weight, FP_REASSOCIATE) && has_glsl(f))
            return rewrite_glsl(
                f, sum, GLSLstd450FMix,
                ARGS(ID(inst_arg(from, !(order & 2))), ID(inst_arg(to, !(order & 4))), ID(t)));
    }
    return NULL;
}

/* (x + a) * b + c => x * b + (a * b + c). Needs FP_REASSOCIATE. It stays if a * b is large: the
 * first sum may be there to cancel before the product rounds. */
static Inst *distribute_offset(Folder *f, Inst *sum)
{
    const Inst *product = unknown_operand(sum);
    if (!has_constant_operand(sum) || !is_product(product) ||
        !inst_is_constant(inst_arg(product, 1)))
        return NULL;
    const Inst *inner = inst_arg(product, 0);
    if (!is_sum(inner) || !has_constant_operand(inner) || !may_rearrange(f, sum, product) ||
        !may_rearrange(f, product, inner))
        return NULL;
    Inst *a = added_constant(f, inner), *b = inst_arg(product, 1), *c = added_constant(f, sum);
    Inst *scaled = a && c ? evaluate_constants(f, SpvOpFMul, sum->type, a, b) : NULL;
    if (!scaled || magnitude(scaled) > 4)
        return NULL;
    Inst *offset =
        evaluate_constants(f, negates_unknown(sum) ? SpvOpFSub : SpvOpFAdd, sum->type, c, scaled);
    if (!suits_precision(sum, offset))
        return NULL;
    Inst *x = emit(f, sum, product->opcode, sum->type, ARGS(ID(unknown_operand(inner)), ID(b)));
    return negates_unknown(sum) != negates_unknown(inner) ? rewrite2(f, sum, SpvOpFSub, offset, x)
                                                          : rewrite2(f, sum, SpvOpFAdd, x, offset);
}

Inst *fold_float_sum(Folder *f, Inst *sum)
{
    return FIRST_RULE(f, sum, sum_identities, sum_of_negation, merge_offsets, factor_sum,
                      distribute_offset, fract_by_hand, mix_by_hand, fold_dot_by_hand);
}

/* --- Products and quotients --- */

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
    if (!match_operand(inst, 0, SpvOpFNegate) && !match_operand(inst, 1, SpvOpFNegate))
        return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        Inst *operand = inst_arg(inst, i);
        args[i] = match_operand(inst, i, SpvOpFNegate) ? inst_arg(operand, 0)
                                                       : negated_constant(f, operand);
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
        !fp_both_allow(f, inst, inner, FP_REASSOCIATE | FP_RECIPROCAL))
        return NULL;
    Scaled a = as_scaled(inner), b = as_scaled(inst);
    bool a_below = a.divides_by_factor != b.divides_by_base, b_below = b.divides_by_factor;
    bool base_below = a.divides_by_base != b.divides_by_base, both_below = a_below && b_below;
    bool is_quotient = base_below || both_below;
    if (is_quotient && a.base->type != inst->type)
        return NULL;
    bool all_scalar = a.factor->type != inst->type && b.factor->type != inst->type;
    Inst *type = all_scalar && !is_quotient ? a.factor->type : inst->type;
    Inst *factor = evaluate_constants(f, a_below == b_below ? SpvOpFMul : SpvOpFDiv, type,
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
        Inst *factor =
            evaluate_constants(f, SpvOpFMul, a->type == b->type ? a->type : product->type, a, b);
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
    Inst *factor =
        evaluate_constants(f, SpvOpFMul, a->type == c->type ? a->type : product->type, a, c);
    Inst *offset = evaluate_constants(f, SpvOpFMul, product->type, constant_operand(sum), c);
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
        Inst *scalar = inst_is_constant(vector) ? NULL : splat_scalar(f, vector);
        if (scalar)
            return rewrite2(f, product, SpvOpVectorTimesScalar, inst_arg(product, !i), scalar);
    }
    return NULL;
}

/* x * (1 / y) => x / y, if the reciprocal dies. Needs FP_RECIPROCAL. */
static Inst *multiply_by_reciprocal(Folder *f, Inst *product)
{
    for (uint32_t i = 0; product->opcode == SpvOpFMul && i < 2; i++) {
        const Inst *quotient = match_operand(product, i, SpvOpFDiv);
        if (quotient && is_float(inst_arg(quotient, 0), 1) && inst_has_one_use(quotient) &&
            quotient->block == product->block && fp_both_allow(f, product, quotient, FP_RECIPROCAL))
            return rewrite2(f, product, SpvOpFDiv, inst_arg(product, !i), inst_arg(quotient, 1));
    }
    return NULL;
}

Inst *fold_float_multiply(Folder *f, Inst *product)
{
    return FIRST_RULE(f, product, scale_by_one, scale_zero, cancel_negations, merge_factors,
                      gather_factors, distribute_factor, multiply_by_splat, multiply_by_reciprocal);
}

/* 1 / sqrt(x) => inversesqrt(x), if the root dies. Needs FP_RECIPROCAL and FP_APPROXIMATE. */
static Inst *divide_by_root(Folder *f, Inst *quotient)
{
    const Inst *root = match_glsl_operand(quotient, 1, GLSLstd450Sqrt);
    if (!root || !is_float(inst_arg(quotient, 0), 1) || !is_used_only_by(root, quotient) ||
        !fp_both_allow(f, quotient, root, FP_RECIPROCAL | FP_APPROXIMATE))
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
        !fp_both_allow(f, quotient, length, FP_APPROXIMATE))
        return NULL;
    return rewrite_glsl(f, quotient, GLSLstd450Normalize, ARGS(ID(vector)));
}

Inst *fold_float_divide(Folder *f, Inst *quotient)
{
    return FIRST_RULE(f, quotient, scale_by_one, scale_zero, cancel_negations, merge_factors,
                      divide_by_root, normalize_by_hand);
}

/* --x => x and -(x * c) => x * -c are exact. -(x - y) => y - x and -(x + c) => -c - x need
 * FP_NO_SIGNED_ZERO. */
Inst *fold_float_negate(Folder *f, Inst *negate)
{
    const Inst *inner = inst_arg(negate, 0);
    if (inner->opcode == SpvOpFNegate)
        return fp_allows(f, negate, FP_UNFLUSHED) ? inst_arg(inner, 0) : NULL;
    bool scales = is_product(inner) || inner->opcode == SpvOpFDiv;
    /* The negation becomes the inner operation, so it must be under the same restrictions. */
    if ((!scales && !is_sum(inner)) || !may_absorb(negate, inner) ||
        !is_used_only_by(inner, negate) || fp_permissions(f, negate) != fp_permissions(f, inner) ||
        ((negate->flags ^ inner->flags) & INST_NO_CONTRACTION) ||
        (!scales && !fp_allows(f, negate, FP_NO_SIGNED_ZERO)))
        return NULL;
    Inst *x = inst_arg(inner, 0), *y = inst_arg(inner, 1);
    if (inner->opcode == SpvOpFSub)
        return rewrite2(f, negate, SpvOpFSub, y, x);
    Inst *constant =
        has_constant_operand(inner) ? negated_constant(f, constant_operand(inner)) : NULL;
    if (!constant)
        return NULL;
    if (!scales)
        return rewrite2(f, negate, SpvOpFSub, constant, unknown_operand(inner));
    return inst_is_constant(x) ? rewrite2(f, negate, inner->opcode, constant, y)
                               : rewrite2(f, negate, inner->opcode, x, constant);
}
