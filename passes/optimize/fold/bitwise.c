/* Bitwise operations, shifts and bit fields. A shift by the width or more is undefined and stays.
 */
#include "passes/optimize/fold/rules.h"

static const Lattice bits = {SpvOpBitwiseAnd, SpvOpBitwiseOr, SpvOpNot};

/* ~~x => x. */
Inst *fold_not(Folder *f, Inst *inst)
{
    const Inst *inner = match_operand(inst, 0, SpvOpNot);
    return inner ? same_bits(f, inst, inst_arg(inner, 0)) : NULL;
}

static Inst *and_or_identities(Folder *f, Inst *inst)
{
    return fold_lattice(f, inst, &bits);
}

/* x ^ 0 => x, x ^ -1 => ~x, x ^ x => 0, (x ^ y) ^ y => x. */
static Inst *xor_identities(Folder *f, Inst *inst)
{
    Inst *x = inst_arg(inst, 0), *y = inst_arg(inst, 1);
    if (x == y)
        return integer_like(f, inst, 0);
    if (is_integer(y, 0))
        return same_bits(f, inst, x);
    if (is_integer(y, -1))
        return rewrite1(f, inst, SpvOpNot, x);
    for (uint32_t side = 0; side < 2; side++) {
        const Inst *inner = match_operand(inst, side, SpvOpBitwiseXor);
        for (uint32_t i = 0; inner && i < 2; i++)
            if (inst_arg(inner, i) == inst_arg(inst, !side))
                return same_bits(f, inst, inst_arg(inner, !i));
    }
    return factor_out(f, inst, SpvOpBitwiseAnd);
}

/* (x & a) & b => x & (a & b), and the same for | and ^. */
static Inst *merge_masks(Folder *f, Inst *inst)
{
    const Inst *inner = match_operand(inst, 0, inst->opcode);
    if (!inner || !inst_is_constant(inst_arg(inst, 1)) || !inst_is_constant(inst_arg(inner, 1)))
        return NULL;
    Inst *mask = evaluate_constants(f->module, inst->opcode, inst->type, inst_arg(inner, 1),
                                    inst_arg(inst, 1));
    return mask ? rewrite2(f, inst, inst->opcode, inst_arg(inner, 0), mask) : NULL;
}

/* Uses which bits of x can be set. x & c => x if all of them are in c, and => 0 if none is.
 * (x | y) & c => x & c if y can set no bit of c. So does (x + y) & c, but a sum carries upwards, so
 * there y must also set no bit below the highest of c. */
static Inst *mask_known_bits(Folder *f, Inst *inst)
{
    Inst *x = inst_arg(inst, 0);
    uint64_t mask;
    if (!match_splat(inst_arg(inst, 1), &mask))
        return NULL;
    uint64_t possible = integer_bounds(f, inst, x).possible;
    if (!(possible & mask))
        return integer_like(f, inst, 0);
    if (!(possible & ~mask))
        return same_bits(f, inst, x);
    if (x->opcode == SpvOpIAdd)
        mask = low_bits(bit_length(mask));
    else if (x->opcode != SpvOpBitwiseOr && x->opcode != SpvOpBitwiseXor)
        return NULL;
    for (uint32_t i = 0; may_absorb(inst, x) && i < 2; i++)
        if (!(integer_bounds(f, inst, inst_arg(x, i)).possible & mask))
            return rewrite_operand(f, inst, 0, inst_arg(x, !i));
    return NULL;
}

/* (x << n) | (y << n) => (x | y) << n, for any bitwise operation and any shift. */
static Inst *factor_shifts(Folder *f, Inst *inst)
{
    SpvOp inner = inst_arg(inst, 0)->opcode;
    bool shifts = opcode_shifts(inner);
    return shifts ? factor_out(f, inst, inner) : NULL;
}

Inst *fold_bitwise(Folder *f, Inst *inst)
{
    if (inst->opcode == SpvOpBitwiseAnd)
        return FIRST_RULE(f, inst, and_or_identities, mask_known_bits, merge_masks, factor_shifts);
    if (inst->opcode == SpvOpBitwiseOr)
        return FIRST_RULE(f, inst, and_or_identities, merge_masks, factor_shifts);
    return FIRST_RULE(f, inst, xor_identities, merge_masks, factor_shifts);
}

static bool match_count(const Inst *shift, uint64_t *count)
{
    return match_splat(inst_arg(shift, 1), count) && *count < lane_width(shift->type);
}

