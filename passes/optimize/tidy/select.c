/* Turns an if whose arms are short and harmless into straight code and selects. */
#include "analysis/pressure.h"
#include "analysis/speculation.h"
#include "ir/cfg.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

/* In units of one cheap instruction, for both arms together. */
enum {
    COSTLY = 3,
    SPECULATION_BUDGET = 10,
    SIZE_BUDGET = 20,     /* under -Os: selects are always the smaller form */
    FLATTEN_BUDGET = 200, /* when the source asks for it */
};

static uint32_t cost(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpCompositeConstruct:
    case SpvOpVectorShuffle:
    case SpvOpAccessChain:
    case SpvOpBitcast:
        return 0;
    case SpvOpFDiv:
    case SpvOpFMod:
    case SpvOpFRem:
    case SpvOpMatrixTimesVector:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesMatrix:
        return COSTLY;
    case SpvOpExtInst: {
        enum GLSLstd450 op = inst_glsl_op(inst);
        return op <= GLSLstd450Fract || (op >= GLSLstd450FMin && op <= GLSLstd450Step) ? 1 : COSTLY;
    }
    default:
        return 1;
    }
}

/* A GPU computes a vector one lane at a time, and holds the results of both arms until the selects.
 * So where speed is the goal, an instruction counts once for each register that it fills. */
static uint32_t weight(const Optimizer *o, const Block *header, Inst *inst)
{
    if (o->plan.goal != GOAL_SPEED || (block_control(header) & SpvSelectionControlFlattenMask))
        return 1;
    uint32_t registers = value_registers(inst);
    return registers ? registers : 1;
}

/* Takes the arm's cost from the budget, if it has that much. An arm is the edge to the merge block
 * itself, or one block that leads there. */
static bool can_afford_arm(const Optimizer *o, const Block *header, const Block *arm,
                           uint32_t *budget)
{
    if (arm == header->merge)
        return true;
    if (arm->preds.count != 1 || arm->succs.count != 1 || block_succ(arm, 0) != header->merge ||
        arm->merge || arm->merge_of || arm->continue_of)
        return false;
    uint32_t count = 0;
    for (Inst *inst = arm->first; inst != arm->last; inst = inst->next) {
        if (++count > FLATTEN_BUDGET || !can_speculate(&o->survey, inst))
            return false;
        uint32_t price = cost(inst);
        if (price)
            price *= weight(o, header, inst);
        if (price > *budget)
            return false;
        *budget -= price;
    }
    return true;
}

/* Before SPIR-V 1.4, OpSelect takes only scalars and vectors. It never gets a struct or an array:
 * translators write `c ? x : y`, which HLSL and WebGL do not allow for those. */
static bool can_select(const Module *module, const Inst *type)
{
    if (type_is_scalar(type) || (type->opcode == SpvOpTypeVector && !type_is_unusual_vector(type)))
        return type_can_merge(module, type);
    return module->version >= SPIRV_VERSION(1, 4) && type_can_merge(module, type) &&
           !type_is_aggregate(type) && !(type->contents & CONTAINS_OTHER);
}

static bool should_convert(const Optimizer *o, const Block *header)
{
    if (block_is_loop(header) || header->last->opcode != SpvOpBranchConditional ||
        header->merge->preds.count != 2 ||
        (block_control(header) & SpvSelectionControlDontFlattenMask))
        return false;
    uint32_t budget = o->plan.goal == GOAL_SIZE ? SIZE_BUDGET : SPECULATION_BUDGET;
    if (block_control(header) & SpvSelectionControlFlattenMask)
        budget = FLATTEN_BUDGET;
    if (!can_afford_arm(o, header, block_succ(header, 0), &budget) ||
        !can_afford_arm(o, header, block_succ(header, 1), &budget))
        return false;
    EACH_PHI(phi, header->merge) {
        if (!can_select(o->module, phi->type) || !edit_is_allowed(phi, EDIT_REMAKE))
            return false;
    }
    return true;
}

/* Empties the arm, and returns the place of its edge among the merge block's predecessors. */
static uint32_t speculate_arm(Block *header, uint32_t succ)
{
    Block *arm = block_succ(header, succ);
    if (arm == header->merge)
        return header->succs.items[succ].twin;
    while (arm->first != arm->last)
        speculate(arm->first, header->last);
    return arm->succs.items[0].twin;
}

/* Before SPIR-V 1.4, vectors are selected by a vector of conditions. `splats` is by size. */
static Inst *condition_for(Builder *b, Inst *condition, const Inst *type, Map *splats)
{
    uint32_t lanes = type_lanes(type);
    if (lanes == 1 || b->module->version >= SPIRV_VERSION(1, 4))
        return condition;
    Inst *splat = map_get2(splats, condition, lanes);
    if (!splat) {
        Inst **copies = NEW_ARRAY(b->module->scratch, Inst *, lanes);
        for (uint32_t i = 0; i < lanes; i++)
            copies[i] = condition;
        splat = build_list(b, SpvOpCompositeConstruct,
                           type_vector(b->module, condition->type, lanes), copies, lanes);
        map_put2(splats, condition, lanes, splat);
    }
    return splat;
}

bool convert_to_selects(Optimizer *o, Block *header)
{
    if (!should_convert(o, header))
        return false;
    Block *merge = header->merge;
    Block *arms[] = {block_succ(header, 0), block_succ(header, 1)};
    uint32_t if_true = speculate_arm(header, 0);
    uint32_t if_false = speculate_arm(header, 1);
    Builder b = builder_before(header->last);
    Map splats = {.arena = o->module->scratch};
    EACH_PHI(phi, merge) {
        Inst *condition = condition_for(&b, inst_arg(header->last, 0), phi->type, &splats);
        Inst *select = build3(&b, SpvOpSelect, phi->type, condition, inst_arg(phi, if_true),
                              inst_arg(phi, if_false));
        replace_value(o->module, phi, inherit_decorations(o->module, select, phi));
    }
    cfg_keep_successor(header, 0);
    cfg_redirect(header, 0, merge);
    cfg_set_merge(header, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        if (arms[i] != merge)
            block_delete(arms[i]);
    }
    return true;
}
