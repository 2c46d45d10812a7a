/* Shrinks a module on which a pipeline makes a difference.
 *
 * It tries a smaller module, and keeps it if that validates and `check` finds a difference of the
 * same kind and cause in the same output. So a candidate need not compute what the module did, and
 * a fault in whatever made it does no harm. Candidates come from the edits of shrink.c and, to
 * clear away what those leave unused, from spvkiln's own passes. Each edit is tried at all its
 * sites at once, then at each half, and so on down to single sites: code that does not matter goes
 * in few tries. */
#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "plugin/files/files.h"
#include "spv_io/reader.h"
#include "spv_io/writer.h"
#include "vk_runner/judge/session.h"
#include "vk_runner/shaders/shrink.h"
#include "vk_runner/util.h"

enum {
    MAX_TRIES = 2000
};

static const char *const cleaning_flags[] = {
    "--strip-nonsemantic",
    "--strip-debug",
    "--eliminate-dead-branches",
    "--inline-entry-points-exhaustive",
    "--eliminate-local-multi-store",
    "--merge-blocks",
    "--eliminate-dead-code-aggressive",
};

typedef struct {
    Runner *runner;
    const spvkiln_pipeline *pipeline;
    RunOptions options;
    Reason reason;
    OutputId output;
    Cause cause;
    const char *path;
    Spirv best; /* from malloc */
    uint32_t tries;
} Reduction;

/* Saved at once, so that a user who interrupts keeps what has been reached. */
static void keep(Reduction *r, Spirv module)
{
    size_t size = module.count * sizeof *module.words;
    uint32_t *copy = malloc(size);
    if (!copy)
        die("out of memory");
    memcpy(copy, module.words, size);
    free((void *)r->best.words);
    r->best = (Spirv){copy, module.count};
    if (!make_parent_folders(r->path) || !replace_file(r->path, copy, size))
        die("%s: %s", r->path, strerror(errno));
}

/* A module may hold several differences. An edit can also bring in undefined behavior that the
 * runner does not notice, such as normalize(0), of which any step may make a new one. */
static bool is_same_difference(const Reduction *r, const Verdict *verdict, const Cause *cause)
{
    return verdict->outcome == OUTCOME_DIFFERENT && verdict->reason == r->reason &&
           memcmp(&verdict->output, &r->output, sizeof r->output) == 0 &&
           cause->pass == r->cause.pass && cause->repeats == r->cause.repeats &&
           strcmp(cause->step, r->cause.step) == 0;
}

static void try_candidate(Reduction *r, Spirv candidate)
{
    char objection[TEXT_SIZE];
    if (r->tries == MAX_TRIES || are_identical(candidate, r->best))
        return;
    r->tries++;
    if (find_objection(candidate, objection, sizeof objection))
        return;
    Cause cause = {0};
    Verdict verdict = check_for_cause(r->runner, candidate, r->pipeline, &r->options, &cause);
    if (is_same_difference(r, &verdict, &cause))
        keep(r, candidate);
}

static void try_cleaning(Reduction *r)
{
    for (size_t i = 0; i < COUNT_OF(cleaning_flags); i++) {
        spvkiln_pipeline *cleaner = spvkiln_pipeline_create();
        if (spvkiln_pipeline_add_flag(cleaner, cleaning_flags[i]) != 0)
            die("%s", spvkiln_pipeline_error(cleaner));
        spvkiln_result *result = spvkiln_run(cleaner, r->best.words, r->best.count);
        if (spvkiln_result_status(result) == 0 && output_of(result).count < r->best.count)
            try_candidate(r, output_of(result));
        spvkiln_result_destroy(result);
        spvkiln_pipeline_destroy(cleaner);
    }
}

typedef struct {
    Context context;
    Spirv module;
    Shrink edit;
    uint32_t first, end;
    uint32_t site_count;
    WordList output; /* empty if no site was edited */
} Attempt;

static void make_candidate(void *data)
{
    Attempt *a = data;
    Module *module = read_module(&a->context, a->module.words, a->module.count);
    a->site_count = shrink_module(module, a->edit, a->first, a->end);
    if (a->first < MIN(a->end, a->site_count))
        a->output = write_module(module);
}

/* Tries the edit at sites `first` up to `end`. Returns how many sites there were in all. */
static uint32_t try_sites(Reduction *r, Shrink edit, uint32_t first, uint32_t end)
{
    Attempt attempt = {.module = r->best, .edit = edit, .first = first, .end = end};
    context_init(&attempt.context);
    if (!context_try(&attempt.context, make_candidate, &attempt) && attempt.output.count)
        try_candidate(r, (Spirv){attempt.output.items, attempt.output.count});
    context_destroy(&attempt.context);
    return attempt.site_count;
}

static uint32_t count_sites(Reduction *r, Shrink edit)
{
    return try_sites(r, edit, 0, 0);
}

/* From the last sites to the first, since a value is dead only once its users are gone. */
static void try_edit(Reduction *r, Shrink edit)
{
    uint32_t width = count_sites(r, edit);
    while (width > 0) {
        uint32_t end = count_sites(r, edit);
        while (end > 0 && r->tries < MAX_TRIES) {
            uint32_t first = end - MIN(width, end);
            try_sites(r, edit, first, end);
            end = MIN(first, count_sites(r, edit));
        }
        width = width == 1 ? 0 : (width + 1) / 2;
    }
}

/* Edits often make a loop endless. Unless a hang is what we look for, such a candidate is not worth
 * more time than a whole check of the module takes. */
static void shorten_timeout(Reduction *r)
{
    if (r->reason == REASON_HANG || r->options.timeout > 0)
        return;
    double start = seconds_now();
    check_for_cause(r->runner, r->best, r->pipeline, &r->options, NULL);
    r->options.timeout = MAX(1, seconds_now() - start);
}

Verdict runner_reduce(Runner *runner, Spirv module, const spvkiln_pipeline *pipeline,
                      const RunOptions *options, Reason reason, const char *path)
{
    char objection[TEXT_SIZE];
    if (find_objection(module, objection, sizeof objection))
        return verdict_of(OUTCOME_NOT_JUDGED, REASON_INVALID_INPUT,
                          "not written, since only a valid module can be reduced: %s", objection);
    RunOptions quiet = *options;
    quiet.dump_dir = NULL;
    quiet.time = false;
    Reduction r = {
        .runner = runner, .pipeline = pipeline, .options = quiet, .reason = reason, .path = path};
    keep(&r, module);
    r.output = check_for_cause(runner, module, pipeline, &quiet, &r.cause).output;
    shorten_timeout(&r);
    try_cleaning(&r);
    size_t before;
    do {
        before = r.best.count;
        for (Shrink edit = 0; edit < SHRINK_COUNT; edit++) {
            uint32_t sites = count_sites(&r, edit);
            try_edit(&r, edit);
            if (count_sites(&r, edit) < sites)
                try_cleaning(&r);
        }
    } while (r.best.count < before && r.tries < MAX_TRIES);

    Verdict verdict = runner_check(runner, r.best, pipeline, &quiet);
    text_append(verdict.detail, sizeof verdict.detail,
                "; reduced from %zu to %zu bytes in %u tries%s",
                module.count * sizeof *module.words, r.best.count * sizeof *module.words, r.tries,
                r.tries == MAX_TRIES ? ", which is the limit: reduce this file to go on" : "");
    free((void *)r.best.words);
    return verdict;
}
