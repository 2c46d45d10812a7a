#include "ir/builtin.h"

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
