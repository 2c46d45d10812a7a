/* The log file has one JSON object a line. Each line is put together in memory and then appended in
 * a single write, so lines from several threads or processes do not mix, and none is lost in a
 * buffer when the driver crashes. */
#include "plugin/layer/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "ir/grammar.h"
#include "ir/spirv.h"
#include "plugin/files/files.h"
#include "spv_io/escape.h"
#include "spv_io/json.h"

struct LogFile {
    int descriptor;
    const char *path, *flags;
    atomic_size_t counts[MODULE_OUTCOME_COUNT];
};

static const char *const outcome_names[MODULE_OUTCOME_COUNT] = {
    [MODULE_REWRITTEN] = "rewritten",
    [MODULE_REPLACED] = "replaced",
    [MODULE_SKIPPED] = "skipped",
    [MODULE_FAILED] = "failed",
};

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

static void put_field(TextOut *line, const char *key, const char *text)
{
    put_format(line, ", \"%s\": ", key);
    put_json_string(line, text);
}

static TextOut begin_line(const LogFile *log, const char *event)
{
    TextOut line = {0};
    put_format(&line, "{\"event\": \"%s\", \"pid\": %ld", event, (long)getpid());
    put_field(&line, "process", program_invocation_name);
    put_field(&line, "flags", log->flags);
    return line;
}

/* Leaves the cause in errno if it returns false. */
static bool end_line(const LogFile *log, TextOut *line)
{
    put_text(line, "}\n");
    char *text = take_text(line);
    bool is_written = text && write_stream(log->descriptor, text, strlen(text));
    int cause = text ? errno : ENOMEM;
    free(text);
    errno = cause;
    return is_written;
}

LogFile *log_file_open(Context *context, const char *path, const char *flags)
{
    LogFile *log = NEW(&context->arena, LogFile);
    log->path = context_format(context, "%s", path);
    log->flags = flags;
    log->descriptor = make_parent_folders(path)
                          ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)
                          : -1;
    if (log->descriptor < 0)
        context_fail(context, FAILURE_INPUT, "%s: %s", path, strerror(errno));
    TextOut line = begin_line(log, "start");
    if (!end_line(log, &line)) {
        int cause = errno;
        close(log->descriptor);
        context_fail(context, FAILURE_INPUT, "%s: %s", path, strerror(cause));
    }
    return log;
}

/* From the bare words, since a module that is skipped or malformed has no graph. */
static void put_stages(TextOut *line, const uint32_t *words, size_t count)
{
    const char *separator = "";
    put_text(line, ", \"stages\": [");
    for (size_t at = HEADER_WORDS; at + 1 < count && words[at] >> 16; at += words[at] >> 16) {
        if ((words[at] & 0xFFFF) == SpvOpEntryPoint) {
            put_format(line, "%s\"%s\"", separator,
                       enumerant_name("ExecutionModel", words[at + 1]));
            separator = ", ";
        }
    }
    put_char(line, ']');
}

void log_file_add(LogFile *log, const Shader *shader)
{
    log->counts[shader->outcome]++;
    TextOut line = begin_line(log, "module");
    put_field(&line, "hash", shader->hash.text);
    put_stages(&line, shader->words, shader->size / sizeof(uint32_t));
    put_field(&line, "outcome", outcome_names[shader->outcome]);
    put_format(&line, ", \"bytes\": %zu", shader->size);
    if (shader->output.items) {
        size_t size = shader->output.count * sizeof(uint32_t);
        put_format(&line, ", \"output_bytes\": %zu", size);
        put_field(&line, "output_hash", hash_of(shader->output.items, size).text);
    }
    if (shader->outcome == MODULE_FAILED)
        put_field(&line, "error", shader->error);
    if (!end_line(log, &line))
        layer_log(log->path, strerror(errno));
}

void log_file_close(LogFile *log)
{
    TextOut line = begin_line(log, "end");
    size_t total = 0;
    for (int outcome = 0; outcome < MODULE_OUTCOME_COUNT; outcome++) {
        size_t count = log->counts[outcome];
        put_format(&line, ", \"%s\": %zu", outcome_names[outcome], count);
        total += count;
    }
    put_format(&line, ", \"modules\": %zu", total);
    if (!end_line(log, &line))
        layer_log(log->path, strerror(errno));
    close(log->descriptor);
}
