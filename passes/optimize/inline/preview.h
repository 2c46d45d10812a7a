/* What would be left of a callee at one call, given the arguments there that are constants. */
#pragma once

#include "passes/optimize/optimizer.h"

/* What the previews of one callee have in common. It holds until the callee changes. */
typedef struct PreviewCache {
    Map branches; /* whether a block's branch may be decided */
    Map cases;    /* from a switch and a value to the edge that it takes */
    Map usages;   /* of the parameters: see pointer_usage */
} PreviewCache;

static inline PreviewCache preview_cache_new(Arena *arena)
{
    return (PreviewCache){{.arena = arena}, {.arena = arena}, {.arena = arena}};
}

typedef struct Preview {
    Cloner cloner; /* maps what folds to its value, and has the edges that decided branches take */
    Map only_edges;
    BlockList blocks; /* those that can run, in structured order */
    BlockList stubs;  /* merge blocks and continue targets that cannot, but that a header names */
    size_t copied;    /* the instructions that a copy takes */
    size_t lasting;   /* those that cleaning will leave, labels included */
} Preview;

/* False if there is nothing to learn; the whole callee must then be copied. This begins a walk over
 * the callee, which must have no unreachable code. */
bool preview_call(Optimizer *o, PreviewCache *cache, const Inst *call, Preview *preview);
/* As clone_blocks. The caller must then run cfg_remove_unreachable, which mends the stubs. */
void clone_previewed(const Preview *preview, Function *into, Block *after);
