/* Following a lane back through extracts, inserts, shuffles and constructs. */
#include "passes/optimize/fold/lanes.h"

#define MAX_MOVES 12 /* that one lane is followed through */

bool moves_lanes(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpCompositeExtract:
        return inst->operand_count == 2 && inst_arg(inst, 0)->type->opcode == SpvOpTypeVector &&
               type_is_numeric(inst_arg(inst, 0)->type);
    case SpvOpCompositeInsert:
        return inst->operand_count == 3 && !type_is_unusual_vector(inst->type);
    case SpvOpVectorShuffle:
        return type_is_numeric(inst_arg(inst, 0)->type) && !inst_has_unusual_vector(inst);
    case SpvOpCompositeConstruct:
        return !inst_has_unusual_vector(inst);
    default:
        return false;
    }
}

Inst *lane_source(const Inst *move, uint32_t *index)
{
    uint32_t i = 0;
    switch (move->opcode) {
    case SpvOpCompositeExtract:
        *index = inst_literal(move, 1);
        return inst_arg(move, 0);
    case SpvOpCompositeInsert:
        return inst_arg(move, *index != inst_literal(move, 2));
    case SpvOpVectorShuffle:
        *index = inst_literal(move, *index + 2);
        if (*index == UNDEFINED_LANE)
            return NULL;
        break;
    default:
        break;
    }
    while (*index >= type_lanes(inst_arg(move, i)->type))
        *index -= type_lanes(inst_arg(move, i++)->type);
    return inst_arg(move, i);
}

bool trace_lane(Folder *f, Inst *vector, uint32_t index, const Inst *user, Lane *lane)
{
    Inst *value = vector;
    bool dies = true;
    *lane = (Lane){0};
    for (uint32_t steps = 0; value && moves_lanes(value); steps++) {
        if (steps == MAX_MOVES)
            return false;
        dies = dies && is_used_only_by(value, user);
        if (!dies && value->opcode == SpvOpCompositeExtract)
            lane->scalar = value;
        user = value;
        value = lane_source(value, &index);
    }
    if (value && inst_is_constant(value) && value->type->opcode == SpvOpTypeVector)
        value = const_element(f->module, value, index);
    if (!value || inst_is_poison(value))
        *lane = (Lane){0};
    else if (is_undef(value)) /* not just anything may fill this lane: see may_replace_undef */
        *lane = (Lane){.scalar = const_undefined(f->module, type_scalar(value->type), false)};
    else if (value->type->opcode == SpvOpTypeVector)
        *lane = (Lane){lane->scalar, value, index};
    else
        *lane = (Lane){.scalar = value};
    return true;
}

static uint32_t count_freed(const Inst *value, const Inst *user, uint32_t depth);

static uint32_t count_freed_operands(const Inst *move, uint32_t depth)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < move->operand_count && inst_arg(move, i); i++) {
        uint32_t first = 0;
        while (inst_arg(move, first) != inst_arg(move, i))
            first++;
        if (first == i)
            count += count_freed(inst_arg(move, i), move, depth + 1);
    }
    return count;
}

static uint32_t count_freed(const Inst *value, const Inst *user, uint32_t depth)
{
    if (depth == MAX_MOVES || !moves_lanes(value) || !is_used_only_by(value, user))
        return 0;
    return 1 + count_freed_operands(value, depth);
}

uint32_t moves_freed(const Inst *value, const Inst *user)
{
    return count_freed(value, user, 0);
}

uint32_t operand_moves_freed(const Inst *move)
{
    return count_freed_operands(move, 0);
}
