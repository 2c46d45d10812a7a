/* Edits a module where it could not be run or observed as it stands. Outputs that only
 * fixed-function hardware consumes become ordinary ones, each kind at its own location, and what a
 * driver would refuse or crash on is spelled in another way. Both modules of a comparison get the
 * same edits. */
#include "analysis/interface.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "rewrite/interface.h"
#include "vk_runner/shaders/shaders.h"

#define NOT_MOVED UINT32_MAX

static uint32_t new_location(const Inst *variable)
{
    uint32_t value;
    /* Dual-source blending allows location 0 alone, so the next one is free. */
    if (decoration_value(variable, SpvDecorationIndex, &value))
        return value == 1 ? 1 : NOT_MOVED;
    if (!decoration_value(variable, SpvDecorationBuiltIn, &value))
        return NOT_MOVED;
    switch (value) {
    case SpvBuiltInFragStencilRefEXT:
        return 7;
    case SpvBuiltInLayer:
        return 29;
    case SpvBuiltInViewportIndex:
        return 28;
    case SpvBuiltInPrimitiveShadingRateKHR:
        return 27;
    default:
        return NOT_MOVED;
    }
}

/* Only the last stage before rasterization may feed transform feedback, and the partner follows. */
static bool remove_transform_feedback(Function *function)
{
    for (uint32_t i = 0; i < function->modes.count; i++) {
        if (inst_literal(function->modes.items[i], 0) == SpvExecutionModeXfb) {
            Inst *last = VEC_POP(function->modes);
            function->modes.items[i] = last;
            return true;
        }
    }
    return false;
}

/* Mesa ignores the interpolation decorations of a struct's members unless the struct is a Block.
 * Making it one does not change what the module means. */
static bool make_block_if_qualified(Inst *input)
{
    const SpvDecoration qualifiers[] = {SpvDecorationNoPerspective, SpvDecorationCentroid,
                                        SpvDecorationSample, SpvDecorationFlat};
    Inst *type = type_pointee(input->type);
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++) {
        if (type->opcode == SpvOpTypeStruct && !(type->flags & STRUCT_BLOCK) &&
            !has_decoration(input, qualifiers[i]) &&
            interface_has_decoration(input, qualifiers[i])) {
            type->flags |= STRUCT_BLOCK;
            return true;
        }
    }
    return false;
}

/* lavapipe can crash on a cooperative matrix that lies in vectors of three. Their components are
 * the same memory, and the stride counts whatever is pointed at. */
static bool point_matrix_at_scalars(Inst *inst)
{
    if (inst->opcode != SpvOpCooperativeMatrixLoadKHR &&
        inst->opcode != SpvOpCooperativeMatrixStoreKHR)
        return false;
    uint32_t stride_at = inst->opcode == SpvOpCooperativeMatrixLoadKHR ? 2 : 3;
    Inst *pointer = inst_arg(inst, 0);
    const Inst *element = type_pointee(pointer->type);
    if (!element || type_lanes(element) != 3 || stride_at >= inst->operand_count)
        return false;
    Builder b = builder_before(inst);
    Inst *stride = inst_arg(inst, stride_at);
    inst_set_arg(inst, 0, build_member_chain(&b, pointer, 0));
    inst_set_arg(
        inst, stride_at,
        build2(&b, SpvOpIMul, stride->type, stride, const_scalar(b.module, stride->type, 3)));
    return true;
}

/* An index past the end wraps at one less than the count. At a power of two, a rewrite that loses
 * the mask of `handle & 0xFFFF` would still take the same descriptor. */
static Inst *build_wrapped(Builder *b, Inst *index, uint32_t count)
{
    Module *module = b->module;
    Inst *fits = build2(b, SpvOpULessThan, type_bool(module), index, const_u32(module, count));
    Inst *rest = build2(b, SpvOpUMod, index->type, index, const_u32(module, MAX(count - 1, 1)));
    return build3(b, SpvOpSelect, index->type, fits, index, rest);
}

static bool wrap_first_index(Inst *chain, uint32_t count)
{
    uint32_t known;
    if (chain->operand_count < 2 || (const_as_index(inst_arg(chain, 1), &known) && known < count))
        return false;
    Builder b = builder_before(chain);
    Inst *index = build_wrapped(&b, build_to_u32(&b, inst_arg(chain, 1)), count);
    index->flags |= inst_arg(chain, 1)->flags & INST_NON_UNIFORM;
    inst_set_arg(chain, 1, index);
    return true;
}

/* The copy or the parameter under which this use passes a whole pointer on; NULL if it does not. */
static Inst *next_name(const Operand *use)
{
    Inst *user = use->user;
    if (user->opcode == SpvOpFunctionCall)
        return call_parameter(use);
    bool is_empty_chain = inst_is_access_chain(user) && user->operand_count == 1;
    return user->opcode == SpvOpCopyObject || is_empty_chain ? user : NULL;
}

/* Robust access does not cover the index of a descriptor, and seeded ones are often too large. The
 * crash would cost that trial, and end the search. An array is followed into callees, since one of
 * two modules may pass it where the other names it. Arrays that meet in a parameter have one type,
 * and so one count. */
bool wrap_descriptor_indices(const Interface *interface)
{
    Arena *arena = interface->module->arena;
    Map seen = {.arena = arena};
    InstList pending = {0};
    bool changed = false;
    for (uint32_t i = 0; i < interface->descriptors.count; i++) {
        const Descriptor *array = &interface->descriptors.items[i];
        if (type_is_array(variable_data_type(array->variable)))
            VEC_PUSH(arena, pending, array->variable);
        while (pending.count) {
            const Inst *pointer = VEC_POP(pending);
            EACH_USE(use, pointer) {
                Inst *name = next_name(use);
                if (name && map_add(&seen, name))
                    VEC_PUSH(arena, pending, name);
                if (inst_is_access_chain(use->user))
                    changed |= wrap_first_index(use->user, descriptor_count(array));
            }
        }
    }
    return changed;
}

/* The two mean the same, but the older takes a Vulkan extension that few devices have kept. */
static bool rename_address_extension(Module *module)
{
    for (uint32_t i = 0; i < module->extensions.count; i++) {
        if (strcmp(module->extensions.items[i], "SPV_EXT_physical_storage_buffer") == 0) {
            module->extensions.items[i] = "SPV_KHR_physical_storage_buffer";
            return true;
        }
    }
    return false;
}

bool adapt_interface(Module *module)
{
    bool changed = rename_address_extension(module);
    EACH_MODULE_INST(inst, module)
        changed |= point_matrix_at_scalars(inst);
    EACH(EntryPoint, entry, module->entry_points)
        changed |= remove_transform_feedback(entry->function);
    EACH_GLOBAL(global, module) {
        if (global->opcode == SpvOpUntypedVariableKHR)
            changed |= bind_descriptor_heap(module, global);
        if (global->opcode != SpvOpVariable)
            continue;
        if (variable_storage(global) == SpvStorageClassInput)
            changed |= make_block_if_qualified(global);
        if (variable_storage(global) != SpvStorageClassOutput)
            continue;
        uint32_t location = new_location(global);
        if (location == NOT_MOVED)
            continue;
        undecorate(module, global, SpvDecorationIndex);
        undecorate(module, global, SpvDecorationBuiltIn);
        decorate_with(module, global, SpvDecorationLocation, location);
        changed = true;
    }
    /* Some front ends write the distances without their capability, which the validator accepts.
     * The runner goes by the capability, since a block declares them whether or not they are used.
     */
    return declare_builtin_capabilities(module) || changed;
}
