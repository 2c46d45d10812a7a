/* The calls that carry SPIR-V. The application's structures are const and may be shared between
 * threads, so each call hands down copies that point at the rewritten code. */
#include "ir/context.h"
#include "plugin/layer/layer.h"

typedef struct Call Call;

struct Call {
    const Device *device;
    Context context; /* holds the copies */
    void *infos;     /* the application's array, then our copy of it */
    size_t info_size;
    uint32_t count;
    void (*rewrite_info)(Call *call, void *info);
    bool has_copies; /* something beneath points into `context` */
};

static void *copy_of(Call *call, const void *data, size_t size)
{
    return size ? memcpy(arena_alloc_uninitialized(&call->context.arena, size), data, size) : NULL;
}

/* The log already says why. */
static void keep_original(Call *call)
{
    if (call->device->rewriter->is_strict)
        context_fail(&call->context, FAILURE_REFUSED, "SPVKILN_STRICT");
}

typedef struct Code {
    Call *call;
    const void *words;
    size_t size;
} Code;

static void move_into_call(void *data)
{
    Code *code = data;
    code->words = copy_of(code->call, code->words, code->size);
}

static const void *rewrite_code(Call *call, const void *words, size_t *size)
{
    spvkiln_result *result = rewrite_module(call->device->rewriter, words, *size);
    if (!result) {
        keep_original(call);
        return words;
    }
    Code code = {call, spvkiln_result_words(result), 4 * spvkiln_result_word_count(result)};
    Failure failure = context_try(&call->context, move_into_call, &code);
    spvkiln_result_destroy(result);
    if (failure)
        context_fail(&call->context, failure, "out of memory");
    call->has_copies = true;
    *size = code.size;
    return code.words;
}

static void rewrite_module_info(Call *call, void *copy)
{
    VkShaderModuleCreateInfo *info = copy;
    info->pCode = rewrite_code(call, info->pCode, &info->codeSize);
}

static const void *find_in_chain(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

/* Of the structures that may extend a stage; 0 for one that is newer than this list. */
static size_t extension_size(VkStructureType type)
{
    switch (type) {
    case VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO:
        return sizeof(VkShaderModuleCreateInfo);
    case VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT:
        return sizeof(VkDebugUtilsObjectNameInfoEXT);
    case VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT:
        return sizeof(VkPipelineRobustnessCreateInfoEXT);
    case VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT:
        return sizeof(VkPipelineShaderStageModuleIdentifierCreateInfoEXT);
    case VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO:
        return sizeof(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo);
    case VK_STRUCTURE_TYPE_SHADER_MODULE_VALIDATION_CACHE_CREATE_INFO_EXT:
        return sizeof(VkShaderModuleValidationCacheCreateInfoEXT);
    case VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT:
        return sizeof(VkValidationFeaturesEXT);
#ifdef VK_EXT_descriptor_heap
    case VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT:
        return sizeof(VkShaderDescriptorSetAndBindingMappingInfoEXT);
#endif
    default:
        return 0;
    }
}

/* To replace a link of a chain, all the links before it must be copied. */
static void rewrite_stage(Call *call, VkPipelineShaderStageCreateInfo *stage)
{
    if (stage->module || !find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO))
        return;
    VkBaseOutStructure head = {.pNext = (void *)stage->pNext};
    VkBaseOutStructure *last = &head;
    while (last->sType != VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO) {
        size_t size = extension_size(last->pNext->sType);
        if (size == 0) {
            layer_log(NULL, "error: an unknown structure comes before a stage's code in its chain");
            keep_original(call);
            return;
        }
        last->pNext = copy_of(call, last->pNext, size);
        last = last->pNext;
    }
    rewrite_module_info(call, last);
    stage->pNext = head.pNext;
}

static void rewrite_stages(Call *call, const VkPipelineShaderStageCreateInfo **stages,
                           uint32_t count)
{
    VkPipelineShaderStageCreateInfo *copies = copy_of(call, *stages, count * sizeof *copies);
    for (uint32_t i = 0; i < count; i++)
        rewrite_stage(call, &copies[i]);
    *stages = copies;
}

/* A pipeline that holds no shader state may leave garbage in pStages. */
static bool has_shader_state(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *part =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (part)
        return part->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                              VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    const VkPipelineLibraryCreateInfoKHR *parts =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    uint64_t flags = info->flags;
#ifdef VK_KHR_maintenance5
    const VkPipelineCreateFlags2CreateInfoKHR *wider =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    flags = wider ? wider->flags : flags;
#endif
    return !(flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) && !(parts && parts->libraryCount);
}

static void rewrite_graphics_info(Call *call, void *copy)
{
    VkGraphicsPipelineCreateInfo *info = copy;
    if (has_shader_state(info))
        rewrite_stages(call, &info->pStages, info->stageCount);
}

static void rewrite_compute_info(Call *call, void *copy)
{
    rewrite_stage(call, &((VkComputePipelineCreateInfo *)copy)->stage);
}

static void rewrite_ray_info(Call *call, void *copy)
{
    VkRayTracingPipelineCreateInfoKHR *info = copy;
    rewrite_stages(call, &info->pStages, info->stageCount);
}

static void rewrite_nv_ray_info(Call *call, void *copy)
{
    VkRayTracingPipelineCreateInfoNV *info = copy;
    rewrite_stages(call, &info->pStages, info->stageCount);
}

static void rewrite_infos(void *data)
{
    Call *call = data;
    char *copies = copy_of(call, call->infos, call->count * call->info_size);
    for (uint32_t i = 0; i < call->count; i++)
        call->rewrite_info(call, copies + i * call->info_size);
    call->infos = copies;
}

/* After a failure, `call->infos` is still the application's, and the handles, if any, are null. */
static VkResult begin_call(Call *call, VkDevice device, void *handles)
{
    call->device = device_of(device);
    context_init(&call->context);
    Failure failure = context_try(&call->context, rewrite_infos, call);
    if (failure && handles)
        memset(handles, 0, call->count * sizeof(VkPipeline));
    if (failure == FAILURE_MEMORY)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    return failure ? VK_ERROR_UNKNOWN : VK_SUCCESS;
}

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

/* It must agree with the identifier of the module that create_module would make. */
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
static void rewrite_shader_info(Call *call, void *copy)
{
    VkShaderCreateInfoEXT *info = copy;
    if (info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
        info->pCode = rewrite_code(call, info->pCode, &info->codeSize);
}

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
};
