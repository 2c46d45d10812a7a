/* What one entry point needs from its host, as analysis/reflection.h finds it, with all that the
 * runner adds to fill and compare it. Only what its call tree uses is listed. What cannot be bound
 * fails with FAILURE_REFUSED. */
#pragma once

#include "analysis/reflection.h"
#include "base/map.h"
#include "ir/type.h"
#include "vk_runner/job.h"
#include "vk_runner/reflect/shape.h"

typedef struct {
    Inst *variable;
    const char *name; /* may be NULL */
    uint32_t set, binding;
    uint32_t count; /* 0 for a runtime array */
    VkDescriptorType type;
    uint32_t attachment_index;
    const Shape *shape; /* of a buffer's contents or an image's texels */
    ImageDesc image;
    SamplerDesc sampler;
    bool holds_float_bits; /* its integers are cast to floats */
} Descriptor;

/* How many are bound. An unsized array of scenes gets few, since a device may offer only 16. */
static inline uint32_t descriptor_count(const Descriptor *descriptor)
{
    uint32_t unsized = descriptor->type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR ? 7 : 64;
    return descriptor->count ? descriptor->count : unsized;
}

/* A vertex's or fragment's inputs or outputs make a record: LOCATION_BYTES for each location, then
 * the built-in variables. Scalars narrower than 32 bits are widened. */
enum {
    RECORD_POSITION = LOCATION_COUNT * LOCATION_BYTES,
    RECORD_POINT_SIZE = RECORD_POSITION + 16,
    RECORD_CLIP_DISTANCES = RECORD_POINT_SIZE + 16,
    MAX_DISTANCES = 8,
    RECORD_CULL_DISTANCES = RECORD_CLIP_DISTANCES + 4 * MAX_DISTANCES,
    RECORD_BYTES = RECORD_CULL_DISTANCES + 4 * MAX_DISTANCES,

    /* The outputs of tessellation and geometry shaders take a longer record. */
    RECORD_OUTER_LEVELS = RECORD_BYTES,
    RECORD_INNER_LEVELS = RECORD_OUTER_LEVELS + 16,
    RECORD_PRIMITIVE_ID = RECORD_INNER_LEVELS + 8,
    RECORD_STREAM = RECORD_PRIMITIVE_ID + 4,
    RECORD_STARTS_STRIP = RECORD_STREAM + 4,
    LONG_RECORD_BYTES = RECORD_STARTS_STRIP + 4,

    /* A mesh shader's builtins for a primitive take the places that it has no use for. */
    RECORD_INDICES = RECORD_OUTER_LEVELS,
    RECORD_LAYER = RECORD_INDICES + 12,
    RECORD_VIEWPORT = RECORD_LAYER + 4,
    RECORD_SHADING_RATE = RECORD_VIEWPORT + 4,
    RECORD_IS_CULLED = RECORD_STREAM,
};

/* A scalar or vector within an input or output variable. */
typedef struct {
    Inst *variable;
    WordList path; /* indices from the variable */
    Inst *type;
    uint32_t offset;    /* in the record */
    bool is_per_vertex; /* the variable is an array over vertices, whose index `path` leaves out */
} Varying;

typedef struct {
    VEC(Varying) varyings;
    VEC(Field) fields; /* one for each varying */
} Record;

/* A variable whose value passes between shaders: a payload, callable data or hit attributes. It has
 * no locations, and its parts lie end to end. */
typedef struct {
    Inst *variable; /* NULL: there is none */
    Record parts;
    uint32_t bytes;
} Parcel;

typedef struct {
    uint32_t id;
    const Shape *shape; /* a boolean is a 32-bit SHAPE_BITS */
    uint64_t bits;      /* the default, unless the user gave a value */
    bool is_given;
    bool sizes_something; /* an array or the workgroup: only the user may change it */
    bool is_free;         /* set by the rig: see judge/settings.c */
} SpecConstant;

