/* Integer division and remainders by a constant. A dividend may have wrapped, so only bounds let a
 * rule look into it. Division by zero is undefined and stays. */
#include "passes/optimize/fold/rules.h"

static bool divides(const Inst *inst)
{
    return inst->opcode == SpvOpUDiv || inst->opcode == SpvOpSDiv;
}

static bool is_signed(const Inst *inst)
{
    return inst->opcode != SpvOpUDiv && inst->opcode != SpvOpUMod;
}

/* The largest dividend for which signed and unsigned division agree. */
static uint64_t largest_dividend(const Inst *inst)
{
    return low_bits(lane_width(inst->type) - is_signed(inst));
}

/* (x * a) / d => x * (a / d), and (x * a) % d => 0, if d divides a and x * a cannot wrap. */
static Inst *divide_product(Folder *f, Inst *inst, uint64_t divisor)
{
    const Inst *product = match_operand(inst, 0, SpvOpIMul);
    uint64_t factor;
    if (!product || !match_splat(inst_arg(product, 1), &factor) || factor == 0 ||
        factor % divisor ||
        integer_bounds(f, inst, inst_arg(product, 0)).most > largest_dividend(inst) / factor)
        return NULL;
    if (!divides(inst))
        return integer_like(f, inst, 0);
    return rewrite2(f, inst, SpvOpIMul, inst_arg(product, 0),
                    integer_like(f, inst, factor / divisor));
}

/* (x / a) / d => x / (a * d), and (x % a) % d => x % d if d divides a. */
static Inst *divide_twice(Folder *f, Inst *inst, uint64_t divisor)
{
    const Inst *inner = match_operand(inst, 0, inst->opcode);
    uint64_t first;
    if (!inner || !match_splat(inst_arg(inner, 1), &first) || first == 0 ||
        first > largest_dividend(inst))
        return NULL;
    uint64_t largest_divisor = low_bits(assured_width(inst) - is_signed(inst));
    if (divides(inst) ? first > largest_divisor / divisor : first % divisor != 0)
        return NULL;
    Inst *merged = integer_like(f, inst, divides(inst) ? first * divisor : divisor);
    return rewrite2(f, inst, inst->opcode, inst_arg(inner, 0), merged);
}

/* x / 1 => x and x % 1 => 0; x / d => 0 and x % d => x if x < d; x % 2^k => 0 if its bits say so.
 */
static Inst *divide_within_bounds(Folder *f, Inst *inst, uint64_t divisor)
{
    Inst *x = inst_arg(inst, 0);
    if (divisor == 1)
        return divides(inst) ? same_bits(f, inst, x) : integer_like(f, inst, 0);
    Bounds bounds = integer_bounds(f, inst, x);
    if (bounds.most < divisor)
        return divides(inst) ? integer_like(f, inst, 0) : same_bits(f, inst, x);
    if (!divides(inst) && is_power_of_two(divisor) && !(bounds.possible & (divisor - 1)))
        return integer_like(f, inst, 0);
    return NULL;
}

/* (x + c) / 2^k => (x + (c & -2^k)) / 2^k, unsigned, if 2^k divides x. */
static Inst *round_offset(Folder *f, Inst *inst, uint64_t low)
{
    const Inst *sum = match_operand(inst, 0, SpvOpIAdd);
    uint64_t offset;
    if (!sum || !match_splat(inst_arg(sum, 1), &offset) || !(offset & low) ||
        (integer_bounds(f, inst, inst_arg(sum, 0)).possible & low))
        return NULL;
    /* Neighbouring offsets then share one quotient; but the sum must not be needed twice. */
    if (!is_used_only_by(sum, inst) && (offset > low || inst_arg(sum, 0)->type != sum->type))
        return NULL;
    Inst *rounded = integer_like(f, sum, offset & ~low);
    return rewrite_operand(
        f, inst, 0, emit(f, inst, SpvOpIAdd, sum->type, ARGS(ID(inst_arg(sum, 0)), ID(rounded))));
}

/* (x + y) % 2^k => y % 2^k, unsigned, if 2^k divides x. */
static Inst *remainder_of_sum(Folder *f, Inst *inst, uint64_t low)
{
    const Inst *sum = match_operand(inst, 0, SpvOpIAdd);
    for (uint32_t i = 0; sum && i < 2; i++)
        if (inst_arg(sum, !i)->type == inst->type &&
            !(integer_bounds(f, inst, inst_arg(sum, i)).possible & low))
            return rewrite2(f, inst, SpvOpUMod, inst_arg(sum, !i), inst_arg(inst, 1));
    return NULL;
}

/* x / 2^k => x >> k and x % 2^k => x & (2^k - 1), signed, if x is never negative. A driver that
 * cannot see that spends several instructions on rounding towards zero. */
static Inst *drop_sign(Folder *f, Inst *inst, uint64_t divisor)
{
    Inst *x = inst_arg(inst, 0);
    if (integer_bounds(f, inst, x).most > largest_dividend(inst) ||
        bit_length(divisor) >= assured_width(inst) || may_be_legacy_shader(&f->legacy))
        return NULL;
    if (divides(inst))
        return rewrite2(f, inst, SpvOpShiftRightArithmetic, x,
                        integer_like(f, inst, bit_length(divisor) - 1));
    return rewrite2(f, inst, SpvOpBitwiseAnd, x, integer_like(f, inst, divisor - 1));
}

Inst *fold_divide(Folder *f, Inst *inst)
{
    uint64_t divisor;
    if (!match_splat(inst_arg(inst, 1), &divisor) || divisor == 0)
        return NULL;
    if (inst->opcode == SpvOpSDiv && is_integer(inst_arg(inst, 1), -1))
        return rewrite1(f, inst, SpvOpSNegate, inst_arg(inst, 0));
    if (divisor > largest_dividend(inst))
        return NULL;
    Inst *result = divide_within_bounds(f, inst, divisor);
    if (!result)
        result = divide_twice(f, inst, divisor);
    if (!result && inst->opcode == SpvOpUDiv && is_power_of_two(divisor))
        result = round_offset(f, inst, divisor - 1);
    if (!result && inst->opcode == SpvOpUMod && is_power_of_two(divisor))
        result = remainder_of_sum(f, inst, divisor - 1);
    if (!result)
        result = divide_product(f, inst, divisor);
    if (!result && is_signed(inst) && is_power_of_two(divisor))
        result = drop_sign(f, inst, divisor);
    return result;
}
