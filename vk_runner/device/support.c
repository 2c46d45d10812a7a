/* Decides whether the device can run a job, and which extensions that takes. Handing a driver
 * what it does not support is undefined behaviour, so everything is asked before anything is made.
 */
#include <stdio.h>
#include <string.h>

#include "ir/ir.h"
#include "vk_runner/device/device.h"
#include "vk_runner/device/requirements.h"
#include "vk_runner/util.h"

enum {
    MAX_SCENES = 16, /* the least that a device with ray queries offers */
    LAVAPIPE_NESTING = 80
};

/* Says in `text` what the device lacks, and returns false. */
PRINTF_LIKE(2) static bool lacks(char *text, const char *format, ...)
{
    int length = snprintf(text, TEXT_SIZE, "the device lacks ");
    FORMAT_ARGUMENTS(text + length, TEXT_SIZE - length, format);
    return false;
}

static void add_extension(const Device *device, ExtensionSet *set, uint16_t extension)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (set->items[i] == extension)
            return;
    if (set->count < MAX_DEVICE_EXTENSIONS &&
        device_has_extension(device, vulkan_extensions[extension].name))
        set->items[set->count++] = extension;
}

static void add_with_dependencies(const Device *device, ExtensionSet *set, uint16_t extension)
{
    add_extension(device, set, extension);
    for (uint32_t i = 0; i < vulkan_extensions[extension].dependency_count; i++)
        add_extension(device, set, vulkan_extensions[extension].dependencies[i]);
}

static bool passes_test(const Device *device, const Requirement *row)
{
    if (row->test == TEST_NOTHING)
        return true;
    VkBaseOutStructure *queried = arena_alloc(device->arena, row->size);
    queried->sType = row->type;
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = queried};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = queried};
    if (row->test == TEST_PROPERTY)
        vkGetPhysicalDeviceProperties2(device->physical, &properties);
    else if (row->type == features.sType)
        vkGetPhysicalDeviceFeatures2(device->physical, (VkPhysicalDeviceFeatures2 *)queried);
    else
        vkGetPhysicalDeviceFeatures2(device->physical, &features);
    uint32_t value;
    memcpy(&value, (const char *)queried + row->offset, sizeof value);
    return (value & row->mask) != 0;
}

/* Looks for a way to provide a capability or, given a name, a SPIR-V extension. */
static bool provide(const Device *device, uint32_t capability, const char *name,
                    ExtensionSet *needed, char *text)
{
    const char *known_as = name;
    for (size_t i = 0; i < spirv_requirement_count; i++) {
        const Requirement *row = &spirv_requirements[i];
        if (row->capability != capability || (name && strcmp(row->name, name) != 0))
            continue;
        known_as = row->name;
        bool core = row->extension == NO_EXTENSION;
        if (!core && !device_has_extension(device, vulkan_extensions[row->extension].name))
            continue;
        if (!passes_test(device, row))
            continue;
        if (!core)
            add_with_dependencies(device, needed, row->extension);
        return true;
    }
    return known_as ? lacks(text, "%s", known_as) : lacks(text, "capability %u", capability);
}

static bool supports_module(const Device *device, const Job *job, ExtensionSet *needed, char *text)
{
    /* Vulkan has no such limit to ask for: lavapipe silently ignores the deeper conditions. */
    if (device->properties.vendorID == VK_VENDOR_ID_MESA && job->nesting > LAVAPIPE_NESTING)
        return lacks(text, "room for constructs nested over %d deep", LAVAPIPE_NESTING);
    const uint32_t *capabilities = job->parts[PART_CAPABILITIES].data;
    for (uint32_t i = 0; i < JOB_COUNT(job, PART_CAPABILITIES, uint32_t); i++)
        if (!provide(device, capabilities[i], NULL, needed, text))
            return false;
    const char *names = job->parts[PART_EXTENSIONS].data;
    for (size_t at = 0; at < job->parts[PART_EXTENSIONS].size; at += strlen(names + at) + 1)
        if (!provide(device, NO_CAPABILITY, names + at, needed, text))
            return false;
    return true;
}

#ifdef VK_KHR_cooperative_matrix
static bool offers_matrix(const VkCooperativeMatrixPropertiesKHR *offer, const MatrixType *type)
{
    const MatrixType offered[] = {
        {offer->MSize, offer->KSize, offer->AType, 0},
        {offer->KSize, offer->NSize, offer->BType, 1},
        {offer->MSize, offer->NSize, offer->CType, 2},
        {offer->MSize, offer->NSize, offer->ResultType, 2},
    };
    for (size_t i = 0; i < COUNT_OF(offered); i++)
        if (memcmp(&offered[i], type, sizeof *type) == 0)
            return true;
    return false;
}

