/* What a tessellation, geometry, mesh or task shader adds to a rig: the primitives to draw, their
 * inputs, and the buffer in which shaders/capture.c or mesh.c leaves the outputs. */
#include "ir/grammar.h"
#include "vk_runner/judge/rig.h"
#include "vk_runner/shaders/shaders.h"

enum {
    PATCH_COUNT = 2,
    MAX_MESH_ELEMENTS = 1024,
    MAX_MESH_GROUPS = 1024,
    /* The least that Vulkan lets a device offer. */
    MAX_PATCH_VERTICES = 32,
    MAX_GEOMETRY_INVOCATIONS = 32,
    MAX_GEOMETRY_VERTICES = 256,
};

static uint32_t mode_value(const Interface *interface, SpvExecutionMode mode, uint32_t otherwise)
{
    const Inst *found = function_find_mode(interface->entry->function, mode);
    if (!found)
        return otherwise;
    return found->operand_count > 1 ? inst_literal(found, 1) : true;
}

/* These steer fixed-function hardware, so no captured value need show that one has changed. */
static void require_same_modes(Rig *rig)
{
    static const SpvExecutionMode modes[] = {
        SpvExecutionModeSpacingEqual,
        SpvExecutionModeSpacingFractionalEven,
        SpvExecutionModeSpacingFractionalOdd,
        SpvExecutionModeVertexOrderCw,
        SpvExecutionModeVertexOrderCcw,
        SpvExecutionModePointMode,
        SpvExecutionModeInputPoints,
        SpvExecutionModeInputLines,
        SpvExecutionModeInputLinesAdjacency,
        SpvExecutionModeTriangles,
        SpvExecutionModeInputTrianglesAdjacency,
        SpvExecutionModeQuads,
        SpvExecutionModeIsolines,
        SpvExecutionModeOutputVertices,
        SpvExecutionModeOutputPoints,
        SpvExecutionModeOutputLineStrip,
        SpvExecutionModeOutputTriangleStrip,
        SpvExecutionModeInvocations,
        SpvExecutionModeOutputPrimitivesEXT,
        SpvExecutionModeOutputLinesEXT,
        SpvExecutionModeOutputTrianglesEXT,
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        uint32_t absent = modes[i] == SpvExecutionModeInvocations ? 1 : 0;
        if (mode_value(rig->interfaces[ORIGINAL], modes[i], absent) !=
            mode_value(rig->interfaces[REWRITTEN], modes[i], absent))
            rig_mismatch(rig, context_format(rig->context, "the execution mode %s has changed",
                                             enumerant_name("ExecutionMode", modes[i])));
    }
}

/* As many vertices as every array over them holds, so that the shader may read whichever it likes.
 */
static uint32_t declared_vertices(const Interface *interface, const Record *record)
{
    uint32_t count = MAX_PATCH_VERTICES;
    for (uint32_t i = 0; i < record->varyings.count; i++) {
        const Varying *varying = &record->varyings.items[i];
        if (varying->is_per_vertex)
            count = MIN(count, element_count(interface, type_pointee(varying->variable->type)));
    }
    return count;
}

static Primitives choose_patches(const Interface *interface)
{
    bool is_control = interface->stage == STAGE_CONTROL;
    uint32_t size = mode_value(
        interface, SpvExecutionModeOutputVertices,
        declared_vertices(interface, is_control ? &interface->outputs : &interface->inputs));
    return (Primitives){.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
                        .count = PATCH_COUNT,
                        .vertices =
                            is_control ? declared_vertices(interface, &interface->inputs) : size,
                        .invocations = 1,
                        .output_vertices = size};
}

static Primitives choose_geometry(const Interface *interface)
{
    static const struct {
        SpvExecutionMode mode;
        VkPrimitiveTopology topology;
        uint32_t vertices;
    } kinds[] = {
        {SpvExecutionModeInputPoints, VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1},
        {SpvExecutionModeInputLines, VK_PRIMITIVE_TOPOLOGY_LINE_LIST, 2},
        {SpvExecutionModeTriangles, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 3},
        {SpvExecutionModeInputLinesAdjacency, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY, 4},
        {SpvExecutionModeInputTrianglesAdjacency,
         VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY, 6},
    };
    size_t i = COUNT_OF(kinds) - 1;
    while (i && !mode_value(interface, kinds[i].mode, false))
        i--;
    return (Primitives){.topology = kinds[i].topology,
                        .count = MAX(VERTEX_COUNT / kinds[i].vertices, 2),
                        .vertices = kinds[i].vertices,
                        .invocations = mode_value(interface, SpvExecutionModeInvocations, 1),
                        .output_vertices =
                            mode_value(interface, SpvExecutionModeOutputVertices, 0)};
}

static const Shape *shape_of_outputs(const Rig *rig, bool per_vertex)
{
    Arena *arena = &rig->context->arena;
    const Record *outputs = &rig->interfaces[ORIGINAL]->outputs;
    VEC(Field) fields = {0};
    if (rig->job.stage == STAGE_GEOMETRY) {
        const Shape *word = shape_scalar(arena, SHAPE_UINT, 4);
        VEC_PUSH(arena, fields, ((Field){"stream", RECORD_STREAM, word}));
        VEC_PUSH(arena, fields, ((Field){"starts_strip", RECORD_STARTS_STRIP, word}));
    }
    for (uint32_t i = 0; i < outputs->fields.count; i++) {
        const Varying *output = &outputs->varyings.items[i];
        if (output->is_per_vertex == per_vertex && output_is_compared(rig, output))
            VEC_PUSH(arena, fields, outputs->fields.items[i]);
    }
    return shape_struct(arena, fields.items, fields.count);
}

/* A shape, and the room that it takes as an element of an array. */
typedef struct {
    const Shape *shape;
    uint32_t bytes;
} Slot;

