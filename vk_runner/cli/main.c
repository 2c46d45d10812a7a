/* spvkiln-run: runs modules on a Vulkan device. Verdicts go to standard output; errors, the name of
 * the device and the progress line go to standard error. So do verdicts, when JSON takes their
 * place. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugin/files/files.h"
#include "plugin/library/input.h"
#include "plugin/library/pipeline.h"
#include "spv_io/escape.h"
#include "vk_runner/cli/arguments.h"
#include "vk_runner/cli/report.h"
#include "vk_runner/util.h"

enum {
    EXIT_SAME = 0,
    EXIT_DIFFERENT = 1,
    EXIT_ERROR = 2,
    EXIT_NOT_JUDGED = 77
};

typedef struct {
    Context context;
    Arguments arguments;
    char **argv;
    int argc;
    Runner *runner;
    EntryList entries;
    FILE *verdicts;
    bool is_batch; /* there is a folder, or more than one file */
} Tool;

typedef struct {
    Context context;
    Bytes file;
    const char *env;
    Words *words;
} Decoding;

static void decode(void *data)
{
    Decoding *d = data;
    decode_input(&d->context, d->file.data, d->file.size, d->env, d->words);
}

/* The caller frees words->items either way. A failure becomes the entry's verdict. */
static bool load_module(const Tool *tool, Entry *entry, Words *words)
{
    const TargetEnv *env = tool->arguments.pipeline->plan.target_env;
    Decoding d = {.env = env ? env->name : NULL, .words = words};
    context_init(&d.context);
    bool is_stdin = strcmp(entry->path, "-") == 0;
    const char *error = NULL;
    if (!(is_stdin ? load_stream(STDIN_FILENO, &d.file) : load_file(entry->path, &d.file)))
        error = strerror(errno);
    else if (context_try(&d.context, decode, &d))
        error = d.context.error;
    if (error) {
        entry->verdict = (Verdict){.outcome = OUTCOME_ERROR, .reason = REASON_BAD_INPUT};
        text_append(entry->verdict.detail, sizeof entry->verdict.detail, "%s", error);
    }
    context_destroy(&d.context);
    free(d.file.data);
    return !error;
}

static Spirv view(Words words)
{
    return (Spirv){words.items, words.count};
}

static Entry *add_entry(Tool *tool, const char *path, const char *relative)
{
    Entry entry = {.path = context_format(&tool->context, "%s", path),
                   .relative = context_format(&tool->context, "%s", relative)};
    VEC_PUSH(&tool->context.arena, tool->entries, entry);
    return &VEC_LAST(tool->entries);
}

static void flush_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write to standard output: %s", strerror(errno));
}

static void announce(const Tool *tool, const Entry *entry)
{
    const Verdict *verdict = &entry->verdict;
    const Arguments *a = &tool->arguments;
    bool is_notable = verdict->outcome == OUTCOME_DIFFERENT || verdict->outcome == OUTCOME_ERROR;
    bool is_plain_run = a->command == COMMAND_EXEC && verdict->outcome == OUTCOME_SAME;
    bool is_stats = a->command == COMMAND_STATS;
    if (!is_plain_run &&
        (is_notable || is_stats || !tool->is_batch || a->verbose || a->options.time))
        print_verdict(verdict->outcome == OUTCOME_ERROR ? stderr : tool->verdicts, entry, is_stats);
    if (a->verbose)
        print_never_ran(tool->verdicts, &verdict->coverage);
    print_machine_code(tool->verdicts, &entry->compiled);
    print_timings(tool->verdicts, verdict, a->command != COMMAND_EXEC);
    flush_output();
}

static void run_exec(Tool *tool)
{
    Entry *entry = add_entry(tool, tool->arguments.inputs.items[0], "");
    Words words = {0};
    Outputs *outputs = NULL;
    if (load_module(tool, entry, &words))
        entry->verdict = runner_exec(tool->runner, view(words), &tool->arguments.options, &outputs);
    if (outputs)
        outputs_print(outputs, stdout);
    announce(tool, entry);
    outputs_destroy(outputs);
    free(words.items);
}

static void run_diff(Tool *tool)
{
    const char **paths = tool->arguments.inputs.items;
    Entry *entry = add_entry(tool, paths[0], "");
    Words words[2] = {0};
    if (load_module(tool, entry, &words[0])) {
        entry->path = paths[1];
        if (load_module(tool, entry, &words[1])) {
            entry->path = context_format(&tool->context, "%s and %s", paths[0], paths[1]);
            entry->verdict =
                runner_diff(tool->runner, view(words[0]), view(words[1]), &tool->arguments.options);
        }
    }
    announce(tool, entry);
    free(words[0].items);
    free(words[1].items);
}

