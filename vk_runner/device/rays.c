/* The pipeline of a ray-tracing stage, and its shader binding table.
 *
 * The table has an entry for the ray generation shader, one for a miss or callable shader, and the
 * hit groups that the scene's instances name. An entry that the stage has no use for holds the null
 * handle. All have the same shader record. */
#include <string.h>

#include "vk_runner/device/device.h"

enum {
    GROUP_GENERATION,
    GROUP_OTHER, /* a miss or callable shader, or the hit group of triangles */
    GROUP_BOXES,
    GROUP_COUNT
};

enum {
    ENTRY_GENERATION,
    ENTRY_OTHER,
    FIRST_HIT_ENTRY
};

/* Indices into the pipeline's stages. */
enum {
    SUBJECT,
    GENERATION_PARTNER,
    INTERSECTION_PARTNER
};

static uint32_t entry_count(void)
{
    return FIRST_HIT_ENTRY + scene_hit_group(SCENE_INSTANCES - 1) + 1;
}

static bool is_in_hit_group(Stage stage)
{
    return stage_takes_hits(stage) || stage == STAGE_INTERSECTION;
}

static const Resource *find_shader_record(const Program *program)
{
    for (uint32_t i = 0; i < program->resource_count; i++)
        if (program->resources[i].role == ROLE_SHADER_RECORD)
            return &program->resources[i];
    return NULL;
}

static VkRayTracingShaderGroupCreateInfoKHR general_group(uint32_t shader)
{
    return (VkRayTracingShaderGroupCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
        .generalShader = shader,
        .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR};
}

static VkRayTracingShaderGroupCreateInfoKHR hit_group(Stage stage, bool is_for_boxes)
{
    VkRayTracingShaderGroupCreateInfoKHR group = general_group(VK_SHADER_UNUSED_KHR);
    group.type = is_for_boxes ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                              : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR;
    if (stage == STAGE_CLOSEST_HIT)
        group.closestHitShader = SUBJECT;
    if (stage == STAGE_ANY_HIT)
        group.anyHitShader = SUBJECT;
    if (is_for_boxes)
        group.intersectionShader = stage == STAGE_INTERSECTION ? SUBJECT : INTERSECTION_PARTNER;
    return group;
}

static void create_table(const Device *device, const Program *program, ShaderTable *table)
{
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
    vkGetPhysicalDeviceProperties2(
        device->physical,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &limits});
    const Resource *record = find_shader_record(program);
    uint32_t alignment = limits.shaderGroupBaseAlignment;
    table->handle_size = limits.shaderGroupHandleSize;
    table->stride = (uint32_t)round_up(table->handle_size + (record ? record->size : 0), alignment);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = entry_count() * table->stride + alignment,
        .usage = VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    };
    void *mapped;
    VkDeviceAddress start =
        device_mapped_buffer(device, &info, &table->buffer, &table->memory, &mapped);
    memset(mapped, 0, info.size);
    table->address = round_up(start, alignment);
    table->mapped = (uint8_t *)mapped + (table->address - start);
}

static void put_handle(const Device *device, const Pipeline *pipeline, uint32_t entry,
                       uint32_t group)
{
    const ShaderTable *table = &pipeline->table;
    device_check(PROC(device, vkGetRayTracingShaderGroupHandlesKHR)(
                     device->handle, pipeline->handle, group, 1, table->handle_size,
                     table->mapped + (size_t)entry * table->stride),
                 "vkGetRayTracingShaderGroupHandlesKHR");
}

void rays_create_pipeline(const Device *device, const Program *program,
                          const VkPipelineShaderStageCreateInfo *subject, Pipeline *pipeline)
{
    Stage stage = program->job->stage;
    bool is_alone = stage == STAGE_RAY_GENERATION;
    VkPipelineShaderStageCreateInfo stages[] = {*subject, *subject, *subject};
    stages[GENERATION_PARTNER].stage = VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    stages[INTERSECTION_PARTNER].stage = VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
    const VkRayTracingShaderGroupCreateInfoKHR groups[GROUP_COUNT] = {
        [GROUP_GENERATION] = general_group(is_alone ? SUBJECT : GENERATION_PARTNER),
        [GROUP_OTHER] = is_in_hit_group(stage) ? hit_group(stage, false) : general_group(SUBJECT),
        [GROUP_BOXES] = hit_group(stage, true),
    };
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = 1 + !is_alone + stage_takes_hits(stage),
        .pStages = stages,
        .groupCount = 1 + !is_alone + is_in_hit_group(stage),
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = 1,
        .layout = program->layout,
    };
    device_check(PROC(device, vkCreateRayTracingPipelinesKHR)(device->handle, VK_NULL_HANDLE,
                                                              VK_NULL_HANDLE, 1, &info, NULL,
                                                              &pipeline->handle),
                 "vkCreateRayTracingPipelinesKHR");
    create_table(device, program, &pipeline->table);
    put_handle(device, pipeline, ENTRY_GENERATION, GROUP_GENERATION);
    if (stage == STAGE_MISS || stage == STAGE_CALLABLE)
        put_handle(device, pipeline, ENTRY_OTHER, GROUP_OTHER);
    for (uint32_t i = 0; i < SCENE_INSTANCES && is_in_hit_group(stage); i++)
        put_handle(device, pipeline, FIRST_HIT_ENTRY + scene_hit_group(i),
                   i == BOX_INSTANCE ? GROUP_BOXES : GROUP_OTHER);
}

static VkStridedDeviceAddressRegionKHR entries(const ShaderTable *table, uint32_t first,
                                               uint32_t count)
{
    return (VkStridedDeviceAddressRegionKHR){table->address + (uint64_t)first * table->stride,
                                             table->stride, (uint64_t)count * table->stride};
}

void rays_record_launch(const Device *device, const Program *program, const ShaderTable *table)
{
    const Resource *record = find_shader_record(program);
    for (size_t entry = 0; record && entry < entry_count(); entry++)
        memcpy(table->mapped + entry * table->stride + table->handle_size,
               (const char *)device->mapped + record->offset, record->size);
    VkStridedDeviceAddressRegionKHR generation = entries(table, ENTRY_GENERATION, 1);
    VkStridedDeviceAddressRegionKHR other = entries(table, ENTRY_OTHER, 1);
    VkStridedDeviceAddressRegionKHR hits =
        entries(table, FIRST_HIT_ENTRY, entry_count() - FIRST_HIT_ENTRY);
    const uint32_t *size = program->job->groups;
    PROC(device, vkCmdTraceRaysKHR)
    (device->commands, &generation, &other, &hits, &other, size[0], size[1], size[2]);
}
