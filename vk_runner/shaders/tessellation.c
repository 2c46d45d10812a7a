/* The other half of a tessellation pipeline. A control shader gets an evaluation shader that does
 * nothing. An evaluation shader gets a control shader that supplies its inputs and fixed levels. */
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "vk_runner/shaders/records.h"

/* One of the two stages must make each of these choices, and they may not disagree. The first mode
 * of a row is taken if the module names none. */
static void agree_on_modes(const Builder *b, const Function *other)
{
    static const SpvExecutionMode choices[][3] = {
        {SpvExecutionModeTriangles, SpvExecutionModeQuads, SpvExecutionModeIsolines},
        {SpvExecutionModeSpacingEqual, SpvExecutionModeSpacingFractionalEven,
         SpvExecutionModeSpacingFractionalOdd},
        {SpvExecutionModeVertexOrderCw, SpvExecutionModeVertexOrderCw,
         SpvExecutionModeVertexOrderCcw},
    };
    for (size_t row = 0; row < COUNT_OF(choices); row++) {
        size_t chosen = COUNT_OF(choices[row]) - 1;
        while (chosen && !function_find_mode(other, choices[row][chosen]))
            chosen--;
        add_mode(b, choices[row][chosen], NULL, 0);
    }
}

static void set_levels(Builder *b, SpvBuiltIn builtin, const float *levels, uint32_t count)
{
    Module *module = b->module;
    Inst *type = type_array(module, type_float(module, 32), const_u32(module, count), 0);
    Inst *variable = add_builtin(module, SpvStorageClassOutput, builtin, type);
    decorate(module, variable, SpvDecorationPatch);
    for (uint32_t i = 0; i < count; i++)
        build_store(b, build_member_chain(b, variable, i), const_f32(module, levels[i]));
}

static void supply_varyings(Records *r, Inst *record, Inst *vertex)
{
    r->record_start = build_times(&r->b, record, RECORD_BYTES / 4);
    const Record *inputs = &r->interface->inputs;
    for (uint32_t i = 0; i < inputs->varyings.count; i++)
        if (inputs->varyings.items[i].is_per_vertex == (vertex != NULL))
            supply_varying(r, &inputs->varyings.items[i], vertex);
}

/* The buffer holds a record for each vertex, and then one for each patch. */
static void supply_patch(Records *r, const Primitives *patches)
{
    /* They all differ, so that reading the wrong one shows. They are so low that, under any
     * spacing, no two vertices share a cell of TESSELLATION_GRID. */
    static const float outer[] = {2, 3, 4, 1};
    static const float inner[] = {2.875F, 3.875F};
    Builder *b = &r->b;
    Module *module = b->module;
    decorate(module, r->buffer, SpvDecorationNonWritable);
    set_levels(b, SpvBuiltInTessLevelOuter, outer, COUNT_OF(outer));
    set_levels(b, SpvBuiltInTessLevelInner, inner, COUNT_OF(inner));
    Inst *patch = build_load_builtin(b, SpvBuiltInPrimitiveId, 1);
    Inst *vertex = build_load_builtin(b, SpvBuiltInInvocationId, 1);
    supply_varyings(r, build_multiply_add(b, patch, const_u32(module, patches->vertices), vertex),
                    vertex);
    Inst *all_vertices = const_u32(module, patches->count * patches->vertices);
    supply_varyings(r, build2(b, SpvOpIAdd, patch->type, all_vertices, patch), NULL);
}

Spirv tessellation_partner(const Interface *interface, const Primitives *patches, uint32_t binding)
{
    Context *context = interface->module->context;
    bool supplies = interface->stage == STAGE_EVALUATION;
    Records r = {
        .b = begin_shader(context, supplies ? SpvExecutionModelTessellationControl
                                            : SpvExecutionModelTessellationEvaluation),
        .interface = interface,
        .twins.arena = &context->arena,
        .twin_vertices = patches->vertices,
    };
    Module *module = r.b.module;
    module_add_capability(module, SpvCapabilityTessellation);
    module_add_capability(module, SpvCapabilityTessellationPointSize);
    agree_on_modes(&r.b, interface->entry->function);
    add_mode(&r.b, SpvExecutionModeOutputVertices, &patches->output_vertices, 1);
    if (supplies) {
        r.buffer = add_word_buffer(module, binding);
        supply_patch(&r, patches);
    } else {
        /* The control shader may have asked for points, which need a size. */
        Inst *one = const_f32(module, 1);
        build_store(
            &r.b, add_builtin(module, SpvStorageClassOutput, SpvBuiltInPointSize, one->type), one);
    }
    return finish_shader(module);
}
