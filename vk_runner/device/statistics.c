/* What the driver says of a job's machine code, by VK_KHR_pipeline_executable_properties. */
#include <inttypes.h>
#include <math.h>

#include "vk_runner/device/device.h"

enum {
    MAX_EXECUTABLES = 16
};

/* The first of the pipeline's executables that holds the module's stage. A driver may have merged
 * the partner into it. */
static uint32_t find_executable(const Device *device, Stage stage, VkPipeline handle)
{
    static const VkShaderStageFlags stage_bits[] = {
        [STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
        [STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
        [STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
    };
    PFN_vkGetPipelineExecutablePropertiesKHR get_executables =
        (PFN_vkGetPipelineExecutablePropertiesKHR)vkGetDeviceProcAddr(
            device->handle, "vkGetPipelineExecutablePropertiesKHR");
    VkPipelineInfoKHR pipeline = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = handle};
    uint32_t count = MAX_EXECUTABLES;
    VkPipelineExecutablePropertiesKHR *executables =
        NEW_ARRAY(device->arena, VkPipelineExecutablePropertiesKHR, count);
    for (uint32_t i = 0; i < count; i++)
        executables[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    VK(get_executables, device->handle, &pipeline, &count, executables);
    for (uint32_t i = 0; i < count; i++)
        if (executables[i].stages & stage_bits[stage])
            return i;
    device_fail(REPLY_UNSUPPORTED, "the driver reports no machine code for this stage");
}

static void spell_value(const VkPipelineExecutableStatisticKHR *row, char *text, size_t size)
{
    switch (row->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        snprintf(text, size, "%s", row->value.b32 ? "true" : "false");
        break;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        snprintf(text, size, "%" PRId64, row->value.i64);
        break;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        snprintf(text, size, "%" PRIu64, row->value.u64);
        break;
    default:
        if (isfinite(row->value.f64))
            snprintf(text, size, "%.9g", row->value.f64);
        else
            snprintf(text, size, "null");
    }
}

void statistics_read(const Device *device, Stage stage, const Pipeline *pipeline, MachineCode *code)
{
    PFN_vkGetPipelineExecutableStatisticsKHR get_statistics =
        (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(
            device->handle, "vkGetPipelineExecutableStatisticsKHR");
    VkPipelineExecutableInfoKHR executable = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
        .pipeline = pipeline->handle,
        .executableIndex = find_executable(device, stage, pipeline->handle),
    };
    *code = (MachineCode){.compile_seconds = pipeline->compile_seconds, .count = MAX_STATISTICS};
    VkPipelineExecutableStatisticKHR *rows =
        NEW_ARRAY(device->arena, VkPipelineExecutableStatisticKHR, code->count);
    for (uint32_t i = 0; i < code->count; i++)
        rows[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    VK(get_statistics, device->handle, &executable, &code->count, rows);
    for (uint32_t i = 0; i < code->count; i++) {
        Statistic *statistic = &code->statistics[i];
        snprintf(statistic->name, sizeof statistic->name, "%s", rows[i].name);
        spell_value(&rows[i], statistic->value, sizeof statistic->value);
    }
}
