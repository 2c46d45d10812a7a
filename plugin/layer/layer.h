/* What the layer keeps for each device, and the functions of a device that it takes over. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "plugin/layer/rewriter.h"

#ifdef VK_EXT_shader_object
#define SHADER_OBJECT_FUNCTIONS(X) X(CreateShadersEXT)
#else
#define SHADER_OBJECT_FUNCTIONS(X)
#endif

#ifdef VK_KHR_pipeline_binary
#define PIPELINE_BINARY_FUNCTIONS(X) X(GetPipelineKeyKHR) X(CreatePipelineBinariesKHR)
#else
#define PIPELINE_BINARY_FUNCTIONS(X)
#endif

#ifdef VK_NV_device_generated_commands_compute
#define INDIRECT_PIPELINE_FUNCTIONS(X) X(GetPipelineIndirectMemoryRequirementsNV)
#else
#define INDIRECT_PIPELINE_FUNCTIONS(X)
#endif

/* The calls whose SPIR-V is rewritten. */
#define SHADER_FUNCTIONS(X) \
    X(CreateShaderModule) \
    X(GetShaderModuleCreateInfoIdentifierEXT) \
    X(CreateGraphicsPipelines) \
    X(CreateComputePipelines) \
    X(CreateRayTracingPipelinesKHR) \
    X(CreateRayTracingPipelinesNV) \
    SHADER_OBJECT_FUNCTIONS(X) \
    PIPELINE_BINARY_FUNCTIONS(X) \
    INDIRECT_PIPELINE_FUNCTIONS(X)

#define SHADER_FUNCTION_FIELD(name) PFN_vk##name name;
typedef struct ShaderFunctions {
    SHADER_FUNCTIONS(SHADER_FUNCTION_FIELD)
} ShaderFunctions;

typedef struct Device {
    const Rewriter *rewriter; /* its instance's */
    ShaderFunctions next;     /* of the layer or driver beneath */
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    PFN_vkDestroyDevice DestroyDevice;
} Device;

extern const ShaderFunctions rewriting_functions;

const Device *device_of(VkDevice handle);
