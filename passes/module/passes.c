/* The flags for a module's declarations and annotations, and the passes that take a few lines. */
#include "analysis/call_graph.h"
#include "analysis/variables.h"
#include "ir/annotation.h"
#include "ir/walk.h"
#include "passes/module/module_passes.h"
#include "rewrite/interface.h"

static void run_compact_ids(const PassRun *run)
{
    run->report->canonical_ids = false;
    run->report->id_order = (InstList){0};
}

static void run_canonicalize_ids(const PassRun *run)
{
    run->report->canonical_ids = true;
    run->report->id_order = canonical_id_order(run->module);
}

static void run_remove_duplicates(const PassRun *run)
{
    remove_duplicates(run->module, true);
}

/* Reading has spread the groups over their targets, so this stands for no pass at all. */
static TextList expand_flatten_decorations(const PassRun *run)
{
    (void)run;
    return (TextList){0};
}

static void run_remove_dont_inline(const PassRun *run)
{
    EACH_FUNCTION(function, run->module)
        function->def.operands[0].literal &= ~(uint32_t)SpvFunctionControlDontInlineMask;
}

static bool stays_listed(const PassRun *run, const Inst *variable)
{
    SpvStorageClass storage = variable_storage(variable);
    if (variable_acts_unused(run->module, variable))
        return true;
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        return run->options->preserve_interface;
    return run->options->preserve_bindings && has_decoration(variable, SpvDecorationBinding);
}

static void run_remove_unused_interface_variables(const PassRun *run)
{
    Module *module = run->module;
    CallGraph *calls = call_graph_new(module);
    EACH(EntryPoint, entry, module->entry_points) {
        InstList globals = call_tree_globals(calls, entry->function);
        Walk used = walk_begin(module);
        EACH(Inst, variable, globals)
            walk_mark(used, variable);
        InstList listed = entry->interface;
        entry->interface.count = 0;
        EACH(Inst, reference, listed) {
            Inst *variable = inst_resolve(reference);
            if (variable && inst_is_variable(variable) &&
                (walk_has(used, variable) || stays_listed(run, variable)))
                entry->interface.items[entry->interface.count++] = variable;
        }
    }
    module_update_interfaces(module);
}

static void run_switch_descriptor_set(const PassRun *run)
{
    Binding pair = {0};
    parse_binding(run->argument, &pair);
    EACH_GLOBAL(inst, run->module) {
        uint32_t set = 0;
        if (decoration_value(inst, SpvDecorationDescriptorSet, &set) && set == pair.set)
            decorate_with(run->module, inst, SpvDecorationDescriptorSet, pair.binding);
    }
    BindingRefs reported = reported_bindings(run->module, run->report);
    EACH(Binding, binding, reported) {
        if (binding->set == pair.set)
            binding->set = pair.binding;
    }
}

static const Pass passes[] = {
    {.flag = "--strip-debug",
     .help = "Remove names, source text, lines and debug information",
     .run = strip_debug,
     .properties = PASS_COMMUTES},
    {.flag = "--strip-nonsemantic",
     .help = "Remove non-semantic instructions and HLSL's reflection decorations",
     .run = strip_nonsemantic},
    {.flag = "--strip-reflect",
     .help = "The older name of --strip-nonsemantic",
     .run = strip_nonsemantic},
    {.flag = "--compact-ids",
     .help = "Number the ids densely, as is done unless --canonicalize-ids is given",
     .run = run_compact_ids,
     .properties = PASS_OPTIONAL | PASS_COMMUTES},
    {.flag = "--canonicalize-ids",
     .help = "Derive ids from what they name, so that related shaders compress together",
     .run = run_canonicalize_ids,
     .properties = PASS_OPTIONAL},
    {.flag = "--remove-duplicates",
     .help = "Merge equal structs, imports and decorations",
     .run = run_remove_duplicates,
     .properties = PASS_OPTIONAL | PASS_REPAIRS},
    {.flag = "--unify-const",
     .help = "Merge equal constants, and equal expressions of specialization constants",
     .run = unify_spec_constants,
     .properties = PASS_OPTIONAL},
    {.flag = "--eliminate-dead-members",
     .help = "Remove the struct members that nothing reads",
     .run = eliminate_dead_members,
     .properties = PASS_OPTIONAL},
    {.flag = "--flatten-decorations",
     .help = "Replace decoration groups with plain decorations, as reading always does",
     .expand = expand_flatten_decorations},
    {.flag = "--trim-capabilities",
     .help = "Remove capabilities and extensions that the module does not need",
     .run = trim_capabilities,
     .properties = PASS_OPTIONAL},
    {.flag = "--remove-dont-inline",
     .help = "Clear DontInline on every function",
     .run = run_remove_dont_inline},
    {.flag = "--remove-unused-interface-variables",
     .help = "List in each entry point only the variables that it uses",
     .run = run_remove_unused_interface_variables,
     .properties = PASS_REPAIRS | PASS_CHANGES_INTERFACE},
    {.flag = "--keep-entry-point",
     .argument = "NAME",
     .help = "Remove the other entry points, and all that only they use; may be repeated",
     .run = keep_entry_point,
     .properties = PASS_NEEDS_ARGUMENT | PASS_CHANGES_INTERFACE},
    {.flag = "--switch-descriptorset",
     .argument = "FROM:TO",
     .help = "Move the resources of one descriptor set to another",
     .run = run_switch_descriptor_set,
     .accepts = accepts_binding, /* FROM:TO has the syntax of SET:BINDING */
     .properties = PASS_NEEDS_ARGUMENT | PASS_ADDS_BINDINGS},
    {.flag = "--fix-opextinst-opcodes",
     .help = "Use OpExtInstWithForwardRefsKHR exactly where an instruction refers ahead",
     .run = fix_ext_inst_opcodes,
     .properties = PASS_REPAIRS},
    {.flag = "--spread-volatile-semantics",
     .help = "Make reads volatile for the builtins that change during an invocation",
     .run = spread_volatile_semantics,
     .properties = PASS_REPAIRS},
};

const PassGroup module_passes = {"Module clean-up", passes, COUNT_OF(passes)};
