/* Integer arithmetic. Sums and products wrap, so the identities of a ring hold at every width.
 * They do not hold across a division, which is in divide.c. */
#include "passes/optimize/fold/rules.h"

/* value = offset + base, or offset - base. */
typedef struct Shifted {
    Inst *base, *offset;
    bool negates;
} Shifted;

/* value = base * factor; a NULL factor is one. */
typedef struct Scaled {
    Inst *base, *factor;
} Scaled;

static bool is_sum(const Inst *inst)
{
    return inst->opcode == SpvOpIAdd || inst->opcode == SpvOpISub;
}

static bool is_shifted(const Inst *value)
{
    return value->opcode == SpvOpSNegate || (is_sum(value) && has_constant_operand(value));
}

static Inst *calculate(Folder *f, const Inst *model, SpvOp opcode, Inst *x, Inst *y)
{
    return x && (y || opcode == SpvOpSNegate)
               ? evaluate_constants(f->module, opcode, model->type, x, y)
               : NULL;
}

static Shifted as_shifted(Folder *f, const Inst *value)
{
    Inst *x = inst_arg(value, 0);
    if (value->opcode == SpvOpSNegate)
        return (Shifted){x, integer_like(f, value, 0), true};
    Inst *y = inst_arg(value, 1);
    if (inst_is_constant(x))
        return (Shifted){y, x, value->opcode == SpvOpISub};
    return (Shifted){x, value->opcode == SpvOpISub ? calculate(f, value, SpvOpSNegate, y, NULL) : y,
                     false};
}

static Inst *rewrite_shifted(Folder *f, Inst *inst, Shifted sum)
{
    if (!sum.offset)
        return NULL;
    return sum.negates ? rewrite2(f, inst, SpvOpISub, sum.offset, sum.base)
                       : rewrite2(f, inst, SpvOpIAdd, sum.base, sum.offset);
}

/* (x + a) + b => x + (a + b), with any mix of subtractions and negations. */
static Inst *merge_offsets(Folder *f, Inst *inst)
{
    if (!is_shifted(inst))
        return NULL;
    const Inst *base = inst_arg(inst, is_sum(inst) && inst_is_constant(inst_arg(inst, 0)));
    if (!is_shifted(base) || !may_absorb(inst, base))
        return NULL;
    Shifted outer = as_shifted(f, inst), inner = as_shifted(f, base);
    Inst *offset =
        calculate(f, inst, outer.negates ? SpvOpISub : SpvOpIAdd, outer.offset, inner.offset);
    return rewrite_shifted(f, inst, (Shifted){inner.base, offset, outer.negates != inner.negates});
}

/* x + 0 => x, x - 0 => x, 0 - x => -x, x - x => 0. */
static Inst *sum_identities(Folder *f, Inst *sum)
{
    Inst *x = inst_arg(sum, 0), *y = inst_arg(sum, 1);
    if (is_integer(y, 0))
        return same_bits(f, sum, x);
    if (sum->opcode != SpvOpISub)
        return NULL;
    if (x == y)
        return integer_like(f, sum, 0);
    return is_integer(x, 0) ? rewrite1(f, sum, SpvOpSNegate, y) : NULL;
}

/* x + -y => x - y, x - -y => x + y, -x + y => y - x. */
static Inst *sum_of_negation(Folder *f, Inst *sum)
{
    bool adds = sum->opcode == SpvOpIAdd;
    const Inst *negation = match_operand(sum, 1, SpvOpSNegate);
    if (negation)
        return rewrite2(f, sum, adds ? SpvOpISub : SpvOpIAdd, inst_arg(sum, 0),
                        inst_arg(negation, 0));
    if (adds && (negation = match_operand(sum, 0, SpvOpSNegate)))
        return rewrite2(f, sum, SpvOpISub, inst_arg(sum, 1), inst_arg(negation, 0));
    return NULL;
}

