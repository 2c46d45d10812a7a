/* An option's value follows "=" or is the next argument. What `check` or `stats` does not know as
 * its own option goes to the pipeline. */
#include "vk_runner/cli/arguments.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "passes/pass.h"
#include "plugin/files/files.h"
#include "plugin/library/options.h"
#include "vk_runner/util.h"

enum {
    MAX_TARGET_SIZE = 1024
};

static const char usage[] =
    "usage: spvkiln-run exec [options] MODULE          run once and print what it wrote\n"
    "       spvkiln-run diff [options] A B             run both on the same inputs and compare\n"
    "       spvkiln-run check [options] [flags] IN...  apply spvkiln's flags to each file or "
    "folder,\n"
    "                                                  and compare the results with the originals\n"
    "       spvkiln-run stats [options] [flags] IN...  print what the driver compiles each module "
    "to,\n"
    "                                                  before and after the flags\n"
    "       spvkiln-run --list-devices | --help | --version\n"
    "\n"
    "Exits with 0 (same), 1 (different), 2 (error) or 77 (cannot be judged here).\n"
    "\n"
    "Options:\n";

static bool set_buffer(Arguments *a, const char *value)
{
    Binding place;
    const char *rest = parse_binding(value, &place);
    if (!rest || *rest != '=')
        return false;
    const char *path = rest + 1;
    Bytes file = {0};
    if (!load_file(path, &file))
        die("%s: %s", path, strerror(errno));
    void *data = memcpy(arena_alloc(&a->context->arena, file.size), file.data, file.size);
    free(file.data);
    VEC_PUSH(&a->context->arena, a->buffers,
             ((BufferData){place.set, place.binding, data, file.size}));
    return true;
}

static bool set_spec(Arguments *a, const char *value)
{
    uint32_t id;
    const char *rest = parse_decimal(value, &id);
    if (!rest || *rest != '=')
        return false;
    VEC_PUSH(&a->context->arena, a->specs, ((SpecOverride){id, rest + 1}));
    return true;
}

static bool set_groups(Arguments *a, const char *value)
{
    for (int axis = 0; axis < 3; axis++) {
        uint32_t count = 1;
        if (axis == 0)
            value = parse_decimal(value, &count);
        else if (*value == ',')
            value = parse_decimal(value + 1, &count);
        if (!value || count == 0)
            return false;
        a->options.groups[axis] = count;
    }
    return !*value;
}

static bool set_seed(Arguments *a, const char *value)
{
    errno = 0;
    a->options.seed = strtoull(value, NULL, 10);
    return !errno && !value[strspn(value, "0123456789")];
}

static bool set_size(Arguments *a, const char *value)
{
    uint32_t *size = &a->options.target_size;
    const char *rest = parse_decimal(value, size);
    return rest && !*rest && *size >= 2 && *size <= MAX_TARGET_SIZE;
}

static bool set_timeout(Arguments *a, const char *value)
{
    char *end;
    a->options.timeout = strtod(value, &end);
    return !*end && a->options.timeout > 0 && isfinite(a->options.timeout);
}

static bool set_search(Arguments *a, const char *value)
{
    const char *rest = parse_decimal(value, &a->options.search_runs);
    a->options.skips_search = a->options.search_runs == 0;
    return rest && !*rest;
}

static bool set_least_coverage(Arguments *a, const char *value)
{
    const char *rest = parse_decimal(value, &a->options.least_coverage);
    return rest && !*rest && a->options.least_coverage <= 100;
}

#define COMPARING_COMMANDS (1U << COMMAND_DIFF | 1U << COMMAND_CHECK)
#define RUNNING_COMMANDS (1U << COMMAND_EXEC | 1U << COMMAND_DIFF | 1U << COMMAND_CHECK)
#define ALL_COMMANDS (RUNNING_COMMANDS | 1U << COMMAND_STATS)

static bool applies_passes(const Arguments *a)
{
    return a->command == COMMAND_CHECK || a->command == COMMAND_STATS;
}

