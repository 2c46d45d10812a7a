/* Images, views and samplers. Buffers need no objects: they are ranges of the job's memory. */

#include "vk_runner/device/device.h"

static VkImageUsageFlags usage_by_shader(const Resource *resource)
{
    if (resource->role == ROLE_COLOR)
        return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (resource->role == ROLE_DEPTH)
        return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (resource->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        return VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    return resource->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ? VK_IMAGE_USAGE_STORAGE_BIT
                                                              : VK_IMAGE_USAGE_SAMPLED_BIT;
}

static VkImageUsageFlags usage_by_copies(const Resource *resource)
{
    if (resource->image.samples == 1)
        return VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    return VK_IMAGE_USAGE_SAMPLED_BIT |
           (resource->role == ROLE_DESCRIPTOR ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
}

VkImageCreateInfo image_create_info(const Resource *resource)
{
    const ImageDesc *image = &resource->image;
    VkImageViewType view = image->view;
    bool is_1d = view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    bool is_cube = view == VK_IMAGE_VIEW_TYPE_CUBE || view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    VkImageType wider = view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = is_1d ? VK_IMAGE_TYPE_1D : wider,
        .format = image->format,
        .extent = image->extent,
        .mipLevels = image->levels,
        .arrayLayers = image->layers,
        .samples = (VkSampleCountFlagBits)image->samples,
        .usage = usage_by_shader(resource) | usage_by_copies(resource),
    };
}

VkImageSubresourceRange image_range(const ImageDesc *image)
{
    bool is_depth = image->format == VK_FORMAT_D32_SFLOAT;
    return (VkImageSubresourceRange){
        .aspectMask = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        .levelCount = image->levels,
        .layerCount = image->layers,
    };
}

static VkImageView create_view(const Device *device, VkImage image, const ImageDesc *desc,
                               VkImageViewType type)
{
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = type,
        .format = desc->format,
        .subresourceRange = image_range(desc),
    };
    VkImageView view;
    VK(vkCreateImageView, device->handle, &info, NULL, &view);
    return view;
}

static void create_image(const Device *device, const Resource *resource, Objects *objects)
{
    VkImageCreateInfo info = image_create_info(resource);
    VK(vkCreateImage, device->handle, &info, NULL, &objects->image);
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device->handle, objects->image, &requirements);
    objects->memory = device_allocate(device, requirements, 0, NULL);
    VK(vkBindImageMemory, device->handle, objects->image, objects->memory, 0);
    objects->view = create_view(device, objects->image, &resource->image, resource->image.view);
    if (resource->image.samples > 1)
        objects->sample_view =
            create_view(device, objects->image, &resource->image, VK_IMAGE_VIEW_TYPE_2D_ARRAY);
}

static void create_buffer_view(const Device *device, const Resource *resource, Objects *objects)
{
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = device->buffer,
        .format = resource->image.format,
        .offset = resource->offset,
        .range = resource->size,
    };
    VK(vkCreateBufferView, device->handle, &info, NULL, &objects->buffer_view);
}

/* Each axis takes one digit of the variant, in base 3. */
static VkSamplerAddressMode address_mode(SamplerDesc desc, uint32_t place_value)
{
    static const VkSamplerAddressMode modes[] = {VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                                 VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                                 VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    return desc.clamp ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
                      : modes[desc.variant / place_value % COUNT_OF(modes)];
}

static void create_sampler(const Device *device, SamplerDesc desc, Objects *objects)
{
    VkFilter filter = desc.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = desc.linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = address_mode(desc, 1),
        .addressModeV = address_mode(desc, 3),
        .addressModeW = address_mode(desc, 9),
        .compareEnable = desc.compare,
        .compareOp = VK_COMPARE_OP_LESS,
        .minLod = (float)(desc.variant % 7) / 16,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    VK(vkCreateSampler, device->handle, &info, NULL, &objects->sampler);
}

void resources_create(const Device *device, Program *program)
{
    program->objects =
        arena_alloc(device->arena, program->resource_count * sizeof *program->objects);
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        if (resource_is_image(resource))
            create_image(device, resource, &program->objects[i]);
        if (resource_is_texel_buffer(resource))
            create_buffer_view(device, resource, &program->objects[i]);
        if (resource_is_scene(resource))
            scene_create(device, program->objects[i].scene, i);
        if (resource_has_sampler(resource))
            create_sampler(device, resource->sampler, &program->objects[i]);
    }
}

void resources_destroy(const Device *device, Program *program)
{
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Objects *objects = &program->objects[i];
        scene_destroy(device, objects->scene);
        vkDestroySampler(device->handle, objects->sampler, NULL);
        vkDestroyBufferView(device->handle, objects->buffer_view, NULL);
        vkDestroyImageView(device->handle, objects->sample_view, NULL);
        vkDestroyImageView(device->handle, objects->view, NULL);
        vkDestroyImage(device->handle, objects->image, NULL);
        vkFreeMemory(device->handle, objects->memory, NULL);
    }
}
