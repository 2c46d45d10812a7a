/* The first half of retype: every variable, parameter and result gets its new type, and keeps the
 * old one as its note. Values follow the policy. Pointers follow their origin, since one old type
 * may now be several. No instruction is added. */
#include "analysis/call_graph.h"
#include "ir/constant.h"
#include "rewrite/retype/internal.h"
#include "rewrite/tailor.h"

static Inst *pointer_like(Module *module, Inst *model, SpvStorageClass storage, Inst *pointee)
{
    if (storage != type_storage(model))
        return type_pointer(module, storage, pointee);
    if (pointee == type_pointee(model))
        return model;
    return type_pointer_with_stride(module, storage, pointee, model->array_stride);
}

/* What the policy puts behind a pointer type. */
static Inst *new_pointee(Retype *r, const Inst *origin, const Inst *pointer)
{
    Inst *type = type_pointee(pointer);
    r->layouts.subject = origin;
    if (r->policy->memory)
        return r->policy->memory(r, origin, type_storage(pointer), type);
    return r->policy->value ? r->policy->value(r, type) : type;
}

static Inst *with_new_pointers(Retype *r, Inst *type);

static Inst *new_pointer_type(Retype *r, const Inst *origin, Inst *pointer)
{
    SpvStorageClass storage = type_storage(pointer);
    Inst *pointee = new_pointee(r, origin, pointer);
    if (storage_is_payload(storage))
        return pointer; /* the policy was only shown it */
    return pointer_like(r->module, pointer, storage, with_new_pointers(r, pointee));
}

/* Maps the logical pointer types inside a type. A pointer that is held in memory or in a value
 * has no variable to follow, so the policy is asked about its type alone. */
static Inst *with_new_pointers(Retype *r, Inst *type)
{
    if (!(type->contents & CONTAINS_LOGICAL_POINTER) ||
        type->opcode == SpvOpTypeUntypedPointerKHR || type_may_lead_back(type))
        return type;
    Inst *mapped = map_get(&r->pointers, type);
    if (mapped)
        return mapped;
    if (type->opcode == SpvOpTypePointer) {
        mapped = new_pointer_type(r, type, type);
    } else {
        Inst **parts = NEW_ARRAY(r->module->scratch, Inst *, type_part_count(type));
        for (uint32_t i = 0; i < type_part_count(type); i++)
            parts[i] = with_new_pointers(r, inst_arg(type, i));
        mapped = type_with_parts(r->module, type, parts);
        if (mapped != type && has_new_shape(r, type))
            map_put(&r->shapes, mapped, map_get(&r->shapes, type));
    }
    map_put(&r->pointers, type, mapped);
    return mapped;
}

Inst *new_value_type(Retype *r, Inst *type)
{
    if (type->opcode == SpvOpTypePointer)
        return with_new_pointers(r, type);
    if (!type_is_aggregate(type))
        return type;
    Inst *mapped = map_get(&r->values, type);
    if (!mapped) {
        r->layouts.subject = type;
        mapped = with_new_pointers(r, r->policy->value ? r->policy->value(r, type) : type);
        map_put(&r->values, type, mapped);
    }
    return mapped;
}

static void set_type(Retype *r, Inst *inst, Inst *type)
{
    NOTE_SET(r->old_types, inst, inst->type);
    r->changed |= type != inst->type;
    inst->type = type;
}

static void derive_variable(Retype *r, Inst *variable)
{
    set_type(r, variable, new_pointer_type(r, variable, variable->type));
}

/* A physical pointer's pointee may hold that pointer again, so making new types would never end.
 * The pointer type is edited in place instead, and the types that hold it need no change. */
static void derive_physical_pointees(Retype *r)
{
    InstList pointers = {0};
    EACH_GLOBAL(type, r->module) {
        if (type->opcode == SpvOpTypePointer && type_is_physical(type))
            VEC_PUSH(r->module->scratch, pointers, type);
    }
    EACH(Inst, type, pointers) {
        Inst *pointee = new_pointee(r, type, type);
        if (pointee == type_pointee(type))
            continue;
        map_put(&r->old_pointees, type, type_pointee(type));
        inst_set_arg(type, 1, pointee);
        r->changed = true;
    }
}

/* A kernel may declare a pointer of any storage class forward. with_new_pointers stops at those, so
 * what they point at has to stay as it is. */
static void require_forward_pointees_stay(Retype *r)
{
    EACH_GLOBAL(type, r->module) {
        if (type_may_lead_back(type) && !type_is_physical(type) &&
            new_pointer_type(r, type, type) != type)
            context_fail(r->module->context, FAILURE_REFUSED,
                         "cannot change %s, which a forward-declared pointer leads to",
                         inst_describe(r->module, type_pointee(type)));
    }
}

typedef VEC(Arg) ArgList;

static Inst *open_boxes(Retype *r, Inst *type, ArgList *path)
{
    for (; is_box(r, type); type = inst_arg(type, 0))
        VEC_PUSH(r->module->scratch, *path, ID(const_u32(r->module, 0)));
    return type;
}

/* Rewrites the indices from operand `first` on, and returns the type that they lead to. */
static Inst *reshape_chain(Retype *r, Inst *chain, uint32_t first, Inst *type)
{
    ArgList args = {0};
    for (uint32_t i = 0; i < chain->operand_count; i++) {
        Inst *operand = inst_arg(chain, i);
        if (i >= first) {
            type = open_boxes(r, type, &args);
            uint32_t member = 0;
            if (const_as_index(operand, &member) && part_place(r, type, member) != member)
                operand = const_scalar(r->module, operand->type, part_place(r, type, member));
            type = type_element_at(type, operand);
            if (!type)
                return NULL;
        }
        VEC_PUSH(r->module->scratch, args, ID(operand));
    }
    if (!r->policy->boxes_are_values)
        type = open_boxes(r, type, &args);
    inst_rewrite(r->module, chain, chain->opcode, args.items, args.count);
    return type;
}

