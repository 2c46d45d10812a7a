/* No edit touches control flow, whose rules are easy to break. A condition that becomes a constant
 * has the same effect, once a pass has removed the dead branch. */
#include "vk_runner/shaders/shrink.h"

#include "base/map.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"

static const Inst *lane_type(const Inst *type)
{
    return type->opcode == SpvOpTypeVector ? inst_arg(type, 0) : type;
}

/* The bits of 1 or true; 0 for any other type than a plain scalar or vector. */
static uint64_t bits_of_one(const Inst *type)
{
    const Inst *lane = lane_type(type);
    if (lane->opcode == SpvOpTypeBool || lane->opcode == SpvOpTypeInt)
        return 1;
    if (lane->opcode != SpvOpTypeFloat || lane->operand_count > 1) /* another encoding */
        return 0;
    uint32_t width = type_width(lane);
    return width == 16 ? 0x3C00 : width == 32 ? 0x3F800000 : 0x3FF0000000000000;
}

/* Not a constant, which would cut off the computation that may matter. Nor a phi's operand, which
 * need not be available where its users are. */
static Inst *like_operand(const Inst *inst)
{
    for (uint32_t i = 0; inst->opcode != SpvOpPhi && i < inst->operand_count; i++) {
        Inst *operand = inst_arg(inst, i);
        if (operand && operand->type == inst->type && operand->opcode != SpvOpFunction &&
            !inst_is_constant(operand))
            return operand;
    }
    return NULL;
}

static bool is_site(const Inst *inst, Shrink edit)
{
    if (inst == inst->block->last || inst_is_variable(inst))
        return false;
    if (!inst->uses)
        return edit == SHRINK_DELETE;
    if (edit == SHRINK_DELETE || !inst->type)
        return false;
    return edit == SHRINK_TO_OPERAND ? like_operand(inst) != NULL : bits_of_one(inst->type) != 0;
}

static void edit_site(Module *module, Inst *inst, Shrink edit)
{
    if (edit == SHRINK_DELETE)
        inst_delete(module, inst);
    else if (edit == SHRINK_TO_OPERAND)
        inst_replace(module, inst, like_operand(inst));
    else
        inst_replace(
            module, inst,
            const_splat(module, inst->type, edit == SHRINK_TO_ONE ? bits_of_one(inst->type) : 0));
}

/* What only fed the edited sites would otherwise cost a try for each instruction. */
static void delete_unused_values(Module *module, InstList code)
{
    while (code.count) {
        Inst *inst = VEC_POP(code);
        if (!inst_is_dead(inst) && is_site(inst, SHRINK_DELETE) &&
            !(inst_traits(inst) & TRAIT_WRITES))
            inst_delete(module, inst);
    }
}

/* Adds the conditions on which loops end, but for those that this edit makes end them at once. */
static void add_exit_conditions(Module *module, Function *function, Shrink edit, InstList *list)
{
    cfg_require(function);
    EACH_LISTED_BLOCK(block, function->order) {
        const Block *loop = innermost_loop(block);
        if (!loop || block->last->opcode != SpvOpBranchConditional)
            continue;
        bool ends_if_true = block_succ(block, 0) == loop->merge;
        if (!ends_if_true && block_succ(block, 1) != loop->merge)
            continue;
        Inst *condition = inst_arg(block->last, 0);
        if (edit != (ends_if_true ? SHRINK_TO_ONE : SHRINK_TO_ZERO)) {
            VEC_PUSH(module->arena, *list, condition);
            continue;
        }
        EACH_OPERAND(operand, condition)
            VEC_PUSH(module->arena, *list, operand->def);
    }
}

/* What the ends of loops depend on, through operands and stores to whole variables. An edit there
 * tends to make a loop endless, and such a try is slow and gains nothing. */
static Map find_loop_controls(Module *module, Shrink edit)
{
    Map controls = {.arena = module->arena};
    InstList work = {0};
    EACH_FUNCTION(function, module) {
        if (function->first)
            add_exit_conditions(module, function, edit, &work);
    }
    while (work.count) {
        Inst *inst = VEC_POP(work);
        if (!inst || !inst->block || map_get(&controls, inst))
            continue;
        map_put(&controls, inst, inst);
        EACH_OPERAND(operand, inst)
            VEC_PUSH(module->arena, work, operand->def);
        EACH_USE(use, inst) {
            if (use->user->opcode == SpvOpStore && use_index(use) == 0)
                VEC_PUSH(module->arena, work, use->user);
        }
    }
    return controls;
}

uint32_t shrink_module(Module *module, Shrink edit, uint32_t first, uint32_t end)
{
    Map loop_controls = find_loop_controls(module, edit);
    InstList used = {0};
    InstList sites = {0};
    EACH_MODULE_INST(inst, module) {
        if (inst->uses)
            VEC_PUSH(module->arena, used, inst);
        if (is_site(inst, edit) && !map_get(&loop_controls, inst))
            VEC_PUSH(module->arena, sites, inst);
    }
    for (uint32_t i = first; i < end && i < sites.count; i++)
        edit_site(module, sites.items[i], edit);
    delete_unused_values(module, used);
    return sites.count;
}
