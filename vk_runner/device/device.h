/* The Vulkan side of the runner. All of it runs in the child process, where a failed call reports
 * to the parent and ends the process, so no function here has an error path to unwind. */
#pragma once

#include "base/context.h"
#include "vk_runner/job.h"

enum {
    MAX_DEVICE_EXTENSIONS = 64
};

/* Indices into vulkan_extensions. */
typedef struct {
    uint16_t items[MAX_DEVICE_EXTENSIONS];
    uint32_t count;
} ExtensionSet;

/* Pipelines that move samples between a multisampled image and the job's memory. */
typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipelines[NUMERIC_COUNT];
} SampleCopier;

typedef struct {
    Context context;
    Arena *arena; /* lasts until the next job is loaded */
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    VkExtensionProperties *available;
    uint32_t available_count;
    uint32_t queue_family;
    uint32_t timestamp_bits; /* 0 if the queue has no timestamps */

    /* These are rebuilt when a job needs an extension that is not enabled. */
    VkDevice handle;
    ExtensionSet enabled;
    bool is_for_statistics; /* it has no robust access, and none of the objects below */
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkQueryPool timestamps;
    SampleCopier copiers[2]; /* from an image, to an image */

    /* The job's memory. It outlives jobs, so that two modules see the same addresses. */
    VkBuffer buffer;
    VkDeviceMemory memory;
    size_t capacity;
    void *mapped;
    uint64_t address;

    char layer_message[TEXT_SIZE];
} Device;

/* An acceleration structure. A scene has one at the top level, and then those that it instances. */
typedef struct {
    VkAccelerationStructureKHR handle;
    VkBuffer buffer;
    VkDeviceMemory memory;
} Structure;

enum {
    SCENE_STRUCTURES = 3
};

/* The Vulkan objects behind one resource. */
typedef struct {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkBufferView buffer_view;
    VkSampler sampler;
    Structure scene[SCENE_STRUCTURES];
    VkImageView sample_view; /* the rest: multisampled images only */
    VkDescriptorSet sample_sets[2];
} Objects;

enum {
    MAX_SETS = 32
};

/* The shader binding table of a ray-tracing pipeline. */
typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *mapped;
    VkDeviceAddress address;
    uint32_t handle_size, stride;
} ShaderTable;

typedef struct {
    VkPipeline handle;
    ShaderTable table;
    double compile_seconds; /* of CPU, on all of the driver's threads */
} Pipeline;

/* What a job's pipelines share. */
typedef struct {
    const Job *job;
    const Resource *resources;
    uint32_t resource_count;
    Objects *objects;
    VkDescriptorPool pool;
    uint32_t set_count;
    VkDescriptorSetLayout set_layouts[MAX_SETS];
    VkDescriptorSet sets[MAX_SETS];
    VkPipelineLayout layout;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
} Program;

/* serve.c */
_Noreturn void device_serve(int socket, RunnerConfig config);
PRINTF_LIKE(2) _Noreturn void device_fail(ReplyStatus status, const char *format, ...);
void device_check(VkResult result, const char *call);
#define VK(function, ...) device_check(function(__VA_ARGS__), #function)
/* A function of an extension. */
#define PROC(device, name) ((PFN_##name)vkGetDeviceProcAddr((device)->handle, #name))

/* instance.c */
void instance_create(Device *device, bool validation_layer);
void instance_list_devices(const Device *device, char *text);
void instance_select_device(Device *device, const char *wanted);
bool device_has_extension(const Device *device, const char *name);

/* support.c: false, with the cause in `text`, when the device cannot run the job. */
bool device_supports(const Device *device, const Job *job, ExtensionSet *needed, char *text);

/* device.c */
void device_prepare(Device *device, const ExtensionSet *needed, const Job *job);
VkDeviceMemory device_allocate(const Device *device, VkMemoryRequirements requirements,
                               VkMemoryPropertyFlags required, const void *next);
/* Makes a buffer that the host can write, and returns its address on the device. */
VkDeviceAddress device_mapped_buffer(const Device *device, const VkBufferCreateInfo *info,
                                     VkBuffer *buffer, VkDeviceMemory *memory, void **mapped);
VkShaderModule device_shader(const Device *device, Span code);

/* resources.c */
VkImageCreateInfo image_create_info(const Resource *resource);
VkImageSubresourceRange image_range(const ImageDesc *image);
void resources_create(const Device *device, Program *program);
void resources_destroy(const Device *device, Program *program);

/* scene.c */
void scene_create(const Device *device, Structure scene[SCENE_STRUCTURES], uint32_t variant);
void scene_destroy(const Device *device, const Structure scene[SCENE_STRUCTURES]);
uint32_t scene_hit_group(uint32_t instance); /* its index in a shader binding table */

/* descriptors.c */
void descriptors_create_layout(const Device *device, Program *program);
void descriptors_create_sets(const Device *device, Program *program);
void descriptors_set_ranges(const Device *device, const Program *program, Launch launch);
void descriptors_destroy(const Device *device, Program *program);

/* pipeline.c */
void render_pass_create(const Device *device, Program *program);
void render_pass_destroy(const Device *device, const Program *program);
/* Returns the seconds that the driver took. */
double pipeline_create(const Device *device, const Program *program, const PipelineCode *code,
                       Pipeline *pipeline);
void pipeline_destroy(const Device *device, const Pipeline *pipeline);

/* rays.c: `subject` is the module's stage, and the partners are entry points of the same name. */
void rays_create_pipeline(const Device *device, const Program *program,
                          const VkPipelineShaderStageCreateInfo *subject, Pipeline *pipeline);
void rays_record_launch(const Device *device, const Program *program, const ShaderTable *table);

/* statistics.c */
void statistics_read(const Device *device, Stage stage, const Pipeline *pipeline,
                     MachineCode *code);

/* samples.c */
void samples_prepare(Device *device, Program *program);
void samples_record_copy(const Device *device, const Program *program, uint32_t resource,
                         bool to_image);
void samples_destroy(Device *device);

/* commands.c */
void commands_begin(const Device *device);
void commands_barrier(const Device *device);
void commands_finish(const Device *device); /* submits them, and waits */
/* Returns the seconds of the dispatch or draw, by the device's clock. */
double commands_run(const Device *device, const Program *program, const Pipeline *pipeline,
                    Launch launch);
