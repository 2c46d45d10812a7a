/* The generated stage that every draw has.
 *
 * A geometry shader stores a vertex shader's outputs before they are clipped or interpolated. A
 * vertex shader gives any other stage its inputs; only an evaluation shader gets them from
 * tessellation.c instead. Vulkan matches stages by declared type, so the
 * partner declares a twin of each variable. */
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "vk_runner/shaders/records.h"

enum {
    TRIANGLE = 3
};

static void capture_outputs(Records *r)
{
    Builder *b = &r->b;
    module_add_capability(b->module, SpvCapabilityGeometry);
    module_add_capability(b->module, SpvCapabilityGeometryPointSize);
    add_mode(b, SpvExecutionModeTriangles, NULL, 0);
    add_mode(b, SpvExecutionModeInvocations, &(uint32_t){TRIANGLE}, 1);
    add_mode(b, SpvExecutionModeOutputTriangleStrip, NULL, 0);
    add_mode(b, SpvExecutionModeOutputVertices, &(uint32_t){TRIANGLE}, 1);

    Inst *vertex = build_load_builtin(b, SpvBuiltInInvocationId, 1);
    Inst *first = build_times(b, build_load_builtin(b, SpvBuiltInPrimitiveId, 1), TRIANGLE);
    r->record_start =
        build_times(b, build2(b, SpvOpIAdd, vertex->type, first, vertex), RECORD_BYTES / 4);
    const Record *record = &r->interface->outputs;
    for (uint32_t i = 0; i < record->varyings.count; i++) {
        const Varying *varying = &record->varyings.items[i];
        store_in_record(r, build_load(b, build_twin_pointer(r, varying, vertex)), varying->offset);
    }
}

static void supply_inputs(Records *r)
{
    Builder *b = &r->b;
    decorate(b->module, r->buffer, SpvDecorationNonWritable);
    r->record_start =
        build_times(b, build_load_builtin(b, SpvBuiltInVertexIndex, 1), RECORD_BYTES / 4);
    if (r->interface->stage == STAGE_FRAGMENT) {
        Inst *vec4 = type_vector(b->module, type_float(b->module, 32), 4);
        build_store(b, add_builtin(b->module, SpvStorageClassOutput, SpvBuiltInPosition, vec4),
                    load_from_record(r, vec4, RECORD_POSITION));
    }
    const Record *record = &r->interface->inputs;
    for (uint32_t i = 0; i < record->varyings.count; i++)
        supply_varying(r, &record->varyings.items[i], NULL);
}

Spirv partner_shader(const Interface *interface, uint32_t binding)
{
    Context *context = interface->module->context;
    bool captures = interface->stage == STAGE_VERTEX;
    Records r = {
        .b = begin_shader(context, captures ? SpvExecutionModelGeometry : SpvExecutionModelVertex),
        .interface = interface,
        .twins.arena = &context->arena,
        .twin_vertices = TRIANGLE,
    };
    r.buffer = add_word_buffer(r.b.module, binding);
    if (captures)
        capture_outputs(&r);
    else if (interface->stage != STAGE_EVALUATION)
        supply_inputs(&r);
    return finish_shader(r.b.module);
}
