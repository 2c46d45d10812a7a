/* Threads take modules in order, and what each has to say is announced in that same order, so
 * messages and the report do not depend on -j. Outcomes wait their turn in a ring of fixed size:
 * memory grows only by the list of paths. */
#include "plugin/cli/batch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "plugin/cli/output.h"
#include "plugin/cli/system.h"
#include "plugin/cli/variants.h"
#include "plugin/cli/work_list.h"
#include "plugin/library/module.h"
#include "spv_io/json.h"

enum {
    RING_SIZE = 4096
};

typedef struct Outcome {
    bool is_ready, is_cooked;
    Sizes sizes;
    char *messages, *log, *report; /* NULL for none */
} Outcome;

typedef struct Batch {
    const Command *command;
    WorkList work;
    spvkiln_module *module; /* for --variants */
    FILE *report;
    bool shows_progress;

    /* The threads' lock guards all that follows. */
    size_t taken, announced, failed;
    Sizes total;
    double progress_time;
    Outcome *ring;
} Batch;

static char *copy_if_any(const char *text)
{
    if (!text || !*text)
        return NULL;
    TextOut copy = {0};
    put_text(&copy, text);
    return take_text(&copy);
}

static bool add_error(Outcome *outcome, const char *what, const char *cause)
{
    char *earlier = outcome->messages;
    TextOut all = {0};
    put_format(&all, "%serror: %s: %s\n", earlier ? earlier : "", what, cause);
    outcome->messages = take_text(&all);
    free(earlier);
    return false;
}

/* Such a file keeps its time, so that a build system does not redo what depends on it. */
static bool is_up_to_date(const char *path, Output output, Bytes *old)
{
    return status_of(path).kind == KIND_REGULAR && load_file(path, old) &&
           old->size == output.size && memcmp(old->data, output.data, output.size) == 0;
}

static bool save(const Command *command, const spvkiln_result *result, const char *path,
                 Bytes *buffer, Outcome *outcome)
{
    Output output = format_output(command, result, path);
    bool ok = output.data ||
              add_error(outcome, "cannot format", output.owned ? output.owned : "out of memory");
    if (ok && !is_up_to_date(path, output, buffer) &&
        !replace_file(path, output.data, output.size)) {
        ok = errno == ENOENT && make_parent_folders(path) &&
             replace_file(path, output.data, output.size);
        if (!ok)
            add_error(outcome, "cannot write its output", strerror(errno));
    }
    free(output.owned);
    return ok;
}

static Outcome cook(const Batch *batch, const WorkItem *item, Bytes *contents)
{
    const Command *command = batch->command;
    Outcome outcome = {.is_ready = true};
    if (!item->settings && !load_file(item->input, contents)) {
        add_error(&outcome, "cannot read", strerror(errno));
        return outcome;
    }
    spvkiln_result *result =
        item->settings ? specialize_with_settings(batch->module, item->settings)
                       : spvkiln_run_bytes(command->pipeline, contents->data, contents->size);
    outcome.messages = copy_if_any(spvkiln_result_messages(result));
    outcome.log = copy_if_any(spvkiln_result_log(result));
    bool ok = spvkiln_result_status(result) == 0;
    if (ok && command->report) {
        outcome.report = copy_if_any(spvkiln_result_report(result));
        ok = outcome.report || add_error(&outcome, "cannot report", "out of memory");
    }
    outcome.is_cooked = ok && save(command, result, item->output, contents, &outcome);
    if (outcome.is_cooked)
        outcome.sizes = sizes_of(result);
    spvkiln_result_destroy(result);
    return outcome;
}

static void report_module(FILE *out, const WorkItem *item, const Outcome *outcome)
{
    fputs("{\"input\": ", out);
    json_write_string(out, item->input);
    fputs(", \"output\": ", out);
    json_write_string(out, item->output);
    fprintf(out, ", \"ok\": %s, \"messages\": ", outcome->is_cooked ? "true" : "false");
    json_write_string(out, outcome->messages ? outcome->messages : "");
    fprintf(out, ", \"report\": %s}", outcome->is_cooked ? outcome->report : "null");
}

static void erase_progress(const Batch *batch)
{
    if (batch->shows_progress)
        fputs("\r\033[K", stderr);
}

static void show_progress(Batch *batch)
{
    if (!batch->shows_progress || seconds_now() - batch->progress_time < 0.1)
        return;
    batch->progress_time = seconds_now();
    erase_progress(batch);
    fprintf(stderr, "spvkiln: %zu of %zu", batch->announced, batch->work.count);
    fflush(stderr);
}

