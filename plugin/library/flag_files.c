#include "plugin/library/flag_files.h"

#include <errno.h>
#include <stdlib.h>

#include "plugin/files/files.h"
#include "plugin/library/input.h"
#include "plugin/library/options.h"

/* A flag's file, and what must be freed however reading it ends. */
typedef struct FlagFile {
    spvkiln_pipeline *pipeline;
    const char *path;
    unsigned line; /* 0 while no line is at fault */
    Bytes contents;
    Words module;
} FlagFile;

static void load_contents(FlagFile *file)
{
    if (!load_file(file->path, &file->contents))
        context_fail(&file->pipeline->context, FAILURE_INPUT, "%s", strerror(errno));
}

static void read_flag_file(spvkiln_pipeline *pipeline, const char *path, void (*read)(void *))
{
    Context *context = &pipeline->context;
    FlagFile file = {.pipeline = pipeline, .path = path};
    Failure failure = context_try(context, read, &file);
    free(file.contents.data);
    free(file.module.items);
    if (failure && file.line)
        context_fail_again(context, "%s:%u: ", path, file.line);
    if (failure)
        context_fail_again(context, "%s: ", path);
}

static char *next_word(Context *context, char **line)
{
    char *word = next_list_word(line);
    if (!*line)
        context_fail(context, FAILURE_REFUSED, "a quote is not closed in '%s'", word);
    return word;
}

void add_flag_line(spvkiln_pipeline *pipeline, char *line, bool may_name_config)
{
    Context *context = &pipeline->context;
    for (char *word; (word = next_word(context, &line));) {
        if (!may_name_config && flag_is(word, "-Oconfig"))
            context_fail(context, FAILURE_REFUSED, "one -Oconfig file cannot name another");
        const char *argument = flag_awaits_argument(word) ? next_word(context, &line) : NULL;
        pipeline_add(pipeline, argument ? context_format(context, "%s=%s", word, argument)
                                        : context_format(context, "%s", word));
    }
}

static void read_config(void *data)
{
    FlagFile *file = data;
    load_contents(file);
    if (strlen(file->contents.data) != file->contents.size)
        context_fail(&file->pipeline->context, FAILURE_INPUT, "this is not UTF-8 text");
    char *cursor = file->contents.data;
    for (char *line; (line = next_list_line(&cursor, &file->line));)
        add_flag_line(file->pipeline, line, false);
}

void add_config_file(spvkiln_pipeline *pipeline, const char *path)
{
    read_flag_file(pipeline, path, read_config);
}

static void read_next_stage(void *data)
{
    FlagFile *file = data;
    Context *context = &file->pipeline->context;
    Plan *plan = &file->pipeline->plan;
    if (plan->options.next_stage)
        context_fail(context, FAILURE_REFUSED, "--next-stage was already given");
    load_contents(file);
    decode_input(context, file->contents.data, file->contents.size, NULL, &file->module);
    plan->options.next_stage =
        arena_copy(&context->arena, file->module.items, file->module.count * sizeof(uint32_t));
    plan->options.next_stage_word_count = file->module.count;
    plan->next_stage_file = arena_copy(&context->arena, file->contents.data, file->contents.size);
    plan->next_stage_file_size = file->contents.size;
}

void load_next_stage(spvkiln_pipeline *pipeline, const char *path)
{
    read_flag_file(pipeline, path, read_next_stage);
}
