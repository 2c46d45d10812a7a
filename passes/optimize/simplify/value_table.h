/* Value numbering for a walk in dominator preorder. Such a walk never comes back to a subtree, so
 * an entry that does not dominate the current block can simply be overwritten: there are no scopes
 * to undo. */
#pragma once

#include "ir/ir.h"

typedef struct ValueEntry {
    Inst *inst;
    uint32_t hash;
} ValueEntry;

/* A search goes through the slots, which are small so that a large function's fit the caches. A
 * slot is 0, or has its entry's position plus one in the low bits and the hash in the others. */
typedef struct ValueTable {
    Arena *arena;
    ValueEntry *entries;
    uint32_t count, capacity;
    uint32_t *slots;
    uint32_t mask; /* the number of slots less one: those low bits */
} ValueTable;

/* The entry for instructions that compute what `inst` does. Its `inst` is NULL if it is new; the
 * caller then fills it in. */
ValueEntry *value_entry(ValueTable *table, const Inst *inst);
