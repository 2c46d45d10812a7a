/* The optimizer: one set of mechanisms, which -O, -Os and spirv-opt's single flags select from. */
#pragma once

#include "passes/pass.h"

/* What a run may do, by phase. docs/optimization.md says which flag selects which. */
struct Mechanisms {
    /* Inline */
    bool inline_calls;
    /* Promote */
    bool localize;          /* Private variables become an entry point's own */
    bool split;             /* aggregates become one variable for each part */
    bool promote;           /* variables that need no phi become values */
    bool promote_with_phis; /* and so do the others */
    bool array_copies, narrow_loads;
    /* Simplify */
    bool fold, propagate, prune, merge_chains;
    bool number_in_block, number; /* equal values become one: in a block, or anywhere */
    bool forward, hoist;
    /* Sweep */
    bool sweep_values;
    bool sweep; /* stores and constructs too */
    bool dead_functions, dead_variables, dead_constants, dead_types;
    /* Tidy */
    bool join, select, unwrap, unroll;
    bool unreachable; /* every mechanism that edits code removes unreachable blocks first */
    /* Only ever asked for by name: -O does without. */
    bool merge_returns, local_chains;
};

extern const Mechanisms all_mechanisms, dead_code_mechanisms;

typedef enum Goal {
    GOAL_SPEED,
    GOAL_SIZE,
    /* Handles and pointers must leave variables, parameters and structs: DontInline is overruled
     * for functions that pass them, they may go through phis, and loops that index arrays of them
     * are unrolled. The caller checks that the result is legal. */
    GOAL_LEGALITY,
} Goal;

typedef struct OptimizePlan {
    Mechanisms may;
    Goal goal;
    uint32_t split_limit;  /* the most parts that an aggregate is split into; 0 for any number */
    uint32_t narrow_limit; /* the most of an aggregate, in thousandths, that is loaded part by part;
                            * 0 leaves that to the goal */
} OptimizePlan;

void optimize_module(Module *module, const Options *options, OptimizePlan plan);

/* Lets functions that discard be inlined into a continue construct. */
void wrap_kills(Module *module);