static Slot repeat_slot(const Rig *rig, Slot slot, uint32_t count, const char *axis)
{
    return (Slot){shape_array(&rig->context->arena, slot.shape, count, slot.bytes, axis),
                  count * slot.bytes};
}

/* The outputs for one primitive. */
static Slot lay_out_outputs(const Rig *rig)
{
    const Primitives *primitives = &rig->job.primitives;
    Slot record = {shape_of_outputs(rig, false), LONG_RECORD_BYTES};
    if (rig->job.stage == STAGE_EVALUATION)
        return repeat_slot(rig, repeat_slot(rig, record, TESSELLATION_GRID, "v"), TESSELLATION_GRID,
                           "u");
    if (rig->job.stage == STAGE_GEOMETRY)
        return repeat_slot(rig, repeat_slot(rig, record, primitives->output_vertices, "vertex"),
                           primitives->invocations, "invocation");
    Slot vertices = repeat_slot(rig, (Slot){shape_of_outputs(rig, true), LONG_RECORD_BYTES},
                                primitives->output_vertices, NULL);
    Field *fields = NEW_ARRAY(&rig->context->arena, Field, 2);
    fields[0] = (Field){"vertices", 0, vertices.shape};
    fields[1] = (Field){"patch", vertices.bytes, record.shape};
    return (Slot){shape_struct(&rig->context->arena, fields, 2), vertices.bytes + record.bytes};
}

static void require_count(const Rig *rig, uint32_t count, uint32_t most, const char *what)
{
    if (count == 0 || count > most)
        context_fail(rig->context, FAILURE_LIMIT, "it has %u %s, not 1 to %u", count, what, most);
}

static void add_capture_buffer(Rig *rig, Slot outputs)
{
    rig_add(rig,
            (Resource){.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                       .binding = rig->capture_binding,
                       .element_count = 1,
                       .size = outputs.bytes,
                       .writable = true},
            (Region){.label = "out",
                     .file_stem = "primitives",
                     .contents = CONTENTS_CAPTURED,
                     .shapes[ORIGINAL] = outputs.shape});
}

void rig_add_primitive_stage(Rig *rig)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    bool has_patches = stage_tessellates(rig->job.stage);
    if (rig->interfaces[REWRITTEN])
        require_same_modes(rig);
    Primitives primitives = has_patches ? choose_patches(original) : choose_geometry(original);
    require_count(rig, primitives.invocations, MAX_GEOMETRY_INVOCATIONS, "invocations");
    require_count(rig, primitives.output_vertices,
                  has_patches ? MAX_PATCH_VERTICES : MAX_GEOMETRY_VERTICES, "output vertices");
    rig->job.primitives = primitives;

    /* A record for each vertex, and then one for what each patch has as a whole. */
    rig_add_input_records(rig, CONTENTS_SEEDED,
                          primitives.count * (primitives.vertices + has_patches));
    Slot outputs = repeat_slot(rig, lay_out_outputs(rig), primitives.count, "primitive");
    add_capture_buffer(rig, outputs);
}

static void add_payload_input(Rig *rig)
{
    Resource resource = {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         .binding = rig->partner_binding,
                         .element_count = 1,
                         .size = 4};
    Region region = {.label = "in"};
    for (int side = ORIGINAL; side <= REWRITTEN && rig->interfaces[side]; side++) {
        const Record *inputs = &rig->interfaces[side]->inputs;
        region.shapes[side] =
            shape_struct(&rig->context->arena, inputs->fields.items, inputs->fields.count);
        resource.size = MAX(resource.size, region.shapes[side]->size);
    }
    rig_add(rig, resource, region);
}

/* After its counts, a task shader's workgroup has the payload. A mesh shader's has records, of
 * which number i holds both vertex i and primitive i. */
static Slot lay_out_workgroup(Rig *rig)
{
    Arena *arena = &rig->context->arena;
    const Interface *original = rig->interfaces[ORIGINAL];
    bool is_task = original->entry->model == SpvExecutionModelTaskEXT;
    rig->has_mesh_records = !is_task;
    Slot body = {shape_of_outputs(rig, !is_task), LONG_RECORD_BYTES};
    if (is_task) {
        body.bytes = (uint32_t)body.shape->size;
    } else {
        uint32_t count = MAX(mode_value(original, SpvExecutionModeOutputVertices, 0),
                             mode_value(original, SpvExecutionModeOutputPrimitivesEXT, 0));
        require_count(rig, count, MAX_MESH_ELEMENTS, "vertices or primitives");
        body = repeat_slot(rig, body, count, NULL);
    }
    Field *fields = NEW_ARRAY(arena, Field, 2);
    fields[0] =
        (Field){"counts", 0,
                shape_array(arena, shape_scalar(arena, SHAPE_UINT, 4), is_task ? 3 : 2, 4, NULL)};
    fields[1] = (Field){is_task ? "task" : "mesh", MESH_HEADER_BYTES, body.shape};
    return (Slot){shape_struct(arena, fields, 2), MESH_HEADER_BYTES + body.bytes};
}

void rig_add_mesh_stage(Rig *rig)
{
    if (rig->interfaces[REWRITTEN])
        require_same_modes(rig);
    add_payload_input(rig);
    Slot outputs = lay_out_workgroup(rig);
    rig->mesh_stride = outputs.bytes;
    uint64_t groups = 1;
    for (int axis = 0; axis < 3; axis++)
        groups = MIN(groups * rig->job.groups[axis], UINT32_MAX);
    require_count(rig, (uint32_t)groups, MAX_MESH_GROUPS, "workgroups");
    add_capture_buffer(rig, repeat_slot(rig, outputs, (uint32_t)groups, "workgroup"));
}
