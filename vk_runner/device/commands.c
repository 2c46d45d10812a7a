/* One run of a program: fill the images, dispatch or draw, and read the images back. Only the
 * dispatch or draw is timed, so the rest is simple rather than fast: images stay in the general
 * layout, and full barriers separate the steps. */
#include "base/bits.h"
#include "vk_runner/device/device.h"

static void full_barrier(const Device *device, const VkImageMemoryBarrier *image)
{
    VkMemoryBarrier memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask =
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &memory, 0, NULL, image != NULL, image);
}

static void copy_image(const Device *device, const Program *program, uint32_t index, bool to_image)
{
    const ImageDesc *desc = &program->resources[index].image;
    if (desc->samples > 1) {
        samples_record_copy(device, program, index, to_image);
        return;
    }
    VkImage image = program->objects[index].image;
    size_t offset = program->resources[index].offset;
    for (uint32_t level = 0; level < desc->levels; level++) {
        VkBufferImageCopy copy = {
            .bufferOffset = offset,
            .imageSubresource = {image_range(desc).aspectMask, level, 0, desc->layers},
            .imageExtent = level_extent(desc, level),
        };
        if (to_image)
            vkCmdCopyBufferToImage(device->commands, device->buffer, image, VK_IMAGE_LAYOUT_GENERAL,
                                   1, &copy);
        else
            vkCmdCopyImageToBuffer(device->commands, image, VK_IMAGE_LAYOUT_GENERAL, device->buffer,
                                   1, &copy);
        offset += level_bytes(desc, level);
    }
}

static void upload_images(const Device *device, const Program *program)
{
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        if (!resource_is_image(resource))
            continue;
        VkImageMemoryBarrier to_general = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
            .newLayout = VK_IMAGE_LAYOUT_GENERAL,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .image = program->objects[i].image,
            .subresourceRange = image_range(&resource->image),
        };
        full_barrier(device, &to_general);
        if (resource->role == ROLE_DESCRIPTOR)
            copy_image(device, program, i, true);
    }
}

static void bind(const Device *device, const Program *program, const Pipeline *pipeline,
                 VkPipelineBindPoint point)
{
    VkCommandBuffer commands = device->commands;
    vkCmdBindPipeline(commands, point, pipeline->handle);
    if (program->set_count)
        vkCmdBindDescriptorSets(commands, point, program->layout, 0, program->set_count,
                                program->sets, 0, NULL);
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        if (resource->role == ROLE_PUSH_CONSTANTS)
            vkCmdPushConstants(commands, program->layout, VK_SHADER_STAGE_ALL, 0,
                               (uint32_t)resource->size,
                               (const char *)device->mapped + resource->offset);
        if (resource->role == ROLE_ATTRIBUTES)
            vkCmdBindVertexBuffers(commands, 0, 1, &device->buffer,
                                   &(VkDeviceSize){resource->offset});
    }
}

static void clear_attachments(const Device *device, const Program *program, VkRect2D area)
{
    const uint32_t word = CLEAR_COLOR_WORD;
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        VkClearAttachment clear = {.aspectMask = image_range(&resource->image).aspectMask,
                                   .colorAttachment = resource->index};
        if (resource->role == ROLE_COLOR)
            clear.clearValue.color = (VkClearColorValue){.uint32 = {word, word, word, word}};
        else if (resource->role == ROLE_DEPTH)
            clear.clearValue.depthStencil.depth = CLEAR_DEPTH;
        else
            continue;
        vkCmdClearAttachments(device->commands, 1, &clear, 1, &(VkClearRect){area, 0, 1});
    }
}

static void record_draw(const Device *device, const Program *program, const Pipeline *pipeline,
                        Launch launch)
{
    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = program->render_pass,
        .framebuffer = program->framebuffer,
        .renderArea.extent = {program->job->target_size, program->job->target_size},
    };
    vkCmdBeginRenderPass(device->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    clear_attachments(device, program, begin.renderArea);
    bind(device, program, pipeline, VK_PIPELINE_BIND_POINT_GRAPHICS);
    const Primitives *primitives = &program->job->primitives;
    vkCmdDraw(device->commands, primitives->count * primitives->vertices, 1, launch.first_vertex,
              launch.first_instance);
    vkCmdEndRenderPass(device->commands);
}

static void record_timestamp(const Device *device, uint32_t query)
{
    if (device->timestamp_bits)
        vkCmdWriteTimestamp(device->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                            device->timestamps, query);
}

static void record(const Device *device, const Program *program, const Pipeline *pipeline,
                   Launch launch)
{
    const Job *job = program->job;
    vkCmdResetQueryPool(device->commands, device->timestamps, 0, 2);
    upload_images(device, program);
    full_barrier(device, NULL);
    record_timestamp(device, 0);
    if (job->stage == STAGE_COMPUTE) {
        bind(device, program, pipeline, VK_PIPELINE_BIND_POINT_COMPUTE);
        vkCmdDispatch(device->commands, job->groups[0], job->groups[1], job->groups[2]);
    } else if (stage_traces_rays(job->stage)) {
        bind(device, program, pipeline, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
        rays_record_launch(device, program, &pipeline->table);
    } else {
        record_draw(device, program, pipeline, launch);
    }
    record_timestamp(device, 1);
    full_barrier(device, NULL);
    for (uint32_t i = 0; i < program->resource_count; i++)
        if (resource_is_image(&program->resources[i]) && program->resources[i].writable)
            copy_image(device, program, i, false);
    full_barrier(device, NULL);
}

/* The clock wraps around after its valid bits. */
static double timed_seconds(const Device *device)
{
    uint64_t ticks[2];
    VK(vkGetQueryPoolResults, device->handle, device->timestamps, 0, 2, sizeof ticks, ticks,
       sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    uint64_t elapsed = (ticks[1] - ticks[0]) & low_bits(device->timestamp_bits);
    return (double)elapsed * device->properties.limits.timestampPeriod * 1e-9;
}

void commands_begin(const Device *device)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkBeginCommandBuffer, device->commands, &begin);
}

void commands_barrier(const Device *device)
{
    full_barrier(device, NULL);
}

void commands_finish(const Device *device)
{
    VK(vkEndCommandBuffer, device->commands);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &device->commands};
    VK(vkQueueSubmit, device->queue, 1, &submit, VK_NULL_HANDLE);
    VK(vkQueueWaitIdle, device->queue);
    VK(vkResetCommandPool, device->handle, device->command_pool, 0);
}

double commands_run(const Device *device, const Program *program, const Pipeline *pipeline,
                    Launch launch)
{
    descriptors_set_ranges(device, program, launch);
    commands_begin(device);
    record(device, program, pipeline, launch);
    commands_finish(device);
    return device->timestamp_bits ? timed_seconds(device) : 0;
}
