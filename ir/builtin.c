#include "ir/builtin.h"

#include "ir/annotation.h"
#include "ir/constant.h"

/* The stages that can call other shaders, and may come back in another subgroup. */
static bool may_be_repacked(SpvExecutionModel model)
{
    return model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR &&
           model != SpvExecutionModelAnyHitKHR;
}

bool builtin_changes(uint32_t builtin, SpvExecutionModel model)
{
    switch (builtin) {
    case SpvBuiltInHelperInvocation:
        return model == SpvExecutionModelFragment;
    case SpvBuiltInRayTmaxKHR:
    case SpvBuiltInHitTNV:
        return model == SpvExecutionModelIntersectionKHR;
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
        return may_be_repacked(model);
    default:
        return may_be_repacked(model) && builtin >= SpvBuiltInSubgroupEqMask &&
               builtin <= SpvBuiltInSubgroupLtMask;
    }
}

bool builtin_is_always_readable(uint32_t builtin)
{
    switch (builtin) {
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInViewIndex:
    case SpvBuiltInShadingRateKHR:
    case SpvBuiltInBaryCoordKHR:
    case SpvBuiltInBaryCoordNoPerspKHR:
    case SpvBuiltInIncomingRayFlagsKHR:
    case SpvBuiltInRayGeometryIndexKHR:
        return true;
    case SpvBuiltInPosition: /* as inputs, these four are arrays over a patch's vertices */
    case SpvBuiltInPointSize:
    case SpvBuiltInClipDistance:
    case SpvBuiltInCullDistance:
        return false;
    default:
        return builtin <= SpvBuiltInInstanceIndex || /* those of SPIR-V 1.0 */
               (builtin >= SpvBuiltInSubgroupEqMask && builtin <= SpvBuiltInSubgroupLtMask) ||
               (builtin >= SpvBuiltInLaunchIdKHR && builtin <= SpvBuiltInHitKindKHR);
    }
}

SpvCapability point_size_capability(SpvExecutionModel model)
{
    if (model == SpvExecutionModelTessellationControl ||
        model == SpvExecutionModelTessellationEvaluation)
        return SpvCapabilityTessellationPointSize;
    return model == SpvExecutionModelGeometry ? SpvCapabilityGeometryPointSize
                                              : SpvCapabilityShader;
}

bool is_workgroup_size_constant(const Inst *global)
{
    return global->type && !inst_is_variable(global) &&
           annotation_is_builtin(global->annotations, SpvBuiltInWorkgroupSize);
}

bool is_hidden_extent(const Inst *whole, const Inst *part)
{
    return inst_is_spec_constant(part) && is_workgroup_size_constant(whole);
}

Inst *find_workgroup_size_constant(const Module *module)
{
    Inst *global = module->last_global;
    while (global && !is_workgroup_size_constant(global))
        global = global->prev;
    return global;
}

Inst *workgroup_extent(const EntryPoint *entry, Inst *constant, uint32_t axis)
{
    Module *module = entry->function->module;
    const Inst *ids = function_find_mode(entry->function, SpvExecutionModeLocalSizeId);
    const Inst *literals = function_find_mode(entry->function, SpvExecutionModeLocalSize);
    if (constant)
        return const_element(module, constant, axis);
    if (ids)
        return inst_arg(ids, 1 + axis);
    return literals ? const_u32(module, inst_literal(literals, 1 + axis)) : NULL;
}
