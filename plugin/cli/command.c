#include "plugin/cli/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugin/cli/output.h"
#include "plugin/cli/system.h"
#include "plugin/library/options.h"
#include "spv_io/escape.h"

enum {
    MOST_JOBS = 1024
};

typedef enum OwnFlag {
    FLAG_OUTPUT,
    FLAG_OUT_DIR,
    FLAG_VARIANTS,
    FLAG_JOBS,
    FLAG_FORMAT,
    FLAG_REPORT,
    FLAG_STATS,
    FLAG_VERSION,
    FLAG_HELP,
    OWN_FLAG_COUNT,
} OwnFlag;

static const struct {
    const char *flag, *argument, *help;
} own_flags[] = {
    [FLAG_OUTPUT] = {"-o", "FILE", "Where the output goes; - is standard output"},
    [FLAG_OUT_DIR] = {"--out-dir", "DIR", "Cook files, folders and @lists into this folder"},
    [FLAG_VARIANTS] = {"--variants", "FILE",
                       "Make one output in --out-dir for each line NAME ID:VALUE,..."},
    [FLAG_JOBS] = {"-j", "N", "Threads for --out-dir (default: one a core)"},
    [FLAG_FORMAT] = {"--format", "binary|assembly|c[:NAME]",
                     "The output's form (default: assembly for .spvasm, c for .h, else binary)"},
    [FLAG_REPORT] = {"--report", "FILE", "Write what the host must know, as JSON"},
    [FLAG_STATS] = {"--stats", NULL, "Print sizes before and after"},
    [FLAG_VERSION] = {"--version", NULL, "Print the version"},
    [FLAG_HELP] = {"--help", NULL, "Print this text"},
};

static void print_prefix(const char *subject)
{
    fputs("spvkiln: ", stderr);
    if (subject) {
        write_on_one_line(stderr, subject);
        fputs(": ", stderr);
    }
}

bool complain(const char *subject, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_prefix(subject);
    fputs("error: ", stderr);
    write_on_one_line(stderr, text);
    fputc('\n', stderr);
    return false;
}

void print_messages(const char *subject, const char *messages)
{
    for (const char *end; (end = strchr(messages, '\n')); messages = end + 1) {
        print_prefix(subject);
        fwrite(messages, 1, (size_t)(end + 1 - messages), stderr);
    }
}

static bool parse_format(Command *command, const char *text)
{
    command->array_name = strncmp(text, "c:", 2) == 0 ? text + 2 : NULL;
    if (strcmp(text, "binary") == 0)
        command->format = FORMAT_BINARY;
    else if (strcmp(text, "assembly") == 0)
        command->format = FORMAT_ASSEMBLY;
    else if (strcmp(text, "c") == 0 || (command->array_name && is_c_name(command->array_name)))
        command->format = FORMAT_C;
    else
        return false;
    return true;
}

static bool parse_jobs(Command *command, const char *text)
{
    char *end;
    unsigned long jobs = strtoul(text, &end, 10);
    command->jobs = jobs < MOST_JOBS ? (unsigned)jobs : MOST_JOBS;
    return *text >= '1' && *text <= '9' && !*end;
}

static bool apply_own_flag(Command *command, OwnFlag flag, const char *argument)
{
    switch (flag) {
    case FLAG_OUTPUT:
        command->output = argument;
        break;
    case FLAG_OUT_DIR:
        command->out_dir = argument;
        break;
    case FLAG_VARIANTS:
        command->variants = argument;
        break;
    case FLAG_JOBS:
        return parse_jobs(command, argument);
    case FLAG_FORMAT:
        return parse_format(command, argument);
    case FLAG_REPORT:
        command->report = argument;
        break;
    case FLAG_STATS:
        command->stats = true;
        break;
    case FLAG_VERSION:
        command->version = true;
        break;
    default:
        command->help = true;
    }
    return true;
}

/* The words of the command line that are still to be read. */
typedef struct Rest {
    char **next, **end;
} Rest;

static const char *take_word(Rest *rest)
{
    return rest->next < rest->end ? *rest->next++ : NULL;
}

static bool add_own_flag(Command *command, OwnFlag flag, const char *argument, Rest *rest)
{
    const char *name = own_flags[flag].flag, *syntax = own_flags[flag].argument;
    if (argument && !syntax)
        return complain(NULL, "%s takes no argument", name);
    if (flag == FLAG_OUTPUT && command->output)
        return complain(NULL, "-o is given twice");
    if (flag == FLAG_VARIANTS && command->variants)
        return complain(NULL, "--variants is given twice");
    if (!argument)
        argument = syntax ? take_word(rest) : "";
    if (syntax && (!argument || !*argument))
        return complain(NULL, "%s needs an argument: %s", name, syntax);
    return apply_own_flag(command, flag, argument) ||
           complain(NULL, "%s takes %s, not '%s'", name, syntax, argument);
}

static bool refuse_flag(const Command *command, const char *flag)
{
    const char *why = spvkiln_pipeline_error(command->pipeline);
    /* When an option such as -Oconfig fails so, the unknown flag is one in its file. */
    if (command->pipeline->context.failure != FAILURE_UNKNOWN_FLAG || option_find(flag))
        return complain(NULL, "%s", why);
    for (OwnFlag own = 0; own < OWN_FLAG_COUNT; own++)
        if (flag_resembles(flag, own_flags[own].flag))
            return complain(NULL, "%s; did you mean %s?", why, own_flags[own].flag);
    return complain(NULL, "%s; --help lists them", why);
}

