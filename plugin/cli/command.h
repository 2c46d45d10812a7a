/* What the command line asks for. Every flag that shapes a module goes to the library. */
#pragma once

#include <spvkiln/spvkiln.h>
#include <stdbool.h>

#include "base/text_out.h"

typedef enum Format {
    FORMAT_UNSET,
    FORMAT_BINARY,
    FORMAT_ASSEMBLY,
    FORMAT_C,
} Format;

typedef struct Command {
    spvkiln_pipeline *pipeline;
    char **inputs;
    int input_count;
    const char *output, *out_dir, *report, *variants;
    Format format;
    const char *array_name; /* for FORMAT_C; NULL to derive it from the file's name */
    unsigned jobs;          /* 0 for one a core */
    bool stats;
    bool help, version;
} Command;

/* Reuses `arguments` for the list of inputs. Says why if it returns false. */
bool parse_command(Command *command, int count, char **arguments);

/* Whether the report, if there is one, goes elsewhere than these; `output` may be NULL. Says why
 * not. */
bool report_spares(const Command *command, const char *input, const char *output);

void print_help(void);

/* Prints "spvkiln: SUBJECT: error: TEXT", without the subject if it is NULL. Returns false. */
PRINTF_LIKE(2) bool complain(const char *subject, const char *format, ...);

/* Prints "spvkiln: SUBJECT: " before each line of a result's messages. */
void print_messages(const char *subject, const char *messages);
