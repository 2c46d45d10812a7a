/* --canonicalize-entry-point-io: for targets such as Metal, whose entry points take their inputs
 * as parameters and return their outputs. Each entry point becomes a small wrapper, which alone
 * touches Input and Output variables:
 *
 *     main() { color = f(uv); }    =>    main_inner(uv) { return {f(uv)}; }
 *                                        main() { color = main_inner(uv).color; }
 *
 * Every variable that is no builtin must have a Location. Those that cannot be moved stay where
 * they are (rewrite/ports.h). Last, interface structs are split (flatten.c).
 *
 * The fixed sample mask and the point size are stored by the wrapper alone, because the code
 * beneath it may be shared with a stage in which those builtins are invalid. */
#include "analysis/call_graph.h"
#include "ir/annotation.h"
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/legalize/io/flatten.h"
#include "passes/legalize/io/io_passes.h"
#include "rewrite/retype.h"

#define MAX_DISTANCES 32 /* devices have 8 */

/* A member of the returned struct: a written output, or a written member of its record. */
typedef struct Output {
    Port *port;
    uint32_t member;
} Output;

/* An old entry function, which several entry points may share. */
typedef struct Inner {
    Function *function;
    const char *name;
    Map touched;
    VEC(Output) outputs;
} Inner;

typedef struct Wrapper {
    EntryPoint *entry;
    Inner *inner;
    Inst *call;
} Wrapper;

typedef VEC(Wrapper *) WrapperList;

typedef struct Canonicalizer {
    Module *module;
    const Options *options;
    Ports ports;
    Map inners;   /* by function */
    Map wrappers; /* by function */
} Canonicalizer;

/* --- The inner function --- */

static Inst *load_output(Builder *b, Output output)
{
    Builtin place = {output.port->shadow, output.member};
    if (port_is_mask_word(output.port))
        return load_mask_word(b, place);
    return build_load(b, build_part_pointer(b, place));
}

static Inst *outputs_type(Module *module, const Inner *inner)
{
    uint32_t count = inner->outputs.count;
    Inst **members = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        Output output = inner->outputs.items[i];
        members[i] = type_pointee(output.port->shadow->type);
        if (output.member != WHOLE_VARIABLE)
            members[i] = inst_arg(members[i], output.member);
        else if (port_is_mask_word(output.port))
            members[i] = type_u32(module);
    }
    Inst *type = type_struct(module, members, count);
    inst_set_name(module, type, context_format(module->context, "%s_outputs", inner->name));
    for (uint32_t i = 0; i < count; i++) {
        Output output = inner->outputs.items[i];
        const char *name =
            output.member == WHOLE_VARIABLE
                ? inst_name(output.port->variable)
                : annotation_name(output.port->record->members[output.member].annotations);
        annotation_set_name(module, &type->members[i].annotations, name);
    }
    return type;
}

static void return_outputs(Module *module, const Inner *inner)
{
    Function *function = inner->function;
    Inst *type = outputs_type(module, inner);
    function->def.type = type;
    function_update_type(function);
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, inner->outputs.count);
    EACH_BLOCK(block, function) {
        if (block->last->opcode != SpvOpReturn)
            continue;
        Builder b = builder_before(block->last);
        for (uint32_t i = 0; i < inner->outputs.count; i++)
            parts[i] = load_output(&b, inner->outputs.items[i]);
        Inst *result = build_list(&b, SpvOpCompositeConstruct, type, parts, inner->outputs.count);
        inst_rewrite(module, block->last, SpvOpReturnValue, ARGS(ID(result)));
    }
}

static void list_outputs(Canonicalizer *c, Inner *inner, const EntryPoint *entry)
{
    EACH(Inst, listed, entry->interface) {
        Port *port = map_get(&c->ports.by_variable, listed);
        if (!port || !port->shadow)
            continue;
        uint32_t count = port->record ? port->record->operand_count : 1;
        for (uint32_t i = 0; i < count; i++) {
            Output output = {port, port->record ? i : WHOLE_VARIABLE};
            if (part_is_touched(&inner->touched, port, output.member))
                VEC_PUSH(c->module->scratch, inner->outputs, output);
        }
    }
}

