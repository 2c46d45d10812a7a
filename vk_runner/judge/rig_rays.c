/* What a ray-tracing stage adds to a rig: the shader record, the scene that its partner traces, and
 * the inputs and the log of each ray, as shaders/rays.h lays them out. */
#include "ir/capability.h"
#include "vk_runner/judge/rig.h"

enum {
    MAX_RAYS = 1024,
    BARYCENTRIC_BYTES = 8,
};

typedef VEC(Field) FieldList;

/* A member of the runner's own records. */
typedef struct {
    const char *name;
    uint32_t offset;
    ShapeKind kind;
    uint32_t lanes;
} Part;

static FieldList fields_of(Arena *arena, const Part *parts, size_t count)
{
    FieldList fields = {0};
    for (size_t i = 0; i < count; i++) {
        const Shape *shape = shape_scalar(arena, parts[i].kind, 4);
        if (parts[i].lanes > 1)
            shape = shape_array(arena, shape, parts[i].lanes, 4, NULL);
        VEC_PUSH(arena, fields, ((Field){parts[i].name, parts[i].offset, shape}));
    }
    return fields;
}

static void add_parcel(Arena *arena, FieldList *fields, const Parcel *parcel, uint32_t offset)
{
    for (uint32_t i = 0; i < parcel->parts.fields.count; i++) {
        Field field = parcel->parts.fields.items[i];
        field.offset += offset;
        VEC_PUSH(arena, *fields, field);
    }
}

/* An array of structs, each with `fields` and then one of each parcel that is sent. */
static const Shape *shape_of_events(const Rig *rig, FieldList fields, uint32_t first_parcel)
{
    Arena *arena = &rig->context->arena;
    const RayLayout *layout = &rig->rays;
    EACH(const Parcel, parcel, layout->sent)
        add_parcel(arena, &fields, parcel, first_parcel + sent_offset(layout, parcel));
    return shape_array(arena, shape_struct(arena, fields.items, fields.count), MAX_EVENTS,
                       first_parcel + layout->sent_bytes, NULL);
}

/* Either module may have lost a variable that it has no use for. */
static const Parcel *common_parcel(Rig *rig, const Parcel *original, const Parcel *rewritten)
{
    if (original->variable && rewritten->variable && !parcels_are_alike(original, rewritten))
        rig_mismatch(rig, "the payload or the hit attributes have another type");
    return original->variable ? original : rewritten;
}

static void collect_sent(Rig *rig, const Interface *interface)
{
    RayLayout *layout = &rig->rays;
    for (uint32_t i = 0; i < interface->sent.count; i++) {
        const Parcel *parcel = &interface->sent.items[i];
        if (sent_offset(layout, parcel) < layout->sent_bytes)
            continue;
        VEC_PUSH(&rig->context->arena, layout->sent, parcel);
        layout->sent_bytes += parcel->bytes;
    }
}

static void add_ray_buffer(Rig *rig, Resource resource, Region region, FieldList fields,
                           uint32_t stride)
{
    Arena *arena = &rig->context->arena;
    uint32_t rays = (uint32_t)rig_invocations(rig);
    resource.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    resource.element_count = 1;
    resource.size = (size_t)rays * stride;
    region.shapes[ORIGINAL] =
        shape_array(arena, shape_struct(arena, fields.items, fields.count), rays, stride, NULL);
    rig_add(rig, resource, region);
}

/* A triangle's attributes are two floats, and any more would be undefined. Only a triangle has
 * corners to fetch, though, so a shader that can do that is taken to read no more. */
static bool may_hit_triangles(const Interface *original, const Parcel *attributes)
{
    const uint32_t position_fetch = 5336; /* which older headers lack */
    return original->stage != STAGE_INTERSECTION &&
           (attributes->bytes <= BARYCENTRIC_BYTES ||
            module_has_capability(original->module, (SpvCapability)position_fetch));
}

