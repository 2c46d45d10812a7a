#include "plugin/library/flag_files.h"

#include <errno.h>

#include "base/text_out.h"
#include "plugin/files/lists.h"
#include "plugin/library/input.h"
#include "plugin/library/open_file.h"
#include "plugin/library/options.h"

/* A flag's file, and what must be freed however reading it ends. */
typedef struct FlagFile {
    spvkiln_pipeline *pipeline;
    const char *path;
    unsigned line; /* 0 while no line is at fault */
    TextOut contents;
    Words module;
    const uint32_t *given; /* words from memory, in place of a file */
    size_t given_count;
} FlagFile;

static void load_contents(FlagFile *file)
{
    const size_t largest = 1 << 30;
    Context *context = &file->pipeline->context;
    FILE *stream = open_named_file(&context->scratch, file->path);
    if (!stream)
        context_fail(context, FAILURE_INPUT, "%s", strerror(errno));
    setvbuf(stream, NULL, _IONBF, 0); /* its buffer would come from malloc */
    char block[4096];
    size_t got;
    do {
        got = fread(block, 1, sizeof block, stream);
        put_bytes(&file->contents, block, got);
    } while (got == sizeof block && file->contents.length <= largest && !file->contents.is_lost);
    int cause = ferror(stream) ? errno : 0;
    fclose(stream);
    if (cause || file->contents.length > largest)
        context_fail(context, FAILURE_INPUT, "%s", cause ? strerror(cause) : "File too large");
    if (!take_text(&file->contents))
        context_fail(context, FAILURE_MEMORY, "out of memory");
}

static void read_flag_file(FlagFile file, void (*read)(void *))
{
    Context *context = &file.pipeline->context;
    file.contents.heap = context->heap;
    Failure failure = context_try(context, read, &file);
    heap_free(&context->heap, file.contents.text);
    heap_free(&context->heap, file.module.items);
    if (failure && file.line)
        context_fail_again(context, "%s:%u: ", file.path, file.line);
    if (failure)
        context_fail_again(context, "%s: ", file.path);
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
    if (strlen(file->contents.text) != file->contents.length)
        context_fail(&file->pipeline->context, FAILURE_INPUT, "this is not UTF-8 text");
    char *cursor = file->contents.text;
    for (char *line; (line = next_list_line(&cursor, &file->line));)
        add_flag_line(file->pipeline, line, false);
}

void add_config_file(spvkiln_pipeline *pipeline, const char *path)
{
    read_flag_file((FlagFile){.pipeline = pipeline, .path = path}, read_config);
}

static void keep_next_stage(FlagFile *file)
{
    Context *context = &file->pipeline->context;
    Options *options = &file->pipeline->plan.options;
    if (options->next_stage)
        context_fail(context, FAILURE_REFUSED, "--next-stage was already given");
    options->next_stage =
        arena_copy(&context->arena, file->module.items, file->module.count * sizeof(uint32_t));
    options->next_stage_word_count = file->module.count;
}

static void read_next_stage(void *data)
{
    FlagFile *file = data;
    Context *context = &file->pipeline->context;
    Plan *plan = &file->pipeline->plan;
    load_contents(file);
    decode_input(context, file->contents.text, file->contents.length, NULL, &file->module);
    keep_next_stage(file);
    plan->next_stage_file = arena_copy(&context->arena, file->contents.text, file->contents.length);
    plan->next_stage_file_size = file->contents.length;
}

static void decode_next_stage(void *data)
{
    FlagFile *file = data;
    size_t size = file->given ? array_size(file->given_count, sizeof *file->given) : 0;
    decode_binary(&file->pipeline->context, file->given, size, &file->module);
    keep_next_stage(file);
}

void copy_next_stage(spvkiln_pipeline *pipeline, const uint32_t *words, size_t word_count)
{
    read_flag_file(
        (FlagFile){pipeline, "the next stage", .given = words, .given_count = word_count},
        decode_next_stage);
}

void load_next_stage(spvkiln_pipeline *pipeline, const char *path)
{
    read_flag_file((FlagFile){.pipeline = pipeline, .path = path}, read_next_stage);
}
