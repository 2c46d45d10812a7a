/* What the environment asks the layer to do with each module. It knows nothing of Vulkan. */
#pragma once

#include <spvkiln/spvkiln.h>
#include <stdbool.h>

typedef struct Rewriter {
    spvkiln_pipeline *pipeline;
    char *dump_dir; /* or NULL */
    bool is_strict;
} Rewriter;

/* Logs why if it returns false. Either way, destroy the rewriter. */
bool rewriter_init(Rewriter *rewriter);
void rewriter_destroy(Rewriter *rewriter);

/* NULL, with the reason in the log, if the module fails. Safe under threads. */
spvkiln_result *rewrite_module(const Rewriter *rewriter, const uint32_t *words, size_t size);

/* One line on standard error. `subject` may be NULL. */
void layer_log(const char *subject, const char *text);
