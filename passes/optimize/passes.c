/* The optimizing flags. spirv-opt's single passes select the mechanisms that do their job. */
#include <stdlib.h>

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
    size_t digits = strspn(argument, "0123456789");
    return digits > 0 && digits < 10 && !argument[digits];
}

static void run_scalar_replacement(const PassRun *run)
{
    const uint32_t default_limit = 100;
    uint32_t limit = run->argument ? (uint32_t)strtoul(run->argument, NULL, 10) : default_limit;
    optimize_module(run->module, run->options,
                    (OptimizePlan){.may.split = true, .split_limit = limit});
}

/* In thousandths, so that no locale decides what the point is. False unless it is from 0 to 1. */
static bool parse_fraction(const char *text, uint32_t *thousandths)
{
    bool has_whole = *text == '0' || *text == '1';
    *thousandths = has_whole ? (uint32_t)(*text++ - '0') * 1000 : 0;
    if (*text != '.')
        return has_whole && !*text;
    size_t digits = strspn(++text, "0123456789");
    for (uint32_t i = 0, scale = 100; i < digits && scale; i++, scale /= 10)
        *thousandths += (uint32_t)(text[i] - '0') * scale;
    return (digits || has_whole) && !text[digits] && *thousandths <= 1000;
}

static bool is_fraction(const char *argument)
{
    uint32_t thousandths = 0;
    return parse_fraction(argument, &thousandths);
}

static void run_narrow_loads(const PassRun *run)
{
    OptimizePlan plan = {.may.narrow_loads = true, .narrow_limit = 900};
    if (run->argument)
        parse_fraction(run->argument, &plan.narrow_limit);
    if (plan.narrow_limit)
        optimize_module(run->module, run->options, plan);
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
     .accepts = is_fraction,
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
     .properties = PASS_OPTIONAL,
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
