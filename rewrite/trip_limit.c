#include "rewrite/trip_limit.h"

#include "ir/cfg.h"
#include "ir/constant.h"

Inst *add_trip_counter(Block *header, uint32_t back)
{
    Builder b = builder_before(block_pred(header, back)->last);
    Module *module = b.module;
    Inst *u32 = type_u32(module), *zero = const_u32(module, 0), *one = const_u32(module, 1);
    Inst *high = build_phi(header, u32, zero), *low = build_phi(header, u32, zero);
    Inst *next = build2(&b, SpvOpIAdd, u32, low, one);
    Inst *wraps = build2(&b, SpvOpIEqual, type_bool(module), next, zero);
    Inst *carry = build3(&b, SpvOpSelect, u32, wraps, one, zero);
    inst_set_arg(low, back, next);
    inst_set_arg(high, back, build2(&b, SpvOpIAdd, u32, high, carry));
    return high;
}

Inst *build_trip_test(Builder *b, Inst *high, bool is_reached)
{
    return build2(b, is_reached ? SpvOpIEqual : SpvOpINotEqual, type_bool(b->module), high,
                  const_u32(b->module, UINT32_MAX));
}

/* What each trip adds to a phi of the header; or NULL. */
static const Inst *step_of(const Inst *phi, const Block *header, uint32_t back)
{
    if (phi->opcode != SpvOpPhi || phi->block != header)
        return NULL;
    const Inst *next = inst_arg(phi, back);
    bool is_plain = !((phi->flags | next->flags) & INST_DECORATION_FLAGS);
    return is_plain && next->opcode == SpvOpIAdd && inst_arg(next, 0) == phi ? inst_arg(next, 1)
                                                                             : NULL;
}

static bool is_number(const Inst *value, uint32_t number)
{
    uint32_t found;
    return value && const_as_index(value, &found) && found == number;
}

bool is_trip_limit(const Inst *test, const Block *header, uint32_t back)
{
    const Inst *carry = step_of(inst_arg(test, 0), header, back);
    if (!carry || !is_number(inst_arg(inst_arg(test, 0), !back), 0) ||
        !is_number(inst_arg(test, 1), UINT32_MAX) || carry->opcode != SpvOpSelect ||
        !is_number(inst_arg(carry, 1), 1) || !is_number(inst_arg(carry, 2), 0))
        return false;
    const Inst *wraps = inst_arg(carry, 0);
    if (wraps->opcode != SpvOpIEqual || !is_number(inst_arg(wraps, 1), 0))
        return false;
    const Inst *next = inst_arg(wraps, 0);
    return next->opcode == SpvOpIAdd && is_number(step_of(inst_arg(next, 0), header, back), 1) &&
           inst_arg(inst_arg(next, 0), back) == next;
}