static bool add_found(void *tool, const char *path, const char *relative)
{
    return add_entry(tool, path, relative);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->path, ((const Entry *)b)->path);
}

static void list_inputs(Tool *tool)
{
    tool->is_batch = tool->arguments.inputs.count > 1;
    EACH(const char, path, tool->arguments.inputs) {
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
            add_entry(tool, path, basename(path));
            continue;
        }
        tool->is_batch = true;
        uint32_t first = tool->entries.count;
        if (!list_modules(path, NULL, add_found, tool))
            die("%s: %s", path, strerror(errno));
        if (tool->entries.count == first)
            die("%s holds no .spv or .spvasm file", path);
        qsort(tool->entries.items + first, tool->entries.count - first, sizeof(Entry), by_path);
    }
}

static int by_relative(const void *a, const void *b)
{
    return strcmp((*(const Entry *const *)a)->relative, (*(const Entry *const *)b)->relative);
}

static void require_separate_dumps(Tool *tool)
{
    uint32_t count = tool->entries.count;
    const Entry **sorted = NEW_ARRAY(&tool->context.arena, const Entry *, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = &tool->entries.items[i];
    qsort(sorted, count, sizeof(const Entry *), by_relative);
    for (uint32_t i = 1; i < count; i++)
        if (by_relative(&sorted[i - 1], &sorted[i]) == 0)
            die("both '%s' and '%s' would be dumped to '%s/%s'", sorted[i - 1]->path,
                sorted[i]->path, tool->arguments.options.dump_dir, sorted[i]->relative);
}

typedef struct {
    Context *context;
    CompiledList *list;
} Keeper;

static const MachineCode *copy_code(Arena *arena, const MachineCode *code)
{
    return code ? memcpy(NEW(arena, MachineCode), code, sizeof *code) : NULL;
}

static void keep_code(void *data, const char *entry_name, const char *model,
                      const MachineCode *original, const MachineCode *rewritten)
{
    const Keeper *keeper = data;
    Arena *arena = &keeper->context->arena;
    Compiled compiled = {context_format(keeper->context, "%s", entry_name), model,
                         copy_code(arena, original), copy_code(arena, rewritten)};
    VEC_PUSH(arena, *keeper->list, compiled);
}

static Verdict check_or_compile(Tool *tool, Entry *entry, Spirv module, const RunOptions *options)
{
    const spvkiln_pipeline *pipeline = tool->arguments.pipeline;
    if (tool->arguments.command == COMMAND_CHECK)
        return runner_check(tool->runner, module, pipeline, options);
    return runner_stats(tool->runner, module, pipeline, options, keep_code,
                        &(Keeper){&tool->context, &entry->compiled});
}

static void reduce(const Tool *tool, Spirv module, Reason reason)
{
    const Arguments *a = &tool->arguments;
    Entry reduced = {.path = a->reduced_path};
    reduced.verdict =
        runner_reduce(tool->runner, module, a->pipeline, &a->options, reason, a->reduced_path);
    print_verdict(tool->verdicts, &reduced, false);
}

/* `check` and `stats`. */
static void run_each_input(Tool *tool)
{
    list_inputs(tool);
    if (tool->arguments.reduced_path && tool->is_batch)
        die("--reduce takes one module");
    if (tool->arguments.options.dump_dir)
        require_separate_dumps(tool);
    bool shows_progress = tool->is_batch && isatty(STDERR_FILENO);
    for (uint32_t i = 0; i < tool->entries.count; i++) {
        Entry *entry = &tool->entries.items[i];
        if (shows_progress)
            write_on_one_line(stderr, context_format(&tool->context, "[%u/%u] %.60s", i + 1,
                                                     tool->entries.count, entry->relative));
        RunOptions options = tool->arguments.options;
        if (options.dump_dir && tool->is_batch)
            options.dump_dir =
                context_format(&tool->context, "%s/%s", options.dump_dir, entry->relative);
        Words words = {0};
        if (load_module(tool, entry, &words))
            entry->verdict = check_or_compile(tool, entry, view(words), &options);
        if (shows_progress)
            fputs("\r\033[K", stderr);
        announce(tool, entry);
        if (tool->arguments.reduced_path && entry->verdict.outcome == OUTCOME_DIFFERENT)
            reduce(tool, view(words), entry->verdict.reason);
        free(words.items);
        if (entry->verdict.reason == REASON_NO_DEVICE && entry->verdict.outcome == OUTCOME_ERROR)
            exit(EXIT_ERROR);
    }
    if (tool->is_batch)
        print_summary(tool->verdicts, &tool->entries, tool->arguments.command == COMMAND_STATS);
}

/* Over many modules, one that cannot be judged does not spoil the rest. */
static int exit_status(const EntryList *entries)
{
    unsigned seen = 0;
    for (uint32_t i = 0; i < entries->count; i++)
        seen |= 1U << entries->items[i].verdict.outcome;
    if (seen & 1U << OUTCOME_DIFFERENT)
        return EXIT_DIFFERENT;
    if (seen & 1U << OUTCOME_ERROR)
        return EXIT_ERROR;
    return seen & 1U << OUTCOME_SAME ? EXIT_SAME : EXIT_NOT_JUDGED;
}

/* A compilation that is found in a cache takes no time, and may have no statistics. */
static void disable_driver_caches(Context *context)
{
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    setenv("__GL_SHADER_DISK_CACHE", "0", 0);
    const char *given = getenv("RADV_DEBUG");
    setenv("RADV_DEBUG", context_format(context, "nocache,%s", given ? given : ""), 1);
}

/* Told a chip's name, Mesa's AMD driver offers a device that compiles for it and runs nothing. The
 * loader must look for that driver even where the environment confines it to another. */
static void select_amd_compiler(Arguments *arguments)
{
    unsetenv("VK_DRIVER_FILES");
    unsetenv("VK_ICD_FILENAMES");
    setenv("VK_LOADER_DRIVERS_SELECT", "*radeon*", 1);
    setenv("NODEVICE_SELECT", "1", 1);
    setenv("RADV_FORCE_FAMILY", arguments->amd_chip, 1);
    arguments->config.device = arguments->amd_chip;
}

static void run_on_device(Tool *tool)
{
    Arguments *arguments = &tool->arguments;
    tool->verdicts =
        arguments->json_path && is_same_place(arguments->json_path, "-") ? stderr : stdout;
    bool is_stats = arguments->command == COMMAND_STATS;
    if (arguments->options.time || is_stats)
        disable_driver_caches(&tool->context);
    if (arguments->amd_chip)
        select_amd_compiler(arguments);
    tool->runner = runner_create(&arguments->config);
    if (arguments->command == COMMAND_LIST_DEVICES) {
        Entry *entry = add_entry(tool, "spvkiln-run", "");
        entry->verdict = runner_list_devices(tool->runner, stdout);
        if (entry->verdict.outcome != OUTCOME_SAME)
            print_verdict(stderr, entry, false);
        return;
    }
    const char *device = runner_device_name(tool->runner);
    if (device)
        fprintf(stderr, "device: %s\n", device);
    else if (arguments->amd_chip)
        fputs("--amd needs Mesa's AMD driver (Debian: mesa-vulkan-drivers), and a chip that it "
              "knows, such as navi21\n",
              stderr);
    static void (*const commands[])(Tool *) = {run_exec, run_diff, run_each_input, run_each_input};
    commands[arguments->command](tool);
    if (arguments->json_path && !write_json(arguments->json_path, runner_device_name(tool->runner),
                                            &tool->entries, arguments->options.time, is_stats))
        die("%s: %s", arguments->json_path, strerror(errno));
}

static void run(void *data)
{
    Tool *tool = data;
    if (!tool->arguments.pipeline)
        die("out of memory");
    parse_arguments(&tool->arguments, tool->argc, tool->argv);
    if (tool->arguments.help)
        print_help();
    else if (tool->arguments.version)
        printf("spvkiln-run %s\n", spvkiln_version());
    else
        run_on_device(tool);
}

int main(int argc, char **argv)
{
    prepare_standard_streams();
    static Tool tool;
    tool.argc = argc;
    tool.argv = argv;
    context_init(&tool.context);
    tool.arguments.context = &tool.context;
    tool.arguments.pipeline = spvkiln_pipeline_create();
    if (context_try(&tool.context, run, &tool))
        die("%s", tool.context.error);
    flush_output();
    int status = tool.runner ? exit_status(&tool.entries) : EXIT_SUCCESS;
    runner_destroy(tool.runner);
    spvkiln_pipeline_destroy(tool.arguments.pipeline);
    context_destroy(&tool.context);
    return status;
}
