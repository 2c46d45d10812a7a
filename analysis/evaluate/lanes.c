#include "analysis/evaluate/lanes.h"

#include "base/bits.h"

const Inst *constant_part(const Inst *constant, uint32_t index)
{
    if (constant->opcode == SpvOpConstantComposite)
        return inst_arg(constant, index);
    if (constant->opcode == SpvOpConstantCompositeReplicateEXT)
        return inst_arg(constant, 0);
    return constant;
}

bool lane_bits(const Inst *constant, uint32_t lane, uint64_t *bits)
{
    if (lane >= type_lanes(constant->type) || !type_is_scalar(type_scalar(constant->type)))
        return false;
    const Inst *part = constant_part(constant, lane);
    if (!inst_is_constant(part))
        return false;
    *bits = const_bits(part);
    return true;
}

bool splat_bits(const Inst *constant, uint64_t *bits)
{
    if (constant->opcode == SpvOpConstant) {
        *bits = const_bits(constant);
        return true;
    }
    if (!type_is_numeric(constant->type) || !lane_bits(constant, 0, bits))
        return false;
    uint64_t other;
    for (uint32_t lane = 1; lane < type_lanes(constant->type); lane++)
        if (constant_part(constant, lane) != constant_part(constant, 0) &&
            (!lane_bits(constant, lane, &other) || other != *bits))
            return false;
    return true;
}

bool value_shape(Inst *type, Value *value)
{
    uint32_t columns = 1;
    if (type->opcode == SpvOpTypeMatrix) {
        columns = type_element_count(type);
        type = inst_arg(type, 0);
    }
    const Inst *scalar = type_scalar(type);
    if (!type_is_scalar(scalar) || (scalar->contents & CONTAINS_ENCODED_FLOAT) ||
        type_is_unusual_vector(type) || type_lanes(type) * columns > MAX_LANES)
        return false;
    value->rows = type_lanes(type);
    value->count = value->rows * columns;
    value->is_float = scalar->opcode == SpvOpTypeFloat;
    value->width = lane_width(type);
    if (value->is_float)
        return value->width == 16 || value->width == 32 || value->width == 64;
    return value->width >= 1 && value->width <= 64;
}

bool value_read(Inst *constant, Value *value)
{
    if (!inst_is_constant(constant) || !value_shape(constant->type, value))
        return false;
    if (constant->opcode == SpvOpConstant) {
        value->lanes[0] = const_bits(constant);
        return true;
    }
    bool is_matrix = constant->type->opcode == SpvOpTypeMatrix;
    for (uint32_t i = 0; i < value->count; i++) {
        const Inst *column = is_matrix ? constant_part(constant, i / value->rows) : constant;
        if (!lane_bits(column, i % value->rows, &value->lanes[i]))
            return false;
    }
    return true;
}

Inst *value_constant(Module *module, Inst *type, const uint64_t *lanes)
{
    if (type_is_scalar(type))
        return const_scalar(module, type, lanes[0] & low_bits(lane_width(type)));
    Inst *element = inst_arg(type, 0), *parts[MAX_LANES];
    uint32_t count = type_element_count(type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = value_constant(module, element, lanes + (size_t)i * type_lanes(element));
    return const_composite(module, type, parts, count);
}
