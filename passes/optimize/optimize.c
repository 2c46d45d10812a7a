/* The optimizer's driver.
 *
 * A function with several callers is cleaned before them, so that they copy clean code. A function
 * with one caller is not cleaned at all: its body moves into the caller and is cleaned there, once.
 * Cleaning it first would be quadratic in the length of a call chain. */
#include "analysis/call_graph.h"
#include "analysis/variables.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/image.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

enum {
    /* Most functions settle in one round. Each level of a loop nest takes one more. */
    MAX_ROUNDS = 12,
    MAX_STAGES = 64, /* more than exist */
    SIMPLIFYING = OPT_FOLD | OPT_PRUNE | OPT_CHAINS | OPT_NUMBER_IN_BLOCK | OPT_NUMBER |
                  OPT_FORWARD | OPT_HOIST,
};

static void add_stage(Optimizer *o, SpvExecutionModel model)
{
    for (uint32_t i = 0; i < o->stages.count; i++) {
        if (o->stages.items[i] == model)
            return;
    }
    if (o->stages.count < MAX_STAGES)
        VEC_PUSH(o->module->arena, o->stages, model);
}

static void survey_stages(Optimizer *o)
{
    /* Exported code may run anywhere, and between them these two have every input that changes. */
    if (module_has_capability(o->module, SpvCapabilityLinkage)) {
        add_stage(o, SpvExecutionModelFragment);
        add_stage(o, SpvExecutionModelIntersectionKHR);
    }
    EACH(EntryPoint, entry, o->module->entry_points)
        add_stage(o, entry->model);
}

static void survey_globals(Optimizer *o)
{
    EACH_GLOBAL(inst, o->module) {
        if (inst->opcode == SpvOpTypeImage) {
            o->has_images = true;
        } else if (inst->opcode == SpvOpTypeStruct) {
            o->has_volatile |= (inst->contents & (CONTAINS_VOLATILE | CONTAINS_COHERENT)) != 0;
        } else if (inst_is_variable(inst)) {
            o->has_volatile |= memory_qualifiers(inst->annotations) != 0;
            o->has_private |= variable_storage(inst) == SpvStorageClassPrivate;
            o->has_pointer_initializers |=
                inst->operand_count > 1 &&
                inst_is_variable(inst_arg(inst, inst->operand_count - 1));
        }
    }
    EACH_FUNCTION(function, o->module) {
        EACH(Inst, param, function->params)
            o->has_volatile |= memory_qualifiers(param->annotations) != 0;
    }
    o->has_aliased_workgroups = workgroup_blocks_overlap(o->module);
}

/* Shows a stage's work to whoever watches, and passes on the stage's result. */
static bool staged(const Optimizer *o, Function *function, const char *stage, bool result)
{
    if (o->options->after_stage)
        o->options->after_stage(o->module, function, stage);
    return result;
}

/* Runs a stage that takes the optimizer and a function, under its own name. */
#define STAGE(stage, o, function) staged(o, function, #stage, stage(o, function))

static bool promote(Optimizer *o, Function *function)
{
    bool changed = false;
    if (function->first->first->opcode == SpvOpVariable) {
        if (enabled(o, OPT_ARRAY_COPIES))
            changed |= STAGE(propagate_array_copies, o, function);
        if (enabled(o, OPT_SPLIT))
            changed |= STAGE(split_aggregates, o, function);
        arena_reset(o->module->scratch);
        if (enabled(o, OPT_PROMOTE))
            changed |= STAGE(promote_variables, o, function);
    }
    return changed;
}

static bool tidy(Optimizer *o, Function *function)
{
    if (function->block_count == 1)
        return false;
    bool again = false;
    if (enabled(o, OPT_UNWRAP))
        again |= staged(o, function, "unwrap_constructs", unwrap_constructs(function));
    if (enabled(o, OPT_JOIN | OPT_SELECT))
        again |= STAGE(tidy_blocks, o, function);
    if (enabled(o, OPT_UNROLL))
        again |= STAGE(unroll_loops, o, function);
    return again;
}

static bool run_round(Optimizer *o, Function *function)
{
    bool again = false;
    if (enabled(o, SIMPLIFYING))
        again |= STAGE(simplify, o, function);
    arena_reset(o->module->scratch);
    if (enabled(o, OPT_SWEEP | OPT_SWEEP_VALUES))
        again |= STAGE(sweep, o, function);
    again |= tidy(o, function);
    arena_reset(o->module->scratch);
    again |= promote(o, function);
    if (enabled(o, OPT_SPLIT) && enabled(o, OPT_FOLD))
        again |= STAGE(split_phis, o, function);
    if (!again && enabled(o, OPT_PROPAGATE))
        again = STAGE(propagate_constants, o, function);
    if (!again && enabled(o, OPT_NARROW_LOADS))
        again = STAGE(narrow_loads, o, function);
    if (!again && enabled(o, OPT_FORWARD))
        again = STAGE(combine_stores, o, function);
    arena_reset(o->module->scratch);
    return again;
}