/* x << 0 => x, 0 << n => 0, and x >> c => 0 if x is small enough. */
static Inst *shift_identities(Folder *f, Inst *shift)
{
    Inst *x = inst_arg(shift, 0);
    uint64_t count;
    if (is_integer(inst_arg(shift, 1), 0) || is_integer(x, 0))
        return same_bits(f, shift, x);
    if (shift->opcode != SpvOpShiftLeftLogical && match_count(shift, &count) &&
        integer_bounds(f, shift, x).most >> count == 0)
        return integer_like(f, shift, 0);
    return NULL;
}

/* (x << a) << b => x << (a + b), and the same to the right. */
static Inst *merge_shifts(Folder *f, Inst *shift)
{
    const Inst *inner = match_operand(shift, 0, shift->opcode);
    uint64_t first, second, width = lane_width(shift->type);
    if (!inner || !match_count(inner, &first) || !match_count(shift, &second))
        return NULL;
    if (first + second >= width && shift->opcode != SpvOpShiftRightArithmetic)
        return integer_like(f, shift, 0);
    uint64_t total = first + second < width ? first + second : width - 1;
    if (total >= assured_width(shift))
        return NULL;
    return rewrite2(f, shift, shift->opcode, inst_arg(inner, 0),
                    integer_like(f, inst_arg(shift, 1), total));
}

/* (x << c) >> c => x & mask, and (x >> c) << c => x & mask. */
static Inst *shift_back(Folder *f, Inst *shift)
{
    const Inst *inner = inst_arg(shift, 0);
    bool goes_left = shift->opcode == SpvOpShiftLeftLogical;
    bool opposes =
        goes_left
            ? inner->opcode == SpvOpShiftRightLogical || inner->opcode == SpvOpShiftRightArithmetic
            : shift->opcode == SpvOpShiftRightLogical && inner->opcode == SpvOpShiftLeftLogical;
    uint64_t first, second, all = low_bits(lane_width(shift->type));
    if (!opposes || ((shift->flags | inner->flags) & INST_RELAXED_PRECISION) ||
        !match_count(inner, &first) || !match_count(shift, &second) || first != second)
        return NULL;
    return rewrite2(f, shift, SpvOpBitwiseAnd, inst_arg(inner, 0),
                    integer_like(f, shift, goes_left ? all << first : all >> first));
}

/* (x * a) << c => x * (a << c), if the product dies. */
static Inst *shift_product(Folder *f, Inst *shift)
{
    const Inst *product = match_operand(shift, 0, SpvOpIMul);
    if (!product || shift->opcode != SpvOpShiftLeftLogical || !is_used_only_by(product, shift))
        return NULL;
    Inst *factor = evaluate_constants(f->module, shift->opcode, shift->type, inst_arg(product, 1),
                                      inst_arg(shift, 1));
    return factor ? rewrite2(f, shift, SpvOpIMul, inst_arg(product, 0), factor) : NULL;
}

/* (x & m) >> c => x >> c, and (x & m) << c => x << c, if the shift drops all that m does. */
static Inst *shift_over_mask(Folder *f, Inst *shift)
{
    const Inst *masked = match_operand(shift, 0, SpvOpBitwiseAnd);
    uint64_t mask, count, all = low_bits(lane_width(shift->type));
    if (!masked || !match_splat(inst_arg(masked, 1), &mask) || !match_count(shift, &count))
        return NULL;
    uint64_t kept = shift->opcode == SpvOpShiftLeftLogical ? all >> count : all & (all << count);
    return kept & ~mask ? NULL : rewrite_operand(f, shift, 0, inst_arg(masked, 0));
}

Inst *fold_shift(Folder *f, Inst *shift)
{
    return FIRST_RULE(f, shift, shift_identities, merge_shifts, shift_back, shift_product,
                      shift_over_mask);
}

/* A field of no bits, or of all of them. */
Inst *fold_bit_field(Folder *f, Inst *inst)
{
    bool inserts = inst->opcode == SpvOpBitFieldInsert;
    const Inst *offset = inst_arg(inst, 1 + inserts), *count = inst_arg(inst, 2 + inserts);
    if (is_integer(count, 0))
        return inserts ? same_bits(f, inst, inst_arg(inst, 0)) : integer_like(f, inst, 0);
    if (is_integer(offset, 0) && is_integer(count, lane_width(inst->type)))
        return same_bits(f, inst, inst_arg(inst, inserts));
    return NULL;
}