/* The partner stores the payload back where it took it from, so this is an output too. */
static void add_inputs(Rig *rig, const Interface *original, const Interface *other)
{
    static const Part parts[] = {
        {"origin", RAY_ORIGIN, SHAPE_FLOAT, 3},
        {"direction", RAY_DIRECTION, SHAPE_FLOAT, 3},
        {"instance", RAY_INSTANCE, SHAPE_UINT, 1},
        {"box", RAY_BOX, SHAPE_UINT, 1},
        {"hit_distance", RAY_HIT_DISTANCE, SHAPE_FLOAT, 1},
        {"hit_kind", RAY_HIT_KIND, SHAPE_UINT, 1},
    };
    Arena *arena = &rig->context->arena;
    RayLayout *layout = &rig->rays;
    const Parcel *incoming = common_parcel(rig, &original->incoming, &other->incoming);
    const Parcel *attributes = common_parcel(rig, &original->attributes, &other->attributes);
    layout->hits_triangles = may_hit_triangles(original, attributes);
    layout->incoming_at = RAY_ATTRIBUTES + attributes->bytes;
    layout->replies_at = layout->incoming_at + incoming->bytes;
    layout->input_bytes = layout->replies_at + MAX_EVENTS * layout->sent_bytes;

    FieldList fields = fields_of(arena, parts, COUNT_OF(parts));
    add_parcel(arena, &fields, attributes, RAY_ATTRIBUTES);
    add_parcel(arena, &fields, incoming, layout->incoming_at);
    if (layout->sent_bytes && original->stage != STAGE_INTERSECTION)
        VEC_PUSH(arena, fields,
                 ((Field){"replies", layout->replies_at, shape_of_events(rig, (FieldList){0}, 0)}));
    add_ray_buffer(rig,
                   (Resource){.binding = layout->input_binding,
                              .writable = original->writes_incoming || other->writes_incoming},
                   (Region){.label = "rays", .file_stem = "rays"}, fields, layout->input_bytes);
}

static void add_log(Rig *rig)
{
    static const Part parts[] = {
        {"opcode", EVENT_OPCODE, SHAPE_UINT, 1},
        {"number", EVENT_NUMBER, SHAPE_UINT, 1},
        {"scene", EVENT_SCENE, SHAPE_UINT, 1},
        {"flags", EVENT_FLAGS, SHAPE_UINT, 1},
        {"cull_mask", EVENT_CULL_MASK, SHAPE_UINT, 1},
        {"table_offset", EVENT_TABLE_OFFSET, SHAPE_UINT, 1},
        {"table_stride", EVENT_TABLE_STRIDE, SHAPE_UINT, 1},
        {"miss_index", EVENT_MISS_INDEX, SHAPE_UINT, 1},
        {"origin", EVENT_ORIGIN, SHAPE_FLOAT, 3},
        {"t_min", EVENT_T_MIN, SHAPE_FLOAT, 1},
        {"direction", EVENT_DIRECTION, SHAPE_FLOAT, 3},
        {"t_max", EVENT_T_MAX, SHAPE_FLOAT, 1},
        {"callable_index", EVENT_CALLABLE_INDEX, SHAPE_UINT, 1},
        {"hit_distance", EVENT_HIT_DISTANCE, SHAPE_FLOAT, 1},
        {"hit_kind", EVENT_HIT_KIND, SHAPE_UINT, 1},
    };
    Arena *arena = &rig->context->arena;
    const Shape *events =
        shape_of_events(rig, fields_of(arena, parts, COUNT_OF(parts)), EVENT_PARCELS);
    FieldList fields = {0};
    VEC_PUSH(arena, fields, ((Field){"events", LOG_EVENTS, events}));
    add_ray_buffer(rig, (Resource){.binding = rig->rays.log_binding, .writable = true},
                   (Region){.label = "rays", .file_stem = "events", .contents = CONTENTS_CAPTURED},
                   fields, log_bytes(&rig->rays));
}

/* A runtime array at its end gets all the room that there is. */
static void add_shader_record(Rig *rig)
{
    Resource resource = {.role = ROLE_SHADER_RECORD};
    Region region = {.label = "shader record"};
    for (int side = ORIGINAL; side <= REWRITTEN && rig->interfaces[side]; side++) {
        const Shape *shape = region.shapes[side] = rig->interfaces[side]->shader_record;
        if (shape)
            resource.size = MAX(MAX(resource.size, round_up(shape->size, 4)),
                                shape->runtime_stride ? MAX_SHADER_RECORD : 0);
    }
    if (resource.size)
        rig_add(rig, resource, region);
}

void rig_add_ray_stage(Rig *rig)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    const Interface *other = rig->interfaces[REWRITTEN] ? rig->interfaces[REWRITTEN] : original;
    if (rig_invocations(rig) > MAX_RAYS)
        context_fail(rig->context, FAILURE_LIMIT, "it is to run on over %d rays", MAX_RAYS);
    RayLayout *layout = &rig->rays;
    *layout = (RayLayout){.input_binding = rig->partner_binding,
                          .scene_binding = rig_take_binding(rig),
                          .log_binding = rig->capture_binding};
    memcpy(layout->launch, rig->job.groups, sizeof layout->launch);
    collect_sent(rig, original);
    collect_sent(rig, other);
    add_shader_record(rig);
    add_inputs(rig, original, other);
    add_log(rig);
    if (original->stage != STAGE_RAY_GENERATION && original->stage != STAGE_CALLABLE)
        rig_add(rig,
                (Resource){.type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR,
                           .binding = layout->scene_binding,
                           .element_count = 1},
                (Region){.label = "scene"});
}
