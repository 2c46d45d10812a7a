/* Moves the samples of a multisampled image to and from the job's memory. Transfer commands cannot
 * reach single samples, so a small compute shader does, with one workgroup per pixel. */
#include "vk_runner/device/device.h"
#include "vk_runner/shaders/shaders.h"

static VkDescriptorType image_descriptor(bool to_image)
{
    return to_image ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static void create_layouts(const Device *device, SampleCopier *copier, bool to_image)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, image_descriptor(to_image), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = COUNT_OF(bindings),
        .pBindings = bindings,
    };
    VK(vkCreateDescriptorSetLayout, device->handle, &set, NULL, &copier->set_layout);
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &copier->set_layout};
    VK(vkCreatePipelineLayout, device->handle, &layout, NULL, &copier->layout);
}

static void create_pipeline(Device *device, SampleCopier *copier, Numeric numeric, bool to_image)
{
    Spirv code = sample_copy_shader(&device->context, numeric, to_image);
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = device_shader(device, span_of_code(code)),
                  .pName = "main"},
        .layout = copier->layout,
    };
    VK(vkCreateComputePipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL,
       &copier->pipelines[numeric]);
    vkDestroyShaderModule(device->handle, info.stage.module, NULL);
}

static void prepare_copy(Device *device, Program *program, uint32_t index, bool to_image)
{
    const Resource *resource = &program->resources[index];
    Objects *objects = &program->objects[index];
    SampleCopier *copier = &device->copiers[to_image];
    if (!copier->layout)
        create_layouts(device, copier, to_image);
    if (!copier->pipelines[resource->image.numeric])
        create_pipeline(device, copier, resource->image.numeric, to_image);

    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = program->pool,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &copier->set_layout};
    VK(vkAllocateDescriptorSets, device->handle, &info, &objects->sample_sets[to_image]);
    VkDescriptorImageInfo image = {VK_NULL_HANDLE, objects->sample_view, VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {device->buffer, resource->offset, resource->size};
    for (uint32_t binding = 0; binding < 2; binding++) {
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = objects->sample_sets[to_image],
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType =
                binding ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : image_descriptor(to_image),
            .pImageInfo = &image,
            .pBufferInfo = &buffer,
        };
        vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
}

void samples_prepare(Device *device, Program *program)
{
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        if (resource->image.samples <= 1)
            continue;
        if (resource->role == ROLE_DESCRIPTOR)
            prepare_copy(device, program, i, true);
        if (resource->writable)
            prepare_copy(device, program, i, false);
    }
}

void samples_record_copy(const Device *device, const Program *program, uint32_t resource,
                         bool to_image)
{
    const ImageDesc *image = &program->resources[resource].image;
    const SampleCopier *copier = &device->copiers[to_image];
    vkCmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      copier->pipelines[image->numeric]);
    vkCmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, copier->layout, 0, 1,
                            &program->objects[resource].sample_sets[to_image], 0, NULL);
    vkCmdDispatch(device->commands, image->extent.width, image->extent.height, image->layers);
}

void samples_destroy(Device *device)
{
    for (size_t i = 0; i < COUNT_OF(device->copiers); i++) {
        SampleCopier *copier = &device->copiers[i];
        for (int numeric = 0; numeric < NUMERIC_COUNT; numeric++)
            vkDestroyPipeline(device->handle, copier->pipelines[numeric], NULL);
        vkDestroyPipelineLayout(device->handle, copier->layout, NULL);
        vkDestroyDescriptorSetLayout(device->handle, copier->set_layout, NULL);
        *copier = (SampleCopier){0};
    }
}