typedef struct {
    Module *module;
    EntryPoint *entry;
    const RunOptions *options;
    Stage stage;
    bool makes_meshes;      /* a mesh or task shader, which runs as a compute shader */
    FunctionList functions; /* the call tree, callees first; probes leave calls alone */
    InstList globals;       /* the variables that it names */

    VEC(Descriptor) descriptors;
    const Shape *push_constants;
    VEC(const Shape *) pointees; /* of buffer addresses; Shape.area is an index here, plus one */
    Record inputs, outputs;
    /* Of a ray-tracing stage. */
    const Shape *shader_record;
    Parcel incoming;   /* the payload or callable data that it is given */
    Parcel attributes; /* of a hit */
    VEC(Parcel) sent;  /* what it may pass to a ray or a call, or report with a hit */
    VEC(SpecConstant) spec_constants;
    VEC(MatrixType) matrices;
    uint32_t local_size[3];
    uint64_t workgroup_bytes; /* at least: without padding */

    bool writes_memory;  /* that the host can read */
    bool writes_outputs; /* or discards */
    bool writes_incoming;
    bool writes_depth;
    bool has_loops;
    uint32_t nesting;         /* of constructs, with calls inlined */
    const Inst *address_cast; /* the first instruction that turns an integer into a pointer */
    bool casts_scalars, casts_pairs; /* of those: from 64 bits, or from two words */
    const Shape *cast_address;
    bool knows_position;    /* it reads its workgroup's, its pixel's or its ray's */
    uint32_t position_axes; /* a bit for each axis of the workgroup's that it reads singly */

    Map usage;  /* variable -> Usage bits */
    Map shapes; /* struct type -> Shape */
    Map sizes;  /* struct type -> its bytes without padding */
    Sizer *sizer;
    Map areas; /* address type -> Shape */
    InstList address_types;
} Interface;

typedef enum {
    USED_FOR_COMPARISON = 1 << 0,
    USED_WITH_INTEGERS = 1 << 1,
    USED_FOR_ATOMICS = 1 << 2,
    USED_AS_FLOATS = 1 << 3,
} Usage;

static inline bool storage_is_incoming(SpvStorageClass storage)
{
    return storage == SpvStorageClassIncomingRayPayloadKHR ||
           storage == SpvStorageClassIncomingCallableDataKHR;
}

/* interface.c */
bool stage_of_model(SpvExecutionModel model, Stage *stage);
Interface *reflect(Module *module, EntryPoint *entry, const RunOptions *options);
PRINTF_LIKE(3)
_Noreturn void cannot_bind(const Interface *interface, const Inst *what, const char *format, ...);

/* usage.c */
void reflect_usage(Interface *interface);
/* Whether it is a discard or its like, after which the invocation writes nothing. */
bool ends_invocation(const Inst *inst);
/* The variable that a traced ray or a call takes along; NULL for any other instruction. */
Inst *sent_variable(const Inst *inst);
Usage variable_usage(const Interface *interface, const Inst *variable);

/* constants.c */
void reflect_constants(Interface *interface);
/* As type_element_count, but it also works out a length that specialization constants give. */
uint32_t element_count(const Interface *interface, const Inst *type);

/* buffers.c */
Shape *shape_of_number(Arena *arena, const Inst *type);
const Shape *shape_of_memory(Interface *interface, const Inst *type);
void reflect_pointees(Interface *interface);

/* images.c */
void reflect_image(Interface *interface, const Inst *variable, const Inst *type,
                   Descriptor *descriptor);
Numeric numeric_of(const Inst *scalar);
VkFormat widest_format(Numeric numeric);
const Shape *shape_of_image(Arena *arena, const ImageDesc *image, const Shape *texel);
size_t image_bytes(const ImageDesc *image);

/* varyings.c */
void reflect_varying(Interface *interface, Inst *variable);
void reflect_parcel(Interface *interface, Inst *variable);
/* Whether they hold numbers of the same types at the same offsets. */
bool parcels_are_alike(const Parcel *a, const Parcel *b);
/* Whether the shader hands it on, and it starts undefined: an Output, a task shader's payload, an
 * outgoing payload or callable data, or an intersection shader's attributes. */
bool variable_is_output(const Interface *interface, const Inst *variable);