/* Without `parse`, an option sets the text or the boolean at `field`. */
static const struct Option {
    const char *name, *value, *help;
    bool (*parse)(Arguments *, const char *);
    size_t field;
    unsigned commands;
} options[] = {
    {"--device", "INDEX|NAME", "by default the best GPU, else a CPU device", NULL,
     offsetof(Arguments, config.device), ALL_COMMANDS},
    {"--entry", "NAME", "only this entry point", NULL, offsetof(Arguments, options.entry),
     ALL_COMMANDS},
    {"--seed", "N", "other inputs (default 0)", set_seed, 0, RUNNING_COMMANDS},
    {"--buffer", "SET:BINDING=FILE", "your own bytes for a buffer or an image", set_buffer, 0,
     RUNNING_COMMANDS},
    {"--spec", "ID=VALUE", "the value of a specialization constant", set_spec, 0, ALL_COMMANDS},
    {"--groups", "X[,Y[,Z]]", "how many workgroups run", set_groups, 0, RUNNING_COMMANDS},
    {"--size", "2..1024", "the side of a fragment shader's target (default 8)", set_size, 0,
     RUNNING_COMMANDS},
    {"--timeout", "SECONDS", "when a compilation or a run counts as a hang", set_timeout, 0,
     ALL_COMMANDS},
    {"--dump", "DIR", "save the outputs, and color targets as PNG", NULL,
     offsetof(Arguments, options.dump_dir), RUNNING_COMMANDS},
    {"--time", NULL, "print pipeline creation and device times", NULL,
     offsetof(Arguments, options.time), RUNNING_COMMANDS},
    {"--validation-layer", NULL, "make any message from Khronos' layer an error", NULL,
     offsetof(Arguments, config.validation_layer), ALL_COMMANDS},
    {"--poison", NULL, "exec: uninitialized memory starts as 0x4B1D5EED", NULL,
     offsetof(Arguments, options.poison), 1U << COMMAND_EXEC},
    {"--json", "FILE", "diff, check, stats: write every verdict as JSON", NULL,
     offsetof(Arguments, json_path), ALL_COMMANDS & ~(1U << COMMAND_EXEC)},
    {"--search", "RUNS", "diff, check: runs spent on finding inputs; 0 measures no coverage",
     set_search, 0, COMPARING_COMMANDS},
    {"--min-coverage", "0..100", "diff, check: below this percentage, not judged",
     set_least_coverage, 0, COMPARING_COMMANDS},
    {"--require-defined", NULL, "diff, check: not judged if the original does anything undefined",
     NULL, offsetof(Arguments, options.requires_defined), COMPARING_COMMANDS},
    {"--verbose", NULL, "diff, check: print every verdict, and the lines that never ran", NULL,
     offsetof(Arguments, verbose), COMPARING_COMMANDS},
    {"--amd", "CHIP", "stats: Mesa's compiler for an AMD chip, such as navi21; needs no GPU", NULL,
     offsetof(Arguments, amd_chip), 1U << COMMAND_STATS},
    {"--reduce", "FILE", "check: write a small module that still differs", NULL,
     offsetof(Arguments, reduced_path), 1U << COMMAND_CHECK},
};

void print_help(void)
{
    fputs(usage, stdout);
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        char synopsis[40];
        snprintf(synopsis, sizeof synopsis, "%s %s", options[i].name,
                 options[i].value ? options[i].value : "");
        printf("  %-27s%s\n", synopsis, options[i].help);
    }
}

/* Steps `*at` over the value if that is the next argument. */
static const char *take_value(char ***at)
{
    const char *flag = **at;
    const char *equals = strchr(flag, '=');
    if (!equals && !*++*at)
        die("%s needs a value", flag);
    return equals ? equals + 1 : **at;
}

