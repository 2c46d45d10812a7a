/* Places each scalar or vector of the stage's inputs and outputs in a record, by Vulkan's rules for
 * locations and components. Two modules that divide the same locations among different variables
 * get the same record. */
#include "analysis/interface.h"
#include "analysis/layout.h"
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/grammar.h"
#include "vk_runner/reflect/interface.h"
#include "vk_runner/util.h"

#define NO_LOCATION UINT32_MAX

/* Each takes code of its own to copy. */
enum {
    MAX_PAYLOAD_PARTS = 1024
};

typedef struct {
    Interface *interface;
    Inst *variable;
    bool is_output, is_per_vertex;
    WordList path;
    uint32_t location, component;
    Record *record;
    const char *payload; /* the name of a variable that has no locations; else NULL */
    uint32_t payload_bytes;
} Cursor;

static bool is_wide(Inst *type)
{
    return type_scalar(type)->opcode != SpvOpTypeBool && type_width(type_scalar(type)) == 64;
}

static void add_varying(Cursor *cursor, Inst *type, uint32_t offset, const char *name)
{
    Arena *arena = cursor->interface->module->arena;
    Record *record = cursor->record;
    Varying varying = {.variable = cursor->variable,
                       .type = type,
                       .offset = offset,
                       .is_per_vertex = cursor->is_per_vertex};
    for (uint32_t i = 0; i < cursor->path.count; i++)
        VEC_PUSH(arena, varying.path, cursor->path.items[i]);
    VEC_PUSH(arena, record->varyings, varying);

    Shape *scalar = type_scalar(type)->opcode == SpvOpTypeBool
                        ? shape_scalar(arena, SHAPE_UINT, 4)
                        : shape_of_number(arena, type_scalar(type));
    scalar->is_boolean = type_scalar(type)->opcode == SpvOpTypeBool;
    scalar->size = MAX(scalar->size, 4);
    const Shape *shape = scalar;
    if (type_lanes(type) > 1)
        shape = shape_array(arena, scalar, type_lanes(type), (uint32_t)scalar->size, NULL);
    VEC_PUSH(arena, record->fields, ((Field){name, offset, shape}));
}

/* Parts lie end to end, but for those of 64 bits: the host finds only aligned addresses. */
static void place_in_payload(Cursor *cursor, Inst *type, uint32_t bytes)
{
    if (cursor->record->varyings.count >= MAX_PAYLOAD_PARTS)
        cannot_bind(cursor->interface, cursor->variable, "holds over %d scalars and vectors",
                    MAX_PAYLOAD_PARTS);
    Context *context = cursor->interface->module->context;
    if (is_wide(type))
        cursor->payload_bytes = (uint32_t)round_up(cursor->payload_bytes, 8);
    const char *name = cursor->payload;
    for (uint32_t i = 0; i < cursor->path.count; i++)
        name = context_format(context, "%s.%u", name, cursor->path.items[i]);
    add_varying(cursor, type, cursor->payload_bytes, name);
    cursor->payload_bytes += bytes;
}

static void place_number(Cursor *cursor, Inst *type)
{
    const Inst *scalar = type_scalar(type);
    if (!type_is_scalar(scalar) || (scalar->opcode == SpvOpTypeBool && !cursor->payload))
        cannot_bind(cursor->interface, cursor->variable, "holds %s", opcode_name(scalar->opcode));
    uint32_t bytes = type_lanes(type) * (is_wide(type) ? 8 : 4);
    if (cursor->payload) {
        place_in_payload(cursor, type, bytes);
        return;
    }
    uint64_t offset = (uint64_t)cursor->location * LOCATION_BYTES + 4 * (uint64_t)cursor->component;
    if (offset + bytes > RECORD_POSITION)
        cannot_bind(cursor->interface, cursor->variable, "has no location below %d",
                    LOCATION_COUNT);
    Context *context = cursor->interface->module->context;
    const char *name = context_format(context, "location%u", cursor->location);
    if (cursor->component)
        name = context_format(context, "%s_component%u", name, cursor->component);
    add_varying(cursor, type, (uint32_t)offset, name);
    cursor->location += bytes > LOCATION_BYTES ? 2 : 1;
}

