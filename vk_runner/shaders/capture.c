/* Makes a tessellation or geometry shader copy its own outputs to a buffer of long records.
 *
 * A later stage could not see them all: a patch with a level of zero is dropped, and so is an
 * unfinished strip, and no stage but the fragment shader follows a geometry shader. Each vertex has
 * a fixed record, so the order in which invocations run does not show. rig_primitives.c describes
 * the same layouts to the host. */
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "rewrite/interface.h"
#include "vk_runner/shaders/records.h"

/* The index of [outer][inner] in an array whose rows are so long. */
static Inst *build_index(Records *r, Inst *outer, uint32_t length, Inst *inner)
{
    return build_multiply_add(&r->b, outer, const_u32(r->b.module, length), inner);
}

/* Given a vertex, stores the outputs that are arrays over vertices; otherwise, the others. */
static void store_outputs(Records *r, Inst *record, Inst *vertex)
{
    r->record_start = build_times(&r->b, record, LONG_RECORD_BYTES / 4);
    const Record *outputs = &r->interface->outputs;
    for (uint32_t i = 0; i < outputs->varyings.count; i++) {
        const Varying *output = &outputs->varyings.items[i];
        if (output->is_per_vertex != (vertex != NULL))
            continue;
        Inst *pointer = build_varying_pointer(&r->b, output->variable, output, vertex);
        store_in_record(r, build_load(&r->b, pointer), output->offset);
    }
}

/* Vulkan demands a size of a stage that makes points. The module's own is captured by then. */
static void size_points(Records *r, SpvExecutionMode makes_points, SpvCapability capability)
{
    Module *module = r->b.module;
    EntryPoint *entry = r->interface->entry;
    if (!function_find_mode(entry->function, makes_points))
        return;
    module_add_capability(module, capability);
    Inst *one = const_f32(module, 1);
    Builtin size = require_builtin(entry, SpvStorageClassOutput, SpvBuiltInPointSize, one->type);
    build_store(&r->b, build_part_pointer(&r->b, size), one);
}

/* Each patch has a record for each vertex, and a last one for what belongs to the whole patch. */
static void capture_patch(Records *r, uint32_t vertices)
{
    Module *module = r->b.module;
    wrap_entry_point(r);
    build_patch_barrier(&r->b);
    Inst *patch = build_id(r, SpvBuiltInPrimitiveId);
    Inst *vertex = build_id(r, SpvBuiltInInvocationId);
    store_outputs(r, build_index(r, patch, vertices + 1, vertex), vertex);
    Block *merge = build_if_begin(
        &r->b, build2(&r->b, SpvOpIEqual, type_bool(module), vertex, const_u32(module, 0)));
    store_outputs(r, build_index(r, patch, vertices + 1, const_u32(module, vertices)), NULL);
    build_if_end(&r->b, merge);
}

/* The tessellator does not number its vertices, so their coordinates choose the record. */
static void capture_tessellated_vertex(Records *r)
{
    Module *module = r->b.module;
    Inst *f32 = type_float(module, 32);
    Inst *steps = const_f32(module, TESSELLATION_GRID - 1);
    wrap_entry_point(r);
    Inst *coordinates = build_input(r, SpvBuiltInTessCoord, type_vector(module, f32, 3));
    Inst *record = build_id(r, SpvBuiltInPrimitiveId);
    for (uint32_t axis = 0; axis < 2; axis++) {
        Inst *cell = build2(&r->b, SpvOpFMul, f32, build_extract(&r->b, coordinates, axis), steps);
        record = build_index(r, record, TESSELLATION_GRID,
                             build1(&r->b, SpvOpConvertFToU, type_u32(module), cell));
    }
    store_outputs(r, record, NULL);
    size_points(r, SpvExecutionModePointMode, SpvCapabilityTessellationPointSize);
}

static bool ends_strip(const Inst *inst)
{
    return inst->opcode == SpvOpEndPrimitive || inst->opcode == SpvOpEndStreamPrimitive;
}

static Inst *add_private_word(Module *module, uint32_t initial)
{
    return module_add_variable(module, SpvStorageClassPrivate, type_u32(module),
                               const_u32(module, initial));
}

/* The function being built is called before each vertex is emitted, and fills the invocation's next
 * record. Like the device, it ignores the vertices past the declared number. */
static void capture_emitted_vertices(Records *r, const Primitives *primitives)
{
    Builder *b = &r->b;
    Module *module = b->module;
    Inst *emitted = add_private_word(module, 0);
    Inst *stream = add_private_word(module, 0);
    Inst *starts_strip = add_private_word(module, true);
    InstList emits = collect_instructions(r->interface, emits_vertex);
    EACH(Inst, emit, emits) {
        Builder at = builder_before(emit);
        build_store(&at, stream,
                    emit->operand_count ? build_to_u32(&at, inst_arg(emit, 0))
                                        : const_u32(module, 0));
        build_call(&at, b->block->function, NULL, 0);
    }
    InstList ends = collect_instructions(r->interface, ends_strip);
    EACH(Inst, end, ends) {
        Builder at = builder_before(end);
        build_store(&at, starts_strip, const_u32(module, true));
    }

    Inst *vertex = build_load(b, emitted);
    Inst *most = const_u32(module, primitives->output_vertices);
    Block *merge = build_if_begin(b, build2(b, SpvOpULessThan, type_bool(module), vertex, most));
    Inst *primitive = build_id(r, SpvBuiltInPrimitiveId);
    Inst *invocation =
        build_index(r, primitive, primitives->invocations, build_id(r, SpvBuiltInInvocationId));
    store_outputs(r, build_index(r, invocation, primitives->output_vertices, vertex), NULL);
    store_in_record(r, build_load(b, stream), RECORD_STREAM);
    store_in_record(r, build_load(b, starts_strip), RECORD_STARTS_STRIP);
    /* Each point is a primitive of its own, whether or not the shader ends it. */
    bool makes_points =
        function_find_mode(r->interface->entry->function, SpvExecutionModeOutputPoints);
    build_store(b, starts_strip, const_u32(module, makes_points));
    build_store(b, emitted, build2(b, SpvOpIAdd, vertex->type, vertex, const_u32(module, 1)));
    build_if_end(b, merge);
    size_points(r, SpvExecutionModeOutputPoints, SpvCapabilityGeometryPointSize);
}

/* lavapipe can hang on a geometry shader that has no instruction to emit a vertex, so such a shader
 * gets one, which is not captured. */
static void emit_unseen_vertex(Records *r)
{
    wrap_entry_point(r);
    size_points(r, SpvExecutionModeOutputPoints, SpvCapabilityGeometryPointSize);
    build0(&r->b, SpvOpEmitVertex, NULL);
}

void capture_own_outputs(const Interface *interface, const Primitives *primitives, uint32_t binding)
{
    /* Another that shares an emit would come to use this one's outputs. */
    keep_only_entry_point(interface->entry);
    Records r = {.b = begin_procedure(interface->module), .interface = interface};
    r.buffer = add_word_buffer(interface->module, binding);
    if (interface->stage == STAGE_CONTROL)
        capture_patch(&r, primitives->output_vertices);
    else if (interface->stage == STAGE_EVALUATION)
        capture_tessellated_vertex(&r);
    else if (collect_instructions(interface, emits_vertex).count)
        capture_emitted_vertices(&r, primitives);
    else
        emit_unseen_vertex(&r);
}
