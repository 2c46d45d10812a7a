#include "plugin/library/run.h"

#include "analysis/reflection.h"
#include "base/clock.h"
#include "plugin/library/tools.h"
#include "spv_io/printer.h"
#include "spv_io/reader.h"
#include "spv_io/writer.h"
#include "validate/verify.h"

static void log_text(Run *run, const char *text)
{
    VEC_PUSH(&run->context->arena, run->log, text);
}

static void begin_task(Run *run)
{
    run->task_scratch = arena_open_scope(&run->context->scratch);
    if (run->plan->time_report)
        run->task_start = seconds_now();
}

static void end_task(Run *run, const char *name)
{
    arena_close_scope(run->task_scratch);
    if (!run->plan->time_report)
        return;
    long long tenths = (long long)(1e7 * (seconds_now() - run->task_start));
    if (tenths < 0) /* the clock was set back */
        tenths = 0;
    log_text(run,
             context_format(run->context, "%10lld.%lld us  %s\n", tenths / 10, tenths % 10, name));
}

static WordList write_output(Run *run)
{
    return run->report.canonical_ids ? write_module_numbered(run->module, &run->report.id_order)
                                     : write_module(run->module);
}

static Words words_of(WordList list)
{
    return (Words){list.items, list.count};
}

static void log_assembly(Run *run, const char *when, const char *flag)
{
    WordList words = write_output(run);
    log_text(run, context_format(run->context, "; IR %s %s\n", when, flag));
    log_text(run, tools_disassemble(run->context, words.items, words.count));
}

const char *objection_to(const Run *run, Words words)
{
    const Plan *plan = run->plan;
    const char *env = plan->target_env ? plan->target_env->name : NEWEST_ENV;
    return tools_validate(run->context, env, plan->relaxed_rules, words.items, words.count);
}

static void require_valid(const Run *run, const char *what, Words words, const char *objection)
{
    if (!objection)
        return;
    const char *repair = find_repair(run, words);
    /* The advice comes first, since a long objection is cut short. */
    if (repair)
        context_fail(run->context, FAILURE_INPUT, "the %s is invalid, which %s repairs: %s", what,
                     repair, objection);
    context_fail(run->context, FAILURE_INPUT, "the %s is invalid: %s", what, objection);
}

static void validate_input(Run *run)
{
    bool awaits_repair = count_passes_with(run->plan, PASS_REPAIRS) > 0;
    if (awaits_repair && !run->plan->validate_after_all)
        return;
    const char *objection = objection_to(run, run->input);
    run->is_valid = !objection;
    if (!awaits_repair)
        require_valid(run, "input", run->input, objection);
}

/* A module that awaits repair is not this pass's fault. */
static void validate_after_pass(Run *run)
{
    const char *objection = objection_to(run, words_of(write_output(run)));
    if (objection && run->is_valid)
        context_fail(run->context, FAILURE_INPUT, "this pass broke the module: %s", objection);
    run->is_valid = !objection;
}

PassList expand_preset(const PassRun *run)
{
    Context *context = run->module->context;
    PassList passes = {0};
    TextList flags = run->pass->expand(run);
    EACH(const char, flag, flags) {
        PlannedPass planned;
        planned.pass = pass_find(flag, &planned.argument);
        if (!planned.pass)
            context_fail(context, FAILURE_REFUSED, "no pass %s", flag);
        VEC_PUSH(&context->arena, passes, planned);
    }
    return passes;
}

/* A pass may raise the version, for instructions that older ones lack. */
static void check_raised_version(const Run *run)
{
    const TargetEnv *env = run->plan->target_env;
    uint32_t version = run->module->version;
    if (env && version > run->input.items[HEADER_VERSION] && version > env->newest_version)
        context_fail(run->context, FAILURE_REFUSED,
                     "it needs SPIR-V %u.%u, which is too new for %s", version >> 16,
                     version >> 8 & 0xFF, env->name);
}

/* Recurses only as deep as the pass table nests its presets. */
static void run_pass(Run *run, PlannedPass planned)
{
    const Pass *pass = planned.pass;
    PassRun pass_run = {run->module, &run->plan->options, &run->report,
                        pass,        planned.argument,    run->next_stage};
    run->current = planned;
    if (pass->expand) {
        PassList passes = expand_preset(&pass_run);
        for (uint32_t i = 0; i < passes.count; i++)
            run_pass(run, passes.items[i]);
        return;
    }
    if (run->plan->print_all)
        log_assembly(run, "before", pass->flag);
    begin_task(run);
    pass->run(&pass_run);
    end_task(run, pass->flag);
    check_raised_version(run);
    if (run->plan->options.after_step)
        run->plan->options.after_step(run->module, NULL, "this pass");
    if (run->plan->validate_after_all)
        validate_after_pass(run);
}

static void run_passes(void *data)
{
    Run *run = data;
    for (uint32_t i = 0; i < run->passes.count; i++) {
        run->preset = run->passes.items[i];
        run_pass(run, run->preset);
    }
}

