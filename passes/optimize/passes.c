/* The optimizing flags. spirv-opt's single passes select the mechanisms that do their job. */
#include <stdlib.h>

#include "base/float_text.h"
#include "ir/capability.h"
#include "passes/module/module_passes.h"
#include "passes/optimize/optimize.h"

OptimizePlan plan_of_flag(const Pass *pass, const char *argument)
{
    OptimizePlan plan = {.may = *pass->mechanisms};
    if (pass->adjust) /* spirv-opt takes an empty argument for none */
        pass->adjust(&plan, argument && *argument ? argument : NULL);
    return plan;
}

static void run_mechanisms(const PassRun *run)
{
    OptimizePlan plan = plan_of_flag(run->pass, run->argument);
    if (memcmp(&plan.may, &(Mechanisms){0}, sizeof plan.may) != 0)
        optimize_module(run->module, run->options, plan);
}

static void run_for_size(const PassRun *run)
{
    optimize_module(run->module, run->options,
                    (OptimizePlan){.may = all_mechanisms, .goal = GOAL_SIZE});
    remove_duplicates(run->module, false);
    trim_capabilities(run);
}

static bool is_count(const char *argument)
{
    return !argument[strspn(argument, "0123456789")];
}

static void limit_splitting(OptimizePlan *plan, const char *argument)
{
    const uint32_t default_limit = 100;
    unsigned long long limit = argument ? strtoull(argument, NULL, 10) : default_limit;
    plan->split_limit = limit > UINT32_MAX ? 0 : (uint32_t)limit;
}

static bool is_number(const char *argument)
{
    double value;
    float single;
    size_t length = strspn(argument, "0123456789+-.eE");
    return !argument[length] && (length == 0 || read_float(argument, length, &value, &single));
}

static void limit_narrowing(OptimizePlan *plan, const char *argument)
{
    double fraction = 0.9;
    float single;
    if (argument)
        read_float(argument, strlen(argument), &fraction, &single);
    if (fraction < 0.001)
        plan->may.narrow_loads = false;
    else /* In thousandths. Above 1 it means every load, however many extracts it has. */
        plan->narrow_limit = fraction > 1 ? UINT32_MAX : (uint32_t)(fraction * 1000 + 0.5);
}

static bool is_keep_early_returns(const char *argument)
{
    return strcmp(argument, "keep-early-returns") == 0;
}

static void choose_early_returns(OptimizePlan *plan, const char *argument)
{
    plan->may.inline_early_returns = !argument;
}

static bool is_remove_outputs(const char *argument)
{
    return strcmp(argument, "remove-outputs") == 0;
}

static void choose_dead_outputs(OptimizePlan *plan, const char *argument)
{
    plan->may.dead_outputs = argument != NULL;
}

static void run_wrap_kill(const PassRun *run)
{
    if (module_is_shader(run->module))
        wrap_kills(run->module);
}

#define SELECTS(name, text, ...) \
    { \
        .flag = (name), .help = (text), .run = run_mechanisms, .properties = PASS_OPTIONAL, \
        .mechanisms = &(const Mechanisms) \
        { \
            __VA_ARGS__ \
        } \
    }

