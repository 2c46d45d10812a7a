/* Copies of code. A Cloner is a walk that notes each original's copy. */
#pragma once

#include "base/map.h"
#include "ir/walk.h"

typedef struct Cloner {
    Module *module;
    InstNotes copies;
    /* Optional: from a block to the one of its `succs` that its copy keeps. A switch stays a
     * construct, so that the case can break out of it; an `if` does not. */
    const Map *only_edges;
} Cloner;

static inline Cloner cloner_new(Module *module)
{
    return (Cloner){module, {walk_begin(module)}, NULL};
}

/* Copies will use `to` where the originals use `from`. What is mapped is not copied. */
static inline void clone_map(const Cloner *cloner, Inst *from, Inst *to)
{
    NOTE_SET(cloner->copies, from, to);
}

static inline Inst *clone_lookup(const Cloner *cloner, Inst *original)
{
    Inst *copy = NOTE(Inst, cloner->copies, original);
    return copy ? copy : original;
}

static inline bool clone_is_mapped(const Cloner *cloner, const Inst *original)
{
    return NOTE(Inst, cloner->copies, original);
}

static inline Block *clone_lookup_block(const Cloner *cloner, Block *original)
{
    return clone_lookup(cloner, &original->label)->block;
}

/* A copy with the same operands, decorations and location, in no block yet. */
Inst *clone_inst(Module *module, const Inst *original);
/* The same, with more operands at the end for the caller to set. */
Inst *clone_inst_longer(Module *module, const Inst *original, uint32_t added_operands);
/* The same with mapped operands, and mapped itself. Not for a phi. */
Inst *clone_mapped(const Cloner *cloner, Inst *original);
Inst *clone_records(const Cloner *cloner, Inst *records);

/* Whether the copy of a block is a header, provided that its merge block has a copy too. */
bool clone_keeps_merge(const Cloner *cloner, const Block *block);
/* Copies blocks, given with definitions before uses, to stand after `after` (NULL: last). Edges
 * that leave the set are copied too, with their phi values; those that enter it are not. */
void clone_blocks(const Cloner *cloner, const BlockList *blocks, Function *into, Block *after);

/* A copy that nothing calls, without execution modes or linkage. */
Function *clone_function(const Cloner *cloner, Function *original);
