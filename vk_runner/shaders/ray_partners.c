/* The generated stages that start a ray-tracing shader.
 *
 * A ray generation shader seeds the payload, traces a ray or makes a call, and stores the payload
 * back. For a hit shader, an intersection shader also reports a box with seeded attributes. Vulkan
 * wants the same type at both ends of a payload, so the partners are further entry points of the
 * module under test.
 *
 * The order in which a ray meets several surfaces is undefined. So a ray sees one instance only,
 * and starts inside it: it then crosses exactly one triangle of an octahedron. */
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "vk_runner/shaders/rays.h"

static const float T_MIN = 1.0F / 128;
static const float T_MAX = 64;

/* A new entry point, whose current record is its ray's inputs. */
static Records begin_partner(const Interface *interface, const RayLayout *layout,
                             SpvExecutionModel model)
{
    Module *module = interface->module;
    Records r = {.b = begin_procedure(module),
                 .interface = interface,
                 .buffer = add_word_buffer(module, layout->input_binding)};
    module_add_entry_point(module, model, r.b.block->function, interface->entry->name);
    Inst *ray = build_position(&r, SpvBuiltInLaunchIdKHR, layout->launch);
    r.record_start = build_times(&r.b, ray, layout->input_bytes / 4);
    return r;
}

/* An input of the ray, made less than `count`. */
static Inst *load_choice(Records *r, uint32_t offset, uint32_t count)
{
    Inst *word = load_from_record(r, type_u32(r->b.module), offset);
    return build2(&r->b, SpvOpUMod, word->type, word, const_u32(r->b.module, count));
}

static Inst *build_is(Builder *b, Inst *value, uint32_t number)
{
    return build2(b, SpvOpIEqual, type_bool(b->module), value, const_u32(b->module, number));
}

static Inst *load_clamped(Records *r, uint32_t offset, Inst *least, Inst *most)
{
    Inst *value = load_from_record(r, least->type, offset);
    return build_glsl(&r->b, GLSLstd450FClamp, value->type, (Inst *[]){value, least, most}, 3);
}

/* Near the middle of the octahedra, or of one of the boxes that device/scene.c makes. */
static Inst *build_origin(Records *r, Inst *instance)
{
    Builder *b = &r->b;
    Module *module = b->module;
    Inst *zero = const_vec3(module, 0, 0, 0);
    Inst *is_first = build_is(b, load_choice(r, RAY_BOX, 2), 0);
    Inst *box = build3(b, SpvOpSelect, zero->type, is_first, const_vec3(module, 0.55F, 0.4F, 0.45F),
                       const_vec3(module, -0.2F, -0.6F, -0.1F));
    Inst *middle =
        build3(b, SpvOpSelect, zero->type, build_is(b, instance, BOX_INSTANCE), box, zero);
    Inst *step =
        load_clamped(r, RAY_ORIGIN, const_vec3(module, -1, -1, -1), const_vec3(module, 1, 1, 1));
    step = build2(b, SpvOpVectorTimesScalar, zero->type, step, const_f32(module, 0.1F));
    return build2(b, SpvOpFAdd, zero->type, middle, step);
}

/* The odd amounts keep a direction from being zero, or along an axis. */
static Inst *build_direction(Records *r)
{
    Inst *odd = const_vec3(r->b.module, 0.013F, 0.029F, 0.007F);
    Inst *sum =
        build2(&r->b, SpvOpFAdd, odd->type, load_from_record(r, odd->type, RAY_DIRECTION), odd);
    return build_glsl(&r->b, GLSLstd450Normalize, sum->type, &sum, 1);
}

static void trace_ray(Records *r, const RayLayout *layout, Inst *payload)
{
    Builder *b = &r->b;
    Module *module = b->module;
    Stage stage = r->interface->stage;
    Inst *type = intern(module, SpvOpTypeAccelerationStructureKHR, NULL, NULL, 0, 0);
    Inst *scene = module_add_variable(module, SpvStorageClassUniformConstant, type, NULL);
    decorate_with(module, scene, SpvDecorationDescriptorSet, 0);
    decorate_with(module, scene, SpvDecorationBinding, layout->scene_binding);
    Inst *instance = layout->hits_triangles ? load_choice(r, RAY_INSTANCE, SCENE_INSTANCES)
                                            : const_u32(module, BOX_INSTANCE);
    Inst *zero = const_u32(module, 0);
    Inst *mask = stage == STAGE_MISS ? zero
                                     : build2(b, SpvOpShiftLeftLogical, zero->type,
                                              const_u32(module, FIRST_INSTANCE_MASK), instance);
    Inst *flags = const_u32(module, stage == STAGE_ANY_HIT ? SpvRayFlagsNoOpaqueKHRMask
                                                           : SpvRayFlagsOpaqueKHRMask);
    Inst *origin = build_origin(r, instance);
    Inst *direction = build_direction(r);
    Inst *structure = build_load(b, scene);
    build(b, SpvOpTraceRayKHR, NULL,
          ARGS(ID(structure), ID(flags), ID(mask), ID(zero), ID(zero), ID(zero), ID(origin),
               ID(const_f32(module, T_MIN)), ID(direction), ID(const_f32(module, T_MAX)),
               ID(payload)));
}