static _Noreturn void blame_pass(Run *run)
{
    run->blames_a_flag = true;
    if (run->preset.pass == run->current.pass)
        context_fail_again(run->context, "%s: ", run->current.pass->flag);
    context_fail_again(run->context, "%s, at %s: ", run->preset.pass->flag,
                       run->current.pass->flag);
}

static void read_input(void *data)
{
    Run *run = data;
    begin_task(run);
    run->module = read_module(run->context, run->input.items, run->input.count);
    end_task(run, "read");
    begin_task(run);
    verify_module(run->module);
    end_task(run, "verify");
}

static void read_input_again(void *data)
{
    Run *run = data;
    begin_task(run);
    run->module = read_front_end_output(run->context, run->plan, run->input);
    end_task(run, "mend");
}

static void read_next_stage(void *data)
{
    Run *run = data;
    const Options *options = &run->plan->options;
    run->next_stage =
        read_module(run->context, options->next_stage, options->next_stage_word_count);
    verify_module(run->next_stage);
}

static bool only_improves(const Plan *plan)
{
    return count_passes_with(plan, PASS_OPTIONAL) == plan->passes.count;
}

/* Whether the input may be returned in place of a larger output. That would undo every pass, so
 * all of them must be ones that are asked for only to make the module smaller. Under a limit on
 * the optimizer's steps, the caller wants to see what they made, however large. */
static bool never_grows(const Plan *plan)
{
    return plan->passes.count && !plan->options.step_limit &&
           count_passes_with(plan, PASS_NEVER_GROWS) == plan->passes.count;
}

static void return_input(Run *run)
{
    run->output = (WordList){run->input.items, (uint32_t)run->input.count, 0};
}

/* Words outside the grammar hide which operands are ids, so nothing can safely be changed. */
static void pass_through(Run *run)
{
    Context *context = run->context;
    if (context->failure != FAILURE_UNKNOWN_WORDS || !only_improves(run->plan))
        context_fail_again(context, "%s", ""); /* with nothing to add */
    context_warn(context, "the module is left unchanged: %s", context->error);
    return_input(run);
}

static void check_id_bound(const Run *run)
{
    const Plan *plan = run->plan;
    if (run->output.items[HEADER_BOUND] > plan->max_id_bound)
        context_fail(run->context, FAILURE_LIMIT,
                     "the output's id bound is %u; the limit is %u (--max-id-bound)",
                     run->output.items[HEADER_BOUND], plan->max_id_bound);
}

/* Unused constants stay in the graph until it is written. */
static void report_open_spec_ids(Run *run)
{
    uint32_t id = 0;
    EACH_GLOBAL(global, run->module) {
        if (global->annotations && constant_spec_id(global, &id))
            VEC_PUSH(&run->context->arena, run->report.open_spec_ids, id);
    }
}

static void transform(Run *run)
{
    const Plan *plan = run->plan;
    if (plan->validate || plan->validate_after_all)
        validate_input(run);
    if (plan->options.next_stage && context_try(run->context, read_next_stage, run)) {
        run->context->error_input = plan->options.next_stage;
        run->blames_a_flag = true;
        context_fail_again(run->context, "--next-stage: in the next stage: ");
    }
    run->passes = join_optimizer_passes(run->context, plan->passes);
    if (context_try(run->context, run_passes, run))
        blame_pass(run);
    if (plan->print_all)
        log_assembly(run, "after", "the last pass");
    if (plan->print_ir)
        log_text(run, print_module(run->module));
    report_open_spec_ids(run);

    begin_task(run);
    run->output = write_output(run);
    end_task(run, "write");
    if (run->output.count > run->input.count && never_grows(plan))
        return_input(run);
    check_id_bound(run);
}

static void check_version(const Run *run)
{
    const TargetEnv *env = run->plan->target_env;
    uint32_t version = run->input.items[HEADER_VERSION];
    if (env && !run->plan->skip_validation && version > env->newest_version)
        context_fail(run->context, FAILURE_INPUT, "word 1: SPIR-V %u.%u is too new for %s",
                     version >> 16, version >> 8 & 0xFF, env->name);
}

static void validate_output(const Run *run)
{
    if (run->plan->validate || run->plan->validate_after_all) {
        Words output = words_of(run->output);
        require_valid(run, "output", output, objection_to(run, output));
    }
}

void run_plan(Run *run)
{
    Failure failure = context_try(run->context, read_input, run);
    if (failure == FAILURE_INPUT && run->module) /* it was the verifier that refused */
        failure = context_try(run->context, read_input_again, run);
    bool is_read = failure == FAILURE_NONE;
    if (!is_read)
        pass_through(run);
    check_version(run);
    if (is_read)
        transform(run);
    validate_output(run);
}

void finish_variant(Run *run)
{
    run->output = write_output(run);
    check_id_bound(run);
    validate_output(run);
}
