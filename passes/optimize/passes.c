/* The optimizing flags. spirv-opt's single passes select the mechanisms that do their job. */
#include <stdlib.h>

#include "base/real_text.h"
#include "ir/capability.h"
#include "passes/module/module_passes.h"
#include "passes/optimize/optimize.h"

static void run_mechanisms(const PassRun *run)
{
    optimize_module(run->module, run->options, (OptimizePlan){.may = *run->pass->mechanisms});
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

/* spirv-opt takes an empty argument for none. */
static bool has_argument(const PassRun *run)
{
    return run->argument && *run->argument;
}

static void run_scalar_replacement(const PassRun *run)
{
    const uint32_t default_limit = 100;
    unsigned long long limit =
        has_argument(run) ? strtoull(run->argument, NULL, 10) : default_limit;
    optimize_module(
        run->module, run->options,
        (OptimizePlan){.may.split = true, .split_limit = limit > UINT32_MAX ? 0 : (uint32_t)limit});
}

static bool is_number(const char *argument)
{
    return argument[strspn(argument, "0123456789+-.eE")] == '\0' &&
           read_real(argument).end == argument + strlen(argument);
}

static void run_narrow_loads(const PassRun *run)
{
    double fraction = has_argument(run) ? read_real(run->argument).value : 0.9;
    if (fraction < 0.001)
        return;
    /* In thousandths. Above 1 it means every load, however many extracts it has. */
    uint32_t limit = fraction > 1 ? UINT32_MAX : (uint32_t)(fraction * 1000 + 0.5);
    optimize_module(run->module, run->options,
                    (OptimizePlan){.may.narrow_loads = true, .narrow_limit = limit});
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

    SELECTS("--inline-entry-points-exhaustive", "Inline calls", .inline_calls = true),
    SELECTS("--merge-return", "Give each function one return", .merge_returns = true),
    {.flag = "--wrap-opkill",
     .help = "Move OpKill out of functions that a continue construct calls",
     .run = run_wrap_kill,
     .properties = PASS_OPTIONAL},

    SELECTS("--private-to-local", "Make Private variables an entry point's own", .localize = true),
    {.flag = "--scalar-replacement",
     .argument = "N",
     .help = "Split local aggregates of up to N parts (default 100; 0 for any size)",
     .run = run_scalar_replacement,
     .accepts = is_count,
     .properties = PASS_OPTIONAL},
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
     .run = run_narrow_loads,
     .accepts = is_number,
     .properties = PASS_OPTIONAL},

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
     .help = "Remove everything that has no effect",
     .run = run_mechanisms,
     .properties = PASS_OPTIONAL | PASS_DROPS_ILLEGAL_CODE,
     .mechanisms = &dead_code_mechanisms},
    SELECTS("--vector-dce", "Remove unused values, lane by lane", .sweep_values = true),
    SELECTS("--eliminate-dead-inserts", "The same as --vector-dce", .sweep_values = true),
    SELECTS("--eliminate-dead-functions", "Remove uncalled functions", .dead_functions = true),
    SELECTS("--eliminate-dead-variables", "Remove unused global variables", .dead_variables = true),
    SELECTS("--eliminate-dead-const", "Remove unused constants", .dead_constants = true),

    SELECTS("--cfg-cleanup", "Remove unreachable blocks", .unreachable = true),
    SELECTS("--merge-blocks", "Join blocks and skip empty ones", .join = true),
    SELECTS("--if-conversion", "Turn short ifs into selects", .select = true),
    SELECTS("--loop-unroll", "Unroll the loops that ask for it", .unroll = true, .unwrap = true),
};

const PassGroup optimize_passes = {"Optimization", passes, COUNT_OF(passes)};