static Inner *inner_of(Canonicalizer *c, const EntryPoint *entry)
{
    Function *function = entry->function;
    Inner *inner = map_get(&c->inners, function);
    if (inner)
        return inner;
    if (function->params.count || !function->first)
        context_fail(c->module->context, FAILURE_REFUSED,
                     "entry point '%s' takes parameters or has no body", entry->name);
    inner = NEW(c->module->scratch, Inner);
    *inner = (Inner){function, inst_name(&function->def) ? inst_name(&function->def) : entry->name,
                     .touched = touched_parts(&c->ports, function)};
    map_put(&c->inners, function, inner);
    list_outputs(c, inner, entry);
    if (inner->outputs.count)
        return_outputs(c->module, inner);
    return inner;
}

/* --- The wrapper --- */

static Inst *load_record(Builder *b, const Wrapper *wrapper, const Port *port, Inst *vertex,
                         Inst *type)
{
    Module *module = b->module;
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, type->operand_count);
    for (uint32_t i = 0; i < type->operand_count; i++) {
        if (!part_is_touched(&wrapper->inner->touched, port, i)) {
            parts[i] = const_zero(module, inst_arg(type, i));
            continue;
        }
        Inst *indices[] = {vertex, const_u32(module, i)};
        Inst *pointer = vertex ? build_chain(b, port->variable, indices, 2)
                               : build_member_chain(b, port->variable, i);
        parts[i] = convert_value(b, build_load(b, pointer), inst_arg(type, i));
    }
    return build_list(b, SpvOpCompositeConstruct, type, parts, type->operand_count);
}

/* Only what the code reads is loaded: reading ClipDistance, say, needs a capability. */
static Inst *load_input(Function *function, Inst *variable, void *data)
{
    Canonicalizer *c = data;
    const Wrapper *wrapper = map_get(&c->wrappers, function);
    if (!wrapper)
        return NULL;
    Module *module = c->module;
    const Port *port = map_get(&c->ports.by_variable, variable);
    Inst *type = plain_type(&c->ports, type_pointee(variable->type));
    Builder b = builder_before(wrapper->call);
    if (port_is_mask_word(port))
        return load_mask_word(&b, (Builtin){variable, WHOLE_VARIABLE});
    if (!part_is_touched(&wrapper->inner->touched, port, WHOLE_VARIABLE))
        return const_zero(module, type);
    if (!port->record)
        return convert_value(&b, build_load(&b, variable), type);
    if (!port->is_arrayed)
        return load_record(&b, wrapper, port, NULL, type);
    uint32_t count = type_element_count(type);
    Inst **vertices = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = load_record(&b, wrapper, port, const_u32(module, i), inst_arg(type, 0));
    return build_list(&b, SpvOpCompositeConstruct, type, vertices, count);
}

static Wrapper *wrap(Canonicalizer *c, EntryPoint *entry)
{
    Module *module = c->module;
    bool is_first = !map_get(&c->inners, entry->function);
    Inner *inner = inner_of(c, entry);
    Builder b = begin_procedure(module);
    Function *function = b.block->function;
    inst_set_name(module, &function->def, inner->name);
    EACH(Inst, mode, inner->function->modes)
        VEC_PUSH(module->arena, function->modes, clone_inst(module, mode));
    /* Reflection, such as clspv's, names the entry point by its function. */
    if (is_first)
        inst_replace_uses(&inner->function->def, &function->def);
    Wrapper *wrapper = NEW(module->scratch, Wrapper);
    *wrapper = (Wrapper){entry, inner, build_call(&b, inner->function, NULL, 0)};
    entry_point_set_function(entry, function);
    map_put(&c->wrappers, function, wrapper);
    return wrapper;
}

static void retire_entry_function(Module *module, const Inner *inner)
{
    EACH(Inst, mode, inner->function->modes)
        inst_truncate(mode, 0);
    inner->function->modes.count = 0;
    inst_set_name(module, &inner->function->def,
                  context_format(module->context, "%s_inner", inner->name));
}

static bool holds_distances(Output output)
{
    const Port *port = output.port;
    const Annotation *list = output.member == WHOLE_VARIABLE
                                 ? port->variable->annotations
                                 : port->record->members[output.member].annotations;
    return annotation_is_builtin(list, SpvBuiltInClipDistance) ||
           annotation_is_builtin(list, SpvBuiltInCullDistance);
}