static void apply_option(Arguments *a, const struct Option *option, char ***at)
{
    if (!(option->commands >> a->command & 1))
        die("%s is not an option of this command", option->name);
    char *field = (char *)a + option->field;
    if (!option->value) {
        if (strchr(**at, '='))
            die("%s takes no value", option->name);
        *(bool *)field = true;
        return;
    }
    const char *value = take_value(at);
    if (!*value || (option->parse && !option->parse(a, value)))
        die("%s takes %s, not '%s'", option->name, option->value, value);
    if (!option->parse)
        *(const char **)field = value;
}

static void apply_flag(Arguments *a, char ***at)
{
    const char *flag = **at;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (flag_is(flag, options[i].name)) {
            apply_option(a, &options[i], at);
            return;
        }
    }
    if (!applies_passes(a) && !flag_is(flag, "--target-env"))
        die("unknown option %s; see --help", flag);
    if (flag_awaits_argument(flag))
        flag = context_format(a->context, "%s=%s", flag, take_value(at));
    if (spvkiln_pipeline_add_flag(a->pipeline, flag) != 0)
        die("%s", spvkiln_pipeline_error(a->pipeline));
}

static Command parse_command(const char *name)
{
    static const char *const names[] = {"exec", "diff", "check", "stats", "--list-devices"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (Command)i;
    die("'%s' is not exec, diff, check or stats; see --help", name);
}

static void check_json_path(const Arguments *a)
{
    /* As after "--json *.spv", where the shell has put the first module. */
    if (is_module_name(a->json_path))
        die("%s: the report is JSON, and this is a module's name", a->json_path);
    EACH(const char, input, a->inputs)
        if (strcmp(input, "-") != 0 && is_same_place(a->json_path, input))
            die("%s: the report would replace the input '%s'", a->json_path, input);
}

static void check_reduced_path(const Arguments *a)
{
    const char *path = a->reduced_path;
    bool is_taken = is_same_place(path, "-") || (a->json_path && is_same_place(path, a->json_path));
    EACH(const char, input, a->inputs)
        is_taken |= is_same_place(path, input);
    if (is_taken)
        die("%s: --reduce needs a file of its own", path);
}

void parse_arguments(Arguments *a, int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        a->help |= strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0;
        a->version |= strcmp(argv[i], "--version") == 0;
    }
    if (a->help || a->version)
        return;
    if (argc < 2)
        die("no command: exec, diff, check or stats; see --help");
    a->command = parse_command(argv[1]);
    bool takes_flags = true;
    for (char **at = argv + 2; *at; at++) {
        if (takes_flags && strcmp(*at, "--") == 0)
            takes_flags = false;
        else if (takes_flags && (*at)[0] == '-' && (*at)[1])
            apply_flag(a, &at);
        else
            VEC_PUSH(&a->context->arena, a->inputs, *at);
    }
    a->options.buffers = a->buffers.items;
    a->options.buffer_count = a->buffers.count;
    a->options.specs = a->specs.items;
    a->options.spec_count = a->specs.count;
    /* With passes, they may be meant for another file, or for what a pass adds. */
    a->options.names_must_exist = !applies_passes(a);

    const Plan *plan = &a->pipeline->plan;
    if (plan->print_ir || plan->print_all || plan->time_report)
        die("--print-ir, --print-all and --time-report print nothing here; give them to spvkiln");
    if (a->json_path)
        check_json_path(a);
    if (a->reduced_path)
        check_reduced_path(a);
    if (a->command == COMMAND_LIST_DEVICES && a->inputs.count != 0)
        die("--list-devices takes no module");
    if (a->command == COMMAND_EXEC && a->inputs.count != 1)
        die("exec takes one module");
    if (a->command == COMMAND_DIFF && a->inputs.count != 2)
        die("diff takes two modules");
    if (applies_passes(a) && a->inputs.count == 0)
        die("%s takes at least one file or folder", argv[1]);
    if (a->options.least_coverage && a->options.skips_search)
        die("--min-coverage needs the coverage, which --search 0 does not measure");
    if (a->amd_chip && a->config.device)
        die("--amd and --device each choose the device; give one");
}
