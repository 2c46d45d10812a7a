/* --eliminate-dead-members: removes the struct members that no instruction names.
 *
 * Liveness is by type, so copying a whole struct keeps nothing alive. A struct stays whole if
 * anything outside can see it: other stages, a host that reads it back, another type laid over it,
 * or an instruction that we do not know. Uniform and push-constant members keep their offsets. */
#include "analysis/call_graph.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "passes/module/module_passes.h"
#include "rewrite/retype.h"

typedef struct Liveness {
    Module *module;
    bool preserve_bindings;
    Map members; /* by struct and index */
    Map whole, trimmed;
} Liveness;

static void keep_whole(Liveness *live, Inst *type)
{
    if (type_is_pointer(type))
        type = type_pointee(type);
    if (!type || !type_is_aggregate(type) || !map_add(&live->whole, type))
        return;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        if (!type_may_lead_back(inst_arg(type, i))) /* survey_module keeps what those lead to */
            keep_whole(live, inst_arg(type, i));
    }
}

/* Marks as used the members that the indices from operand `first` on pass through, and returns
 * the type that they lead to. */
static Inst *keep_path(Liveness *live, const Inst *inst, uint32_t first, Inst *type)
{
    for (uint32_t i = first; i < inst->operand_count && type; i++) {
        uint32_t index = 0;
        if (inst_arg(inst, i))
            const_as_index(inst_arg(inst, i), &index);
        else
            index = inst_literal(inst, i);
        if (type->opcode == SpvOpTypeStruct)
            map_put2(&live->members, type, index, type);
        else
            index = 0;
        type = type_element(type, index);
    }
    return type;
}

/* Before legalization, types that only match logically may meet. They must go on matching. */
static void keep_if_different(Liveness *live, Inst *a, Inst *b)
{
    if (a != b) {
        keep_whole(live, a);
        keep_whole(live, b);
    }
}

static void keep_all_named(Liveness *live, const Inst *inst)
{
    if (inst->type)
        keep_whole(live, inst->type);
    EACH_OPERAND(operand, inst) {
        if (operand->def)
            keep_whole(live, operand->def->type ? operand->def->type : operand->def);
    }
}

static bool is_seen_outside(const Liveness *live, const Inst *pointer)
{
    Inst *contents = type_without_arrays(type_pointee(pointer));
    switch (type_storage(pointer)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return false;
    case SpvStorageClassWorkgroup:
        return type_is_block(contents);
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
        /* Without offsets, the members that stay would move. */
        return live->preserve_bindings || (contents->flags & STRUCT_BUFFER_BLOCK) ||
               !(contents->flags & STRUCT_EXPLICIT_LAYOUT);
    default:
        return true;
    }
}

static Inst *pointee_at(const Inst *inst, uint32_t i)
{
    return type_pointee(inst_arg(inst, i)->type);
}

static void survey_inst(Liveness *live, const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        keep_if_different(live, keep_path(live, inst, 1, pointee_at(inst, 0)),
                          type_pointee(inst->type));
        break;
    case SpvOpArrayLength:
        keep_path(live, inst, 1, pointee_at(inst, 0));
        break;
    case SpvOpCompositeExtract:
        keep_path(live, inst, 1, inst_arg(inst, 0)->type);
        break;
    case SpvOpLoad:
        keep_if_different(live, pointee_at(inst, 0), inst->type);
        break;
    case SpvOpStore:
        keep_if_different(live, pointee_at(inst, 0), inst_arg(inst, 1)->type);
        break;
    case SpvOpCopyMemory:
        keep_if_different(live, pointee_at(inst, 0), pointee_at(inst, 1));
        break;
    case SpvOpFunctionCall:
        for (uint32_t i = 1; i < inst->operand_count; i++)
            keep_if_different(live, inst_arg(inst, i)->type,
                              call_target(inst)->params.items[i - 1]->type);
        break;
    case SpvOpCopyObject:
    case SpvOpSelect:
    case SpvOpPhi:
        for (uint32_t i = inst->opcode == SpvOpSelect; i < inst->operand_count; i++)
            keep_if_different(live, inst_arg(inst, i)->type, inst->type);
        break;
    case SpvOpReturnValue:
        keep_if_different(live, inst_arg(inst, 0)->type, inst->block->function->def.type);
        break;
    case SpvOpVariable:
    case SpvOpUndef:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
        break;
    default:
        keep_all_named(live, inst);
        break;
    }
}

static void survey_module(Liveness *live)
{
    EACH_GLOBAL(inst, live->module) {
        if (inst->opcode == SpvOpVariable && is_seen_outside(live, inst->type))
            keep_whole(live, inst->type);
        if (type_may_lead_back(inst))
            keep_whole(live, inst);
    }
    EACH_FUNCTION(function, live->module) {
        if (!function->first || function_is_exported(function))
            keep_all_named(live, inst_arg(&function->def, 1));
        EACH_FUNCTION_INST(inst, function)
            survey_inst(live, inst);
    }
}

static Inst *trim(Retype *r, Inst *type);

static Inst *trim_struct(Retype *r, Inst *type)
{
    const Liveness *live = r->data;
    uint32_t count = type->operand_count;
    Inst **parts = NEW_ARRAY(r->module->scratch, Inst *, count);
    uint32_t *places = NEW_ARRAY(r->module->scratch, uint32_t, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* If no member is used the last one stays, since some target languages have no empty
         * structs. */
        bool stays = map_get2(&live->members, type, i) || (!kept && i + 1 == count);
        places[i] = stays ? kept : MEMBER_DROPPED;
        if (stays)
            parts[kept++] = trim(r, inst_arg(type, i));
    }
    if (kept == count)
        return type_with_parts(r->module, type, parts);
    Inst *trimmed = type_struct(r->module, parts, kept);
    copy_annotations(trimmed, type);
    trimmed->flags |= type->flags & STRUCT_EXPLICIT_LAYOUT;
    for (uint32_t i = 0; i < count; i++) {
        if (places[i] != MEMBER_DROPPED)
            trimmed->members[places[i]] = type->members[i];
    }
    retype_members(r, trimmed, places, count);
    return trimmed;
}

static Inst *trim(Retype *r, Inst *type)
{
    Liveness *live = r->data;
    if (!type_is_aggregate(type) || map_get(&live->whole, type))
        return type;
    if (!map_get(&live->trimmed, type)) {
        Inst *element = type_is_array(type) ? trim(r, inst_arg(type, 0)) : NULL;
        Inst *trimmed = element ? type_with_parts(r->module, type, &element) : trim_struct(r, type);
        map_put(&live->trimmed, type, trimmed);
        /* A constant that has been converted may be met again. */
        map_put(&live->trimmed, trimmed, trimmed);
    }
    return map_get(&live->trimmed, type);
}

void eliminate_dead_members(const PassRun *run)
{
    static const RetypePolicy policy = {.value = trim, .not_only_memory = true};
    Map empty = {.arena = run->module->scratch};
    Liveness live = {run->module, run->options->preserve_bindings, empty, empty, empty};
    survey_module(&live);
    retype_module(run->module, &policy, &live);
}
