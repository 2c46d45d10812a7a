/* The command line of spvkiln-run. */
#pragma once

#include "ir/context.h"
#include "vk_runner/runner.h"

typedef enum {
    COMMAND_EXEC,
    COMMAND_DIFF,
    COMMAND_CHECK,
    COMMAND_LIST_DEVICES
} Command;

typedef struct {
    Context *context;
    Command command;
    RunnerConfig config;
    RunOptions options;
    spvkiln_pipeline *pipeline; /* the flags that `check` applies */
    const char *target_env;
    const char *json_path;
    bool verbose;
    TextList inputs;
    VEC(BufferData) buffers;
    VEC(SpecOverride) specs;
} Arguments;

/* Answers --help and --version itself, and exits with 2 on a mistake. */
void parse_arguments(Arguments *arguments, int argc, char **argv);