/* (x - y) + y => x, (x + y) - y => x, x - (x + y) => -y, and their mirror images. */
static Inst *cancel_term(Folder *f, Inst *sum)
{
    for (uint32_t side = 0; side < 2; side++) {
        const Inst *inner = inst_arg(sum, side), *other = inst_arg(sum, !side);
        if (!is_sum(inner) || !may_absorb(sum, inner))
            continue;
        bool subtracts = sum->opcode == SpvOpISub;
        bool negated[2] = {subtracts && side, (subtracts && side) != (inner->opcode == SpvOpISub)};
        for (uint32_t i = 0; i < 2; i++) {
            if (inst_arg(inner, i) != other || negated[i] == (subtracts && !side))
                continue;
            Inst *rest = inst_arg(inner, !i);
            return negated[!i] ? rewrite1(f, sum, SpvOpSNegate, rest) : same_bits(f, sum, rest);
        }
    }
    return NULL;
}

/* (x + a) + (y + b) => (x + y) + (a + b), if both inner sums die or x and y cancel. */
static Inst *gather_offsets(Folder *f, Inst *sum)
{
    const Inst *left = inst_arg(sum, 0), *right = inst_arg(sum, 1);
    if (!is_shifted(left) || !is_shifted(right) || !may_absorb(sum, left) ||
        !may_absorb(sum, right) || left == right)
        return NULL;
    bool both_die = is_used_only_by(left, sum) && is_used_only_by(right, sum);
    if (!both_die && inst_arg(left, 0) != inst_arg(right, 0))
        return NULL;
    Shifted x = as_shifted(f, left), y = as_shifted(f, right);
    Inst *offset = calculate(f, sum, sum->opcode, x.offset, y.offset);
    bool opposed = x.negates != (y.negates != (sum->opcode == SpvOpISub));
    if (opposed && x.base == y.base)
        return offset;
    if (!both_die || !offset)
        return NULL;
    Inst *base =
        emit(f, sum, opposed ? SpvOpISub : SpvOpIAdd, sum->type, ARGS(ID(x.base), ID(y.base)));
    return rewrite_shifted(f, sum, (Shifted){base, offset, x.negates});
}

static Scaled as_scaled(Folder *f, const Inst *user, Inst *value)
{
    uint64_t count;
    if (value->opcode == SpvOpIMul && may_absorb(user, value) &&
        inst_is_constant(inst_arg(value, 1)))
        return (Scaled){inst_arg(value, 0), inst_arg(value, 1)};
    if (value->opcode == SpvOpShiftLeftLogical && may_absorb(user, value) &&
        match_splat(inst_arg(value, 1), &count) && count < lane_width(value->type))
        return (Scaled){inst_arg(value, 0), integer_like(f, value, (uint64_t)1 << count)};
    return (Scaled){value, NULL};
}

static bool scales(const Inst *value)
{
    return value->opcode == SpvOpIMul || value->opcode == SpvOpShiftLeftLogical;
}

static const Inst *unscaled(const Inst *value)
{
    return scales(value) ? inst_arg(value, 0) : value;
}

/* x * a + x * b => x * (a + b), and x * a + x => x * (a + 1), for constants a and b. */
static Inst *merge_multiples(Folder *f, Inst *sum)
{
    Inst *left = inst_arg(sum, 0), *right = inst_arg(sum, 1);
    if (unscaled(left) != unscaled(right) || (!scales(left) && !scales(right)))
        return NULL;
    /* A multiplication costs more than the sum that it would replace, unless another one goes. */
    if (!(left->opcode == SpvOpIMul && is_used_only_by(left, sum)) &&
        !(right->opcode == SpvOpIMul && is_used_only_by(right, sum)))
        return NULL;
    Scaled x = as_scaled(f, sum, left), y = as_scaled(f, sum, right);
    if (x.base != y.base)
        return NULL;
    Inst *one = integer_like(f, sum, 1);
    Inst *factor =
        calculate(f, sum, sum->opcode, x.factor ? x.factor : one, y.factor ? y.factor : one);
    return factor ? rewrite2(f, sum, SpvOpIMul, x.base, factor) : NULL;
}

/* x * y + x * z => x * (y + z), if both products die. */
static Inst *factor_sum(Folder *f, Inst *sum)
{
    return factor_out(f, sum, SpvOpIMul);
}

