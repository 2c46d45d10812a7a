/* Edits a stage's interface where it could not be observed as it stands. Outputs that only
 * fixed-function hardware consumes become ordinary ones, each kind at its own location. Both
 * modules of a comparison get the same edits. */
#include "analysis/interface.h"
#include "analysis/layout.h"
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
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

static bool is_builtin_in_use(const Inst *variable, SpvBuiltIn builtin)
{
    const Inst *block = type_pointee(variable->type);
    uint32_t at = 1; /* the index of a chain that picks the member */
    for (; type_is_array(block); at++)
        block = inst_arg(block, 0);
    EACH_USE(use, variable) {
        uint32_t member;
        if (block->opcode == SpvOpTypeStruct && inst_is_access_chain(use->user) &&
            at < use->user->operand_count && const_as_index(inst_arg(use->user, at), &member) &&
            member < block->operand_count &&
            annotation_is_builtin(block->members[member].annotations, builtin))
            return true;
    }
    return annotation_is_builtin(variable->annotations, builtin);
}

/* Some front ends write the distances without their capability, which the validator accepts. The
 * runner goes by the capability, since a block declares them whether or not they are used. */
static bool declare_distance(Module *module, const Inst *variable, SpvBuiltIn builtin,
                             SpvCapability capability)
{
    if (!storage_is_interface(variable_storage(variable)) ||
        module_has_capability(module, capability) || !is_builtin_in_use(variable, builtin))
        return false;
    module_add_capability(module, capability);
    return true;
}

bool adapt_interface(Module *module)
{
    bool changed = false;
    EACH(EntryPoint, entry, module->entry_points)
        changed |= remove_transform_feedback(entry->function);
    EACH_GLOBAL(global, module) {
        if (global->opcode != SpvOpVariable)
            continue;
        changed |=
            declare_distance(module, global, SpvBuiltInClipDistance, SpvCapabilityClipDistance);
        changed |=
            declare_distance(module, global, SpvBuiltInCullDistance, SpvCapabilityCullDistance);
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
    return changed;
}