/* In Metal the distances are a plain array, which cannot be assigned whole. */
static void store_output(Builder *b, Output output, Inst *value)
{
    Inst *pointer = build_part_pointer(b, (VariablePart){output.port->variable, output.member});
    value = convert_value(b, value, type_pointee(pointer->type));
    uint32_t count = type_is_array(value->type) ? type_element_count(value->type) : 0;
    if (!count || count > MAX_DISTANCES || !holds_distances(output)) {
        build_store(b, pointer, value);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Inst *element = build_extract(b, value, i);
        build_store(b, build_member_chain(b, pointer, i), element);
    }
}

/* Returns the word of a one-word SampleMask, which is left for the caller to store. */
static Inst *store_outputs(Builder *b, const Wrapper *wrapper)
{
    Inst *mask_word = NULL;
    for (uint32_t i = 0; i < wrapper->inner->outputs.count; i++) {
        Output output = wrapper->inner->outputs.items[i];
        Inst *value = build_extract(b, wrapper->call, i);
        if (port_is_mask_word(output.port))
            mask_word = value;
        else
            store_output(b, output, value);
    }
    return mask_word;
}

/* --- The additions --- */

static Inst *builtin_type(Builtin builtin)
{
    Inst *type = type_pointee(builtin.variable->type);
    return builtin.member == WHOLE_VARIABLE ? type : inst_arg(type, builtin.member);
}

/* The builtin's part of its variable's initializer, or NULL. */
static Inst *initial_value(Module *module, Builtin builtin)
{
    Inst *initializer = variable_initializer(builtin.variable);
    if (!initializer || builtin.member == WHOLE_VARIABLE)
        return initializer;
    return const_element(module, initializer, builtin.member);
}

/* Where the code writes the builtin; NULL if it never does. */
static Inst *written_home(const Canonicalizer *c, const Wrapper *wrapper, Builtin builtin)
{
    const Port *port = map_get(&c->ports.by_variable, builtin.variable);
    if (!port || !part_is_touched(&wrapper->inner->touched, port, builtin.member))
        return NULL;
    return port->shadow ? port->shadow : port->variable;
}

static void check_builtin_type(Module *module, Builtin builtin, const Inst *scalar, SpvOp expected)
{
    if (scalar->opcode != expected || type_width(scalar) != 32)
        context_fail(module->context, FAILURE_REFUSED, "%s has the wrong type for its builtin",
                     inst_describe(module, builtin.variable));
}

/* On paths that do not write the mask it counts as all ones. */
static void store_fixed_mask(Canonicalizer *c, Builder *b, const Wrapper *wrapper, Inst *word)
{
    Module *module = c->module;
    Inst *one_word = type_array(module, type_u32(module), const_u32(module, 1), 0);
    Builtin mask =
        require_builtin(wrapper->entry, SpvStorageClassOutput, SpvBuiltInSampleMask, one_word);
    Inst *type = builtin_type(mask);
    check_builtin_type(module, mask, type_is_array(type) ? inst_arg(type, 0) : type, SpvOpTypeInt);
    Inst *fixed = const_u32(module, c->options->fixed_sample_mask);
    Inst *home = written_home(c, wrapper, mask);
    bool is_initialized = variable_initializer(mask.variable);
    if (home && !is_initialized) {
        Builder first = builder_at_start(wrapper->call->block);
        store_mask_word(&first, (Builtin){home, mask.member}, const_u32(module, UINT32_MAX));
    }
    if (!word && (home || is_initialized))
        word = load_mask_word(b, mask);
    store_mask_word(b, mask, word ? build2(b, SpvOpBitwiseAnd, word->type, word, fixed) : fixed);
}

/* A zero initializer only clears the variable; any other supplies the size. */
static void store_point_size(Canonicalizer *c, Builder *b, const Wrapper *wrapper)
{
    Module *module = c->module;
    Builtin size = require_builtin(wrapper->entry, SpvStorageClassOutput, SpvBuiltInPointSize,
                                   type_float(module, 32));
    check_builtin_type(module, size, builtin_type(size), SpvOpTypeFloat);
    const Inst *initial = initial_value(module, size);
    if (initial && !(inst_is_constant(initial) && const_bits(initial) == 0))
        return;
    Inst *home = written_home(c, wrapper, size);
    Builder first = builder_at_start(wrapper->call->block);
    b = home ? &first : b;
    Inst *pointer = build_part_pointer(b, (Builtin){home ? home : size.variable, size.member});
    build_store(b, pointer, const_f32(module, 1));
}