/* (x + a) * b + c => x * b + (a * b + c), if the inner two die. */
static Inst *distribute_offset(Folder *f, Inst *sum)
{
    Inst *product = inst_arg(sum, 0);
    if (!inst_is_constant(inst_arg(sum, 1)) || !scales(product) || !is_used_only_by(product, sum))
        return NULL;
    const Inst *inner = inst_arg(product, 0);
    if (!is_shifted(inner) || !is_used_only_by(inner, product) || !may_absorb(sum, inner))
        return NULL;
    Inst *factor = as_scaled(f, sum, product).factor;
    Shifted x = as_shifted(f, inner);
    Inst *offset = calculate(f, sum, sum->opcode, calculate(f, sum, SpvOpIMul, x.offset, factor),
                             inst_arg(sum, 1));
    if (!offset)
        return NULL;
    Inst *base =
        emit(f, sum, product->opcode, sum->type, ARGS(ID(x.base), ID(inst_arg(product, 1))));
    return rewrite_shifted(f, sum, (Shifted){base, offset, x.negates});
}

/* x - (x / y) * y => x % y, unsigned. Vulkan leaves a signed remainder of negatives undefined. */
static Inst *remainder_by_hand(Folder *f, Inst *sum)
{
    const Inst *product = sum->opcode == SpvOpISub ? match_operand(sum, 1, SpvOpIMul) : NULL;
    for (uint32_t i = 0; product && i < 2; i++) {
        const Inst *quotient = inst_arg(product, i);
        if (quotient->opcode == SpvOpUDiv && quotient->type == sum->type &&
            may_absorb(sum, quotient) && is_used_only_by(product, sum) &&
            is_used_only_by(quotient, product) && inst_arg(quotient, 0) == inst_arg(sum, 0) &&
            inst_arg(quotient, 1) == inst_arg(product, !i))
            return rewrite2(f, sum, SpvOpUMod, inst_arg(sum, 0), inst_arg(quotient, 1));
    }
    return NULL;
}

Inst *fold_integer_sum(Folder *f, Inst *sum)
{
    return FIRST_RULE(f, sum, sum_identities, merge_offsets, sum_of_negation, cancel_term,
                      gather_offsets, merge_multiples, factor_sum, distribute_offset,
                      remainder_by_hand);
}

/* -(x - y) => y - x, and -(x * c) => x * -c, if the inner one dies. */
static Inst *negate_inside(Folder *f, Inst *negate)
{
    const Inst *inner = inst_arg(negate, 0);
    if (!may_absorb(negate, inner) || !is_used_only_by(inner, negate))
        return NULL;
    if (inner->opcode == SpvOpISub)
        return rewrite2(f, negate, SpvOpISub, inst_arg(inner, 1), inst_arg(inner, 0));
    if (inner->opcode != SpvOpIMul)
        return NULL;
    Inst *factor = calculate(f, negate, SpvOpSNegate, inst_arg(inner, 1), NULL);
    return factor ? rewrite2(f, negate, SpvOpIMul, inst_arg(inner, 0), factor) : NULL;
}

Inst *fold_integer_negate(Folder *f, Inst *negate)
{
    return FIRST_RULE(f, negate, merge_offsets, negate_inside);
}

/* x * 0 => 0, x * 1 => x, x * -1 => -x. */
static Inst *product_identities(Folder *f, Inst *product)
{
    Inst *x = inst_arg(product, 0);
    uint64_t factor;
    if (!match_splat(inst_arg(product, 1), &factor))
        return NULL;
    if (factor <= 1)
        return factor ? same_bits(f, product, x) : integer_like(f, product, 0);
    return factor == low_bits(lane_width(x->type)) ? rewrite1(f, product, SpvOpSNegate, x) : NULL;
}

/* (x * a) * b => x * (a * b), also where the inner one is a shift or a negation. */
static Inst *merge_factors(Folder *f, Inst *product)
{
    Inst *inner = inst_arg(product, 0), *outer = inst_arg(product, 1);
    if (!inst_is_constant(outer))
        return NULL;
    Scaled x = match_operand(product, 0, SpvOpSNegate)
                   ? (Scaled){inst_arg(inner, 0), integer_like(f, inner, UINT64_MAX)}
                   : as_scaled(f, product, inner);
    Inst *factor = calculate(f, product, SpvOpIMul, x.factor, outer);
    return factor ? rewrite2(f, product, SpvOpIMul, x.base, factor) : NULL;
}

Inst *fold_integer_multiply(Folder *f, Inst *product)
{
    return FIRST_RULE(f, product, product_identities, merge_factors);
}
