/* Descriptor sets and the pipeline layout. */

#include "vk_runner/device/device.h"

enum {
    DESCRIPTOR_TYPE_COUNT = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1
};

/* Larger than the job needs: samples.c also takes up to two sets for each resource from it. */
static void create_pool(const Device *device, Program *program)
{
    VkDescriptorPoolSize sizes[DESCRIPTOR_TYPE_COUNT + 1];
    for (uint32_t type = 0; type < DESCRIPTOR_TYPE_COUNT; type++)
        sizes[type] = (VkDescriptorPoolSize){type, 3 * program->resource_count + 1};
    /* This type may be named only if its extension is on. */
    uint32_t scenes = 0;
    for (uint32_t i = 0; i < program->resource_count; i++)
        scenes += resource_is_scene(&program->resources[i]);
    sizes[DESCRIPTOR_TYPE_COUNT] =
        (VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, scenes};
    VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = MAX_SETS + 2 * program->resource_count,
        .poolSizeCount = DESCRIPTOR_TYPE_COUNT + (scenes != 0),
        .pPoolSizes = sizes,
    };
    VK(vkCreateDescriptorPool, device->handle, &info, NULL, &program->pool);
}

static void create_set_layout(const Device *device, Program *program, uint32_t set)
{
    VkDescriptorSetLayoutBinding *bindings =
        arena_alloc(device->arena, program->resource_count * sizeof *bindings);
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        if (resource->role != ROLE_DESCRIPTOR || resource->set != set || resource->element != 0)
            continue;
        bool fragment_only = resource->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
        bindings[count++] = (VkDescriptorSetLayoutBinding){
            .binding = resource->binding,
            .descriptorType = resource->type,
            .descriptorCount = resource->element_count,
            .stageFlags = fragment_only ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_ALL,
        };
    }
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings,
    };
    VK(vkCreateDescriptorSetLayout, device->handle, &layout, NULL, &program->set_layouts[set]);
}

static void allocate_set(const Device *device, Program *program, uint32_t set)
{
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = program->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &program->set_layouts[set],
    };
    VK(vkAllocateDescriptorSets, device->handle, &info, &program->sets[set]);
}

static void write_descriptor(const Device *device, const Program *program, uint32_t index,
                             Launch launch)
{
    const Resource *resource = &program->resources[index];
    const Objects *objects = &program->objects[index];
    VkWriteDescriptorSetAccelerationStructureKHR scene = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
        .accelerationStructureCount = 1,
        .pAccelerationStructures = &objects->scene[0].handle,
    };
    /* Vulkan reads whichever of the three suits the descriptor's type. */
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .pNext = resource_is_scene(resource) ? &scene : NULL,
        .dstSet = program->sets[resource->set],
        .dstBinding = resource->binding,
        .dstArrayElement = resource->element,
        .descriptorCount = 1,
        .descriptorType = resource->type,
        .pImageInfo =
            &(VkDescriptorImageInfo){objects->sampler, objects->view, VK_IMAGE_LAYOUT_GENERAL},
        .pBufferInfo = &(VkDescriptorBufferInfo){device->buffer, resource->offset,
                                                 bound_size(resource, launch)},
        .pTexelBufferView = &objects->buffer_view,
    };
    vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

void descriptors_create_layout(const Device *device, Program *program)
{
    VkPushConstantRange push_constants = {.stageFlags = VK_SHADER_STAGE_ALL};
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        if (resource->role == ROLE_PUSH_CONSTANTS)
            push_constants.size = (uint32_t)resource->size;
        if (resource->role == ROLE_DESCRIPTOR && resource->set >= program->set_count)
            program->set_count = resource->set + 1;
    }
    for (uint32_t set = 0; set < program->set_count; set++)
        create_set_layout(device, program, set);

    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = program->set_count,
        .pSetLayouts = program->set_layouts,
        .pushConstantRangeCount = push_constants.size != 0,
        .pPushConstantRanges = &push_constants,
    };
    VK(vkCreatePipelineLayout, device->handle, &info, NULL, &program->layout);
}

void descriptors_create_sets(const Device *device, Program *program)
{
    create_pool(device, program);
    for (uint32_t set = 0; set < program->set_count; set++)
        allocate_set(device, program, set);
    for (uint32_t i = 0; i < program->resource_count; i++)
        if (program->resources[i].role == ROLE_DESCRIPTOR)
            write_descriptor(device, program, i, (Launch){0});
}

void descriptors_set_ranges(const Device *device, const Program *program, Launch launch)
{
    for (uint32_t i = 0; i < program->resource_count; i++)
        if (program->resources[i].short_size)
            write_descriptor(device, program, i, launch);
}

void descriptors_destroy(const Device *device, Program *program)
{
    vkDestroyPipelineLayout(device->handle, program->layout, NULL);
    vkDestroyDescriptorPool(device->handle, program->pool, NULL);
    for (uint32_t set = 0; set < program->set_count; set++)
        vkDestroyDescriptorSetLayout(device->handle, program->set_layouts[set], NULL);
}