static void finish_wrapper(Canonicalizer *c, const Wrapper *wrapper)
{
    const Options *options = c->options;
    EntryPoint *entry = wrapper->entry;
    Builder b = builder_before(wrapper->call->block->last);
    Inst *word = store_outputs(&b, wrapper);
    if (entry->model == SpvExecutionModelFragment && options->has_fixed_sample_mask &&
        options->fixed_sample_mask != UINT32_MAX)
        store_fixed_mask(c, &b, wrapper, word);
    else if (word)
        store_mask_word(&b, find_builtin(entry, SpvStorageClassOutput, SpvBuiltInSampleMask), word);
    if (entry->model == SpvExecutionModelVertex && options->emit_vertex_point_size)
        store_point_size(c, &b, wrapper);
}

/* --- Entry points that are wrappers already --- */

static bool belongs_in_wrapper(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpLoad:
    case SpvOpStore: {
        SpvStorageClass storage = type_storage(inst_arg(inst, 0)->type);
        bool stores_default = inst->opcode == SpvOpStore && inst_is_constant(inst_arg(inst, 1));
        return storage_is_interface(storage) || storage == SpvStorageClassUniformConstant ||
               stores_default;
    }
    case SpvOpVariable:
    case SpvOpAccessChain:
    case SpvOpCompositeExtract:
    case SpvOpCompositeConstruct:
    case SpvOpBitcast:
    case SpvOpBitwiseAnd:
    case SpvOpReturn:
        return true;
    default:
        return false;
    }
}

/* The one call of an entry function that does all the interface's traffic and nothing else. */
static Inst *wrapped_call(const Canonicalizer *c, const Function *function)
{
    if (function->block_count != 1 || function->first->last->opcode != SpvOpReturn)
        return NULL;
    Inst *call = NULL;
    EACH_INST(inst, function->first) {
        if (inst->opcode == SpvOpFunctionCall && !call)
            call = inst;
        else if (!belongs_in_wrapper(inst))
            return NULL;
    }
    FunctionList callees = call ? call_tree(c->ports.calls, call_target(call)) : (FunctionList){0};
    EACH(Function, callee, callees) {
        if (touches_movable_port(&c->ports, callee))
            return NULL;
    }
    return call;
}

/* Finds nothing unless every entry point has a wrapper of its own, as after an earlier run. */
static WrapperList find_wrappers(Canonicalizer *c)
{
    Module *module = c->module;
    WrapperList wrappers = {0};
    Map is_taken = {.arena = module->scratch};
    EACH(EntryPoint, entry, module->entry_points) {
        Inst *call = wrapped_call(c, entry->function);
        if (!call || !map_add(&is_taken, call))
            return (WrapperList){0};
        Wrapper *wrapper = NEW(module->scratch, Wrapper);
        *wrapper = (Wrapper){entry, NEW(module->scratch, Inner), call};
        wrapper->inner->touched = touched_parts(&c->ports, entry->function);
        VEC_PUSH(module->scratch, wrappers, wrapper);
    }
    return wrappers;
}

static WrapperList make_wrappers(Canonicalizer *c)
{
    Module *module = c->module;
    EACH(Port, port, c->ports.all) {
        if (!port->is_direct && !port_is_input(port))
            shadow_output(&c->ports, port);
    }
    WrapperList wrappers = {0};
    EACH(EntryPoint, entry, module->entry_points)
        VEC_PUSH(module->scratch, wrappers, wrap(c, entry));
    EACH(Wrapper, wrapper, wrappers)
        retire_entry_function(module, wrapper->inner);

    Threader threader = threader_new(module, load_input, c);
    EACH(Port, port, c->ports.all) {
        if (!port->is_direct && port_is_input(port))
            thread_input(&c->ports, port, &threader);
    }
    thread_finish(&threader);
    return wrappers;
}

void canonicalize_entry_point_io(const PassRun *run)
{
    Module *module = run->module;
    /* SPIRV-Cross fails on unreachable stores once their function is a callee. */
    EACH(EntryPoint, entry, module->entry_points) {
        if (entry->function->first)
            cfg_remove_unreachable(entry->function);
    }
    Map empty = {.arena = module->scratch};
    Canonicalizer c = {module, run->options, ports_find(module), empty, empty};
    WrapperList wrappers = find_wrappers(&c);
    if (!wrappers.count)
        wrappers = make_wrappers(&c);
    EACH(Wrapper, wrapper, wrappers)
        finish_wrapper(&c, wrapper);
    flatten_ports(&c.ports);
    module_update_interfaces(module);
}
