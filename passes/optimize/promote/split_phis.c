/* A phi of structs whose members are only extracted becomes a phi for each member. Such phis come
 * from functions that return structs early, and from variables that are assigned whole. */
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_MEMBERS = 64
};

static bool is_only_taken_apart(const Inst *phi)
{
    bool extracted = false;
    EACH_USE(use, phi) {
        if (use->user->opcode != SpvOpCompositeExtract && use->user->opcode != SpvOpPhi)
            return false;
        extracted |= use->user->opcode == SpvOpCompositeExtract;
    }
    return extracted;
}

/* Otherwise the extracts would only move to the predecessors, and multiply. */
static bool has_assembled_operand(const Inst *phi)
{
    EACH_OPERAND(operand, phi) {
        const Inst *value = operand->def;
        if (value->type != phi->type)
            return false;
    }
    EACH_OPERAND(operand, phi) {
        SpvOp opcode = operand->def->opcode;
        if (opcode == SpvOpCompositeConstruct || opcode == SpvOpCompositeInsert ||
            opcode == SpvOpPhi)
            return true;
    }
    return false;
}

static bool should_split(Optimizer *o, const Inst *phi)
{
    const Inst *type = phi->type;
    if (type->opcode != SpvOpTypeStruct || type->operand_count > MAX_MEMBERS ||
        !edit_is_allowed(phi, EDIT_REMAKE))
        return false;
    bool must = o->plan.goal == GOAL_LEGALITY && !type_can_merge(o->module, type);
    return phi->uses && (must || (is_only_taken_apart(phi) && has_assembled_operand(phi))) &&
           may_grow_for(o, WORK_SPLITTING, must, (size_t)type->operand_count * phi->operand_count);
}

static Inst *member_phi(Module *module, const Inst *phi, uint32_t member, Map *extracts)
{
    Block *block = phi->block;
    Inst *type = type_element(phi->type, member);
    Inst *part = build_phi(block, type, const_poison(module, type));
    if (!type_can_merge(module, type)) /* so that a refusal can name the variable */
        inst_set_name(module, part, inst_name(phi));
    inherit_decorations(module, part, phi);
    inherit_part_precision(module, part, phi->type, member);
    for (uint32_t i = 0; i < block->preds.count; i++) {
        Block *pred = block_pred(block, i);
        if (!pred->reachable)
            continue;
        Inst *value = map_get2(extracts, pred, part->index); /* parallel edges must agree */
        if (!value) {
            Builder b = builder_before(pred->last);
            value = build_extract(&b, inst_arg(phi, i), member);
            map_put2(extracts, pred, part->index, value);
        }
        inst_set_arg(part, i, value);
    }
    return part;
}

static void split_phi(Module *module, Inst *phi, InstList *work)
{
    uint32_t count = phi->type->operand_count;
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    Map extracts = {.arena = module->scratch};
    for (uint32_t i = 0; i < count; i++)
        parts[i] = member_phi(module, phi, i, &extracts);
    EACH_OPERAND(operand, phi) {
        if (operand->def->opcode == SpvOpPhi)
            VEC_PUSH(module->scratch, *work, operand->def);
    }
    Builder b = builder_at_start(phi->block);
    replace_value(module, phi, build_list(&b, SpvOpCompositeConstruct, phi->type, parts, count));
}

bool split_phis(Optimizer *o, Function *function)
{
    InstList work = {0};
    EACH_BLOCK(block, function) {
        EACH_PHI(phi, block) {
            if (phi->type->opcode == SpvOpTypeStruct)
                VEC_PUSH(o->module->scratch, work, phi);
        }
    }
    bool changed = false;
    while (work.count) {
        Inst *phi = VEC_POP(work);
        if (!inst_is_dead(phi) && should_split(o, phi)) {
            cfg_require(function);
            split_phi(o->module, phi, &work);
            changed = true;
        }
    }
    return changed;
}
