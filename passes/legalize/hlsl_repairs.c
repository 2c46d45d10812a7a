/* What HLSL front ends leave beyond resources in locals: values where Vulkan wants the pointer
 * that they were loaded from, and choices between one resource and itself. */
#include "passes/legalize/hlsl.h"

#include "ir/annotation.h"
#include "ir/builder.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/map.h"
#include "ir/traits.h"
#include "ir/type.h"

bool inst_is_interpolation(const Inst *inst)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    return op == GLSLstd450InterpolateAtCentroid || op == GLSLstd450InterpolateAtSample ||
           op == GLSLstd450InterpolateAtOffset;
}

/* The load from read-only `storage` of which `value` is all or a part, or NULL. */
static Inst *source_load(Inst *value, SpvStorageClass storage)
{
    if (value->opcode == SpvOpCompositeExtract)
        value = inst_arg(value, 0);
    return value->opcode == SpvOpLoad && type_storage(inst_arg(value, 0)->type) == storage ? value
                                                                                           : NULL;
}

/* Where a value with a source_load lies. */
static Inst *build_source_pointer(Builder *b, Inst *value)
{
    if (value->opcode == SpvOpLoad)
        return inst_arg(value, 0);
    uint32_t count = value->operand_count - 1;
    Inst **indices = NEW_ARRAY(b->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = const_u32(b->module, inst_literal(value, i + 1));
    Inst *base = inst_arg(inst_arg(value, 0), 0);
    Inst *pointer = build_chain(b, base, indices, count);
    pointer->flags |= base->flags & INST_NON_UNIFORM;
    return pointer;
}

/* The one vector that a shuffle reads, or NULL. */
static Inst *swizzled_vector(const Inst *value)
{
    if (value->opcode != SpvOpVectorShuffle)
        return NULL;
    Inst *first = inst_arg(value, 0);
    for (uint32_t i = 2; first != inst_arg(value, 1) && i < value->operand_count; i++) {
        if (inst_literal(value, i) >= type_lanes(first->type))
            return NULL;
    }
    return first;
}

/* EvaluateAttributeAt* arrives with the input's value. A swizzle moves to the result. */
static bool interpolate_the_input(Inst *inst)
{
    Inst *given = inst_arg(inst, INTERPOLANT);
    Inst *value = swizzled_vector(given) ? swizzled_vector(given) : given;
    if (!source_load(value, SpvStorageClassInput))
        return false;
    Builder b = builder_before(inst);
    inst_set_arg(inst, INTERPOLANT, build_source_pointer(&b, value));
    if (value != given) {
        Inst *swizzle = clone_inst(b.module, given);
        inst_insert(inst->block, inst->next, swizzle);
        inst_replace_uses(inst, swizzle);
        inst->type = value->type;
        inst_set_arg(swizzle, 0, inst);
        inst_set_arg(swizzle, 1, inst);
    }
    return true;
}

/* Descriptors are loaded one at a time, never out of a loaded array or struct. */
static bool load_the_descriptor(Inst *extract)
{
    if (!source_load(extract, SpvStorageClassUniformConstant))
        return false;
    Builder b = builder_before(extract);
    Inst *pointer = build_source_pointer(&b, extract);
    inst_rewrite(b.module, extract, SpvOpLoad, ARGS(ID(pointer)));
    extract->flags |= pointer->flags & INST_NON_UNIFORM;
    return true;
}

/* An image atomic takes a pointer, which keeps a local from being promoted. It first gets a local
 * of its own; once the optimizer has found what that is set to, it can point at the descriptor. */
static bool point_at_the_image(Inst *texel)
{
    Inst *pointer = inst_arg(texel, 0);
    SpvStorageClass storage = type_storage(pointer->type);
    if (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate)
        return false;
    Builder b = builder_before(texel);
    Inst *store = texel->prev;
    if (store && store->opcode == SpvOpStore && inst_arg(store, 0) == pointer &&
        source_load(inst_arg(store, 1), SpvStorageClassUniformConstant)) {
        inst_set_arg(texel, 0, build_source_pointer(&b, inst_arg(store, 1)));
        return true;
    }
    Inst *own = function_add_variable(texel->block->function, type_pointee(pointer->type), NULL);
    inst_set_name(b.module, own, inst_name(pointer_root(pointer)));
    build_store(&b, own, build_load(&b, pointer));
    inst_set_arg(texel, 0, own);
    return true;
}

static bool is_choice(const Inst *inst)
{
    return inst->opcode == SpvOpPhi || inst->opcode == SpvOpSelect;
}

/* Gathers the phis and selects behind `first`. Returns the one resource that they choose from. */
static Inst *only_resource_chosen(Module *module, Inst *first, Map *is_seen, InstList *choices)
{
    Inst *only = NULL;
    bool is_unique = true;
    map_put(is_seen, first, first);
    VEC_PUSH(module->scratch, *choices, first);
    for (uint32_t i = 0; i < choices->count; i++) {
        const Inst *choice = choices->items[i];
        for (uint32_t k = choice->opcode == SpvOpSelect; k < choice->operand_count; k++) {
            Inst *option = inst_arg(choice, k);
            if (is_choice(option) && !map_get(is_seen, option)) {
                map_put(is_seen, option, first);
                VEC_PUSH(module->scratch, *choices, option);
            } else if (option->opcode != SpvOpUndef && map_get(is_seen, option) != first) {
                Inst *variable = option->opcode == SpvOpLoad && !type_is_pointer(option->type)
                                     ? inst_arg(option, 0)
                                     : option;
                is_unique &= variable->opcode == SpvOpVariable && !variable->block &&
                             variable_storage(variable) != SpvStorageClassPrivate &&
                             (!only || only == variable);
                only = variable;
            }
        }
    }
    return is_unique ? only : NULL;
}

/* Paths that assign the same resource, or none, leave nothing to choose. */
static bool drop_the_choice(Inst *first, Map *is_seen)
{
    Module *module = first->block->function->module;
    bool is_pointer = type_is_pointer(first->type);
    if ((!is_pointer && !(first->type->contents & CONTAINS_HANDLE)) || map_get(is_seen, first))
        return false;
    InstList choices = {0};
    Inst *variable = only_resource_chosen(module, first, is_seen, &choices);
    if (!variable)
        return false;
    /* The walk over the function goes on, so the choices are left for the optimizer to sweep. */
    EACH(Inst, choice, choices) {
        Builder b = builder_after(choice);
        inst_replace_uses(choice, is_pointer ? variable : build_load(&b, variable));
    }
    return true;
}

static bool repair(Inst *inst, Map *is_seen)
{
    switch (inst->opcode) {
    case SpvOpPhi:
    case SpvOpSelect:
        return drop_the_choice(inst, is_seen);
    case SpvOpExtInst:
        return inst_is_interpolation(inst) && interpolate_the_input(inst);
    case SpvOpCompositeExtract:
        return load_the_descriptor(inst);
    case SpvOpImageTexelPointer:
        return point_at_the_image(inst);
    default:
        return false;
    }
}

bool repair_hlsl_forms(Module *module)
{
    Map is_seen = {.arena = module->scratch};
    bool changed = false;
    EACH_FUNCTION(function, module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block)
                changed |= repair(inst, &is_seen);
        }
    }
    return changed;
}