static Inst *build_differs(Builder *b, Inst *x, Inst *y)
{
    SpvOp kind = type_scalar(x->type)->opcode;
    SpvOp opcode = kind == SpvOpTypeBool ? SpvOpLogicalNotEqual : SpvOpINotEqual;
    Inst *boolean = type_bool(b->module);
    Inst *lanes = build2(b, kind == SpvOpTypeFloat ? SpvOpFUnordNotEqual : opcode,
                         type_vector(b->module, boolean, type_lanes(x->type)), x, y);
    return lanes->type == boolean ? lanes : build1(b, SpvOpAny, boolean, lanes);
}

/* Only what the shader changed goes back. A boolean or a narrow number keeps just part of the word
 * that seeded it, so storing it unchanged would pass for an output. */
static void store_changes(Records *r, Inst *payload, const Parcel *parcel, uint32_t offset)
{
    Builder *b = &r->b;
    for (uint32_t i = 0; i < parcel->parts.varyings.count; i++) {
        const Varying *part = &parcel->parts.varyings.items[i];
        Inst *before = load_from_record(r, part->type, offset + part->offset);
        Inst *after = build_load(b, build_varying_pointer(b, payload, part, NULL));
        Block *merge = build_if_begin(b, build_differs(b, before, after));
        store_in_record(r, after, offset + part->offset);
        build_if_end(b, merge);
    }
}

static void add_generation(const Interface *interface, const RayLayout *layout)
{
    Module *module = interface->module;
    const Parcel *incoming = &interface->incoming;
    bool calls = interface->stage == STAGE_CALLABLE;
    Records r = begin_partner(interface, layout, SpvExecutionModelRayGenerationKHR);
    Inst *payload = module_add_variable(
        module, calls ? SpvStorageClassCallableDataKHR : SpvStorageClassRayPayloadKHR,
        incoming->variable ? type_pointee(incoming->variable->type) : type_u32(module), NULL);
    load_parcel(&r, payload, incoming, layout->incoming_at);
    if (calls)
        build2(&r.b, SpvOpExecuteCallableKHR, NULL, const_u32(module, 0), payload);
    else
        trace_ray(&r, layout, payload);
    if (interface->writes_incoming)
        store_changes(&r, payload, incoming, layout->incoming_at);
}

/* The ray may go on into the other box, which is not reported. */
static void add_intersection(const Interface *interface, const RayLayout *layout)
{
    Module *module = interface->module;
    Records r = begin_partner(interface, layout, SpvExecutionModelIntersectionKHR);
    Builder *b = &r.b;
    Inst *box = build_id(&r, SpvBuiltInPrimitiveId);
    Inst *wanted = load_choice(&r, RAY_BOX, 2);
    Block *merge = build_if_begin(b, build2(b, SpvOpIEqual, type_bool(module), box, wanted));
    load_parcel(&r, interface->attributes.variable, &interface->attributes, RAY_ATTRIBUTES);
    Inst *distance = load_clamped(&r, RAY_HIT_DISTANCE, const_f32(module, 2 * T_MIN),
                                  const_f32(module, T_MAX / 2));
    Inst *kind = load_choice(&r, RAY_HIT_KIND, HIT_KIND_MASK + 1);
    build2(b, SpvOpReportIntersectionKHR, type_bool(module), distance, kind);
    build_if_end(b, merge);
}

void add_ray_partners(const Interface *interface, const RayLayout *layout)
{
    /* Another entry point could share a function that logs, or have a partner's name and stage. */
    keep_only_entry_point(interface->entry);
    if (interface->stage != STAGE_RAY_GENERATION)
        add_generation(interface, layout);
    if (stage_takes_hits(interface->stage))
        add_intersection(interface, layout);
}