static void clean(Optimizer *o, Function *function)
{
    for (uint32_t round = 0; round < MAX_ROUNDS && run_round(o, function); round++) {
    }
    if (o->has_images) {
        keep_handles_local(function);
        staged(o, function, "keep_handles_local", true);
    }
    cfg_sort_blocks(function);
}

static void optimize_function(Optimizer *o, Function *function, bool is_entry)
{
    if (inst_is_dead(&function->def) || !function->first || map_get(&o->finished, function))
        return;
    map_put(&o->finished, function, function);
    cfg_remove_unreachable(function);
    if (enabled(o, OPT_INLINE)) {
        inline_calls(o, function);
        staged(o, function, "inline_calls", true);
    }
    if (is_entry && o->has_private && enabled(o, OPT_LOCALIZE)) {
        localize_privates(o, function);
        staged(o, function, "localize_privates", true);
    }
    if (enabled(o, OPT_MERGE_RETURNS) && can_unify_returns(o, function) &&
        staged(o, function, "unify_returns", unify_returns(function)))
        staged(o, function, "unwrap_constructs", unwrap_constructs(function));
    if (enabled(o, OPT_LOCAL_CHAINS)) {
        convert_local_chains(o, function);
        staged(o, function, "convert_local_chains", true);
    }
    promote(o, function);
    /* The selects that this makes would otherwise cost most functions a second round. */
    if (function->block_count > 1 && enabled(o, OPT_JOIN | OPT_SELECT))
        STAGE(tidy_blocks, o, function);
    arena_reset(o->module->scratch);
    clean(o, function);
    if (function->def.uses && is_harmless(o, function))
        map_put(&o->harmless, function, function);
}

static void optimize_functions(Optimizer *o)
{
    Module *module = o->module;
    FunctionList order = {0}; /* it must outlive the scratch arena's contents */
    if (module->first_function != module->last_function) {
        FunctionList callees_first = functions_callees_first(module);
        EACH(Function, function, callees_first)
            VEC_PUSH(module->arena, order, function);
    }
    EACH(Function, function, order) {
        const Inst *def = &function->def;
        bool will_move = enabled(o, OPT_INLINE) && inst_has_one_use(def) && can_inline(o, function);
        if (def->uses && !will_move)
            optimize_function(o, function, false);
    }
    EACH(EntryPoint, entry, module->entry_points)
        optimize_function(o, entry->function, !entry->function->def.uses);
    while (order.count) /* exports, and whatever could not move after all */
        optimize_function(o, VEC_POP(order), false);
    if (module->first_function)
        optimize_function(o, module->first_function, false);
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

/* Why the module must stay as it is, or NULL. */
static const char *find_obstacle(Module *module)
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
    const char *obstacle = find_obstacle(module);
    if (obstacle) {
        context_warn(module->context, "not optimized: %s", obstacle);
        return;
    }
    Optimizer o = {
        .module = module,
        .options = options,
        .plan = plan,
        .finished.arena = module->arena,
        .harmless.arena = module->arena,
        .callee_uses.arena = module->arena,
    };
    survey_stages(&o);
    folder_init(&o.folder, module, options->strict_float);
    survey_globals(&o);
    uint32_t last_input_index = module->inst_count;
    bool has_float_modes = states_float_modes(module);
    if (enabled(&o, OPT_DEAD_FUNCTIONS))
        delete_uncalled_functions(&o);
    if (enabled(&o, ~(uint32_t)(OPT_DEAD_FUNCTIONS | OPT_DEAD_VARIABLES | OPT_DEAD_CONSTANTS)))
        optimize_functions(&o);
    if (plan.goal == GOAL_SIZE && lost_calls(&o)) {
        o.finished = (Map){.arena = module->arena};
        optimize_functions(&o);
    }
    if (enabled(&o, OPT_SWEEP)) {
        FunctionList changed = delete_unread_stores(&o);
        staged(&o, NULL, "delete_unread_stores", true);
        EACH(Function, function, changed)
            clean(&o, function);
    }
    if (enabled(&o, OPT_DEAD_FUNCTIONS))
        delete_uncalled_functions(&o);
    sweep_globals(&o);
    if (has_float_modes)
        keep_new_carriers_exact(module, last_input_index);
}
