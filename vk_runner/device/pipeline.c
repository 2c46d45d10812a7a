/* The pipelines of a job.
 *
 * A vertex shader feeds its partner, a geometry shader, and nothing is rasterized; nor is it
 * after a tessellation or geometry shader, which a vertex shader feeds. A fragment
 * shader is fed by a vertex shader and writes unblended to multisampled attachments, with a depth
 * test that always passes, so that every sample it covers leaves a trace. */
#include <stddef.h>

#include "base/clock.h"
#include "vk_runner/device/device.h"

static VkPipelineCreateFlags creation_flags(const Job *job)
{
    return job->is_for_statistics ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0;
}

static uint32_t attachment_slots(const Program *program, bool inputs)
{
    uint32_t slots = 0;
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        bool counts = inputs ? resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
                             : resource->role == ROLE_COLOR;
        if (counts && resource->index >= slots)
            slots = resource->index + 1;
    }
    return slots;
}

static VkAttachmentReference *unused_references(Arena *arena, uint32_t count)
{
    VkAttachmentReference *references = arena_alloc(arena, count * sizeof *references);
    for (uint32_t i = 0; i < count; i++)
        references[i] = (VkAttachmentReference){VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
    return references;
}

static VkAttachmentDescription describe_attachment(const ImageDesc *image)
{
    return (VkAttachmentDescription){
        .format = image->format,
        .samples = (VkSampleCountFlagBits)image->samples,
        .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
        .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
    };
}

static void create_framebuffer(const Device *device, Program *program, const VkImageView *views,
                               uint32_t count)
{
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = program->render_pass,
        .attachmentCount = count,
        .pAttachments = views,
        .width = program->job->target_size,
        .height = program->job->target_size,
        .layers = 1,
    };
    VK(vkCreateFramebuffer, device->handle, &info, NULL, &program->framebuffer);
}

/* A render pass, not dynamic rendering, because Vulkan 1.3 has input attachments only there. */
void render_pass_create(const Device *device, Program *program)
{
    uint32_t input_slots = attachment_slots(program, true);
    uint32_t color_slots = attachment_slots(program, false);
    VkAttachmentReference *inputs = unused_references(device->arena, input_slots);
    VkAttachmentReference *colors = unused_references(device->arena, color_slots);
    VkAttachmentReference *depth = unused_references(device->arena, 1);
    VkAttachmentDescription *attachments =
        arena_alloc(device->arena, program->resource_count * sizeof *attachments);
    VkImageView *views = arena_alloc(device->arena, program->resource_count * sizeof(VkImageView));
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->resource_count; i++) {
        const Resource *resource = &program->resources[i];
        if (resource->role == ROLE_COLOR)
            colors[resource->index].attachment = count;
        else if (resource->role == ROLE_DEPTH)
            depth->attachment = count;
        else if (resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT))
            inputs[resource->index].attachment = count;
        else
            continue;
        if (!program->job->is_for_statistics)
            views[count] = program->objects[i].view;
        attachments[count++] = describe_attachment(&resource->image);
    }
    VkSubpassDescription subpass = {
        .inputAttachmentCount = input_slots,
        .pInputAttachments = inputs,
        .colorAttachmentCount = color_slots,
        .pColorAttachments = colors,
        .pDepthStencilAttachment = depth,
    };
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = count,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    VK(vkCreateRenderPass, device->handle, &info, NULL, &program->render_pass);
    if (!program->job->is_for_statistics)
        create_framebuffer(device, program, views, count);
}

void render_pass_destroy(const Device *device, const Program *program)
{
    vkDestroyFramebuffer(device->handle, program->framebuffer, NULL);
    vkDestroyRenderPass(device->handle, program->render_pass, NULL);
}

static const VkPipelineVertexInputStateCreateInfo *vertex_input(Arena *arena, const Job *job)
{
    VkVertexInputAttributeDescription *attributes =
        arena_alloc(arena, LOCATION_COUNT * sizeof *attributes);
    uint32_t count = 0;
    for (uint32_t location = 0; location < LOCATION_COUNT; location++)
        if (job->attributes[location])
            attributes[count++] = (VkVertexInputAttributeDescription){
                location, 0, job->attributes[location], location * LOCATION_BYTES};
    static const VkVertexInputBindingDescription binding = {.stride = ATTRIBUTE_STRIDE};
    VkPipelineVertexInputStateCreateInfo *state = arena_alloc(arena, sizeof *state);
    *state = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count != 0,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = attributes,
    };
    return state;
}

static const VkPipelineColorBlendStateCreateInfo *no_blending(Arena *arena, uint32_t count)
{
    VkPipelineColorBlendAttachmentState *attachments =
        arena_alloc(arena, count * sizeof *attachments);
    for (uint32_t i = 0; i < count; i++)
        attachments[i].colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                        VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    VkPipelineColorBlendStateCreateInfo *state = arena_alloc(arena, sizeof *state);
    *state = (VkPipelineColorBlendStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = count,
        .pAttachments = attachments,
    };
    return state;
}

