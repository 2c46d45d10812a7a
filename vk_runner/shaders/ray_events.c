/* Makes a ray-tracing shader log what it asks of other stages: each ray that it traces, each call,
 * and each hit that it reports, ignores or makes the last.
 *
 * A ray or call is not followed. With seeded data its arguments would often be invalid, or index
 * past the shader binding table, and what came back would depend on them only where the ray happens
 * to graze an edge. So the arguments themselves are compared, and the payload comes back seeded,
 * which also lets the search steer the code that reads it:
 *
 *     trace(scene, ..., payload);     =>     event = log[count++];
 *                                            event = (which scene, ..., payload);
 *                                            payload = replies[count - 1];
 *
 * The other instructions still run, after they are logged. */
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "vk_runner/shaders/rays.h"

typedef struct {
    const Interface *interface;
    const RayLayout *layout;
    Inst *inputs, *log;
    Inst *query; /* made on demand */
} Logger;

uint32_t sent_offset(const RayLayout *layout, const Parcel *parcel)
{
    uint32_t offset = 0;
    for (uint32_t i = 0; i < layout->sent.count; i++) {
        if (parcels_are_alike(layout->sent.items[i], parcel))
            break;
        offset += layout->sent.items[i]->bytes;
    }
    return offset;
}

static bool is_event(const Inst *inst)
{
    return sent_variable(inst) || inst->opcode == SpvOpReportIntersectionKHR ||
           inst->opcode == SpvOpIgnoreIntersectionKHR || inst->opcode == SpvOpTerminateRayKHR;
}

/* A number that tells scenes apart. Each numbers its instances in its own way, and a ray from the
 * origin always hits the first. A scene that is made from an address has none behind it. */
static Inst *build_scene_number(Logger *l, Builder *b, Inst *scene)
{
    Module *module = b->module;
    if (scene->opcode == SpvOpConvertUToAccelerationStructureKHR) {
        Inst *halves = type_vector(module, type_u32(module), 2);
        Inst *address = inst_arg(scene, 0);
        return build_extract(
            b, address->type == halves ? address : build1(b, SpvOpBitcast, halves, address), 0);
    }
    if (!l->query) {
        module_add_capability(module, SpvCapabilityRayQueryKHR);
        module_add_extension(module, "SPV_KHR_ray_query");
        Inst *type = intern(module, SpvOpTypeRayQueryKHR, NULL, NULL, 0, 0);
        l->query = module_add_variable(module, SpvStorageClassPrivate, type, NULL);
    }
    build(b, SpvOpRayQueryInitializeKHR, NULL,
          ARGS(ID(l->query), ID(scene), ID(const_u32(module, SpvRayFlagsOpaqueKHRMask)),
               ID(const_u32(module, FIRST_INSTANCE_MASK)), ID(const_vec3(module, 0, 0, 0)),
               ID(const_f32(module, 0)), ID(const_vec3(module, 1, 1, 1)),
               ID(const_f32(module, 4))));
    build1(b, SpvOpRayQueryProceedKHR, type_bool(module), l->query);
    return build2(b, SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR, type_u32(module), l->query,
                  const_u32(module, SpvRayQueryIntersectionRayQueryCommittedIntersectionKHR));
}

/* Stores the operands from `first` to before `end` one after another. */
static void store_operands(Records *r, const Inst *inst, uint32_t first, uint32_t end,
                           uint32_t offset)
{
    for (uint32_t i = first; i < end; i++) {
        store_in_record(r, inst_arg(inst, i), offset);
        offset += 4 * type_lanes(inst_arg(inst, i)->type);
    }
}

