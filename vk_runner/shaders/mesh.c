/* Turns a mesh or task shader into a compute shader that stores what it would have handed on.
 *
 * A mesh shader may not read its outputs, and a fragment shader sees only those that cover a
 * sample. But both stages run in workgroups, and their outputs and payload are shared within one,
 * so those variables become workgroup memory:
 *
 *     main() { SetMeshOutputs(v, p); ... }     inner() { counts = (v, p); ... }
 *                                              main() {
 *                                                  if (first invocation) fill the payload;
 *                                                  barrier; inner(); barrier;
 *                                                  if (first invocation) store counts and outputs;
 *                                              }
 */
#include "ir/annotation.h"
#include "ir/constant.h"
#include "rewrite/interface.h"
#include "vk_runner/shaders/records.h"

enum {
    VERTICES,
    PRIMITIVES,
    MAX_COUNTS = 3 /* a task shader's */
};

typedef struct {
    Records r;
    Inst *counts[MAX_COUNTS]; /* Private variables */
} Mesh;

/* It does in the entry point, and in a procedure that is only ever called last on the way there. */
static bool return_ends_invocation(const Interface *interface, const Function *function)
{
    if (function == interface->entry->function)
        return true;
    EACH_USE(use, &function->def) {
        const Inst *call = use->user;
        if (call->opcode == SpvOpFunctionCall &&
            (call->type->opcode != SpvOpTypeVoid || call->next->opcode != SpvOpReturn ||
             !return_ends_invocation(interface, call->block->function)))
            return false;
    }
    return true;
}

static void replace_count_setter(const Mesh *m, Inst *inst)
{
    Module *module = m->r.b.module;
    Builder b = builder_before(inst);
    for (uint32_t i = 0; i < MIN(inst->operand_count, MAX_COUNTS); i++)
        build_store(&b, m->counts[i], build_to_u32(&b, inst_arg(inst, i)));
    if (inst->opcode == SpvOpSetMeshOutputsEXT) {
        inst_delete(module, inst);
        return;
    }
    const Function *function = inst->block->function;
    if (!return_ends_invocation(m->r.interface, function))
        cannot_bind(m->r.interface, &function->def, "emits tasks, but code follows its call");
    inst_rewrite(module, inst, SpvOpReturn, NULL, 0);
}

static bool sets_counts(const Inst *inst)
{
    return inst->opcode == SpvOpSetMeshOutputsEXT || inst->opcode == SpvOpEmitMeshTasksEXT;
}

static Block *begin_first_invocation(Records *r)
{
    Inst *index = build_id(r, SpvBuiltInLocalInvocationIndex);
    return build_if_begin(&r->b, build2(&r->b, SpvOpIEqual, type_bool(r->b.module), index,
                                        const_u32(r->b.module, 0)));
}

static Inst *begin_loop(Builder *b, Inst *count)
{
    return build_for_begin(b, const_u32(b->module, 0), count, const_u32(b->module, 1));
}

static Inst *declared_length(const Records *r, const Varying *output)
{
    return const_u32(r->b.module,
                     element_count(r->interface, type_pointee(output->variable->type)));
}

/* Fills the payload. A primitive is kept unless the shader says otherwise. */
static void initialize(Records *r)
{
    Builder *b = &r->b;
    const Interface *interface = r->interface;
    r->record_start = const_u32(b->module, 0);
    for (uint32_t i = 0; i < interface->inputs.varyings.count; i++) {
        const Varying *input = &interface->inputs.varyings.items[i];
        Inst *value = load_from_record(r, input->type, input->offset);
        build_store(b, build_varying_pointer(b, input->variable, input, NULL), value);
    }
    for (uint32_t i = 0; i < interface->outputs.varyings.count; i++) {
        const Varying *output = &interface->outputs.varyings.items[i];
        if (!output->is_per_vertex || output->offset != RECORD_IS_CULLED)
            continue;
        Inst *at = begin_loop(b, declared_length(r, output));
        build_store(b, build_varying_pointer(b, output->variable, output, at),
                    const_bool(b->module, false));
        build_for_end(b, at);
    }
}

static bool is_per_primitive(const Varying *output)
{
    return output->offset >= RECORD_BYTES ||
           interface_has_decoration(output->variable, SpvDecorationPerPrimitiveEXT);
}

/* Stores the elements of an output that lie within the count that the shader set. */
static void store_elements(Mesh *m, const Varying *output, Inst *start)
{
    Records *r = &m->r;
    Builder *b = &r->b;
    Inst *limits[] = {build_load(b, m->counts[is_per_primitive(output) ? PRIMITIVES : VERTICES]),
                      declared_length(r, output)};
    Inst *at = begin_loop(b, build_glsl(b, GLSLstd450UMin, start->type, limits, 2));
    r->record_start = build_multiply_add(b, at, const_u32(b->module, LONG_RECORD_BYTES / 4), start);
    store_in_record(r, build_load(b, build_varying_pointer(b, output->variable, output, at)),
                    MESH_HEADER_BYTES + output->offset);
    build_for_end(b, at);
}

