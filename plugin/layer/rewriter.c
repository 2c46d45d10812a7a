/* The application is unmodified, so nothing that its pipelines rely on may change. */
#include "plugin/layer/rewriter.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugin/files/files.h"
#include "plugin/layer/replacements.h"
#include "plugin/library/flag_files.h"
#include "plugin/library/result.h"

static void add_flags(spvkiln_pipeline *pipeline, const char *flags)
{
    Context *context = &pipeline->context;
    add_flag_line(pipeline, context_format(context, "%s", flags), true);
    pipeline_add(pipeline, "--preserve-bindings");
    pipeline_add(pipeline, "--preserve-interface");
    pipeline_add(pipeline, "--preserve-spec-constants");
    /* Whatever features the device has: a pipeline can ask for robust access after its modules
     * were created, and a module's identifier must not differ from one device to the next. */
    pipeline_add(pipeline, "--robust-buffers");

    for (uint32_t i = 0; i < pipeline->plan.passes.count; i++) {
        const Pass *pass = pipeline->plan.passes.items[i].pass;
        if (pass->properties & PASS_ADDS_BINDINGS)
            context_fail(context, FAILURE_REFUSED,
                         "%s is refused: it adds or moves bindings, which the application would "
                         "not know",
                         pass->flag);
        if (pass_changes_interface(pipeline->plan.passes.items[i]))
            context_fail(context, FAILURE_REFUSED,
                         "%s is refused: it changes what the application's pipelines rely on",
                         pass->flag);
    }
}

typedef struct Reading {
    Rewriter *rewriter;
    const char *variable; /* the one to blame for a failure */
} Reading;

/* A copy of the variable's value; NULL if it is unset or empty. */
static const char *setting(Reading *reading, const char *variable)
{
    reading->variable = variable;
    const char *value = secure_getenv(variable);
    return value && *value ? context_format(&reading->rewriter->pipeline->context, "%s", value)
                           : NULL;
}

static HashSet hash_setting(Reading *reading, const char *variable)
{
    const char *list = setting(reading, variable);
    return list ? parse_hash_set(&reading->rewriter->pipeline->context, list) : (HashSet){0};
}

static void read_settings(void *data)
{
    Reading *reading = data;
    Rewriter *rewriter = reading->rewriter;
    Context *context = &rewriter->pipeline->context;
    const char *flags = secure_getenv("SPVKILN_FLAGS"); /* empty, it asks for no pass */
    rewriter->flags = context_format(context, "%s", flags ? flags : "-O");
    add_flags(rewriter->pipeline, rewriter->flags);

    const char *strict = setting(reading, "SPVKILN_STRICT");
    rewriter->is_strict = strict && strcmp(strict, "0") != 0;
    rewriter->dump_dir = setting(reading, "SPVKILN_DUMP_DIR");
    rewriter->only = hash_setting(reading, "SPVKILN_ONLY");
    rewriter->skipped = hash_setting(reading, "SPVKILN_SKIP");
    rewriter->replace_dir = setting(reading, "SPVKILN_REPLACE_DIR");
    if (rewriter->replace_dir)
        check_replacements(context, rewriter->replace_dir);
    const char *log_path = setting(reading, "SPVKILN_LOG_FILE");
    if (log_path)
        rewriter->log = log_file_open(context, log_path, rewriter->flags);
}

bool rewriter_init(Rewriter *rewriter)
{
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    *rewriter = (Rewriter){.pipeline = pipeline};
    Reading reading = {rewriter, "SPVKILN_FLAGS"};
    if (pipeline && context_try(&pipeline->context, read_settings, &reading) == FAILURE_NONE)
        return true;
    layer_log(reading.variable, spvkiln_pipeline_error(pipeline));
    return false;
}

void rewriter_destroy(Rewriter *rewriter)
{
    if (rewriter->log)
        log_file_close(rewriter->log);
    spvkiln_pipeline_destroy(rewriter->pipeline);
}

static void dump(const Rewriter *rewriter, Hash hash, const char *label, const void *data,
                 size_t size)
{
    char *path;
    if (asprintf(&path, "%s/%s.%s.spv", rewriter->dump_dir, hash.text, label) < 0)
        return;
    if (!make_parent_folders(path) || !replace_file(path, data, size))
        layer_log(path, strerror(errno));
    free(path);
}

/* The copy that outlasts later runs is named for its contents and not for the flags, since the same
 * flags give other code when a file that they name changes, or spvkiln itself. */
static void dump_output(const Rewriter *rewriter, const Shader *shader)
{
    size_t size = shader->output.count * sizeof(uint32_t);
    char label[32];
    snprintf(label, sizeof label, "after.%s", hash_of(shader->output.items, size).text);
    dump(rewriter, shader->hash, label, shader->output.items, size);
    dump(rewriter, shader->hash, "after", shader->output.items, size);
}

static Outcome apply_flags(const Rewriter *rewriter, Shader *shader)
{
    spvkiln_result *result =
        spvkiln_run(rewriter->pipeline, shader->words, shader->size / sizeof(uint32_t));
    fputs(spvkiln_result_log(result), stderr);
    const char *messages = spvkiln_result_messages(result);
    for (const char *line = messages; *line; line = strchr(line, '\n') + 1)
        layer_log(shader->hash.text, line);
    if (spvkiln_result_status(result) == 0) {
        shader->output = result->output; /* taken over: the pipeline's heap is malloc's */
        result->output = (Words){0};
    } else {
        const char *cause = messages + (result ? result->error_at : 0);
        snprintf(shader->error, sizeof shader->error, "%.*s", (int)strcspn(cause, "\n"), cause);
    }
    spvkiln_result_destroy(result);
    return shader->output.items ? MODULE_REWRITTEN : MODULE_FAILED;
}

static bool is_selected(const Rewriter *rewriter, Hash hash)
{
    return (rewriter->only.count == 0 || hash_set_has(&rewriter->only, hash)) &&
           !hash_set_has(&rewriter->skipped, hash);
}

static Outcome choose_output(const Rewriter *rewriter, Shader *shader, const char *obstacle)
{
    bool has_replacement = rewriter->replace_dir && load_replacement(rewriter->replace_dir, shader);
    if (!has_replacement && !is_selected(rewriter, shader->hash))
        return MODULE_SKIPPED;
    if (obstacle) {
        free(shader->output.items);
        shader->output = (Words){0};
        snprintf(shader->error, sizeof shader->error, "error: %s", obstacle);
    } else if (!has_replacement) {
        return apply_flags(rewriter, shader);
    }
    if (shader->output.items)
        return MODULE_REPLACED;
    layer_log(shader->hash.text, shader->error);
    return MODULE_FAILED;
}

Shader rewrite_module(const Rewriter *rewriter, const uint32_t *words, size_t size,
                      const char *obstacle)
{
    Shader shader = {.words = words, .size = size, .hash = hash_of(words, size)};
    if (rewriter->dump_dir)
        dump(rewriter, shader.hash, "before", words, size);
    shader.outcome = choose_output(rewriter, &shader, obstacle);
    if (rewriter->dump_dir && shader.outcome == MODULE_REWRITTEN)
        dump_output(rewriter, &shader);
    if (rewriter->log)
        log_file_add(rewriter->log, &shader);
    return shader;
}
