/* Runs, as the public API offers them: every failure ends here, and frees the context. */
#include "plugin/library/result.h"

#include "plugin/library/run.h"
#include "spv_io/escape.h"

typedef struct Job {
    Run run;
    const void *bytes;
    size_t size;
    bool is_file;
    spvkiln_result *result;
} Job;

#define KEEP_VEC(context, to, from) \
    ((to).items = context_heap_copy(context, (from).items, (from).count * sizeof *(from).items), \
     (to).count = (from).count)

void keep_output(Context *context, spvkiln_result *result, const Report *report, WordList output)
{
    result->report.needs_storage_buffer_sizes = report->needs_storage_buffer_sizes;
    result->report.size_buffer = report->size_buffer;
    KEEP_VEC(context, result->report.size_slots, report->size_slots);
    KEEP_VEC(context, result->report.external_textures, report->external_textures);
    result->report.has_moved_bindings = report->has_moved_bindings;
    KEEP_VEC(context, result->report.moved_bindings, report->moved_bindings);
    result->report.has_live_inputs = report->has_live_inputs;
    KEEP_VEC(context, result->report.live_locations, report->live_locations);
    KEEP_VEC(context, result->report.live_builtins, report->live_builtins);
    KEEP_VEC(context, result->report.open_spec_ids, report->open_spec_ids);
    arena_destroy(&context->scratch); /* the copy that follows is the peak of memory */
    KEEP_VEC(context, result->output, output);
}

void keep_census(Context *context, spvkiln_result *result, const Census *input)
{
    result->input_census.bytes = input->bytes;
    result->input_census.instructions = input->instructions;
    KEEP_VEC(context, result->input_census.bindings, input->bindings);
}

static void do_job(void *data)
{
    Job *job = data;
    Run *run = &job->run;
    spvkiln_result *result = job->result;
    const TargetEnv *env = run->plan->target_env;
    if (job->is_file)
        decode_input(run->context, job->bytes, job->size, env ? env->name : NULL, &result->input);
    else
        decode_binary(run->context, job->bytes, job->size, &result->input);

    run->input = result->input;
    run_plan(run);

    keep_output(run->context, result, &run->report, run->output);
}

/* Adds the line to an error in assembly text, of whichever file the error is about. */
static void locate_error(const Job *job)
{
    Context *context = job->run.context;
    const Plan *plan = job->run.plan;
    Words next_stage = {(uint32_t *)plan->options.next_stage, plan->options.next_stage_word_count};
    bool is_in_next_stage = next_stage.items && context->error_input == next_stage.items;
    if (is_in_next_stage && plan->next_stage_file)
        locate_error_in_text(context, plan->next_stage_file, plan->next_stage_file_size,
                             next_stage);
    else if (!is_in_next_stage && job->is_file && job->run.input.count)
        locate_error_in_text(context, job->bytes, job->size, job->run.input);
}

static void write_message(TextOut *out, const char *kind, const char *text)
{
    put_text(out, kind);
    put_on_one_line(out, text);
    put_char(out, '\n');
}

static bool keep_messages(spvkiln_result *result, const char *earlier, const Context *context)
{
    if (!*earlier && !context->failure && context->warnings.count == 0)
        return true;
    TextOut *out = &(TextOut){.heap = result->heap};
    put_text(out, earlier);
    for (uint32_t i = 0; i < context->warnings.count; i++)
        write_message(out, "warning: ", context->warnings.items[i]);
    result->error_at = out->length + strlen("error: ");
    if (context->failure)
        write_message(out, "error: ", context->error);
    result->messages = take_text(out);
    return result->messages != NULL;
}

static bool keep_log(spvkiln_result *result, const char *earlier, TextList log)
{
    if (!*earlier && log.count == 0)
        return true;
    TextOut out = {.heap = result->heap};
    put_text(&out, earlier);
    EACH(const char, text, log)
        put_text(&out, text);
    result->log = take_text(&out);
    return result->log != NULL;
}

spvkiln_result *begin_result(Context *context, Heap heap)
{
    context_init(context);
    context->heap = heap;
    spvkiln_result *result = heap_allocate(&heap, sizeof *result);
    if (result)
        *result = (spvkiln_result){.heap = heap};
    return result;
}

spvkiln_result *end_result(Context *context, spvkiln_result *result, const spvkiln_result *earlier,
                           TextList log)
{
    bool is_whole =
        keep_messages(result, earlier ? spvkiln_result_messages(earlier) : "", context) &&
        keep_log(result, spvkiln_result_log(earlier), log);
    context_destroy(context);
    if (is_whole)
        return result;
    spvkiln_result_destroy(result);
    return NULL;
}

static spvkiln_result *run_job(const spvkiln_pipeline *pipeline, const void *bytes, size_t size,
                               bool is_file)
{
    Context context;
    spvkiln_result *result = pipeline ? begin_result(&context, pipeline->context.heap) : NULL;
    if (!result)
        return NULL;
    Job job = {{.plan = &pipeline->plan, .context = &context}, bytes, size, is_file, result};
    if (context_try(&context, do_job, &job))
        locate_error(&job);
    result->blames_a_flag = job.run.blames_a_flag;
    return end_result(&context, result, NULL, job.run.log);
}

spvkiln_result *spvkiln_run(const spvkiln_pipeline *pipeline, const uint32_t *words,
                            size_t word_count)
{
    return run_job(pipeline, words, words ? array_size(word_count, sizeof *words) : 0, false);
}

spvkiln_result *spvkiln_run_bytes(const spvkiln_pipeline *pipeline, const void *bytes, size_t size)
{
    return run_job(pipeline, bytes, bytes ? size : 0, true);
}

void forget_messages_and_log(spvkiln_result *result)
{
    heap_free(&result->heap, result->messages);
    heap_free(&result->heap, result->log);
    result->messages = result->log = NULL;
}

void spvkiln_result_destroy(spvkiln_result *result)
{
    if (!result)
        return;
    Heap heap = result->heap;
    heap_free(&heap, result->input.items);
    heap_free(&heap, result->input_census.bindings.items);
    heap_free(&heap, result->output.items);
    heap_free(&heap, result->report.size_slots.items);
    heap_free(&heap, result->report.external_textures.items);
    heap_free(&heap, result->report.moved_bindings.items);
    heap_free(&heap, result->report.live_locations.items);
    heap_free(&heap, result->report.live_builtins.items);
    heap_free(&heap, result->report.open_spec_ids.items);
    forget_messages_and_log(result);
    heap_free(&heap, result->report_json);
    heap_free(&heap, result);
}

int spvkiln_result_status(const spvkiln_result *result)
{
    return spvkiln_result_words(result) ? 0 : 1;
}

const uint32_t *spvkiln_result_words(const spvkiln_result *result)
{
    return result ? result->output.items : NULL;
}

size_t spvkiln_result_word_count(const spvkiln_result *result)
{
    return result ? result->output.count : 0;
}

const char *spvkiln_result_messages(const spvkiln_result *result)
{
    if (!result)
        return "error: out of memory\n";
    return result->messages ? result->messages : "";
}

const char *spvkiln_result_log(const spvkiln_result *result)
{
    return result && result->log ? result->log : "";
}
