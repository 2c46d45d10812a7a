/* The application is unmodified, so nothing that its pipelines rely on may change. */
#include "plugin/layer/rewriter.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugin/files/files.h"
#include "plugin/library/flag_files.h"
#include "spv_io/escape.h"

void layer_log(const char *subject, const char *text)
{
    flockfile(stderr);
    fputs("spvkiln layer: ", stderr);
    if (subject) {
        write_on_one_line(stderr, subject);
        fputs(": ", stderr);
    }
    fprintf(stderr, "%.*s\n", (int)strcspn(text, "\n"), text);
    funlockfile(stderr);
}

static void add_flags(void *data)
{
    spvkiln_pipeline *pipeline = data;
    Context *context = &pipeline->context;
    const char *flags = secure_getenv("SPVKILN_FLAGS");
    add_flag_line(pipeline, context_format(context, "%s", flags ? flags : "-O"), true);
    pipeline_add(pipeline, "--preserve-bindings");
    pipeline_add(pipeline, "--preserve-interface");
    pipeline_add(pipeline, "--preserve-spec-constants");
    /* Whatever features the device has: a pipeline can ask for robust access after its modules
     * were created, and a module's identifier must not differ from one device to the next. */
    pipeline_add(pipeline, "--robust-buffers");

    for (uint32_t i = 0; i < pipeline->plan.steps.count; i++) {
        const Pass *pass = pipeline->plan.steps.items[i].pass;
        if (pass->properties & PASS_ADDS_BINDINGS)
            context_fail(context, FAILURE_REFUSED,
                         "%s is refused: it adds or moves bindings, which the application would "
                         "not know",
                         pass->flag);
        if (step_changes_interface(pipeline->plan.steps.items[i]))
            context_fail(context, FAILURE_REFUSED,
                         "%s is refused: it changes what the application's pipelines rely on",
                         pass->flag);
    }
}

bool rewriter_init(Rewriter *rewriter)
{
    const char *strict = secure_getenv("SPVKILN_STRICT");
    const char *dump_dir = secure_getenv("SPVKILN_DUMP_DIR");
    *rewriter =
        (Rewriter){spvkiln_pipeline_create(), dump_dir && *dump_dir ? strdup(dump_dir) : NULL,
                   strict && *strict && strcmp(strict, "0") != 0};
    spvkiln_pipeline *pipeline = rewriter->pipeline;
    if (pipeline && context_try(&pipeline->context, add_flags, pipeline) == FAILURE_NONE)
        return true;
    layer_log("SPVKILN_FLAGS", spvkiln_pipeline_error(pipeline));
    return false;
}

void rewriter_destroy(Rewriter *rewriter)
{
    spvkiln_pipeline_destroy(rewriter->pipeline);
    free(rewriter->dump_dir);
}

/* FNV-1a. A module has the same name in every run, whichever thread meets it first. */
static uint64_t fingerprint(const uint32_t *words, size_t size)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)words)[i]) * 0x100000001B3;
    return hash;
}

static void dump(const Rewriter *rewriter, const char *name, const char *when, const void *data,
                 size_t size)
{
    char *path;
    if (!rewriter->dump_dir || asprintf(&path, "%s/%s.%s.spv", rewriter->dump_dir, name, when) < 0)
        return;
    if (!make_parent_folders(path) || !replace_file(path, data, size))
        layer_log(path, strerror(errno));
    free(path);
}

spvkiln_result *rewrite_module(const Rewriter *rewriter, const uint32_t *words, size_t size)
{
    char name[17];
    snprintf(name, sizeof name, "%016" PRIx64, fingerprint(words, size));
    dump(rewriter, name, "before", words, size);

    spvkiln_result *result = spvkiln_run(rewriter->pipeline, words, size / sizeof *words);
    fputs(spvkiln_result_log(result), stderr);
    for (const char *line = spvkiln_result_messages(result); *line; line = strchr(line, '\n') + 1)
        layer_log(name, line);
    if (spvkiln_result_status(result) != 0) {
        spvkiln_result_destroy(result);
        return NULL;
    }
    dump(rewriter, name, "after", spvkiln_result_words(result),
         spvkiln_result_word_count(result) * sizeof *words);
    return result;
}