static const Pass passes[] = {
    {.flag = "-O",
     .help = "Optimize for speed",
     .run = run_mechanisms,
     .properties = PASS_OPTIONAL,
     .mechanisms = &all_mechanisms},
    {.flag = "-Os",
     .help = "Optimize for size",
     .run = run_for_size,
     .properties = PASS_OPTIONAL | PASS_NEVER_GROWS},

    {.flag = "--inline-entry-points-exhaustive",
     .argument = "keep-early-returns",
     .help = "Inline calls; with the argument, not those of functions that return early",
     .run = run_mechanisms,
     .accepts = is_keep_early_returns,
     .properties = PASS_OPTIONAL,
     .mechanisms = &(const Mechanisms){.inline_calls = true},
     .adjust = choose_early_returns},
    SELECTS("--inline-entry-points-opaque",
            "Inline the calls that pass or return an image or a sampler", .inline_opaque = true),
    SELECTS("--merge-return", "Give each function one return", .merge_returns = true),
    {.flag = "--wrap-opkill",
     .help = "Move OpKill out of functions that a continue construct calls",
     .run = run_wrap_kill,
     .properties = PASS_OPTIONAL},

    SELECTS("--private-to-local", "Make Private variables an entry point's own", .localize = true),
    {.flag = "--scalar-replacement",
     .argument = "N",
     .help = "Split local aggregates of up to N parts (default 100; 0 for any size)",
     .run = run_mechanisms,
     .accepts = is_count,
     .properties = PASS_OPTIONAL,
     .mechanisms = &(const Mechanisms){.split = true},
     .adjust = limit_splitting},
    SELECTS("--convert-local-access-chains",
            "Access local variables whole, with extracts and inserts", .local_chains = true),
    SELECTS("--eliminate-local-single-block",
            "Turn the local variables that need no phi into values", .promote = true),
    SELECTS("--eliminate-local-single-store", "The same as --eliminate-local-single-block",
            .promote = true),
    SELECTS("--ssa-rewrite", "Turn local variables into values", .promote = true,
            .promote_with_phis = true),
    SELECTS("--eliminate-local-multi-store", "The same as --ssa-rewrite", .promote = true,
            .promote_with_phis = true),
    SELECTS("--copy-propagate-arrays", "Read an array from its source instead of a local copy",
            .array_copies = true),
    {.flag = "--reduce-load-size",
     .argument = "FRACTION",
     .help = "Load only the used parts of an aggregate, if they are at most FRACTION of it",
     .run = run_mechanisms,
     .accepts = is_number,
     .properties = PASS_OPTIONAL,
     .mechanisms = &(const Mechanisms){.narrow_loads = true},
     .adjust = limit_narrowing},

    SELECTS("--simplify-instructions", "Fold constants and apply algebraic rules", .fold = true),
    SELECTS("--eliminate-insert-extract", "The same as --simplify-instructions", .fold = true),
    SELECTS("--ccp", "Propagate constants through phis and branches", .propagate = true),
    SELECTS("--eliminate-dead-branches", "Remove the branches that constant conditions rule out",
            .prune = true, .unwrap = true),
    SELECTS("--combine-access-chains", "Merge nested access chains", .merge_chains = true),
    SELECTS("--redundancy-elimination", "Compute each value once", .number = true),
    SELECTS("--local-redundancy-elimination", "Compute each value once in a block",
            .number_in_block = true),
    SELECTS("--loop-invariant-code-motion", "Move invariant code out of loops", .hoist = true),

    {.flag = "--eliminate-dead-code-aggressive",
     .argument = "remove-outputs",
     .help = "Remove everything that has no effect; with the argument, unused outputs too",
     .run = run_mechanisms,
     .accepts = is_remove_outputs,
     .properties = PASS_OPTIONAL | PASS_DROPS_ILLEGAL_CODE | PASS_ARGUMENT_CHANGES_INTERFACE,
     .mechanisms = &dead_code_mechanisms,
     .adjust = choose_dead_outputs},
    SELECTS("--vector-dce", "Remove unused values, lane by lane", .sweep_values = true),
    SELECTS("--eliminate-dead-inserts", "The same as --vector-dce", .sweep_values = true),
    SELECTS("--eliminate-dead-functions", "Remove uncalled functions", .dead_functions = true),
    SELECTS("--eliminate-dead-variables", "Remove unused global variables", .dead_variables = true),
    SELECTS("--eliminate-dead-const", "Remove unused constants", .dead_constants = true),

    SELECTS("--cfg-cleanup", "Remove unreachable blocks", .unreachable = true),
    SELECTS("--merge-blocks", "Join blocks and skip empty ones", .join = true),
    SELECTS("--if-conversion", "Turn short ifs into selects", .select = true),
    SELECTS("--loop-unroll", "Unroll the loops that ask for it", .unroll = true, .unwrap = true),
    SELECTS("--code-sink", "Move code into the branch that uses its result", .sink = true),
};

const PassGroup optimize_passes = {"Optimization", passes, COUNT_OF(passes)};
