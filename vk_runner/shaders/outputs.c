/* Turns the outputs that only fixed-function hardware consumes into ordinary ones, so that their
 * values can be captured. Each kind has its own location, the same in both modules. */
#include "ir/annotation.h"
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

bool expose_outputs(Module *module)
{
    bool changed = false;
    EACH(EntryPoint, entry, module->entry_points)
        changed |= remove_transform_feedback(entry->function);
    EACH_GLOBAL(global, module) {
        if (global->opcode != SpvOpVariable || variable_storage(global) != SpvStorageClassOutput)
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
