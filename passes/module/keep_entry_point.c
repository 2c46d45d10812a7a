/* --keep-entry-point: removes the other entry points, the functions that nothing reaches any more,
 * and the globals that only those used. A global that nothing used before stays, as it would have
 * in a module with one entry point. The flag may be repeated: its first run then keeps all the
 * names.
 *
 * What is deleted "releases" the globals that it names. A released variable is deleted if nothing
 * else has it. A released type or constant is only unpinned: the writer keeps it if it is needed.
 */
#include "analysis/call_graph.h"
#include "ir/builtin.h"
#include "ir/debug_info.h"
#include "ir/grammar.h"
#include "passes/module/module_passes.h"

enum {
    MAX_NAMES_IN_MESSAGE = 12,
    DEBUG_ENTRY_FUNCTION = 2, /* the operand of DebugEntryPoint that is a DebugFunction */
};

typedef struct Dropper {
    Module *module;
    const Options *options;
    Map is_kept;        /* the functions and variables that a kept entry point or an export has */
    Map is_released;    /* globals */
    Map is_undefined;   /* each DebugFunction whose function is deleted */
    InstList unvisited; /* released globals whose own operands are not */
} Dropper;

static void require_entry_point(Module *module, const char *name)
{
    const char *others = "";
    uint32_t count = 0;
    EACH(EntryPoint, entry, module->entry_points) {
        if (strcmp(entry->name, name) == 0)
            return;
    }
    EACH(EntryPoint, entry, module->entry_points) {
        if (count++ < MAX_NAMES_IN_MESSAGE)
            others = context_format(module->context, "%s%s'%s' (%s)", others, *others ? ", " : "",
                                    entry->name, enumerant_name("ExecutionModel", entry->model));
    }
    if (count > MAX_NAMES_IN_MESSAGE)
        others =
            context_format(module->context, "%s and %u more", others, count - MAX_NAMES_IN_MESSAGE);
    context_fail(module->context, FAILURE_REFUSED, "no entry point '%s'; the module has %s", name,
                 count ? others : "none");
}

static void release(Dropper *d, Inst *def)
{
    def = inst_resolve(def);
    if (def && !inst_is_local(def) && def->opcode != SpvOpFunction && !inst_is_ext(def) &&
        !map_get(&d->is_released, def)) {
        map_put(&d->is_released, def, def);
        VEC_PUSH(d->module->scratch, d->unvisited, def);
    }
}

static void release_operands(Dropper *d, Inst *inst)
{
    release(d, inst->type);
    EACH_OPERAND(operand, inst)
        release(d, operand->def);
}

/* Returns whether there were any. */
static bool drop_other_entry_points(Dropper *d)
{
    Module *module = d->module;
    uint32_t count = module->entry_points.count, kept = 0;
    EACH(EntryPoint, entry, module->entry_points) {
        if (text_list_has(&d->options->kept_entry_points, entry->name)) {
            module->entry_points.items[kept++] = entry;
            continue;
        }
        EACH(Inst, variable, entry->interface)
            release(d, variable);
        if (--entry->function->entry_point_count)
            continue;
        EACH(Inst, mode, entry->function->modes) {
            release_operands(d, mode);
            inst_truncate(mode, 0);
        }
        entry->function->modes.count = 0;
    }
    module->entry_points.count = kept;
    return kept != count;
}

static void find_kept(Dropper *d)
{
    CallGraph *calls = call_graph_new(d->module);
    EACH_FUNCTION(root, d->module) {
        if (!function_is_entry_point(root) && !function_is_exported(root))
            continue;
        FunctionList tree = call_tree(calls, root);
        EACH(Function, function, tree)
            map_add(&d->is_kept, function);
    }
    EACH(EntryPoint, entry, d->module->entry_points) {
        EACH(Inst, listed, entry->interface) {
            if (inst_resolve(listed))
                map_add(&d->is_kept, inst_resolve(listed));
        }
    }
}

static void release_function(Dropper *d, Function *function)
{
    release_operands(d, &function->def);
    EACH_FUNCTION_INST(inst, function) {
        release_operands(d, inst);
        Inst *records = inst->debug_records;
        for (Inst *record = record_first(records); record; record = record_next(records, record)) {
            if (inst_debug_op(record) == DEBUG_FUNCTION_DEFINITION)
                map_add(&d->is_undefined, inst_arg(record, RECORD_LOCAL));
        }
    }
}

/* With them go the non-semantic instructions that describe them. */
static void delete_functions(Dropper *d)
{
    Module *module = d->module;
    InstList deleted = {0}, doomed = {0};
    EACH_FUNCTION(function, module) {
        if (map_get(&d->is_kept, function))
            continue;
        release_function(d, function);
        function_delete(function);
        VEC_PUSH(module->scratch, deleted, &function->def);
    }
    EACH(Inst, def, deleted) {
        EACH_USE(use, def)
            VEC_PUSH(module->scratch, doomed, use->user);
    }
    EACH_GLOBAL(global, module) {
        if (inst_debug_op(global) == DEBUG_ENTRY_POINT &&
            global->operand_count > DEBUG_ENTRY_FUNCTION &&
            map_get(&d->is_undefined, inst_arg(global, DEBUG_ENTRY_FUNCTION)))
            VEC_PUSH(module->scratch, doomed, global);
    }
    delete_nonsemantic(module, &doomed);
}

static bool has_workgroups(const Module *module)
{
    EACH(EntryPoint, entry, module->entry_points) {
        switch (entry->model) {
        case SpvExecutionModelGLCompute:
        case SpvExecutionModelKernel:
        case SpvExecutionModelTaskNV:
        case SpvExecutionModelMeshNV:
        case SpvExecutionModelTaskEXT:
        case SpvExecutionModelMeshEXT:
            return true;
        default:
            break;
        }
    }
    return false;
}

static bool must_stay(const Dropper *d, const Inst *global)
{
    return map_get(&d->is_kept, global) || is_workgroup_size_constant(global) ||
           has_decoration(global, SpvDecorationLinkageAttributes) ||
           (d->options->preserve_bindings && has_decoration(global, SpvDecorationBinding)) ||
           (d->options->preserve_spec_constants && has_decoration(global, SpvDecorationSpecId));
}

static void let_go_of_globals(Dropper *d)
{
    while (d->unvisited.count) {
        Inst *global = VEC_POP(d->unvisited);
        if (must_stay(d, global))
            continue;
        if (!inst_is_variable(global)) {
            release_operands(d, global);
            global->flags &= (uint16_t)~INST_PINNED;
        } else if (!global->uses) {
            release_operands(d, global);
            inst_delete(d->module, global);
        } else { /* its last user may be another variable's initializer, which releases it again */
            map_put(&d->is_released, global, NULL);
        }
    }
}

void keep_entry_point(const PassRun *run)
{
    if (strcmp(run->argument, run->options->kept_entry_points.items[0]) != 0)
        return;
    Module *module = run->module;
    Map empty = {.arena = module->scratch};
    Dropper d = {module, run->options, empty, empty, empty, {0}};
    EACH(const char, name, run->options->kept_entry_points)
        require_entry_point(module, name);
    if (!drop_other_entry_points(&d))
        return;
    find_kept(&d);
    delete_functions(&d);
    /* This constant sizes every entry point's workgroups without being used. */
    Inst *workgroup_size = find_workgroup_size_constant(module);
    if (workgroup_size && !has_workgroups(module)) {
        undecorate(module, workgroup_size, SpvDecorationBuiltIn);
        release(&d, workgroup_size);
    }
    let_go_of_globals(&d);
    trim_capabilities(run);
}
