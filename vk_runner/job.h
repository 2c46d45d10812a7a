/* What the parent asks of the device process, and what comes back.
 *
 * A job is a set of resources, on which any number of pipelines run. The contents of every resource
 * lie in one block of bytes, the job's memory, which travels to the device before a run and back
 * after it. The device side knows nothing of SPIR-V types; the parent never calls Vulkan. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "vk_runner/runner.h"
#include "vk_runner/util.h"

enum {
    LOCATION_COUNT = 32,
    LOCATION_BYTES = 16,
    ATTRIBUTE_STRIDE = LOCATION_COUNT * LOCATION_BYTES,
    SAMPLE_COUNT = 4,
    VERTEX_COUNT = 6,         /* two triangles */
    RESOURCE_ALIGNMENT = 256, /* the largest offset alignment that Vulkan lets a device ask for */
    MAX_SHADER_RECORD = 4096 - 64, /* the least stride that a device offers, less the handle */
    TEXT_SIZE = 768,
};

/* What attachments hold where no fragment was written. */
#define CLEAR_COLOR_WORD 0xCDCDCDCDu
#define CLEAR_DEPTH 0.9990234375f

typedef enum {
    STAGE_COMPUTE,
    STAGE_VERTEX,
    STAGE_FRAGMENT,
    STAGE_CONTROL, /* of tessellation, as is the next */
    STAGE_EVALUATION,
    STAGE_GEOMETRY,
    STAGE_RAY_GENERATION, /* from here on, in the order of their execution models */
    STAGE_INTERSECTION,
    STAGE_ANY_HIT,
    STAGE_CLOSEST_HIT,
    STAGE_MISS,
    STAGE_CALLABLE,
} Stage;

static inline bool stage_traces_rays(Stage stage)
{
    return stage >= STAGE_RAY_GENERATION;
}

static inline bool stage_draws(Stage stage)
{
    return stage != STAGE_COMPUTE && !stage_traces_rays(stage);
}

/* Whether it is told of a hit, and so takes hit attributes. */
static inline bool stage_takes_hits(Stage stage)
{
    return stage == STAGE_ANY_HIT || stage == STAGE_CLOSEST_HIT;
}

/* A scene instances octahedra of triangles, and last a pair of boxes. */
enum {
    SCENE_INSTANCES = 5,
    BOX_INSTANCE = SCENE_INSTANCES - 1,
    FIRST_INSTANCE_MASK = 2, /* shifted by an instance's number, it lets a ray see only that one */
};

static inline bool stage_tessellates(Stage stage)
{
    return stage == STAGE_CONTROL || stage == STAGE_EVALUATION;
}

static inline bool stage_takes_primitives(Stage stage)
{
    return stage_tessellates(stage) || stage == STAGE_GEOMETRY;
}

/* What is drawn, and what a tessellation or geometry shader makes of each primitive. */
typedef struct {
    VkPrimitiveTopology topology;
    uint32_t count, vertices;
    uint32_t invocations;     /* of a geometry shader */
    uint32_t output_vertices; /* of a control shader's patch; the most of a geometry invocation */
} Primitives;

typedef enum {
    NUMERIC_FLOAT,
    NUMERIC_SINT,
    NUMERIC_UINT,
    NUMERIC_COUNT
} Numeric;

typedef enum {
    ROLE_DESCRIPTOR,
    ROLE_PUSH_CONSTANTS,
    ROLE_SHADER_RECORD,
    ROLE_HEAP,       /* what buffer addresses point at */
    ROLE_ATTRIBUTES, /* one record per vertex, 16 bytes per location */
    ROLE_COLOR,
    ROLE_DEPTH,
} Role;

/* In the job's memory, texels are tightly packed, level after level. A multisampled image has four
 * 32-bit components for each sample there, whatever its format, because a shader copies its samples
 * (device/samples.c). */
typedef struct {
    VkFormat format; /* VK_FORMAT_UNDEFINED: the resource has no texels */
    Numeric numeric;
    uint32_t texel_bytes;
    VkImageViewType view;
    VkExtent3D extent;
    uint32_t layers, levels, samples;
    bool atomic;
} ImageDesc;

typedef struct {
    bool linear, compare, clamp;
    uint32_t variant; /* chooses how it wraps, and its least level of detail; 0 is plain */
} SamplerDesc;

typedef struct {
    Role role;
    VkDescriptorType type;
    uint32_t set, binding;
    uint32_t element, element_count; /* elements of one binding are adjacent in the job */
    uint32_t index;                  /* color location, or input attachment index */
    size_t offset, size;             /* in the job's memory */
    size_t short_size; /* if not 0, the range that is bound under Launch.short_ranges */
    uint32_t stride;   /* by which that range grows */
    ImageDesc image;
    SamplerDesc sampler;
    bool writable;
} Resource;