static void place_floats(Cursor *cursor, Inst *type, uint32_t offset, uint32_t room,
                         const char *name)
{
    Module *module = cursor->interface->module;
    uint32_t count = element_count(cursor->interface, type);
    for (uint32_t i = 0; i < MIN(count, room); i++) {
        VEC_PUSH(module->arena, cursor->path, i);
        add_varying(cursor, inst_arg(type, 0), offset + 4 * i,
                    context_format(module->context, "%s[%u]", name, i));
        cursor->path.count--;
    }
}

/* Where a mesh shader's builtin for a primitive lies; 0 for any other. */
static uint32_t primitive_offset(uint32_t builtin)
{
    switch (builtin) {
    case SpvBuiltInPrimitivePointIndicesEXT:
    case SpvBuiltInPrimitiveLineIndicesEXT:
    case SpvBuiltInPrimitiveTriangleIndicesEXT:
        return RECORD_INDICES;
    case SpvBuiltInPrimitiveId:
        return RECORD_PRIMITIVE_ID;
    case SpvBuiltInLayer:
        return RECORD_LAYER;
    case SpvBuiltInViewportIndex:
        return RECORD_VIEWPORT;
    case SpvBuiltInPrimitiveShadingRateKHR:
        return RECORD_SHADING_RATE;
    case SpvBuiltInCullPrimitiveEXT:
        return RECORD_IS_CULLED;
    default:
        return 0;
    }
}

static void place_builtin(Cursor *cursor, Inst *type, uint32_t builtin)
{
    Interface *interface = cursor->interface;
    const char *name = enumerant_name("BuiltIn", builtin);
    bool is_clip = builtin == SpvBuiltInClipDistance;
    if ((is_clip || builtin == SpvBuiltInCullDistance) && type->opcode == SpvOpTypeArray) {
        /* A block declares both whether or not the module may use them. */
        if (module_has_capability(interface->module,
                                  is_clip ? SpvCapabilityClipDistance : SpvCapabilityCullDistance))
            place_floats(cursor, type, is_clip ? RECORD_CLIP_DISTANCES : RECORD_CULL_DISTANCES,
                         MAX_DISTANCES, name);
    } else if (builtin == SpvBuiltInPosition || builtin == SpvBuiltInPointSize) {
        add_varying(cursor, type,
                    builtin == SpvBuiltInPosition ? RECORD_POSITION : RECORD_POINT_SIZE, name);
    } else if (cursor->is_output && builtin == SpvBuiltInTessLevelOuter &&
               type->opcode == SpvOpTypeArray) {
        place_floats(cursor, type, RECORD_OUTER_LEVELS, 4, name);
    } else if (cursor->is_output && builtin == SpvBuiltInTessLevelInner &&
               type->opcode == SpvOpTypeArray) {
        place_floats(cursor, type, RECORD_INNER_LEVELS, 2, name);
    } else if (cursor->is_output && builtin == SpvBuiltInPrimitiveId &&
               interface->stage == STAGE_GEOMETRY) {
        add_varying(cursor, type, RECORD_PRIMITIVE_ID, name);
    } else if (cursor->is_output && interface->makes_meshes && primitive_offset(builtin)) {
        add_varying(cursor, type, primitive_offset(builtin), name);
    } else if (builtin == SpvBuiltInFragCoord || builtin == SpvBuiltInWorkgroupId ||
               builtin == SpvBuiltInGlobalInvocationId || builtin == SpvBuiltInLaunchIdKHR) {
        interface->knows_position |= cursor->variable->uses != NULL;
    } else if (builtin == SpvBuiltInFragDepth) {
        interface->writes_depth = true;
    } else if (cursor->is_output && builtin != SpvBuiltInSampleMask && cursor->variable->uses) {
        cannot_bind(interface, cursor->variable, "is the output %s, which is not captured", name);
    }
}

