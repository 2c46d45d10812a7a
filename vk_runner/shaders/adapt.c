/* Edits a stage's interface where it could not be observed as it stands. Outputs that only
 * fixed-function hardware consumes become ordinary ones, each kind at its own location. Both
 * modules of a comparison get the same edits. */
#include "analysis/interface.h"
#include "ir/annotation.h"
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

bool adapt_interface(Module *module)
{
    bool changed = false;
    EACH(EntryPoint, entry, module->entry_points)
        changed |= remove_transform_feedback(entry->function);
    EACH_GLOBAL(global, module) {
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
