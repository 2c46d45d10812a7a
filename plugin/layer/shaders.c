/* The calls that carry SPIR-V. One that only asks about a module or a pipeline is rewritten too:
 * its answer must hold for what the driver would be given to create. */
#include "plugin/layer/create_infos.h"

#define CALL_WITH(array, length, rewrite) \
    { \
        .infos = (void *)(array), .info_size = sizeof *(array), .count = (length), \
        .rewrite_info = (rewrite) \
    }

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice device,
                                                    const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *module)
{
    Call call = CALL_WITH(info, 1, rewrite_module_info);
    VkResult result = begin_call(&call, device, module);
    if (result == VK_SUCCESS)
        result = call.device->next.CreateShaderModule(device, call.infos, allocator, module);
    context_destroy(&call.context);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL identify_module(VkDevice device,
                                                  const VkShaderModuleCreateInfo *info,
                                                  VkShaderModuleIdentifierEXT *identifier)
{
    Call call = CALL_WITH(info, 1, rewrite_module_info);
    begin_call(&call, device, NULL);
    call.device->next.GetShaderModuleCreateInfoIdentifierEXT(device, call.infos, identifier);
    context_destroy(&call.context);
}

#define DEFINE_CREATE_PIPELINES(name, Info, rewrite, next_function) \
    static VKAPI_ATTR VkResult VKAPI_CALL name( \
        VkDevice device, VkPipelineCache cache, uint32_t count, const Info *infos, \
        const VkAllocationCallbacks *allocator, VkPipeline *pipelines) \
    { \
        Call call = CALL_WITH(infos, count, rewrite); \
        VkResult result = begin_call(&call, device, pipelines); \
        if (result == VK_SUCCESS) \
            result = call.device->next.next_function(device, cache, count, call.infos, allocator, \
                                                     pipelines); \
        context_destroy(&call.context); \
        return result; \
    }

DEFINE_CREATE_PIPELINES(create_graphics_pipelines, VkGraphicsPipelineCreateInfo,
                        rewrite_graphics_info, CreateGraphicsPipelines)
DEFINE_CREATE_PIPELINES(create_compute_pipelines, VkComputePipelineCreateInfo, rewrite_compute_info,
                        CreateComputePipelines)
DEFINE_CREATE_PIPELINES(create_nv_ray_pipelines, VkRayTracingPipelineCreateInfoNV,
                        rewrite_nv_ray_info, CreateRayTracingPipelinesNV)

/* A deferred operation would read our copies after they are gone, so we decline to defer. */
static VKAPI_ATTR VkResult VKAPI_CALL
create_ray_pipelines(VkDevice device, VkDeferredOperationKHR deferred, VkPipelineCache cache,
                     uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                     const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    Call call = CALL_WITH(infos, count, rewrite_ray_info);
    VkResult result = begin_call(&call, device, pipelines);
    if (result == VK_SUCCESS)
        result = call.device->next.CreateRayTracingPipelinesKHR(
            device, call.has_copies ? VK_NULL_HANDLE : deferred, cache, count,
            call.has_copies ? call.infos : infos, allocator, pipelines);
    context_destroy(&call.context);
    bool was_declined = result == VK_SUCCESS && deferred && call.has_copies;
    return was_declined ? VK_OPERATION_NOT_DEFERRED_KHR : result;
}

#ifdef VK_EXT_shader_object
static VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice device, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders)
{
    Call call = CALL_WITH(infos, count, rewrite_shader_info);
    VkResult result = begin_call(&call, device, shaders);
    if (result == VK_SUCCESS)
        result = call.device->next.CreateShadersEXT(device, count, call.infos, allocator, shaders);
    context_destroy(&call.context);
    return result;
}
#endif

#ifdef VK_KHR_pipeline_binary
/* With no create info, the key is that of the device. */
static VKAPI_ATTR VkResult VKAPI_CALL get_pipeline_key(VkDevice device,
                                                       const VkPipelineCreateInfoKHR *info,
                                                       VkPipelineBinaryKeyKHR *key)
{
    Call call = CALL_WITH(info, info != NULL, rewrite_key_info);
    VkResult result = begin_call(&call, device, NULL);
    if (result == VK_SUCCESS)
        result = call.device->next.GetPipelineKeyKHR(device, call.infos, key);
    context_destroy(&call.context);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_binaries(VkDevice device,
                                                      const VkPipelineBinaryCreateInfoKHR *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkPipelineBinaryHandlesInfoKHR *binaries)
{
    Call call = CALL_WITH(info, 1, rewrite_binary_info);
    VkResult result = begin_call(&call, device, NULL);
    if (result == VK_SUCCESS)
        result =
            call.device->next.CreatePipelineBinariesKHR(device, call.infos, allocator, binaries);
    else if (binaries->pPipelineBinaries)
        memset(binaries->pPipelineBinaries, 0,
               binaries->pipelineBinaryCount * sizeof(VkPipelineBinaryKHR));
    context_destroy(&call.context);
    return result;
}
#endif

#ifdef VK_NV_device_generated_commands_compute
static VKAPI_ATTR void VKAPI_CALL measure_indirect_pipeline(VkDevice device,
                                                            const VkComputePipelineCreateInfo *info,
                                                            VkMemoryRequirements2 *requirements)
{
    Call call = CALL_WITH(info, 1, rewrite_compute_info);
    begin_call(&call, device, NULL);
    call.device->next.GetPipelineIndirectMemoryRequirementsNV(device, call.infos, requirements);
    context_destroy(&call.context);
}
#endif

const ShaderFunctions rewriting_functions = {
    .CreateShaderModule = create_module,
    .GetShaderModuleCreateInfoIdentifierEXT = identify_module,
    .CreateGraphicsPipelines = create_graphics_pipelines,
    .CreateComputePipelines = create_compute_pipelines,
    .CreateRayTracingPipelinesKHR = create_ray_pipelines,
    .CreateRayTracingPipelinesNV = create_nv_ray_pipelines,
#ifdef VK_EXT_shader_object
    .CreateShadersEXT = create_shaders,
#endif
#ifdef VK_KHR_pipeline_binary
    .GetPipelineKeyKHR = get_pipeline_key,
    .CreatePipelineBinariesKHR = create_binaries,
#endif
#ifdef VK_NV_device_generated_commands_compute
    .GetPipelineIndirectMemoryRequirementsNV = measure_indirect_pipeline,
#endif
};
