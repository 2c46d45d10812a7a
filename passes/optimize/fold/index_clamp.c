/* The clamps that keep an index inside its array: clamp(i, 0, last), signed, as
 * --graphics-robust-access writes it, and min(i, last), unsigned, as WebGPU's compilers do. Every
 * access has one, so they are worth dearer questions than other rules ask. All rules are exact. */
#include "passes/optimize/fold/rules.h"

static bool is_signed_clamp(const Inst *clamp)
{
    return inst_glsl_op(clamp) == GLSLstd450SClamp;
}

static const Inst *upper_limit(const Inst *clamp)
{
    return inst_arg(clamp, clamp->operand_count - 1);
}

/* x, if `value` is op(x, number) at full precision; else `value`. Either way, a cast between signed
 * and unsigned is looked through. */
static const Inst *without_limit(const Inst *value, enum GLSLstd450 op, uint64_t number)
{
    value = without_sign_change(value);
    bool matches = inst_glsl_op(value) == op && !(value->flags & INST_RELAXED_PRECISION) &&
                   is_integer(glsl_arg(value, 1), (int64_t)number);
    return matches ? glsl_arg(value, 0) : value;
}

/* n, if `last` is n - 1 or max(n, 1) - 1; else NULL. */
static const Inst *length_behind(const Inst *last)
{
    last = without_sign_change(last);
    if ((last->opcode != SpvOpISub && last->opcode != SpvOpIAdd) ||
        (last->flags & INST_RELAXED_PRECISION) ||
        !is_integer(inst_arg(last, 1), last->opcode == SpvOpISub ? 1 : -1))
        return NULL;
    return without_limit(inst_arg(last, 0), GLSLstd450UMax, 1);
}

/* Under `if (i < n)`: min(i, n - 1) => i, and clamp(i, 0, n - 1) => max(i, 0).
 *
 * The min needs an unsigned test. For the clamp either kind serves, and its limit may also be cut
 * to the largest signed number: if i is not negative, both tests put it within that limit, and if
 * it is, both sides give 0. Even an unsigned test lets such an i through, since a buffer may have
 * 2^31 elements or more, so the max stays until the sign is known. */
static Inst *tested_against_length(Folder *f, Inst *clamp)
{
    Inst *index = glsl_arg(clamp, 0);
    if (!is_signed_clamp(clamp)) {
        const Inst *length = length_behind(upper_limit(clamp));
        return length && is_tested_less(index, length, ORDERING_UNSIGNED, clamp->block)
                   ? same_bits(f, clamp, index)
                   : NULL;
    }
    uint64_t largest = low_bits(lane_width(clamp->type) - 1);
    const Inst *length = length_behind(without_limit(upper_limit(clamp), GLSLstd450UMin, largest));
    if (!length || !is_integer(glsl_arg(clamp, 1), 0) ||
        !is_tested_less(index, length, ORDERING_EITHER, clamp->block))
        return NULL;
    return rewrite_glsl(f, clamp, GLSLstd450SMax, ARGS(ID(index), ID(glsl_arg(clamp, 1))));
}

/* min(i, c) => i and clamp(i, 0, c) => i, if what i is made of keeps it from 0 to c here. */
static Inst *within_constant_length(Folder *f, Inst *clamp)
{
    uint64_t last;
    if (!match_splat(upper_limit(clamp), &last) || last >= sign_bit(lane_width(clamp->type)) ||
        (is_signed_clamp(clamp) && !is_integer(glsl_arg(clamp, 1), 0)))
        return NULL;
    Inst *index = glsl_arg(clamp, 0);
    Range range = range_recomputed_at(&f->ranges, index, clamp->block);
    return range_bounds(range, ORDERING_UNSIGNED).most <= last ? same_bits(f, clamp, index) : NULL;
}

Inst *fold_index_clamp(Folder *f, Inst *clamp)
{
    if (!clamp->uses || !inst_is_access_chain(clamp->uses->user) ||
        (clamp->flags & INST_RELAXED_PRECISION))
        return NULL;
    return FIRST_RULE(f, clamp, tested_against_length, within_constant_length);
}
