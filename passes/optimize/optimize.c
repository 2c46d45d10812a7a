/* The order in which the optimizer takes a module's functions; pipeline.c has what it does to each.
 *
 * A function with several callers is cleaned before them, so that they copy clean code. A function
 * with one caller is not cleaned at all: its body moves into the caller and is cleaned there, once.
 * Cleaning it first would be quadratic in the length of a call chain. */
#include "analysis/call_graph.h"
#include "ir/capability.h"
#include "passes/optimize/optimizer.h"
#include "passes/optimize/steps.h"
#include "rewrite/zeros.h"

const Mechanisms all_mechanisms = {.inline_calls = true,
                                   .inline_early_returns = true,
                                   .localize = true,
                                   .split = true,
                                   .promote = true,
                                   .promote_with_phis = true,
                                   .array_copies = true,
                                   .narrow_loads = true,
                                   .fold = true,
                                   .propagate = true,
                                   .prune = true,
                                   .merge_chains = true,
                                   .number_in_block = true,
                                   .number = true,
                                   .share = true,
                                   .fuse = true,
                                   .forward = true,
                                   .hoist = true,
                                   .sweep_values = true,
                                   .sweep = true,
                                   .dead_functions = true,
                                   .dead_variables = true,
                                   .dead_constants = true,
                                   .dead_types = true,
                                   .join = true,
                                   .select = true,
                                   .unwrap = true,
                                   .unroll = true,
                                   .sink = true,
                                   .unreachable = true};

const Mechanisms dead_code_mechanisms = {.sweep = true,
                                         .dead_functions = true,
                                         .dead_variables = true,
                                         .dead_constants = true,
                                         .dead_types = true};

static void optimize_once(Optimizer *o, Function *function, bool is_entry)
{
    if (inst_is_dead(&function->def) || !function->first || map_get(&o->finished, function))
        return;
    map_put(&o->finished, function, function);
    optimize_function(o, function, is_entry);
    if (function->def.uses && is_harmless(o, function))
        map_put(&o->harmless, function, function);
}

static void optimize_functions(Optimizer *o)
{
    Module *module = o->module;
    bool has_several = module->first_function != module->last_function;
    FunctionList order = has_several ? functions_callees_first(module) : (FunctionList){0};
    EACH(Function, function, order) {
        const Inst *def = &function->def;
        bool will_move =
            inst_has_one_use(def) && can_inline(o, function) && !keeps_early_return(o, function);
        if (def->uses && !will_move)
            optimize_once(o, function, false);
    }
    EACH(EntryPoint, entry, module->entry_points)
        optimize_once(o, entry->function, !entry->function->def.uses);
    while (order.count) /* exports, and whatever could not move after all */
        optimize_once(o, VEC_POP(order), false);
    if (module->first_function)
        optimize_once(o, module->first_function, false);
}

static bool edits_code(Mechanisms may)
{
    may.dead_functions = may.dead_variables = may.dead_constants = false;
    return memcmp(&may, &(Mechanisms){0}, sizeof may) != 0;
}

/* Whether cleaning has left a function with one call, after it was kept for having several. */
static bool lost_calls(Optimizer *o)
{
    delete_uncalled_functions(o);
    EACH_FUNCTION(function, o->module) {
        if (inst_has_one_use(&function->def) && can_inline(o, function))
            return true;
    }
    return false;
}

const char *obstacle_to_optimizing(Module *module)
{
    if (!module_is_shader(module))
        return "the module lacks the Shader capability";
    EACH_FUNCTION(function, module) {
        if (function->block_count > 1 && lacks_selection_merge(function))
            return "a selection has no merge block";
    }
    return NULL;
}

void optimize_module(Module *module, const Options *options, OptimizePlan plan)
{
    const char *obstacle = obstacle_to_optimizing(module);
    if (obstacle) {
        context_warn(module->context, "not optimized: %s", obstacle);
        return;
    }
    Optimizer o = {
        .module = module,
        .options = options,
        .plan = plan,
        .growth_limit = plan.legality ? plan.legality->optional_growth : plan.growth_limit,
        .survey = survey_module(module),
        .finished.arena = module->arena,
        .harmless.arena = module->arena,
        .callee_uses.arena = module->arena,
        .hoisted.arena = module->arena,
    };
    folder_init(&o.folder, module, options->strict_float);
    uint32_t last_input_index = module->inst_count;
    bool has_float_modes = states_float_modes(module);
    if (plan.may.dead_functions)
        delete_uncalled_functions(&o);
    if (edits_code(plan.may))
        optimize_functions(&o);
    if (plan.goal == GOAL_SIZE && lost_calls(&o)) {
        o.finished = (Map){.arena = module->arena};
        optimize_functions(&o);
    }
    if (plan.may.sweep && run_step(&o, NULL, delete_unread_stores, "delete_unread_stores")) {
        EACH(Function, function, o.lost_stores)
            clean_function(&o, function);
    }
    if (plan.may.dead_functions)
        delete_uncalled_functions(&o);
    EACH_FUNCTION(function, module)
        finish_function(&o, function);
    sweep_globals(&o);
    if (module->shuns_undef)
        replace_undefs(module);
    if (has_float_modes)
        keep_new_carriers_exact(module, last_input_index);
    warn_of_undone_work(&o);
}
