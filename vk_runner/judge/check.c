/* `diff` and `check`: what is validated before two modules are compared, and which pass is blamed.
 *
 * Some passes repair modules that the validator rejects. Drivers run most such modules as they were
 * meant, so an invalid original is first tried as it is. If it cannot be judged that way, or
 * differs from a valid result, the output of --legalize-vulkan is compared in its place. */
#include "plugin/library/pipeline.h"
#include "plugin/library/result.h"
#include "plugin/library/run.h"
#include "spv_io/reader.h"
#include "vk_runner/judge/session.h"
#include "vk_runner/util.h"

/* The least side of the target when the user's vertex shader draws. Its triangles come from seeded
 * vertices and tend to be small, so they could miss every pixel of the default target. */
enum {
    PAIR_TARGET_SIZE = 32
};

Spirv output_of(const spvkiln_result *result)
{
    return (Spirv){spvkiln_result_words(result), spvkiln_result_word_count(result)};
}

static bool may_stem_from_invalidity(Reason reason)
{
    return reason == REASON_UNBINDABLE || reason == REASON_CRASH || reason == REASON_HANG ||
           reason == REASON_NOTHING_OBSERVED;
}

static Verdict validate_and_judge(Task *task)
{
    char objections[2][TEXT_SIZE];
    for (int side = ORIGINAL; side <= REWRITTEN; side++)
        task->is_invalid[side] = find_objection(task->modules[side], objections[side], TEXT_SIZE);
    if (task->is_invalid[REWRITTEN] && !task->is_invalid[ORIGINAL])
        return verdict_of(OUTCOME_DIFFERENT, REASON_INVALID_OUTPUT, "%s", objections[REWRITTEN]);
    Verdict verdict = judge(task);
    if (!task->is_invalid[ORIGINAL])
        return verdict;
    if (verdict.outcome == OUTCOME_NOT_JUDGED && may_stem_from_invalidity(verdict.reason))
        return verdict_of(OUTCOME_NOT_JUDGED, REASON_INVALID_INPUT, "%s", objections[ORIGINAL]);
    if (verdict.outcome == OUTCOME_DIFFERENT && !task->is_invalid[REWRITTEN])
        return verdict_of(OUTCOME_NOT_JUDGED, REASON_INVALID_INPUT,
                          "the two differ, but a driver may make anything of the original: %s",
                          objections[ORIGINAL]);
    if (verdict.outcome == OUTCOME_DIFFERENT)
        text_append(verdict.detail, sizeof verdict.detail, "; the original is invalid");
    return verdict;
}

Verdict runner_diff(Runner *runner, Spirv original, Spirv rewritten, const RunOptions *options)
{
    Task task = task_create(runner, original, rewritten, options);
    Verdict verdict = validate_and_judge(&task);
    if (verdict.reason == REASON_INVALID_OUTPUT)
        return verdict_of(OUTCOME_ERROR, REASON_BAD_INPUT, "the second module is invalid: %s",
                          verdict.detail);
    return verdict;
}

typedef struct {
    Runner *runner;
    Spirv module;
    RunOptions options;
    const spvkiln_pipeline *pipeline;
    Context context;
    Plan plan;    /* the pipeline's, with presets expanded */
    Cause *cause; /* NULL if none is wanted */
    Verdict verdict;
} Check;

Contract contract_of_interface(const Plan *plan, const spvkiln_result *result)
{
    return (Contract){.moves = result_report(result)->moved_bindings,
                      .kept_entry_points = plan->options.kept_entry_points};
}

/* One clamp after another is a clamp to what the second makes of the first one's bounds. */
static void add_depth_clamp(Contract *contract, const char *argument)
{
    DepthRange range;
    parse_depth_range(argument, &range);
    DepthRange earlier = contract->clamps_depth ? contract->depth_range : range;
    contract->depth_range = (DepthRange){MIN(MAX(earlier.min, range.min), range.max),
                                         MIN(MAX(earlier.max, range.min), range.max)};
    contract->clamps_depth = true;
}

