/* The optimizer: one set of mechanisms, which -O, -Os and spirv-opt's single flags select from. */
#pragma once

#include "passes/pass.h"

typedef enum Mechanism {
    /* Inline */
    OPT_INLINE = 1 << 0,
    OPT_DEAD_FUNCTIONS = 1 << 1,
    /* Promote */
    OPT_LOCALIZE = 1 << 2,
    OPT_SPLIT = 1 << 3,
    OPT_PROMOTE = 1 << 4,      /* the variables that need no phi */
    OPT_PROMOTE_PHIS = 1 << 5, /* and the others */
    OPT_ARRAY_COPIES = 1 << 6,
    OPT_NARROW_LOADS = 1 << 7,
    /* Simplify */
    OPT_FOLD = 1 << 8,
    OPT_PROPAGATE = 1 << 9,
    OPT_PRUNE = 1 << 10,
    OPT_CHAINS = 1 << 11,
    OPT_NUMBER_IN_BLOCK = 1 << 12,
    OPT_NUMBER = 1 << 13,
    OPT_FORWARD = 1 << 14,
    OPT_HOIST = 1 << 15,
    /* Sweep */
    OPT_SWEEP_VALUES = 1 << 16,
    OPT_SWEEP = 1 << 17, /* stores and constructs too */
    OPT_DEAD_VARIABLES = 1 << 18,
    OPT_DEAD_CONSTANTS = 1 << 19,
    OPT_DEAD_TYPES = 1 << 20,
    /* Tidy */
    OPT_JOIN = 1 << 21,
    OPT_SELECT = 1 << 22,
    OPT_UNWRAP = 1 << 23,
    OPT_UNROLL = 1 << 24,

    OPT_UNREACHABLE = 1 << 25, /* every mechanism that changes functions does this first */

    OPT_EVERYTHING = (1 << 26) - 1,

    /* Only ever asked for by name: the others do without. */
    OPT_MERGE_RETURNS = 1 << 26,
    OPT_LOCAL_CHAINS = 1 << 27,
} Mechanism;

typedef enum Goal {
    GOAL_SPEED,
    GOAL_SIZE,
    /* Handles and pointers must leave variables, parameters and structs: DontInline is overruled
     * for functions that pass them, they may go through phis, and loops that index arrays of them
     * are unrolled. The caller checks that the result is legal. */
    GOAL_LEGALITY,
} Goal;

typedef struct OptimizePlan {
    uint32_t mechanisms;
    Goal goal;
    /* A single flag's argument, or 0. OPT_SPLIT: the most parts that an aggregate is split into.
     * OPT_NARROW_LOADS: the most of an aggregate, in thousandths, that is loaded part by part. */
    uint32_t limit;
} OptimizePlan;

void optimize_module(Module *module, const Options *options, OptimizePlan plan);
