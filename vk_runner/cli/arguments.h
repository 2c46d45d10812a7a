/* The command line of spvkiln-run. */
#pragma once

#include "base/context.h"
#include "vk_runner/runner.h"

typedef enum {
    COMMAND_EXEC,
    COMMAND_DIFF,
    COMMAND_CHECK,
    COMMAND_STATS,
    COMMAND_LIST_DEVICES
} Command;

typedef struct {
    Context *context;
    Command command;
    RunnerConfig config;
    RunOptions options;
    spvkiln_pipeline *pipeline; /* the flags that `check` and `stats` apply */
    const char *json_path, *reduced_path, *amd_chip;
    bool verbose, help, version;
    TextList inputs;
    VEC(BufferData) buffers;
    VEC(SpecOverride) specs;
} Arguments;

/* Exits with 2 on a mistake. */
void parse_arguments(Arguments *arguments, int argc, char **argv);

void print_help(void);
