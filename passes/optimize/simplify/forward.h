/* Forwards stores and loads to later loads, and drops stores that change nothing or are
 * overwritten. It runs inside the simplifier's walk, after equal pointers have become one. */
#pragma once

#include "passes/optimize/optimizer.h"

enum {
    REGION_COUNT = 32,
    REMEMBERED_WRITES = 16
};

typedef struct Write {
    const Inst *pointer;
    uint32_t time;
} Write;

/* Memory that overlaps no other region, REGION_INDIRECT apart. */
typedef struct Region {
    uint32_t forgotten; /* the time before which nothing is known */
    uint32_t last_read;
    uint32_t write_count;
    Write *writes; /* a ring of the latest ones */
} Region;

typedef struct PointerFacts PointerFacts;

typedef struct Forwarder {
    Optimizer *o;
    NOTES(PointerFacts) facts;
    uint32_t clock;
    uint32_t variable_count;
    uint32_t *loop_writes; /* by a loop header's order: the regions that it writes, as bits */
    Region regions[REGION_COUNT];
} Forwarder;

void forward_enter_block(Forwarder *f, const Block *block);
/* The value that a load of changing memory is known to give, or NULL. */
Inst *forward_load(Forwarder *f, Inst *load);
/* Returns whether the store is needless. It may delete an earlier one. */
bool forward_store(Forwarder *f, Inst *store);
/* For every other instruction that reads or writes. */
void forward_other(Forwarder *f, const Inst *inst, uint32_t traits);
