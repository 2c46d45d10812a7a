/* Copies of code. A Cloner is a walk that notes each original's copy. */
#pragma once

#include "ir/walk.h"

typedef struct Cloner {
    Module *module;
    InstNotes copies;
} Cloner;

static inline Cloner cloner_new(Module *module)
{
    return (Cloner){module, {walk_begin(module)}};
}

/* Copies will use `to` where the originals use `from`. A mapped phi is not copied. */
static inline void clone_map(const Cloner *cloner, Inst *from, Inst *to)
{
    NOTE_SET(cloner->copies, from, to);
}

static inline Inst *clone_lookup(const Cloner *cloner, Inst *original)
{
    Inst *copy = NOTE(Inst, cloner->copies, original);
    return copy ? copy : original;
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

/* Copies blocks, given with definitions before uses, to stand after `after` (NULL: last). Edges
 * that leave the set are copied too, with their phi values; those that enter it are not. */
void clone_blocks(const Cloner *cloner, const BlockList *blocks, Function *into, Block *after);

/* A copy that nothing calls, without execution modes or linkage. */
Function *clone_function(const Cloner *cloner, Function *original);