static Contract contract_of(const Plan *plan, const spvkiln_result *result)
{
    Contract contract = contract_of_interface(plan, result);
    contract.report = result_report(result);
    contract.sample_mask = plan->options.fixed_sample_mask;
    contract.strict_float = plan->options.strict_float;
    contract.prunes_outputs = plan->options.next_stage != NULL;
    for (uint32_t i = 0; i < plan->passes.count; i++) {
        const Pass *pass = plan->passes.items[i].pass;
        contract.changes_interface |= pass_changes_interface(plan->passes.items[i]);
        contract.defines_results |= strcmp(pass->flag, "--define-arithmetic") == 0 ||
                                    strcmp(pass->flag, "--graphics-robust-access") == 0;
        contract.zeroes_workgroup_memory |= strcmp(pass->flag, "--zero-init-workgroup-memory") == 0;
        contract.flips_y ^= strcmp(pass->flag, "--flip-y") == 0;
        if (strcmp(pass->flag, "--clamp-frag-depth") == 0)
            add_depth_clamp(&contract, plan->passes.items[i].argument);
        if (strcmp(pass->flag, "--eliminate-dead-output-stores") == 0)
            contract.live_outputs = plan->passes.items[i].argument;
        if (strcmp(pass->flag, "--canonicalize-entry-point-io") == 0) {
            contract.has_sample_mask = plan->options.has_fixed_sample_mask;
            contract.emits_point_size = plan->options.emit_vertex_point_size;
        }
    }
    return contract;
}

static Verdict judge_against_repair(Task *task, Verdict fallback)
{
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    spvkiln_pipeline_add_flag(pipeline, "--legalize-vulkan");
    spvkiln_result *repair =
        spvkiln_run(pipeline, task->modules[ORIGINAL].words, task->modules[ORIGINAL].count);
    task->modules[ORIGINAL] = output_of(repair);
    Verdict verdict = fallback;
    /* A repair that is compared with itself shows nothing. */
    if (spvkiln_result_status(repair) == 0 && !task->is_invalid[REWRITTEN] &&
        !are_identical(task->modules[ORIGINAL], task->modules[REWRITTEN])) {
        verdict = validate_and_judge(task);
        text_append(verdict.detail, sizeof verdict.detail, "%sagainst the original's repair",
                    verdict.detail[0] ? "; " : "");
    }
    spvkiln_result_destroy(repair);
    spvkiln_pipeline_destroy(pipeline);
    return verdict;
}

/* The outputs that --next-stage removes cannot be compared, so the two stages draw together. */
static Verdict judge_with_next_stage(const Task *alone, const Options *options)
{
    Task pair = *alone;
    for (int side = ORIGINAL; side <= REWRITTEN; side++) {
        pair.feeders[side] = alone->modules[side];
        pair.modules[side] = (Spirv){options->next_stage, options->next_stage_word_count};
    }
    pair.feeder_entry = alone->options.entry;
    if (!pair.feeder_entry && alone->contract.kept_entry_points.count)
        pair.feeder_entry = alone->contract.kept_entry_points.items[0];
    pair.options.entry = NULL;

    pair.options.target_size = MAX(alone->options.target_size, PAIR_TARGET_SIZE);
    pair.contract = (Contract){.report = alone->contract.report, .moves = alone->contract.moves};
    Verdict verdict = judge(&pair);
    text_append(verdict.detail, sizeof verdict.detail, "%sdrawn with the next stage",
                verdict.detail[0] ? "; " : "");
    return verdict;
}

Verdict verdict_of_refusal(const Plan *plan, const spvkiln_result *result)
{
    const char *message = result ? result->messages + result->error_at : "out of memory";
    bool is_refusal = result && result->blames_a_flag && plan->passes.count;
    return verdict_of(is_refusal ? OUTCOME_NOT_JUDGED : OUTCOME_ERROR,
                      is_refusal ? REASON_REFUSED : REASON_BAD_INPUT, "%.*s",
                      (int)strcspn(message, "\n"), message);
}

/* Judges the first `count` passes. If that is all of them, it runs the user's own pipeline, so that
 * presets behave exactly as in spvkiln. Otherwise, or under a limit on the optimizer's own steps,
 * it runs a shortened, shallow copy. */
static Verdict check_first_passes(const Check *check, uint32_t count)
{
    spvkiln_pipeline part = {.plan = check->plan};
    part.plan.passes.count = count;
    bool is_whole = count == check->plan.passes.count && !part.plan.options.step_limit;
    spvkiln_result *result =
        spvkiln_run(is_whole ? check->pipeline : &part, check->module.words, check->module.count);
    Verdict verdict;
    if (spvkiln_result_status(result) == 0) {
        Task task = task_create(check->runner, check->module, output_of(result), &check->options);
        task.contract = contract_of(&part.plan, result);
        verdict = validate_and_judge(&task);
        if (verdict.reason == REASON_INVALID_INPUT)
            verdict = judge_against_repair(&task, verdict);
        else if (verdict.outcome == OUTCOME_SAME && part.plan.options.next_stage &&
                 !task.contract.flips_y) /* which would draw another picture */
            verdict = judge_with_next_stage(&task, &part.plan.options);
    } else {
        verdict = verdict_of_refusal(&check->plan, result);
    }
    spvkiln_result_destroy(result);
    return verdict;
}

