/* Rewrites the code in a call's create infos. The application's structures are const and may be
 * shared between threads, so whatever leads to a module is copied. */
#include "plugin/layer/create_infos.h"

#include <stdlib.h>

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
    Shader shader = rewrite_module(call->device->rewriter, words, *size, NULL);
    if (shader.outcome == MODULE_FAILED)
        keep_original(call);
    if (!shader.output.items)
        return words;
    Code code = {call, shader.output.items, 4 * shader.output.count};
    Failure failure = context_try(&call->context, move_into_call, &code);
    free(shader.output.items);
    if (failure)
        context_fail(&call->context, failure, "out of memory");
    call->has_copies = true;
    *size = code.size;
    return code.words;
}

void rewrite_module_info(Call *call, void *copy)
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

static bool has_chained_code(const VkPipelineShaderStageCreateInfo *stage)
{
    return !stage->module &&
           find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
}

/* For chained code that cannot be exchanged. It fails, unless the user has it skipped. */
static void give_up_on(Call *call, const VkPipelineShaderStageCreateInfo *stage, const char *why)
{
    const VkShaderModuleCreateInfo *info =
        find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (rewrite_module(call->device->rewriter, info->pCode, info->codeSize, why).outcome ==
        MODULE_FAILED)
        keep_original(call);
}

/* To replace a link of a chain, all the links before it must be copied. */
static void rewrite_stage(Call *call, VkPipelineShaderStageCreateInfo *stage)
{
    if (!has_chained_code(stage))
        return;
    VkBaseOutStructure head = {.pNext = (void *)stage->pNext};
    VkBaseOutStructure *last = &head;
    while (last->sType != VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO) {
        size_t size = extension_size(last->pNext->sType);
        if (size == 0) {
            give_up_on(call, stage,
                       "an unknown structure comes before a stage's code in its chain");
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

/* Returns whether the groups have any chained code. */
static bool give_up_on_shader_groups(Call *call, const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineShaderGroupsCreateInfoNV *groups = find_in_chain(
        info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
    bool has_code = false;
    for (uint32_t i = 0; groups && i < groups->groupCount; i++) {
        for (uint32_t j = 0; j < groups->pGroups[i].stageCount; j++) {
            const VkPipelineShaderStageCreateInfo *stage = &groups->pGroups[i].pStages[j];
            if (has_chained_code(stage)) {
                give_up_on(call, stage,
                           "code that is chained to a shader group cannot be rewritten");
                has_code = true;
            }
        }
    }
    return has_code;
}

/* Shader groups may stand behind any of dozens of structures, so they are not copied. The first
 * group must match the pipeline's own stages, so then those stay too. */
void rewrite_graphics_info(Call *call, void *copy)
{
    VkGraphicsPipelineCreateInfo *info = copy;
    if (has_shader_state(info) && !give_up_on_shader_groups(call, info))
        rewrite_stages(call, &info->pStages, info->stageCount);
}

void rewrite_compute_info(Call *call, void *copy)
{
    rewrite_stage(call, &((VkComputePipelineCreateInfo *)copy)->stage);
}

void rewrite_ray_info(Call *call, void *copy)
{
    VkRayTracingPipelineCreateInfoKHR *info = copy;
    rewrite_stages(call, &info->pStages, info->stageCount);
}

void rewrite_nv_ray_info(Call *call, void *copy)
{
    VkRayTracingPipelineCreateInfoNV *info = copy;
    rewrite_stages(call, &info->pStages, info->stageCount);
}

#ifdef VK_EXT_shader_object
void rewrite_shader_info(Call *call, void *copy)
{
    VkShaderCreateInfoEXT *info = copy;
    if (info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
        info->pCode = rewrite_code(call, info->pCode, &info->codeSize);
}
#endif

#ifdef VK_KHR_pipeline_binary
/* What follows a VkPipelineCreateInfoKHR is the create info of any kind of pipeline. */
void rewrite_key_info(Call *call, void *copy)
{
    static const struct {
        VkStructureType type;
        size_t size;
        void (*rewrite)(Call *, void *);
    } kinds[] = {
        {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, sizeof(VkGraphicsPipelineCreateInfo),
         rewrite_graphics_info},
        {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, sizeof(VkComputePipelineCreateInfo),
         rewrite_compute_info},
        {VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
         sizeof(VkRayTracingPipelineCreateInfoKHR), rewrite_ray_info},
    };
    VkPipelineCreateInfoKHR *info = copy;
    const VkBaseInStructure *pipeline = info->pNext;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].type == pipeline->sType) {
            info->pNext = copy_of(call, pipeline, kinds[i].size);
            kinds[i].rewrite(call, info->pNext);
        }
    }
}

void rewrite_binary_info(Call *call, void *copy)
{
    VkPipelineBinaryCreateInfoKHR *info = copy;
    if (!info->pPipelineCreateInfo)
        return;
    VkPipelineCreateInfoKHR *pipeline = copy_of(call, info->pPipelineCreateInfo, sizeof *pipeline);
    rewrite_key_info(call, pipeline);
    info->pPipelineCreateInfo = pipeline;
}
#endif

static void rewrite_each(void *data)
{
    Call *call = data;
    char *copies = copy_of(call, call->infos, call->count * call->info_size);
    for (uint32_t i = 0; i < call->count; i++)
        call->rewrite_info(call, copies + i * call->info_size);
    call->infos = copies;
}

VkResult begin_call(Call *call, VkDevice device, void *handles)
{
    call->device = device_of(device);
    context_init(&call->context);
    Failure failure = context_try(&call->context, rewrite_each, call);
    if (failure && handles)
        memset(handles, 0, call->count * sizeof(VkPipeline));
    if (failure == FAILURE_MEMORY)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    return failure ? VK_ERROR_UNKNOWN : VK_SUCCESS;
}