static void derive_chain(Retype *r, Inst *chain)
{
    const Inst *base = inst_arg(chain, 0)->type;
    Inst *type = type_pointee(base);
    if (!type || !type_pointee(chain->type))
        return;
    uint32_t first = inst_is_access_chain(chain) ? 1 : 2;
    for (uint32_t i = first; i < chain->operand_count && type && !has_new_shape(r, type); i++)
        type = type_element_at(type, inst_arg(chain, i));
    if (type && has_new_shape(r, type))
        type = reshape_chain(r, chain, first, type_pointee(base));
    if (!type)
        inst_fail(r->module, FAILURE_REFUSED, chain, "its indices do not fit its base");
    set_type(r, chain, pointer_like(r->module, chain->type, type_storage(base), type));
}

/* The type of a copy, select or phi. Null and undefined pointers take any type. */
static Inst *joined_type(Retype *r, const Inst *join)
{
    if (join->type->opcode == SpvOpTypePointer) {
        EACH_OPERAND(operand, join) {
            if (old_type(r, operand->def) && type_is_pointer(operand->def->type))
                return operand->def->type;
        }
    }
    return new_value_type(r, join->type);
}

static void derive_load(Retype *r, Inst *load)
{
    Inst *memory = type_pointee(inst_arg(load, 0)->type);
    if (memory)
        set_type(r, load, type_is_pointer(memory) ? memory : new_value_type(r, load->type));
}

static void derive_inst(Retype *r, Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        derive_chain(r, inst);
        break;
    case SpvOpCopyObject:
    case SpvOpSelect:
    case SpvOpPhi:
        set_type(r, inst, joined_type(r, inst));
        break;
    case SpvOpLoad:
        derive_load(r, inst);
        break;
    case SpvOpUndef:
    case SpvOpCopyLogical:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeConstructReplicateEXT:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpFunctionCall:
        set_type(r, inst, new_value_type(r, inst->type));
        break;
    case SpvOpVariable:
        derive_variable(r, inst);
        break;
    default:
        break;
    }
}

static void derive_function(Retype *r, Function *function)
{
    if (!map_add(&r->derived, function))
        return;
    set_type(r, &function->def, new_value_type(r, function->def.type));
    bool keeps_values = callback_user(function);
    EACH(Inst, param, function->params) {
        bool stays = keeps_values && type_is_aggregate(param->type);
        if (!old_type(r, param))
            set_type(r, param, stays ? param->type : new_value_type(r, param->type));
    }
    function_update_type(function);
    EACH_FUNCTION_INST(inst, function) {
        if (inst->type && (type_is_pointer(inst->type) || type_is_aggregate(inst->type)))
            derive_inst(r, inst);
    }
}

/* A logical pointer cannot be converted, so the parameter takes the argument's type. */
static Inst *param_type_for(Retype *r, const Inst *param, const Inst *argument)
{
    bool follows = param->type->opcode == SpvOpTypePointer && !type_is_physical(param->type) &&
                   (old_type(r, argument) || type_is_physical(argument->type));
    return follows ? argument->type : new_value_type(r, param->type);
}

static const void *signature_of_call(Inst *call, void *data)
{
    Retype *r = data;
    derive_function(r, call->block->function);
    const Function *callee = call_target(call);
    Inst **types = NEW_ARRAY(r->module->scratch, Inst *, callee->params.count);
    bool is_default = true;
    for (uint32_t i = 0; i < callee->params.count; i++) {
        Inst *param = callee->params.items[i];
        types[i] = param_type_for(r, param, inst_arg(call, i + 1));
        is_default &= types[i] == new_value_type(r, param->type);
    }
    return is_default ? NULL : type_function(r->module, call->type, types, callee->params.count);
}

static void fit_to_call(Function *copy, Inst *call, void *data)
{
    Retype *r = data;
    for (uint32_t i = 0; i < copy->params.count; i++) {
        Inst *param = copy->params.items[i];
        set_type(r, param, param_type_for(r, param, inst_arg(call, i + 1)));
    }
}

static bool gets_new_type(Retype *r, Inst *declaration)
{
    Inst *type = declaration->type;
    return type->opcode == SpvOpTypePointer && !type_is_physical(type) &&
           new_pointer_type(r, inst_is_variable(declaration) ? declaration : type, type) != type;
}

/* This also shows the policy all memory, by which it may choose the types of values. */
static bool local_memory_changes(Retype *r)
{
    bool changes = false;
    EACH_FUNCTION(function, r->module) {
        EACH(Inst, param, function->params)
            changes |= !function->def.uses && gets_new_type(r, param);
        Inst *inst = function->first ? function->first->first : NULL;
        for (; inst && inst->opcode == SpvOpVariable; inst = inst->next)
            changes |= gets_new_type(r, inst);
    }
    return changes;
}

void derive_types(Retype *r)
{
    r->old_types.walk = walk_begin(r->module);
    EACH_GLOBAL(inst, r->module) {
        if (inst->opcode == SpvOpVariable)
            derive_variable(r, inst);
    }
    derive_physical_pointees(r);
    require_forward_pointees_stay(r);
    r->changed |= local_memory_changes(r);
    if (!r->changed && !r->policy->not_only_memory)
        return;
    tailor_calls(r->module, &(Tailoring){signature_of_call, fit_to_call, r});
    EACH_FUNCTION(function, r->module)
        derive_function(r, function);
}
