/* Pipelines: flags become passes and options, and a refused flag leaves no trace. */
#include "plugin/library/pipeline.h"

#include "plugin/library/flag_files.h"
#include "plugin/library/options.h"

/* The specification's universal limit. */
#define DEFAULT_MAX_ID_BOUND 0x3FFFFF

spvkiln_pipeline *spvkiln_pipeline_create(void)
{
    return spvkiln_pipeline_create_with_allocator(NULL, NULL, NULL);
}

spvkiln_pipeline *spvkiln_pipeline_create_with_allocator(spvkiln_allocate_function *allocate,
                                                         spvkiln_free_function *release, void *user)
{
    if (!allocate != !release)
        return NULL;
    Heap heap = {allocate, release, user};
    spvkiln_pipeline *pipeline = heap_allocate(&heap, sizeof *pipeline);
    if (pipeline) {
        context_init(&pipeline->context);
        pipeline->context.heap = heap;
        pipeline->plan = (Plan){.max_id_bound = DEFAULT_MAX_ID_BOUND};
    }
    return pipeline;
}

void spvkiln_pipeline_destroy(spvkiln_pipeline *pipeline)
{
    if (!pipeline)
        return;
    Heap heap = pipeline->context.heap;
    context_destroy(&pipeline->context);
    heap_free(&heap, pipeline);
}

static void check_arity(Context *context, const char *name, const char *syntax, bool is_needed,
                        const char *argument)
{
    if (argument && !syntax)
        context_fail(context, FAILURE_REFUSED, "%s takes no argument", name);
    if (!argument && is_needed)
        context_fail(context, FAILURE_REFUSED, "%s needs an argument: %s", name, syntax);
}

static _Noreturn void refuse_argument(Context *context, const char *name, const char *syntax,
                                      const char *argument)
{
    context_fail(context, FAILURE_REFUSED, "%s takes %s, not '%s'", name, syntax, argument);
}

static void add_pass(spvkiln_pipeline *pipeline, const Pass *pass, const char *argument)
{
    Context *context = &pipeline->context;
    check_arity(context, pass->flag, pass->argument, pass->properties & PASS_NEEDS_ARGUMENT,
                argument);
    if (argument && pass->accepts && !pass->accepts(argument))
        refuse_argument(context, pass->flag, pass->argument, argument);
    if (flag_is(pass->flag, "--next-stage"))
        load_next_stage(pipeline, argument);
    if (flag_is(pass->flag, "--keep-entry-point"))
        VEC_PUSH(&context->arena, pipeline->plan.options.kept_entry_points, argument);
    VEC_PUSH(&context->arena, pipeline->plan.passes, ((PlannedPass){pass, argument}));
}

void pipeline_add(spvkiln_pipeline *pipeline, const char *flag)
{
    Context *context = &pipeline->context;
    const char *argument;
    const Pass *pass = pass_find(flag, &argument);
    if (pass) {
        add_pass(pipeline, pass, argument);
        return;
    }
    const OptionFlag *option = option_find(flag);
    if (!option)
        refuse_unknown_flag(context, flag);
    check_arity(context, option->flag, option->argument, option->argument, argument);
    if (!option->apply(pipeline, argument, option->detail))
        refuse_argument(context, option->flag, option->argument, argument);
}

typedef struct Addition {
    spvkiln_pipeline *pipeline;
    const char *flag;
    const uint32_t *words; /* of the next stage */
    size_t word_count;
} Addition;

static void add_copy(void *data)
{
    const Addition *addition = data;
    spvkiln_pipeline *pipeline = addition->pipeline;
    size_t size = strlen(addition->flag) + 1;
    pipeline_add(pipeline, arena_copy(&pipeline->context.arena, addition->flag, size));
}

static void add_next_stage(void *data)
{
    const Addition *addition = data;
    spvkiln_pipeline *pipeline = addition->pipeline;
    copy_next_stage(pipeline, addition->words, addition->word_count);
    PlannedPass planned;
    planned.pass = pass_find("--next-stage", &planned.argument);
    VEC_PUSH(&pipeline->context.arena, pipeline->plan.passes, planned);
}

static int add_or_undo(void (*add)(void *), Addition addition)
{
    spvkiln_pipeline *pipeline = addition.pipeline;
    if (!pipeline)
        return 1;
    Plan before = pipeline->plan;
    if (context_try(&pipeline->context, add, &addition)) {
        pipeline->plan = before;
        return 1;
    }
    return 0;
}

int spvkiln_pipeline_add_flag(spvkiln_pipeline *pipeline, const char *flag)
{
    return add_or_undo(add_copy, (Addition){.pipeline = pipeline, .flag = flag ? flag : ""});
}

int spvkiln_pipeline_add_next_stage(spvkiln_pipeline *pipeline, const uint32_t *words,
                                    size_t word_count)
{
    return add_or_undo(add_next_stage, (Addition){pipeline, NULL, words, word_count});
}

const char *spvkiln_pipeline_error(const spvkiln_pipeline *pipeline)
{
    if (!pipeline)
        return "out of memory";
    return pipeline->context.failure ? pipeline->context.error : "";
}
