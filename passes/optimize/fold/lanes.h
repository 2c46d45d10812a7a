/* Where each lane of a vector comes from, behind the instructions that only move lanes, and the
 * cheapest way to put such lanes together. */
#pragma once

#include "passes/optimize/fold/rules.h"

/* With neither a scalar nor a vector, anything may fill the lane, poison too. */
typedef struct Lane {
    Inst *scalar; /* holds it, and is a constant, is OpUndef or stays alive anyway */
    Inst *vector; /* holds it at `index`, and does more than move lanes */
    uint32_t index;
} Lane;

typedef struct Lanes {
    Inst *scalar_type;
    uint32_t count;
    Lane at[MAX_LANES];
} Lanes;

/* --- Tracing (trace.c) --- */

bool moves_lanes(const Inst *inst);
/* The operand that a move takes lane *index from, and its lane there. NULL if it is undefined. */
Inst *lane_source(const Inst *move, uint32_t *index);
/* Fails if the chain of moves is too long. `vector` may be a scalar. `user` wants the lane and
 * will stop using `vector`. */
bool trace_lane(Folder *f, Inst *vector, uint32_t index, const Inst *user, Lane *lane);
/* How many moving instructions die if `user` stops using `value`. */
uint32_t moves_freed(const Inst *value, const Inst *user);
uint32_t operand_moves_freed(const Inst *move); /* the same for all its operands */

/* --- Gathering (lanes.c) --- */

/* The number of instructions that lanes_emit would make. */
uint32_t lanes_cost(const Lanes *lanes);
/* A value with these lanes, made before `inst`. One lane gives a scalar. */
Inst *lanes_emit(Folder *f, Inst *inst, const Lanes *lanes);