/* Recurses only as deep as the pass table nests its presets. */
static void add_expanded(Check *check, Module *module, PlannedPass planned)
{
    if (!planned.pass->expand) {
        VEC_PUSH(&check->context.arena, check->plan.passes, planned);
        return;
    }
    PassRun run = {module,       &check->plan.options, &(Report){0},
                   planned.pass, planned.argument,     NULL};
    PassList passes = expand_preset(&run);
    for (uint32_t i = 0; i < passes.count; i++)
        add_expanded(check, module, passes.items[i]);
}

/* How many steps the optimizer takes in the first `passes` passes. */
static uint32_t count_optimizer_steps(const Check *check, uint32_t passes)
{
    StepLimit limit = {.allowed = UINT32_MAX};
    spvkiln_pipeline part = {.plan = check->plan};
    part.plan.passes.count = passes;
    part.plan.options.step_limit = &limit;
    spvkiln_result_destroy(spvkiln_run(&part, check->module.words, check->module.count));
    return limit.taken;
}

static VerdictKind check_within_limit(const Check *check, uint32_t passes, StepLimit *limit)
{
    Check limited = *check;
    limited.plan.options.step_limit = limit;
    return check_first_passes(&limited, passes).outcome;
}

/* Bisects the optimizer's steps inside the last of `passes`. A step is named only if the module was
 * seen to be the same before it and different after it. That may not be so: a pass also works
 * outside its steps, and one that is stopped halfway may refuse the module. */
static void blame_optimizer_step(Check *check, uint32_t passes)
{
    uint32_t total = count_optimizer_steps(check, passes);
    uint32_t good = count_optimizer_steps(check, passes - 1);
    StepLimit bad = {.allowed = total};
    if (good >= total || check_within_limit(check, passes, &bad) != OUTCOME_DIFFERENT)
        return;
    VerdictKind before = check_within_limit(check, passes, &(StepLimit){.allowed = good});
    while (before != OUTCOME_DIFFERENT && bad.allowed - good > 1) {
        StepLimit middle = {.allowed = good + (bad.allowed - good) / 2};
        VerdictKind outcome = check_within_limit(check, passes, &middle);
        if (outcome == OUTCOME_DIFFERENT) {
            bad = middle;
        } else {
            good = middle.allowed;
            before = outcome;
        }
    }
    if (before != OUTCOME_SAME)
        return;
    text_append(check->cause->step, sizeof check->cause->step, "%.*s",
                (int)strcspn(bad.last_step, " "), bad.last_step);
    text_append(check->verdict.detail, sizeof check->verdict.detail,
                ", at the optimizer's step %u of %u: %s", bad.allowed, total, bad.last_step);
}

static void blame_pass(Check *check)
{
    check->options.dump_dir = NULL;
    check->options.time = false;
    uint32_t count = 0;
    while (count < check->plan.passes.count &&
           check_first_passes(check, count).outcome != OUTCOME_DIFFERENT)
        count++;
    char *detail = check->verdict.detail;
    size_t size = sizeof check->verdict.detail;
    if (count == 0) {
        text_append(detail, size, "; it appears with no pass at all");
        return;
    }
    text_append(detail, size, "; it first appears after %s (pass %u of %u)",
                check->plan.passes.items[count - 1].pass->flag, count, check->plan.passes.count);
    check->cause->pass = check->plan.passes.items[count - 1].pass;
    for (uint32_t i = 0; i + 1 < count; i++)
        check->cause->repeats += check->plan.passes.items[i].pass == check->cause->pass;
    blame_optimizer_step(check, count);
}

static void run_check(void *data)
{
    Check *check = data;
    const Plan *plan = &check->pipeline->plan;
    Module *module = read_module(&check->context, check->module.words, check->module.count);
    check->plan = *plan;
    memset(&check->plan.passes, 0, sizeof check->plan.passes);
    for (uint32_t i = 0; i < plan->passes.count; i++)
        add_expanded(check, module, plan->passes.items[i]);
    check->verdict = check_first_passes(check, check->plan.passes.count);
    if (check->cause && check->verdict.outcome == OUTCOME_DIFFERENT)
        blame_pass(check);
}

Verdict check_for_cause(Runner *runner, Spirv module, const spvkiln_pipeline *pipeline,
                        const RunOptions *options, Cause *cause)
{
    Check check = {.runner = runner,
                   .module = module,
                   .options = *options,
                   .pipeline = pipeline,
                   .cause = cause};
    context_init(&check.context);
    if (context_try(&check.context, run_check, &check))
        check.verdict = verdict_of_failure(&check.context);
    context_destroy(&check.context);
    return check.verdict;
}

Verdict runner_check(Runner *runner, Spirv module, const spvkiln_pipeline *pipeline,
                     const RunOptions *options)
{
    return check_for_cause(runner, module, pipeline, options, &(Cause){0});
}