typedef struct {
    uint32_t id, size;
    uint64_t value;
} SpecValue;

/* A cooperative matrix type, in Vulkan's enumerations. */
typedef struct {
    uint32_t rows, columns, component, use;
} MatrixType;

typedef struct {
    const void *data;
    size_t size;
} Span;

static inline Span span_of_code(Spirv code)
{
    return (Span){code.words, code.count * sizeof *code.words};
}

/* The parts of a job that vary in size. */
typedef enum {
    PART_ENTRY, /* the entry point's name, with its terminator */
    PART_PARTNER_ENTRY,
    PART_RESOURCES,    /* Resource[] */
    PART_CAPABILITIES, /* uint32_t[] */
    PART_EXTENSIONS,   /* terminated names, end to end */
    PART_MATRICES,     /* MatrixType[] */
    PART_COUNT,
} JobPart;

typedef struct {
    Stage stage;
    Span parts[PART_COUNT];
    size_t memory_size;
    Primitives primitives;
    uint32_t groups[3], local_size[3]; /* a ray counts as a workgroup of one invocation */
    uint64_t workgroup_bytes;
    uint32_t nesting;       /* of constructs, with calls inlined */
    uint32_t target_size;   /* width and height of the attachments */
    bool single_pixel;      /* shade one fragment only */
    bool is_for_statistics; /* it is compiled, and gets no memory or images to run on */
    VkFormat attributes[LOCATION_COUNT];
} Job;

#define JOB_COUNT(job, part, Type) ((uint32_t)((job)->parts[part].size / sizeof(Type)))

/* What tells one of a job's pipelines from the others. */
typedef enum {
    CODE_MODULE,
    CODE_PARTNER, /* a vertex shader's geometry shader, or any other's vertex shader */
    CODE_TESSELLATION_PARTNER,
    CODE_SPEC_VALUES, /* SpecValue[] */
    CODE_PART_COUNT,
} CodePart;

typedef struct {
    Span parts[CODE_PART_COUNT];
} PipelineCode;

/* What varies from run to run, besides the memory. */
typedef struct {
    uint32_t first_vertex, first_instance;
    bool short_ranges;
    uint32_t added_elements; /* to each short range */
} Launch;

typedef enum {
    REPLY_OK,
    REPLY_NO_DEVICE,
    REPLY_UNSUPPORTED, /* the device lacks something that the job needs */
    REPLY_REJECTED,    /* a Vulkan call failed */
    REPLY_CRASHED,
    REPLY_HUNG,
} ReplyStatus;

typedef struct {
    ReplyStatus status;
    bool last;        /* the process has ended */
    uint64_t address; /* of the job's memory on the device */
    double seconds;   /* pipeline creation, or the run by the device's clock */
    char text[TEXT_SIZE];
    char layer_message[TEXT_SIZE]; /* the validation layer's first since the last reply */
} Reply;

static inline bool resource_is_descriptor(const Resource *resource, VkDescriptorType type)
{
    return resource->role == ROLE_DESCRIPTOR && resource->type == type;
}

static inline bool resource_is_texel_buffer(const Resource *resource)
{
    return resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER) ||
           resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER);
}

static inline bool resource_is_scene(const Resource *resource)
{
    return resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR);
}

static inline bool resource_has_sampler(const Resource *resource)
{
    return resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_SAMPLER) ||
           resource_is_descriptor(resource, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
}

static inline bool resource_is_image(const Resource *resource)
{
    return resource->image.format != VK_FORMAT_UNDEFINED && !resource_is_texel_buffer(resource);
}

static inline size_t bound_size(const Resource *resource, Launch launch)
{
    if (!launch.short_ranges || !resource->short_size)
        return resource->size;
    return MIN(resource->short_size + (size_t)launch.added_elements * resource->stride,
               resource->size);
}

static inline VkExtent3D level_extent(const ImageDesc *image, uint32_t level)
{
    VkExtent3D e = image->extent;
    return (VkExtent3D){MAX(e.width >> level, 1), MAX(e.height >> level, 1),
                        MAX(e.depth >> level, 1)};
}

static inline size_t level_bytes(const ImageDesc *image, uint32_t level)
{
    VkExtent3D e = level_extent(image, level);
    return (size_t)e.width * e.height * e.depth * image->layers * image->samples *
           image->texel_bytes;
}