static void store_arguments(Logger *l, Records *r, Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpTraceRayKHR:
        store_in_record(r, build_scene_number(l, &r->b, inst_arg(inst, 0)), EVENT_SCENE);
        store_operands(r, inst, 1, inst->operand_count - 1, EVENT_FLAGS);
        break;
    case SpvOpExecuteCallableKHR:
        store_operands(r, inst, 0, 1, EVENT_CALLABLE_INDEX);
        break;
    case SpvOpReportIntersectionKHR: {
        store_operands(r, inst, 0, 2, EVENT_HIT_DISTANCE);
        Inst *kind = inst_arg(inst, 1);
        inst_set_arg(inst, 1,
                     build2(&r->b, SpvOpBitwiseAnd, kind->type, kind,
                            const_scalar(r->b.module, kind->type, HIT_KIND_MASK)));
        break;
    }
    default:
        break;
    }
}

/* What the instruction takes along; NULL if nothing. */
static const Parcel *find_parcel(const Interface *interface, const Inst *inst)
{
    const Inst *variable = inst->opcode == SpvOpReportIntersectionKHR
                               ? interface->attributes.variable
                               : sent_variable(inst);
    for (uint32_t i = 0; i < interface->sent.count; i++)
        if (interface->sent.items[i].variable == variable)
            return &interface->sent.items[i];
    return NULL;
}

/* The count lies in the log, since one ray can start the shader several times. Like all of the log
 * it starts as CLEAR_COLOR_WORD. */
static Inst *build_next_number(Records *r, Inst *log_start)
{
    Builder *b = &r->b;
    Inst *count = build_atomic(b, SpvOpAtomicIAdd, build_word_pointer(b, r->buffer, log_start),
                               const_u32(b->module, 1));
    return build2(b, SpvOpISub, count->type, count, const_u32(b->module, CLEAR_COLOR_WORD));
}

static void record_event(Logger *l, Inst *inst)
{
    const RayLayout *layout = l->layout;
    Module *module = l->interface->module;
    Records r = {.b = builder_before(inst), .interface = l->interface, .buffer = l->log};
    Builder *b = &r.b;
    Inst *ray = build_position(&r, SpvBuiltInLaunchIdKHR, layout->launch);
    Inst *log_start = build_times(b, ray, log_bytes(layout) / 4);
    Inst *number = build_next_number(&r, log_start);
    Inst *slot = build_glsl(b, GLSLstd450UMin, number->type,
                            (Inst *[]){number, const_u32(module, MAX_EVENTS - 1)}, 2);
    Inst *first = build2(b, SpvOpIAdd, number->type, log_start, const_u32(module, LOG_EVENTS / 4));
    r.record_start = build_multiply_add(b, slot, const_u32(module, event_bytes(layout) / 4), first);
    store_in_record(&r, const_u32(module, inst->opcode), EVENT_OPCODE);
    store_in_record(&r, number, EVENT_NUMBER);
    store_arguments(l, &r, inst);

    const Parcel *parcel = find_parcel(l->interface, inst);
    if (parcel)
        store_parcel(&r, parcel->variable, parcel, EVENT_PARCELS + sent_offset(layout, parcel));
    if (!parcel || !sent_variable(inst))
        return;
    /* The replies repeat, so that a loop which waits for some answer still gets it. */
    Inst *reply = build2(b, SpvOpUMod, number->type, number, const_u32(module, MAX_EVENTS));
    Inst *inputs_start = build_times(b, ray, layout->input_bytes / 4);
    r.buffer = l->inputs;
    r.record_start =
        build_multiply_add(b, reply, const_u32(module, layout->sent_bytes / 4), inputs_start);
    load_parcel(&r, parcel->variable, parcel, layout->replies_at + sent_offset(layout, parcel));
    inst_delete(module, inst);
}

void record_ray_events(const Interface *interface, const RayLayout *layout)
{
    InstList events = collect_instructions(interface, is_event);
    if (!events.count)
        return;
    Logger logger = {.interface = interface,
                     .layout = layout,
                     .inputs = add_word_buffer(interface->module, layout->input_binding),
                     .log = add_word_buffer(interface->module, layout->log_binding)};
    EACH(Inst, event, events)
        record_event(&logger, event);
}