static void store_workgroup(Mesh *m, const uint32_t groups[3], uint32_t stride)
{
    Records *r = &m->r;
    Builder *b = &r->b;
    Inst *start = build_times(b, build_position(r, SpvBuiltInWorkgroupId, groups), stride / 4);
    r->record_start = start;
    for (uint32_t i = 0; i < MAX_COUNTS; i++)
        store_in_record(r, build_load(b, m->counts[i]), 4 * i);
    const Record *outputs = &r->interface->outputs;
    for (uint32_t i = 0; i < outputs->varyings.count; i++) {
        const Varying *output = &outputs->varyings.items[i];
        if (output->is_per_vertex)
            store_elements(m, output, start);
        else if (MESH_HEADER_BYTES + output->offset < stride)
            store_in_record(r,
                            build_load(b, build_varying_pointer(b, output->variable, output, NULL)),
                            MESH_HEADER_BYTES + output->offset);
    }
}

/* Gives the pointers derived from this one its storage class. */
static void spread_storage(Module *module, const Inst *pointer)
{
    EACH_USE(use, pointer) {
        Inst *user = use->user;
        if (!inst_is_access_chain(user) && user->opcode != SpvOpCopyObject)
            continue;
        user->type = type_pointer(module, type_storage(pointer->type), type_pointee(user->type));
        spread_storage(module, user);
    }
}

static void move_variable(Module *module, Inst *variable, SpvStorageClass storage, Inst *initial)
{
    Inst *moved = module_add_variable(module, storage, type_pointee(variable->type), initial);
    inst_replace(module, variable, moved);
    spread_storage(module, moved);
}

/* Builtins and locations are allowed only in a stage's interface. */
static void make_plain(Inst *type)
{
    while (type_is_array(type))
        type = inst_arg(type, 0);
    if (type->opcode != SpvOpTypeStruct)
        return;
    type->flags &= ~STRUCT_BLOCK;
    for (uint32_t i = 0; i < type->operand_count; i++)
        type->members[i].annotations = NULL;
}

/* The entry point's list has the unused variables too, which a compute shader may not name either.
 */
static void move_variables(const Interface *interface)
{
    Module *module = interface->module;
    InstList listed = interface->entry->interface;
    interface->entry->interface = (InstList){0};
    EACH(Inst, variable, listed) {
        SpvStorageClass storage = variable_storage(variable);
        Inst *type = type_pointee(variable->type);
        if (storage == SpvStorageClassOutput)
            make_plain(type);
        if (storage == SpvStorageClassOutput || storage == SpvStorageClassTaskPayloadWorkgroupEXT)
            move_variable(module, variable, SpvStorageClassWorkgroup, NULL);
        else if (annotation_is_builtin(variable->annotations, SpvBuiltInDrawIndex) ||
                 annotation_is_builtin(variable->annotations, SpvBuiltInViewIndex))
            move_variable(module, variable, SpvStorageClassPrivate, const_scalar(module, type, 1));
    }
}

static bool describes_mesh(const Inst *mode)
{
    uint32_t kind = inst_literal(mode, 0);
    return kind == SpvExecutionModeOutputVertices || kind == SpvExecutionModeOutputPrimitivesEXT ||
           kind == SpvExecutionModeOutputPoints || kind == SpvExecutionModeOutputLinesEXT ||
           kind == SpvExecutionModeOutputTrianglesEXT;
}

/* The module's other entry points go, since they may share the variables that moved. */
static void become_compute(Module *module, EntryPoint *entry)
{
    InstList modes = {0};
    EACH(Inst, mode, entry->function->modes)
        if (!describes_mesh(mode))
            VEC_PUSH(module->arena, modes, mode);
    keep_only_entry_point(entry);
    entry->function->modes = modes;
    entry->model = SpvExecutionModelGLCompute;
}

void recast_as_compute(const Interface *interface, uint32_t input_binding, uint32_t output_binding,
                       const uint32_t groups[3], uint32_t stride)
{
    Module *module = interface->module;
    Mesh m = {.r = {.b = begin_procedure(module), .interface = interface}};
    Records *r = &m.r;
    for (uint32_t i = 0; i < MAX_COUNTS; i++)
        m.counts[i] = module_add_variable(module, SpvStorageClassPrivate, type_u32(module),
                                          const_u32(module, 0));
    InstList setters = collect_instructions(interface, sets_counts);
    EACH(Inst, setter, setters)
        replace_count_setter(&m, setter);

    r->buffer = add_word_buffer(module, input_binding);
    Block *merge = begin_first_invocation(r);
    initialize(r);
    build_if_end(&r->b, merge);
    build_workgroup_barrier(&r->b);
    wrap_entry_point(r);
    build_workgroup_barrier(&r->b);
    r->buffer = add_word_buffer(module, output_binding);
    merge = begin_first_invocation(r);
    store_workgroup(&m, groups, stride);
    build_if_end(&r->b, merge);

    move_variables(interface);
    become_compute(module, interface->entry);
}
