/* The optimizing flags. spirv-opt's single passes select the mechanisms that do their job. */
#include <stdlib.h>

#include "ir/capability.h"
#include "ir/cfg.h"
#include "passes/module/module_passes.h"
#include "passes/optimize/optimizer.h"

static void run_mechanisms(const PassRun *run)
{
    optimize_module(run->module, run->options, (OptimizePlan){.mechanisms = run->pass->variant});
}

static void run_for_size(const PassRun *run)
{
    optimize_module(run->module, run->options,
                    (OptimizePlan){.mechanisms = OPT_EVERYTHING, .goal = GOAL_SIZE});
    remove_duplicates(run->module);
    trim_capabilities(run->module);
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
                    (OptimizePlan){.mechanisms = OPT_SPLIT, .limit = limit});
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
    OptimizePlan plan = {.mechanisms = OPT_NARROW_LOADS, .limit = 900};
    if (run->argument)
        parse_fraction(run->argument, &plan.limit);
    if (plan.limit)
        optimize_module(run->module, run->options, plan);
}

static void run_wrap_kill(const PassRun *run)
{
    if (module_is_shader(run->module))
        wrap_kills(run->module);
}

#define SELECTS(name, mechanisms, text) \
    { \
        .flag = (name), .help = (text), .run = run_mechanisms, .properties = PASS_OPTIONAL, \
        .variant = (mechanisms) \
    }

static const Pass passes[] = {
    SELECTS("-O", OPT_EVERYTHING, "Optimize for speed"),
    {.flag = "-Os",
     .help = "Optimize for size",
     .run = run_for_size,
     .properties = PASS_OPTIONAL | PASS_NEVER_GROWS},

    SELECTS("--inline-entry-points-exhaustive", OPT_INLINE, "Inline calls"),
    SELECTS("--merge-return", OPT_MERGE_RETURNS, "Give each function one return"),
    {.flag = "--wrap-opkill",
     .help = "Move OpKill out of functions that a continue construct calls",
     .run = run_wrap_kill,
     .properties = PASS_OPTIONAL},

    SELECTS("--private-to-local", OPT_LOCALIZE, "Make Private variables an entry point's own"),
    {.flag = "--scalar-replacement",
     .argument = "N",
     .help = "Split local aggregates of up to N parts (default 100; 0 for any size)",
     .run = run_scalar_replacement,
     .accepts = is_count,
     .properties = PASS_OPTIONAL},
    SELECTS("--convert-local-access-chains", OPT_LOCAL_CHAINS,
            "Access local variables whole, with extracts and inserts"),
    SELECTS("--eliminate-local-single-block", OPT_PROMOTE,
            "Turn the local variables that need no phi into values"),
    SELECTS("--eliminate-local-single-store", OPT_PROMOTE,
            "The same as --eliminate-local-single-block"),
    SELECTS("--ssa-rewrite", OPT_PROMOTE | OPT_PROMOTE_PHIS, "Turn local variables into values"),
    SELECTS("--eliminate-local-multi-store", OPT_PROMOTE | OPT_PROMOTE_PHIS,
            "The same as --ssa-rewrite"),
    SELECTS("--copy-propagate-arrays", OPT_ARRAY_COPIES,
            "Read an array from its source instead of a local copy"),
    {.flag = "--reduce-load-size",
     .argument = "FRACTION",
     .help = "Load only the used parts of an aggregate, if they are at most FRACTION of it",
     .run = run_narrow_loads,
     .accepts = is_fraction,
     .properties = PASS_OPTIONAL},

    SELECTS("--simplify-instructions", OPT_FOLD, "Fold constants and apply algebraic rules"),
    SELECTS("--eliminate-insert-extract", OPT_FOLD, "The same as --simplify-instructions"),
    SELECTS("--ccp", OPT_PROPAGATE, "Propagate constants through phis and branches"),
    SELECTS("--eliminate-dead-branches", OPT_PRUNE | OPT_UNWRAP,
            "Remove the branches that constant conditions rule out"),
    SELECTS("--combine-access-chains", OPT_CHAINS, "Merge nested access chains"),
    SELECTS("--redundancy-elimination", OPT_NUMBER, "Compute each value once"),
    SELECTS("--local-redundancy-elimination", OPT_NUMBER_IN_BLOCK,
            "Compute each value once in a block"),
    SELECTS("--loop-invariant-code-motion", OPT_HOIST, "Move invariant code out of loops"),

    SELECTS("--eliminate-dead-code-aggressive",
            OPT_SWEEP | OPT_DEAD_FUNCTIONS | OPT_DEAD_VARIABLES | OPT_DEAD_CONSTANTS |
                OPT_DEAD_TYPES,
            "Remove everything that has no effect"),
    SELECTS("--vector-dce", OPT_SWEEP_VALUES, "Remove unused values, lane by lane"),
    SELECTS("--eliminate-dead-inserts", OPT_SWEEP_VALUES, "The same as --vector-dce"),
    SELECTS("--eliminate-dead-functions", OPT_DEAD_FUNCTIONS, "Remove uncalled functions"),
    SELECTS("--eliminate-dead-variables", OPT_DEAD_VARIABLES, "Remove unused global variables"),
    SELECTS("--eliminate-dead-const", OPT_DEAD_CONSTANTS, "Remove unused constants"),

    SELECTS("--cfg-cleanup", OPT_UNREACHABLE, "Remove unreachable blocks"),
    SELECTS("--merge-blocks", OPT_JOIN, "Join blocks and skip empty ones"),
    SELECTS("--if-conversion", OPT_SELECT, "Turn short ifs into selects"),
    SELECTS("--loop-unroll", OPT_UNROLL | OPT_UNWRAP, "Unroll the loops that ask for it"),
};

const PassGroup optimize_passes = {"Optimization", passes, COUNT_OF(passes)};
