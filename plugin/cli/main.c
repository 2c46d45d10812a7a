/* The spvkiln command. A run that fails leaves every output as it was. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/cli/batch.h"
#include "plugin/cli/output.h"
#include "plugin/cli/system.h"
#include "plugin/files/files.h"

static bool is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool load_input(const char *path, const char *name, Bytes *contents)
{
    if (is_standard(path) ? load_stream(STANDARD_INPUT, contents) : load_file(path, contents))
        return true;
    if (errno == EISDIR || path[0] == '@')
        return complain(name, "folders and @lists need --out-dir");
    return complain(name, "cannot read: %s", strerror(errno));
}

static bool save_module(const Command *command, const spvkiln_result *result)
{
    const char *path = command->output;
    if (!path)
        return true;
    Output output = format_output(command, result, path);
    Replacement file;
    bool ok = output.data || complain(path, "%s", output.owned ? output.owned : "out of memory");
    ok = ok && open_output(&file, path) &&
         close_output(&file, path, write_stream(file.descriptor, output.data, output.size));
    free(output.owned);
    return ok;
}

/* The report is written first and put in place last, so that neither file appears alone. */
static bool save(const Command *command, spvkiln_result *result)
{
    if (!command->report)
        return save_module(command, result);
    const char *report = spvkiln_result_report(result);
    if (!report)
        return complain(command->report, "out of memory");
    Replacement file;
    if (!open_output(&file, command->report))
        return false;
    bool is_written = write_stream(file.descriptor, report, strlen(report));
    if (is_written && !save_module(command, result))
        return end_replacement(&file, false);
    return close_output(&file, command->report, is_written);
}

static bool cook_one(const Command *command)
{
    const char *path = command->inputs[0];
    const char *name = is_standard(path) ? "<stdin>" : path;
    Bytes contents = {0};
    if (!load_input(path, name, &contents)) {
        free(contents.data);
        return false;
    }
    spvkiln_result *result = spvkiln_run_bytes(command->pipeline, contents.data, contents.size);
    free(contents.data);

    if (*spvkiln_result_log(result))
        fputs(spvkiln_result_log(result), command->output || command->report ? stderr : stdout);
    print_messages(name, spvkiln_result_messages(result));
    bool ok = spvkiln_result_status(result) == 0 && save(command, result);
    if (ok && command->stats)
        print_sizes(name, sizes_of(result));
    spvkiln_result_destroy(result);
    return ok;
}

static bool obey(const Command *command)
{
    if (command->help)
        print_help();
    else if (command->version)
        printf("spvkiln %s\n", spvkiln_version());
    else
        return command->out_dir ? cook_batch(command) : cook_one(command);
    return true;
}

int run_command(int count, char **arguments)
{
    prepare_standard_streams();
    static char error_buffer[BUFSIZ];
    setvbuf(stderr, error_buffer, _IOLBF, sizeof error_buffer);

    Command command = {.pipeline = spvkiln_pipeline_create()};
    bool ok = parse_command(&command, count, arguments) && obey(&command);
    if (fflush(stdout) != 0 || ferror(stdout))
        ok = complain("<stdout>", "cannot write: %s", strerror(errno));
    spvkiln_pipeline_destroy(command.pipeline);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
