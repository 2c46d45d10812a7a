/* Where the loads of a local copy could read the original. */
#pragma once

#include "analysis/pointers.h"
#include "passes/optimize/optimizer.h"

#define MAX_SOURCE_INDICES 12

/* A variable, and the indices into it. A NULL index stands for the literal beside it. */
typedef struct Source {
    Inst *variable;
    uint32_t count;
    Arg indices[MAX_SOURCE_INDICES];
    bool non_uniform;
} Source;

/* `accesses` are the one store to a whole variable and the loads from it. Returns a source in the
 * place of each load, in the scratch arena, or NULL unless all have one. */
const Source *find_copy_sources(Optimizer *o, Inst *store, const AccessList *accesses);
Inst *build_source_pointer(Inst *before, const Source *source);
