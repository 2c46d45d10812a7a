/* What the environment asks the layer to do with each module. It knows nothing of Vulkan. */
#pragma once

#include <spvkiln/spvkiln.h>

#include "plugin/layer/log.h"

typedef struct Rewriter {
    spvkiln_pipeline *pipeline;         /* its context holds the rest */
    const char *flags;                  /* as the user wrote them */
    const char *dump_dir, *replace_dir; /* or NULL */
    HashSet only, skipped;              /* empty if unset */
    LogFile *log;                       /* or NULL */
    bool is_strict;
} Rewriter;

/* Says why if it returns false. Either way, destroy the rewriter. */
bool rewriter_init(Rewriter *rewriter);
void rewriter_destroy(Rewriter *rewriter);

/* Replaces, skips or rewrites a module, and logs it. The caller frees the output. `obstacle`, if
 * not NULL, says why the driver cannot be given other code. Safe under threads. */
Shader rewrite_module(const Rewriter *rewriter, const uint32_t *words, size_t size,
                      const char *obstacle);
