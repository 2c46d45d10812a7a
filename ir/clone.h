/* Copies of code. An original's note points at its copy, until the next stamp is used on it. */
#pragma once

#include "ir/ir.h"

typedef struct Cloner {
    Module *module;
    Stamp stamp;
} Cloner;

static inline Cloner cloner_new(Module *module)
{
    return (Cloner){module, stamp_new(module)};
}

/* Copies will use `to` where the originals use `from`. A mapped phi is not copied. */
static inline void clone_map(const Cloner *cloner, Inst *from, Inst *to)
{
    note_set(from, cloner->stamp, to);
}

static inline Inst *clone_lookup(const Cloner *cloner, Inst *original)
{
    return original->stamp == cloner->stamp ? original->note.pointer : original;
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
