/* What the layer says: messages on standard error, and the log file. All is safe under threads. */
#pragma once

#include "plugin/layer/hashes.h"
#include "plugin/library/input.h"

/* One line on standard error. `subject` may be NULL. */
void layer_log(const char *subject, const char *text);

typedef enum Outcome {
    MODULE_REWRITTEN,
    MODULE_REPLACED,
    MODULE_SKIPPED,
    MODULE_FAILED,
    MODULE_OUTCOME_COUNT,
} Outcome;

/* A module of the application's, and what became of it. */
typedef struct Shader {
    const uint32_t *words;
    size_t size; /* in bytes */
    Hash hash;
    Outcome outcome;
    Words output;     /* what the driver gets in its place, if anything; from malloc */
    char error[1024]; /* why it failed */
} Shader;

typedef struct LogFile LogFile;

/* Writes the opening line, or fails. The log lives in the context, and so must `flags`. */
LogFile *log_file_open(Context *context, const char *path, const char *flags);
void log_file_add(LogFile *log, const Shader *shader);
/* Writes the closing count. */
void log_file_close(LogFile *log);