static bool supports_matrix(const Device *device, const MatrixType *type)
{
    PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR get_offers =
        (PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)vkGetInstanceProcAddr(
            device->instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
    uint32_t count;
    VK(get_offers, device->physical, &count, NULL);
    VkCooperativeMatrixPropertiesKHR *offers = arena_alloc(device->arena, count * sizeof *offers);
    for (uint32_t i = 0; i < count; i++)
        offers[i].sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR;
    VK(get_offers, device->physical, &count, offers);
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= offers_matrix(&offers[i], type);
    return found;
}

static bool supports_matrices(const Device *device, const Job *job, char *text)
{
    const MatrixType *types = job->parts[PART_MATRICES].data;
    for (uint32_t i = 0; i < JOB_COUNT(job, PART_MATRICES, MatrixType); i++)
        if (!supports_matrix(device, &types[i]))
            return lacks(text, "cooperative matrices of this size and type");
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    vkGetPhysicalDeviceProperties2(
        device->physical,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &subgroups});
    return !job->parts[PART_MATRICES].size || job->local_size[0] % subgroups.subgroupSize == 0 ||
           lacks(text, "subgroups that this workgroup's cooperative matrices would fill");
}
#else
/* These headers predate the capability, so a module that has it was already turned away. */
#define supports_matrices(device, job, text) true
#endif

/* Whether the format must support linear filtering. A depth comparison does not need that. */
static bool is_filtered(const Resource *resource)
{
    return resource->sampler.linear && !resource->sampler.compare && resource->image.samples == 1 &&
           (resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) ||
            resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER));
}