static void announce(Batch *batch, Outcome *outcome)
{
    const WorkItem *item = &batch->work.items[batch->announced];
    const char *subject = item->settings ? item->output : item->input;
    if (outcome->log || outcome->messages || batch->command->stats)
        erase_progress(batch);
    if (outcome->log)
        fputs(outcome->log, stderr);
    if (outcome->messages)
        print_messages(subject, outcome->messages);
    if (outcome->is_cooked && batch->command->stats)
        print_sizes(subject, outcome->sizes);
    fflush(stderr); /* Windows does not flush at the end of a line */
    if (batch->report) {
        fputs(batch->announced ? ",\n" : "{\"modules\": [\n", batch->report);
        report_module(batch->report, item, outcome);
    }
    batch->announced++;
    batch->failed += !outcome->is_cooked;
    batch->total.bytes_before += outcome->sizes.bytes_before;
    batch->total.bytes_after += outcome->sizes.bytes_after;
    batch->total.instructions_before += outcome->sizes.instructions_before;
    batch->total.instructions_after += outcome->sizes.instructions_after;
    free(outcome->messages);
    free(outcome->log);
    free(outcome->report);
    outcome->is_ready = false;
}

static void work(void *data)
{
    Batch *batch = data;
    Bytes contents = {0};
    lock_threads();
    while (batch->taken < batch->work.count) {
        if (batch->taken - batch->announced == RING_SIZE) {
            await_change();
            continue;
        }
        size_t mine = batch->taken++;
        unlock_threads();
        Outcome outcome = cook(batch, &batch->work.items[mine], &contents);
        lock_threads();

        batch->ring[mine % RING_SIZE] = outcome;
        while (batch->ring[batch->announced % RING_SIZE].is_ready)
            announce(batch, &batch->ring[batch->announced % RING_SIZE]);
        show_progress(batch);
        announce_change();
    }
    unlock_threads();
    free(contents.data);
}

static void work_in_parallel(Batch *batch)
{
    size_t count = batch->command->jobs ? batch->command->jobs : core_count();
    run_on_threads(count < batch->work.count ? count : batch->work.count, work, batch);
}

static bool work_with_report(Batch *batch, const char *path)
{
    for (size_t i = 0; i < batch->work.count; i++)
        if (!report_spares(batch->command, batch->work.items[i].input, batch->work.items[i].output))
            return false;
    Replacement file;
    if (!open_output(&file, path))
        return false;
    batch->report = stream_for(duplicate_descriptor(file.descriptor));
    if (!batch->report)
        return close_output(&file, path, false);
    work_in_parallel(batch);
    fprintf(batch->report, "\n], \"cooked\": %zu, \"failed\": %zu}\n",
            batch->announced - batch->failed, batch->failed);
    bool is_whole = !ferror(batch->report);
    return close_output(&file, path, fclose(batch->report) == 0 && is_whole);
}

static void print_summary(const Batch *batch, double seconds)
{
    char summary[128];
    snprintf(summary, sizeof summary, "spvkiln: %zu cooked, %zu failed, in %.2f s",
             batch->announced - batch->failed, batch->failed, seconds);
    erase_progress(batch);
    print_sizes(summary, batch->total);
}

/* Made first, so that a folder which cannot be made is one error and the report may go in it. */
static bool make_out_dir(const char *folder)
{
    char inside[PATH_CAPACITY + 2];
    snprintf(inside, sizeof inside, "%s/.", folder);
    FileKind kind = make_parent_folders(inside) ? status_of(inside).kind : KIND_NONE;
    return kind == KIND_FOLDER ||
           complain(folder, "cannot make: %s", strerror(kind == KIND_NONE ? errno : ENOTDIR));
}

static bool find_work(Batch *batch)
{
    if (!batch->command->variants)
        return list_work(batch->command, &batch->work);
    batch->module = prepare_variants(batch->command, &batch->work);
    return batch->module;
}

bool cook_batch(const Command *command)
{
    double start = seconds_now();
    Batch batch = {.command = command,
                   .shows_progress = can_show_progress(),
                   .ring = calloc(RING_SIZE, sizeof(Outcome))};
    bool ok = batch.ring ? find_work(&batch) && make_out_dir(command->out_dir)
                         : complain(NULL, "out of memory");
    if (ok && command->report)
        ok = work_with_report(&batch, command->report);
    else if (ok)
        work_in_parallel(&batch);
    if (batch.announced)
        print_summary(&batch, seconds_now() - start);
    if (batch.announced && names_may_alias)
        ok = outputs_stayed_apart(&batch.work) && ok;
    spvkiln_module_destroy(batch.module);
    work_list_destroy(&batch.work);
    free(batch.ring);
    return ok && batch.failed == 0;
}
