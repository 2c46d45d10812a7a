/* Evaluates the instructions that only move values: composite operations and OpSelect. */
#include "analysis/evaluate/operation.h"

static Inst *extract(Module *module, const Inst *inst, Inst *value)
{
    for (uint32_t i = 1; value && i < inst->operand_count; i++)
        value = const_element(module, value, inst_literal(inst, i));
    return value;
}

/* `whole` with `part` at the literal indices in `path`. Each composite along the path is made anew,
 * so it gives up on one with more than MAX_LANES elements. */
static Inst *insert(Module *module, Inst *whole, Inst *part, const Operand *path, uint32_t length)
{
    if (length == 0)
        return part;
    uint32_t count = type_element_count(whole->type), index = path->literal;
    if (length > MAX_PATH || count > MAX_LANES || index >= count)
        return NULL;
    Inst *parts[MAX_LANES];
    for (uint32_t i = 0; i < count; i++)
        if (!(parts[i] = const_element(module, whole, i)))
            return NULL;
    parts[index] = insert(module, parts[index], part, path + 1, length - 1);
    return parts[index] ? const_composite(module, whole->type, parts, count) : NULL;
}

static Inst *construct(Module *module, const Inst *inst, Inst *const *values)
{
    if (inst->type->opcode != SpvOpTypeVector) {
        if (inst->type->contents & ~PLAIN_CONTENTS)
            return NULL;
        return const_composite(module, inst->type, values, inst->operand_count);
    }
    uint64_t lanes[MAX_LANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        for (uint32_t lane = 0; lane < type_lanes(values[i]->type); lane++)
            if (count == MAX_LANES || !lane_bits(values[i], lane, &lanes[count++]))
                return NULL;
    return count == type_lanes(inst->type) ? value_constant(module, inst->type, lanes) : NULL;
}

static Inst *shuffle(Module *module, const Inst *inst, Inst *const *values)
{
    uint64_t lanes[MAX_LANES] = {0};
    uint32_t split = type_lanes(values[0]->type);
    for (uint32_t i = 0; i < type_lanes(inst->type); i++) {
        uint32_t pick = inst_literal(inst, i + 2);
        if (pick != UNDEFINED_LANE &&
            !lane_bits(values[pick >= split], pick < split ? pick : pick - split, &lanes[i]))
            return NULL;
    }
    return value_constant(module, inst->type, lanes);
}

static Inst *select_value(Module *module, const Inst *inst, Inst *const *values)
{
    uint64_t lanes[MAX_LANES], condition;
    if (match_splat(values[0], &condition))
        return values[condition ? 1 : 2];
    if (!type_is_numeric(inst->type))
        return NULL;
    for (uint32_t i = 0; i < type_lanes(inst->type); i++)
        if (!lane_bits(values[0], i, &condition) ||
            !lane_bits(values[condition ? 1 : 2], i, &lanes[i]))
            return NULL;
    return value_constant(module, inst->type, lanes);
}

Inst *retyped_constant(Module *module, Inst *constant, Inst *type, uint32_t *budget)
{
    if (constant->type == type)
        return constant;
    if (constant->opcode == SpvOpConstantNull)
        return const_zero(module, type);
    if (constant->opcode == SpvOpUndef)
        return const_undefined(module, type, constant->is_poison);
    uint32_t count = constant->operand_count;
    if (constant->opcode != SpvOpConstantComposite || count > *budget ||
        count != type_element_count(type))
        return NULL;
    *budget -= count;
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        if (!(parts[i] =
                  retyped_constant(module, inst_arg(constant, i), type_element(type, i), budget)))
            return NULL;
    return const_composite(module, type, parts, count);
}

Inst *evaluate_composite(Module *module, const Inst *inst, Inst *const *values)
{
    uint32_t index, budget = MAX_LISTED;
    if (inst->type->opcode == SpvOpTypeVector && !type_is_numeric(inst->type))
        return NULL;
    switch (inst->opcode) {
    case SpvOpCopyObject:
        return values[0];
    case SpvOpCopyLogical:
    case OP_IMAGE_CAST:
        return retyped_constant(module, values[0], inst->type, &budget);
    case SpvOpCompositeExtract:
        return extract(module, inst, values[0]);
    case SpvOpCompositeInsert:
        return insert(module, values[1], values[0], inst->operands + 2, inst->operand_count - 2);
    case SpvOpCompositeConstruct:
        return construct(module, inst, values);
    case SpvOpVectorShuffle:
        return type_is_numeric(inst->type) && !inst_has_unusual_vector(inst)
                   ? shuffle(module, inst, values)
                   : NULL;
    case SpvOpVectorExtractDynamic:
        if (!const_as_index(values[1], &index) || index >= type_element_count(values[0]->type))
            return NULL;
        return const_element(module, values[0], index);
    case SpvOpVectorInsertDynamic:
        if (!const_as_index(values[2], &index))
            return NULL;
        return insert(module, values[0], values[1], &(Operand){.literal = index}, 1);
    case SpvOpSelect:
        return select_value(module, inst, values);
    default:
        return NULL;
    }
}
