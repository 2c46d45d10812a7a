/* The order in which the steps run on one function. docs/walkthrough.md follows a shader through
 * it.
 *
 * A step returns whether it made work for the others, which then get another round. */
#include "ir/cfg.h"
#include "passes/optimize/optimizer.h"
#include "passes/optimize/settled.h"
#include "passes/optimize/steps.h"

enum {
    MAX_ROUNDS = 12,         /* most functions take one or two */
    MAX_UNROLLED_LEVELS = 3, /* of a nest, in one round */
};

#define RUN(step) run_step(o, function, step, #step)

static bool promote(Optimizer *o, Function *function, const Mechanisms *may)
{
    if (function->first->first->opcode != SpvOpVariable)
        return false;
    bool again = may->array_copies && RUN(propagate_array_copies);
    again |= may->split && RUN(split_aggregates);
    again |= may->promote && RUN(promote_variables);
    return again;
}

/* An unrolled loop leaves a wrapper, and copies of its inner loops. Each would otherwise cost a
 * round. An inner loop whose bound has yet to be folded still waits for the next. */
static bool unroll(Optimizer *o, Function *function, const Mechanisms *may)
{
    uint32_t levels = 0;
    for (; levels < MAX_UNROLLED_LEVELS && RUN(unroll_loops); levels++) {
        o->has_unrolled = true;
        if (!may->unwrap)
            return true;
        RUN(unwrap_constructs);
    }
    return levels;
}

static bool run_round(Optimizer *o, Function *function, const Mechanisms *may)
{
    bool again = simplifies(may) && RUN(simplify);
    again |= (may->sweep || may->sweep_values) && RUN(sweep);
    if (function->block_count > 1) {
        again |= may->unwrap && RUN(unwrap_constructs);
        again |= (may->join || may->select) && RUN(tidy_blocks);
        again |= may->fuse && RUN(fuse_ifs);
        again |= may->unroll && unroll(o, function, may);
    }
    again |= promote(o, function, may);
    again |= may->split && may->fold && RUN(split_phis);
    /* These seldom find anything, so they wait until all else has settled. */
    return again || (may->propagate && RUN(propagate_constants)) ||
           (may->narrow_loads && RUN(narrow_loads)) || (may->forward && RUN(combine_stores));
}

/* A round for a function that was clean until some of its constants became known. It leaves
 * out the steps that must work on every instruction to find anything: forwarding, propagation and
 * moving code. Returns whether code was copied or moved out of memory, which takes another round.
 */
static bool run_brief_round(Optimizer *o, Function *function, bool skips_sweep)
{
    Mechanisms may = o->plan.may;
    o->plan.may.forward = o->plan.may.hoist = o->plan.may.share = false;
    bool is_pruned = RUN(simplify) || o->plan.is_pruned;
    o->plan.may = may;
    if (!skips_sweep)
        RUN(sweep);
    else if (is_pruned) /* else the simplifier has deleted all that lost its users */
        RUN(delete_unused_values);
    if (is_pruned || !skips_sweep) {
        RUN(unwrap_constructs);
        RUN(tidy_blocks);
    }
    return RUN(unroll_loops) || promote(o, function, &may);
}

void clean_function(Optimizer *o, Function *function)
{
    o->settled = o->plan.settled;
    o->settling = NULL;
    o->has_unrolled = false;
    bool again = true;
    /* A function with branches often takes another round, for a change in one corner of it. Those
     * rounds fold only what has changed (settled.h). */
    bool keeps_notes = !o->plan.settled && function->block_count > 1;
    for (uint32_t round = 0; round < MAX_ROUNDS && again; round++) {
        if (keeps_notes) {
            o->settling = o->round_notes = settled_with_room(o->module, o->round_notes);
            o->settled = round ? o->round_notes : NULL;
        }
        if (o->plan.settled && round == (o->plan.effort == EFFORT_FULL ? 0 : 1))
            unsettle_blocks(function);
        again = o->plan.effort == EFFORT_FULL
                    ? run_round(o, function, &o->plan.may)
                    : run_brief_round(o, function, round == 0 && o->plan.effort == EFFORT_LEAST);
    }
    if (o->survey.has_images) /* validity needs it, so no limit on the steps stops it */
        run_required_step(o, function, localize_handles, "localize_handles");
    cfg_sort_blocks(function);
}

void finish_function(Optimizer *o, Function *function)
{
    bool has_branches = function->block_count > 1;
    if (has_branches && o->plan.may.sink && o->plan.effort == EFFORT_FULL)
        RUN(sink_code);
    if (o->must_split_arrays && function->first)
        RUN(split_array_stores);
    if (o->plan.may.promote_with_phis &&
        (has_branches || (function->first && function->def.uses))) {
        RUN(keep_flow_translatable);
        RUN(keep_translatable);
    }
}

void optimize_function(Optimizer *o, Function *function, bool is_entry)
{
    const Mechanisms *may = &o->plan.may;
    cfg_remove_unreachable(function);
    if (o->plan.settled) {
        clean_function(o, function);
        return;
    }
    bool has_inlined = (may->inline_calls || may->inline_opaque) && RUN(inline_calls);
    if (may->localize && is_entry && o->survey.has_private)
        RUN(localize_privates);
    if (may->merge_returns && RUN(merge_returns))
        RUN(unwrap_constructs);
    promote(o, function, may);
    /* Deleting a value is much cheaper than folding it, and stores to variables kept many alive. */
    if (may->sweep_values && simplifies(may))
        RUN(delete_unused_values);
    /* The wrappers that stand for early returns would otherwise cost their function a round. */
    if (function->block_count > 1 && may->unwrap && o->plan.goal == GOAL_SPEED && has_inlined)
        RUN(unwrap_constructs);
    /* The selects that this makes would otherwise cost most functions a second round. */
    if (function->block_count > 1 && (may->join || may->select))
        RUN(tidy_blocks);
    clean_function(o, function);
    /* Last, since whole loads and stores would hide the parts from splitting. Its purpose is to
     * make promotion possible, so after full promotion it could only make the remaining accesses
     * dearer. */
    if (may->local_chains && !may->promote_with_phis && RUN(convert_local_chains))
        clean_function(o, function);
}