static void create_graphics(const Device *device, const Program *program,
                            const VkPipelineShaderStageCreateInfo *stages, VkPipeline *handle)
{
    const Job *job = program->job;
    uint32_t size = job->target_size;
    /* The top right pixel lies wholly inside the first triangle. */
    VkRect2D scissor = job->single_pixel ? (VkRect2D){{(int32_t)size - 1, 0}, {1, 1}}
                                         : (VkRect2D){{0, 0}, {size, size}};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .flags = creation_flags(job),
        .stageCount = stage_tessellates(job->stage) ? 3 : 2,
        .pStages = stages,
        .pVertexInputState = vertex_input(device->arena, job),
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = job->primitives.topology},
        .pTessellationState =
            &(VkPipelineTessellationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                .patchControlPoints = job->primitives.vertices},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, (float)size, (float)size, 0, 1},
                .scissorCount = 1,
                .pScissors = &scissor},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .depthClampEnable = device->features.depthClamp,
                .rasterizerDiscardEnable = job->stage != STAGE_FRAGMENT,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = (VkSampleCountFlagBits)SAMPLE_COUNT},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = VK_TRUE,
                .depthWriteEnable = VK_TRUE,
                .depthCompareOp = VK_COMPARE_OP_ALWAYS},
        .pColorBlendState = no_blending(device->arena, attachment_slots(program, false)),
        .layout = program->layout,
        .renderPass = program->render_pass,
    };
    VK(vkCreateGraphicsPipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL, handle);
}

static void create_compute(const Device *device, const Program *program,
                           const VkPipelineShaderStageCreateInfo *stage, VkPipeline *handle)
{
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .flags = creation_flags(program->job),
                                        .stage = *stage,
                                        .layout = program->layout};
    VK(vkCreateComputePipelines, device->handle, VK_NULL_HANDLE, 1, &info, NULL, handle);
}

static VkSpecializationInfo specialization(Arena *arena, Span part)
{
    const SpecValue *values = part.data;
    uint32_t count = (uint32_t)(part.size / sizeof *values);
    VkSpecializationMapEntry *entries = arena_alloc(arena, count * sizeof *entries);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (VkSpecializationMapEntry){
            values[i].id, (uint32_t)(i * sizeof *values + offsetof(SpecValue, value)),
            values[i].size};
    return (VkSpecializationInfo){count, entries, part.size, part.data};
}

double pipeline_create(const Device *device, const Program *program, const PipelineCode *code,
                       Pipeline *pipeline)
{
    static const VkShaderStageFlagBits stage_bits[][3] = {
        [STAGE_COMPUTE] = {VK_SHADER_STAGE_COMPUTE_BIT},
        [STAGE_VERTEX] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_GEOMETRY_BIT},
        [STAGE_FRAGMENT] = {VK_SHADER_STAGE_FRAGMENT_BIT, VK_SHADER_STAGE_VERTEX_BIT},
        [STAGE_CONTROL] = {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, VK_SHADER_STAGE_VERTEX_BIT,
                           VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
        [STAGE_EVALUATION] = {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                              VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
        [STAGE_GEOMETRY] = {VK_SHADER_STAGE_GEOMETRY_BIT, VK_SHADER_STAGE_VERTEX_BIT},
        [STAGE_RAY_GENERATION] = {VK_SHADER_STAGE_RAYGEN_BIT_KHR},
        [STAGE_INTERSECTION] = {VK_SHADER_STAGE_INTERSECTION_BIT_KHR},
        [STAGE_ANY_HIT] = {VK_SHADER_STAGE_ANY_HIT_BIT_KHR},
        [STAGE_CLOSEST_HIT] = {VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
        [STAGE_MISS] = {VK_SHADER_STAGE_MISS_BIT_KHR},
        [STAGE_CALLABLE] = {VK_SHADER_STAGE_CALLABLE_BIT_KHR},
    };
    const Job *job = program->job;
    VkSpecializationInfo constants = specialization(device->arena, code->parts[CODE_SPEC_VALUES]);
    VkPipelineShaderStageCreateInfo stages[] = {
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = stage_bits[job->stage][0],
         .pName = job->parts[PART_ENTRY].data,
         .pSpecializationInfo = &constants},
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = stage_bits[job->stage][1],
         .pName = job->parts[PART_PARTNER_ENTRY].data},
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = stage_bits[job->stage][2],
         .pName = "main"},
    };
    if (stage_draws(job->stage))
        stages[1].module = device_shader(device, code->parts[CODE_PARTNER]);
    if (stage_tessellates(job->stage))
        stages[2].module = device_shader(device, code->parts[CODE_TESSELLATION_PARTNER]);

    double start = seconds_now();
    clock_t cpu_start = clock();
    stages[0].module = device_shader(device, code->parts[CODE_MODULE]);
    if (job->stage == STAGE_COMPUTE)
        create_compute(device, program, &stages[0], &pipeline->handle);
    else if (stage_traces_rays(job->stage))
        rays_create_pipeline(device, program, &stages[0], pipeline);
    else
        create_graphics(device, program, stages, &pipeline->handle);
    double seconds = seconds_now() - start;
    pipeline->compile_seconds = (double)(clock() - cpu_start) / CLOCKS_PER_SEC;

    for (size_t i = 0; i < COUNT_OF(stages); i++)
        vkDestroyShaderModule(device->handle, stages[i].module, NULL);
    return seconds;
}

void pipeline_destroy(const Device *device, const Pipeline *pipeline)
{
    vkDestroyPipeline(device->handle, pipeline->handle, NULL);
    vkDestroyBuffer(device->handle, pipeline->table.buffer, NULL);
    vkFreeMemory(device->handle, pipeline->table.memory, NULL);
}
