/* A result's module in the form that the user asked for. */
#pragma once

#include "plugin/cli/command.h"
#include "plugin/files/files.h"

typedef struct Output {
    const void *data; /* NULL after a failure */
    size_t size;
    char *owned; /* free it; after a failure it is the reason, unless memory ran out */
} Output;

/* `path` suggests the form and the array's name, where the command gives none. */
Output format_output(const Command *command, const spvkiln_result *result, const char *path);

const char *format_extension(Format format);
bool is_c_name(const char *name);

/* Prints "SUBJECT: 100 -> 80 bytes (-20.0%), 9 -> 7 instructions (-22.2%)". */
typedef struct Sizes {
    size_t bytes_before, bytes_after, instructions_before, instructions_after;
} Sizes;
Sizes sizes_of(const spvkiln_result *result);
void print_sizes(const char *subject, Sizes sizes);

/* A replacement of the file at `path`, or of standard output for "-". Both say why they fail. */
bool open_output(Replacement *file, const char *path);
bool close_output(Replacement *file, const char *path, bool is_written);