static bool supports_image(const Device *device, const Resource *resource, char *text)
{
    const ImageDesc *image = &resource->image;
    VkFormatProperties format;
    vkGetPhysicalDeviceFormatProperties(device->physical, image->format, &format);
    if (resource_is_texel_buffer(resource)) {
        VkFormatFeatureFlags needed = resource->type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                                          ? VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT
                                          : VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
        return (format.bufferFeatures & needed) || lacks(text, "a texel buffer format");
    }
    if (image->atomic &&
        !(format.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT))
        return lacks(text, "atomics on an image format");
    if (is_filtered(resource) &&
        !(format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return lacks(text, "linear filtering of an image format");
    if (image->samples > 1 && resource->role == ROLE_DESCRIPTOR &&
        !device->features.shaderStorageImageMultisample)
        return lacks(text, "shaderStorageImageMultisample");
    VkImageCreateInfo info = image_create_info(resource);
    VkImageFormatProperties limits;
    VkResult result =
        vkGetPhysicalDeviceImageFormatProperties(device->physical, info.format, info.imageType,
                                                 info.tiling, info.usage, info.flags, &limits);
    return (result == VK_SUCCESS && (limits.sampleCounts & info.samples)) ||
           lacks(text, "this kind of image in VkFormat %d", info.format);
}

static bool within_limits(const VkPhysicalDeviceLimits *limits, const Resource *resource)
{
    switch (resource->role) {
    case ROLE_PUSH_CONSTANTS:
        return resource->size <= limits->maxPushConstantsSize;
    case ROLE_SHADER_RECORD:
        return resource->size <= MAX_SHADER_RECORD;
    case ROLE_COLOR:
        return resource->index < limits->maxColorAttachments;
    case ROLE_DESCRIPTOR:
        if (resource->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
            resource->size > limits->maxUniformBufferRange)
            return false;
        if (resource->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT &&
            resource->index >= limits->maxPerStageDescriptorInputAttachments)
            return false;
        return resource->set < limits->maxBoundDescriptorSets && resource->set < MAX_SETS &&
               resource->size <= limits->maxStorageBufferRange;
    default:
        return true;
    }
}

static bool supports_descriptor_counts(const VkPhysicalDeviceLimits *limits, const Job *job)
{
    uint32_t n[VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1] = {0};
    const Resource *resources = job->parts[PART_RESOURCES].data;
    for (uint32_t i = 0; i < JOB_COUNT(job, PART_RESOURCES, Resource); i++)
        if (!resource_is_scene(&resources[i]))
            n[resources[i].type] += resources[i].role == ROLE_DESCRIPTOR;
    uint32_t combined = n[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER];
    return combined + n[VK_DESCRIPTOR_TYPE_SAMPLER] <= limits->maxPerStageDescriptorSamplers &&
           combined + n[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] +
                   n[VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] <=
               limits->maxPerStageDescriptorSampledImages &&
           n[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] + n[VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] <=
               limits->maxPerStageDescriptorStorageImages &&
           n[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] <= limits->maxPerStageDescriptorUniformBuffers &&
           n[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] <= limits->maxPerStageDescriptorStorageBuffers;
}

static bool supports_resources(const Device *device, const Job *job, char *text)
{
    uint32_t scenes = 0;
    const Resource *resources = job->parts[PART_RESOURCES].data;
    for (uint32_t i = 0; i < JOB_COUNT(job, PART_RESOURCES, Resource); i++) {
        if (!within_limits(&device->properties.limits, &resources[i]))
            return lacks(text, "room for a resource of this size, set or index");
        if (resource_is_scene(&resources[i]) && ++scenes > MAX_SCENES)
            return lacks(text, "room for over %d acceleration structures", MAX_SCENES);
        if (resources[i].image.format && !supports_image(device, &resources[i], text))
            return false;
    }
    return supports_descriptor_counts(&device->properties.limits, job) ||
           lacks(text, "room for this many descriptors");
}

static bool supports_dispatch(const VkPhysicalDeviceLimits *limits, const Job *job, char *text)
{
    if (job->workgroup_bytes > limits->maxComputeSharedMemorySize)
        return lacks(text, "room for this much workgroup memory");
    uint64_t invocations = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (job->groups[axis] > limits->maxComputeWorkGroupCount[axis])
            return lacks(text, "room for this many workgroups");
        if (job->local_size[axis] > limits->maxComputeWorkGroupSize[axis])
            return lacks(text, "workgroups of this size");
        invocations *= job->local_size[axis];
    }
    return invocations <= limits->maxComputeWorkGroupInvocations ||
           lacks(text, "workgroups of this size");
}

static bool supports_draw(const Device *device, const Job *job, char *text)
{
    if (job->stage == STAGE_FRAGMENT)
        return device->features.fragmentStoresAndAtomics || lacks(text, "fragmentStoresAndAtomics");
    if (stage_tessellates(job->stage) && !device->features.tessellationShader)
        return lacks(text, "tessellationShader");
    for (uint32_t location = 0; location < LOCATION_COUNT; location++) {
        if (!job->attributes[location])
            continue;
        VkFormatProperties format;
        vkGetPhysicalDeviceFormatProperties(device->physical, job->attributes[location], &format);
        if (location >= device->properties.limits.maxVertexInputAttributes ||
            !(format.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
            return lacks(text, "a vertex attribute of this location or type");
    }
    return (device->features.shaderTessellationAndGeometryPointSize &&
            device->features.geometryShader && device->features.vertexPipelineStoresAndAtomics) ||
           lacks(text, "the geometry shaders that capture vertex outputs");
}

/* These start other shaders by instructions that shaders/ray_events.c does not replace. */
static bool supports_rays(const Job *job, char *text)
{
    const uint32_t reorder_nv = 5383; /* older headers lack these */
    const uint32_t reorder_ext = 5388;
    const uint32_t *capabilities = job->parts[PART_CAPABILITIES].data;
    for (uint32_t i = 0; i < JOB_COUNT(job, PART_CAPABILITIES, uint32_t); i++) {
        if (capabilities[i] != SpvCapabilityRayTracingNV &&
            capabilities[i] != SpvCapabilityRayTracingMotionBlurNV &&
            capabilities[i] != reorder_nv && capabilities[i] != reorder_ext)
            continue;
        snprintf(text, TEXT_SIZE, "the runner lacks capability %u", capabilities[i]);
        return false;
    }
    return true;
}

static bool supports_stage(const Device *device, const Job *job, char *text)
{
    if (job->stage == STAGE_COMPUTE)
        return supports_dispatch(&device->properties.limits, job, text);
    return stage_draws(job->stage) ? supports_draw(device, job, text) : supports_rays(job, text);
}

bool device_supports(const Device *device, const Job *job, ExtensionSet *needed, char *text)
{
    *needed = (ExtensionSet){0};
    const char *own = job->is_for_statistics ? VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME
                                             : VK_EXT_ROBUSTNESS_2_EXTENSION_NAME;
    if (job->is_for_statistics && !device_has_extension(device, own))
        return lacks(text, "%s, so it gives no statistics; --amd needs no GPU", own);
    for (size_t i = 0; i < vulkan_extension_count; i++)
        if (strcmp(vulkan_extensions[i].name, own) == 0)
            add_extension(device, needed, (uint16_t)i);
    return supports_module(device, job, needed, text) && supports_matrices(device, job, text) &&
           supports_resources(device, job, text) && supports_stage(device, job, text);
}