static bool add_library_flag(Command *command, const char *flag, Rest *rest)
{
    const char *argument = flag_awaits_argument(flag) ? take_word(rest) : NULL;
    TextOut whole = {0};
    put_format(&whole, "%s%s%s", flag, argument ? "=" : "", argument ? argument : "");
    if (!take_text(&whole))
        return complain(NULL, "out of memory");
    int status = spvkiln_pipeline_add_flag(command->pipeline, whole.text);
    free(whole.text);
    return status == 0 || refuse_flag(command, flag);
}

static bool add_flag(Command *command, const char *flag, Rest *rest)
{
    if (strcmp(flag, "-h") == 0)
        flag = "--help";
    const char *equals = strchr(flag, '=');
    for (OwnFlag own = 0; own < OWN_FLAG_COUNT; own++)
        if (flag_is(flag, own_flags[own].flag))
            return add_own_flag(command, own, equals ? equals + 1 : NULL, rest);
    if (flag[1] == 'j')
        return add_own_flag(command, FLAG_JOBS, flag + 2, rest);
    return add_library_flag(command, flag, rest);
}

static bool has_use_without_output(const Command *command)
{
    const Plan *plan = &command->pipeline->plan;
    return command->report || command->stats || plan->validate || plan->validate_after_all ||
           plan->print_ir || plan->print_all || plan->time_report;
}

bool report_spares(const Command *command, const char *input, const char *output)
{
    const char *report = command->report;
    if (report && strcmp(input, "-") != 0 && is_same_place(report, input))
        return complain(report, "the report would replace the input '%s'", input);
    if (report && output && is_same_place(report, output))
        return complain(report, "both the report and the output '%s' would be written here",
                        output);
    return true;
}

static bool check_command(const Command *command)
{
    if (command->input_count == 0)
        return complain(NULL, "no input; --help shows the usage");
    if (command->output && command->out_dir)
        return complain(NULL, "give either -o or --out-dir");
    if (command->variants && (!command->out_dir || command->input_count > 1))
        return complain(NULL, "--variants needs --out-dir, and one input");
    if (command->out_dir && command->array_name)
        return complain(NULL, "with --out-dir, each array is named after its file");
    if (command->input_count > 1 && !command->out_dir)
        return complain(NULL, "'%s' is a second input; several need --out-dir", command->inputs[1]);
    if (!command->output && !command->out_dir && !has_use_without_output(command))
        return complain(NULL, "no output; give -o FILE, or -o - for standard output");
    /* As after "--report *.spv", where the shell has put the first module. */
    if (command->report && is_module_name(command->report))
        return complain(command->report, "the report is JSON, and this is a module's name");
    return command->out_dir || report_spares(command, command->inputs[0], command->output);
}

bool parse_command(Command *command, int count, char **arguments)
{
    if (!command->pipeline)
        return complain(NULL, "out of memory");
    Rest rest = {arguments + 1, arguments + count};
    bool flags_ended = false;
    command->inputs = arguments;
    while (rest.next < rest.end) {
        char *word = *rest.next++;
        if (flags_ended || word[0] != '-' || !word[1])
            command->inputs[command->input_count++] = word;
        else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else if (!add_flag(command, word, &rest))
            return false;
    }
    /* As spirv-opt does, but without waiting for a terminal. */
    static char standard_input[] = "-";
    if (command->input_count == 0 && command->output && !input_is_terminal())
        command->inputs[command->input_count++] = standard_input;
    return command->help || command->version || check_command(command);
}

/* --- Help --- */

static void print_row(const char *flag, const char *argument, bool is_optional, const char *help)
{
    enum {
        COLUMN = 36
    };
    int width = printf("  %s", flag);
    if (argument && is_optional)
        width += printf("[=%s]", argument);
    else if (argument)
        width += printf("%c%s", flag[2] ? '=' : ' ', argument);
    if (width + 2 > COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", COLUMN - width, "", help);
}

void print_help(void)
{
    puts("spvkiln optimizes and legalizes SPIR-V.\n\n"
         "Usage: spvkiln [flags] IN -o OUT\n"
         "       spvkiln [flags] --out-dir DIR [-j N] IN...\n\n"
         "IN is a binary, assembly text or a list of hexadecimal words; - is standard input.\n"
         "Passes run in the order given. Options apply wherever they stand.\n"
         "The exit code is 0, or 1 with a message.\n\nFiles:");
    for (OwnFlag own = 0; own < OWN_FLAG_COUNT; own++)
        print_row(own_flags[own].flag, own_flags[own].argument, false, own_flags[own].help);
    for (uint32_t g = 0; g < pass_group_count; g++) {
        printf("\n%s:\n", pass_groups[g]->title);
        for (uint32_t i = 0; i < pass_groups[g]->count; i++) {
            const Pass *pass = &pass_groups[g]->passes[i];
            print_row(pass->flag, pass->argument, !(pass->properties & PASS_NEEDS_ARGUMENT),
                      pass->help);
        }
    }
    puts("\nOptions:");
    for (uint32_t i = 0; i < option_flag_count; i++)
        print_row(option_flags[i].flag, option_flags[i].argument, false, option_flags[i].help);
}
