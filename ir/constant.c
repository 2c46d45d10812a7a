#include "ir/constant.h"

#include "base/bits.h"
#include "ir/intern.h"
#include "ir/type.h"

static bool is_negative(const Inst *type, uint64_t bits)
{
    return type_is_signed(type) && bits >= sign_bit(type_width(type));
}

Inst *const_scalar(Module *module, Inst *type, uint64_t bits)
{
    if (type->opcode == SpvOpTypeBool)
        return intern(module, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type, NULL, 0, 0);
    uint32_t width = type_width(type);
    bits &= low_bits(width);
    if (is_negative(type, bits)) /* a narrow literal is sign-extended to fill its word */
        bits |= ~low_bits(width);
    Arg words[] = {LIT((uint32_t)bits), LIT((uint32_t)(bits >> 32))};
    return intern(module, SpvOpConstant, type, words, width > 32 ? 2 : 1, 0);
}

Inst *const_bool(Module *module, bool value)
{
    return const_scalar(module, type_bool(module), value);
}

Inst *const_u32(Module *module, uint32_t value)
{
    return const_scalar(module, type_u32(module), value);
}

Inst *const_f32(Module *module, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return const_scalar(module, type_float(module, 32), bits);
}

Inst *const_splat(Module *module, Inst *type, uint64_t bits)
{
    Inst *scalar = const_scalar(module, type_scalar(type), bits);
    if (type->opcode != SpvOpTypeVector)
        return scalar;
    Inst **lanes = NEW_ARRAY(module->scratch, Inst *, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = scalar;
    return const_composite(module, type, lanes, type_lanes(type));
}

Inst *const_zero(Module *module, Inst *type)
{
    if (type_is_scalar(type))
        return const_scalar(module, type, 0);
    return intern(module, SpvOpConstantNull, type, NULL, 0, 0);
}

Inst *const_undefined(Module *module, Inst *type, bool is_poison)
{
    return intern(module, SpvOpUndef, type, NULL, 0, is_poison);
}

Inst *const_composite(Module *module, Inst *type, Inst *const *parts, uint32_t count)
{
    Arg *args = NEW_ARRAY(module->scratch, Arg, count);
    bool specialized = false, has_poison = false;
    for (uint32_t i = 0; i < count; i++) {
        args[i] = ID(parts[i]);
        specialized |= inst_is_spec_constant(parts[i]);
        has_poison |= parts[i]->is_poison;
    }
    if (!specialized)
        return intern(module, SpvOpConstantComposite, type, args, count, has_poison);
    Inst *composite = inst_create_with(module, SpvOpSpecConstantComposite, type, args, count);
    module_add_global(module, composite);
    return composite;
}

bool const_as_any_index(const Inst *constant, uint32_t *index)
{
    if (constant->type->opcode != SpvOpTypeInt)
        return false;
    uint64_t bits = const_bits(constant);
    if (bits > UINT32_MAX || is_negative(constant->type, bits))
        return false;
    *index = (uint32_t)bits;
    return true;
}

Inst *const_element(Module *module, Inst *composite, uint32_t index)
{
    switch (composite->opcode) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        if (composite->type->contents & CONTAINS_OTHER && !type_is_aggregate(composite->type))
            return NULL; /* a cooperative matrix lists one value for all its parts */
        return index < composite->operand_count ? inst_arg(composite, index) : NULL;
    case SpvOpConstantCompositeReplicateEXT:
        return inst_arg(composite, 0);
    case SpvOpConstantNull:
    case SpvOpUndef: {
        Inst *type = type_element(composite->type, index);
        if (!type)
            return NULL;
        return composite->opcode == SpvOpUndef ? const_undefined(module, type, composite->is_poison)
                                               : const_zero(module, type);
    }
    default:
        return NULL;
    }
}
