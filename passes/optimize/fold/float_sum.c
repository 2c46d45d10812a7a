/* Float sums, differences and negations. */
#include "passes/optimize/fold/float_rules.h"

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
    const Inst *negation = match_float_negation(f, sum, 1);
    if (negation)
        return rewrite2(f, sum, adds ? SpvOpFSub : SpvOpFAdd, inst_arg(sum, 0),
                        inst_arg(negation, 0));
    if (!(negation = match_float_negation(f, sum, 0)))
        return NULL;
    Inst *first = adds ? inst_arg(sum, 1) : negated_constant(f, inst_arg(sum, 1));
    return first ? rewrite2(f, sum, SpvOpFSub, first, inst_arg(negation, 0)) : NULL;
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
    if (!is_sum(inner) || !has_constant_operand(inner) || !may_absorb(sum, inner) ||
        !fp_may_merge(f, sum, inner, FP_REASSOCIATE) || magnitude(constant_operand(inner)) > 256)
        return NULL;
    Inst *a = added_constant(f, inner), *b = added_constant(f, sum), *x = unknown_operand(inner);
    SpvOp opcode = negates_unknown(sum) ? SpvOpFSub : SpvOpFAdd;
    Inst *offset = a && b ? evaluate_constants(f->module, opcode, sum->type, b, a) : NULL;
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
        !fp_may_merge(f, sum, left, FP_REASSOCIATE) || !fp_may_merge(f, sum, right, FP_REASSOCIATE))
        return NULL;
    return factor_out(f, sum, left->opcode);
}

/* x - floor(x) => fract(x), which is defined so. Needs FP_APPROXIMATE: devices clamp it below 1. */
static Inst *fract_by_hand(Folder *f, Inst *sum)
{
    const Inst *floor =
        sum->opcode == SpvOpFSub ? match_glsl_operand(sum, 1, GLSLstd450Floor) : NULL;
    if (!floor || glsl_arg(floor, 0) != inst_arg(sum, 0) || !is_used_only_by(floor, sum) ||
        !fp_allows(f, sum, FP_APPROXIMATE | FP_OTHER_OPCODE))
        return NULL;
    return rewrite_glsl(f, sum, GLSLstd450Fract, ARGS(ID(inst_arg(sum, 0))));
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

/* (x + a) * b + c => x * b + (a * b + c). Needs FP_REASSOCIATE. It is not done if a * b is large.
 * The author may count on x + a being small and exact, while x * b would be large and lose those
 * digits. */
static Inst *distribute_offset(Folder *f, Inst *sum)
{
    const Inst *product = unknown_operand(sum);
    if (!is_product(product) || !inst_is_constant(inst_arg(product, 1)))
        return NULL;
    const Inst *inner = inst_arg(product, 0);
    if (!is_sum(inner) || !has_constant_operand(inner) || !may_rearrange(f, sum, product) ||
        !may_rearrange(f, product, inner))
        return NULL;
    Inst *a = added_constant(f, inner), *b = inst_arg(product, 1), *c = added_constant(f, sum);
    Inst *scaled = a && c ? evaluate_constants(f->module, SpvOpFMul, sum->type, a, b) : NULL;
    if (!scaled || magnitude(scaled) > 4)
        return NULL;
    Inst *offset = evaluate_constants(f->module, negates_unknown(sum) ? SpvOpFSub : SpvOpFAdd,
                                      sum->type, c, scaled);
    if (!suits_precision(sum, offset))
        return NULL;
    Inst *x = emit(f, sum, product->opcode, sum->type, ARGS(ID(unknown_operand(inner)), ID(b)));
    return negates_unknown(sum) != negates_unknown(inner) ? rewrite2(f, sum, SpvOpFSub, offset, x)
                                                          : rewrite2(f, sum, SpvOpFAdd, x, offset);
}

Inst *fold_float_sum(Folder *f, Inst *sum)
{
    if (has_constant_operand(sum))
        return FIRST_RULE(f, sum, sum_identities, sum_of_negation, merge_offsets,
                          distribute_offset);
    return FIRST_RULE(f, sum, sum_identities, sum_of_negation, factor_sum, fract_by_hand,
                      mix_by_hand, fold_dot_by_hand);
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
        !is_used_only_by(inner, negate) ||
        fp_permissions(&f->floats, negate) != fp_permissions(&f->floats, inner) ||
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
