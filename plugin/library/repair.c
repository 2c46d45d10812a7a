/* Advice for a module that fails validation. Trying each repairing pass is slow, but it is sure,
 * and only a failed run pays for it. */
#include "plugin/library/run.h"

static void run_trial(void *data)
{
    Run *trial = data;
    run_plan(trial);
    trial->is_valid = !objection_to(trial, (Words){trial->output.items, trial->output.count});
}

static bool repairs(const Pass *pass, const Run *run, Words words)
{
    const Plan *plan = run->plan;
    if ((pass->properties & (PASS_REPAIRS | PASS_NEEDS_ARGUMENT)) != PASS_REPAIRS)
        return false;
    Plan alone = {.passes = {&(PlannedPass){pass, NULL}, 1, 1},
                  .options = plan->options,
                  .target_env = plan->target_env,
                  .relaxed_rules = plan->relaxed_rules,
                  .max_id_bound = plan->max_id_bound};
    Context context;
    context_init(&context);
    context.heap = run->context->heap;
    Run trial = {.plan = &alone, .context = &context, .input = words};
    Failure failure = context_try(&context, run_trial, &trial);
    context_destroy(&context);
    if (failure == FAILURE_MEMORY)
        context_fail(run->context, failure, "out of memory");
    return trial.is_valid;
}

const char *find_repair(const Run *run, Words words)
{
    /* The whole pipelines, --legalize-*, change the most, so they are the last resort. */
    for (int want_pipeline = 0; want_pipeline <= 1; want_pipeline++) {
        for (uint32_t g = 0; g < pass_group_count; g++) {
            for (uint32_t i = 0; i < pass_groups[g]->count; i++) {
                const Pass *pass = &pass_groups[g]->passes[i];
                bool is_pipeline = pass->expand || strstr(pass->flag, "--legalize-");
                if (is_pipeline == want_pipeline && repairs(pass, run, words))
                    return pass->flag;
            }
        }
    }
    return NULL;
}