static void place(Cursor *cursor, Inst *type, const Annotation *annotations)
{
    uint32_t builtin;
    if (annotation_value(annotations, SpvDecorationBuiltIn, &builtin)) {
        place_builtin(cursor, type, builtin);
        return;
    }
    annotation_value(annotations, SpvDecorationLocation, &cursor->location);
    annotation_value(annotations, SpvDecorationComponent, &cursor->component);
    bool is_struct = type->opcode == SpvOpTypeStruct;
    if (!is_struct && type->opcode != SpvOpTypeArray && type->opcode != SpvOpTypeMatrix) {
        place_number(cursor, type);
        return;
    }
    uint32_t count = element_count(cursor->interface, type);
    if (count == 0)
        cannot_bind(cursor->interface, cursor->variable, "holds an empty struct");
    for (uint32_t i = 0; i < count; i++) {
        if (is_struct)
            cursor->component = 0;
        VEC_PUSH(cursor->interface->module->arena, cursor->path, i);
        place(cursor, inst_arg(type, is_struct ? i : 0),
              is_struct ? type->members[i].annotations : NULL);
        cursor->path.count--;
    }
}

/* The tessellation levels belong to the patch, whether or not they are decorated so. */
static bool is_per_vertex(const Interface *interface, const Inst *variable)
{
    return storage_is_interface(variable_storage(variable)) &&
           interface_is_arrayed(variable, interface->entry->model) &&
           !annotation_is_builtin(variable->annotations, SpvBuiltInTessLevelOuter) &&
           !annotation_is_builtin(variable->annotations, SpvBuiltInTessLevelInner);
}

bool variable_is_output(const Interface *interface, const Inst *variable)
{
    switch (variable_storage(variable)) {
    case SpvStorageClassOutput:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
        return true;
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return interface->entry->model == SpvExecutionModelTaskEXT;
    case SpvStorageClassHitAttributeKHR:
        return interface->stage == STAGE_INTERSECTION;
    default:
        return false;
    }
}

void reflect_varying(Interface *interface, Inst *variable)
{
    Cursor cursor = {.interface = interface,
                     .variable = variable,
                     .is_output = variable_is_output(interface, variable),
                     .location = NO_LOCATION};
    cursor.record = cursor.is_output ? &interface->outputs : &interface->inputs;
    if (variable_storage(variable) == SpvStorageClassTaskPayloadWorkgroupEXT)
        cursor.payload = "payload";
    if (has_decoration(variable, SpvDecorationPerVertexKHR))
        cannot_bind(interface, variable, "is a per-vertex input");
    Inst *type = type_pointee(variable->type);
    cursor.is_per_vertex = is_per_vertex(interface, variable);
    place(&cursor, cursor.is_per_vertex ? inst_arg(type, 0) : type, variable->annotations);
}

static bool is_sent(const Inst *variable)
{
    EACH_USE(use, variable)
        if (sent_variable(use->user) == variable)
            return true;
    return false;
}

void reflect_parcel(Interface *interface, Inst *variable)
{
    bool is_attribute = variable_storage(variable) == SpvStorageClassHitAttributeKHR;
    Parcel parcel = {.variable = variable};
    Cursor cursor = {.interface = interface,
                     .variable = variable,
                     .record = &parcel.parts,
                     .payload = is_attribute ? "attributes" : "payload"};
    place(&cursor, type_pointee(variable->type), NULL);
    parcel.bytes = (uint32_t)round_up(cursor.payload_bytes, 8);
    if (is_attribute)
        interface->attributes = parcel;
    if (storage_is_incoming(variable_storage(variable)))
        interface->incoming = parcel;
    if (is_attribute ? interface->stage == STAGE_INTERSECTION : is_sent(variable))
        VEC_PUSH(interface->module->arena, interface->sent, parcel);
}

bool parcels_are_alike(const Parcel *a, const Parcel *b)
{
    if (a->parts.varyings.count != b->parts.varyings.count)
        return false;
    for (uint32_t i = 0; i < a->parts.varyings.count; i++) {
        Inst *types[] = {a->parts.varyings.items[i].type, b->parts.varyings.items[i].type};
        const Inst *x = type_scalar(types[0]);
        const Inst *y = type_scalar(types[1]);
        if (type_lanes(types[0]) != type_lanes(types[1]) || x->opcode != y->opcode ||
            (x->opcode != SpvOpTypeBool && type_width(x) != type_width(y)))
            return false;
    }
    return true;
}
