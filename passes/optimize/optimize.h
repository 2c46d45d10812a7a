/* The optimizer: one set of mechanisms, which -O, -Os and spirv-opt's single flags select from. */
#pragma once

#include "base/map.h"
#include "passes/pass.h"

/* What a run may do, by phase. docs/optimization.md says which flag selects which. */
struct Mechanisms {
    /* Inline */
    bool inline_calls;
    bool inline_opaque;        /* only the calls that pass or return a handle */
    bool inline_early_returns; /* without this or merge_returns, a callee that has one stays */
    /* Promote */
    bool localize;          /* Private variables become an entry point's own */
    bool split;             /* aggregates become one variable for each part */
    bool promote;           /* variables that need no phi become values */
    bool promote_with_phis; /* and so do the others */
    bool array_copies, narrow_loads;
    /* Simplify */
    bool fold, propagate, prune, merge_chains;
    bool number_in_block, number; /* equal values become one: in a block, or anywhere */
    bool share;                   /* also where they are in two arms of an if, or in two ifs */
    bool forward, hoist;
    /* Sweep */
    bool sweep_values;
    bool sweep; /* stores and constructs too */
    bool dead_functions, dead_variables, dead_constants, dead_types;
    /* Tidy */
    bool join, select, unwrap, unroll, sink;
    bool fuse;        /* neighbouring ifs */
    bool unreachable; /* every mechanism that edits code removes unreachable blocks first */
    /* Only ever asked for by name: -O does without. */
    bool merge_returns, local_chains, dead_outputs;
};

extern const Mechanisms all_mechanisms, dead_code_mechanisms;

typedef enum Goal {
    GOAL_SPEED,
    GOAL_SIZE,
    /* Handles and pointers must leave variables, parameters and structs: they may go through phis,
     * and the plan's `legality` says what else that takes. The caller checks the result. */
    GOAL_LEGALITY,
} Goal;

/* The work that legality requires. It has an allowance of its own, so that optional work neither
 * pays for it nor starves it. */
typedef struct Legality {
    Map must_inline; /* a set of functions, for which DontInline is overruled too */
    bool (*may_need_unrolling)(const Block *block); /* asked of the blocks of loops */
    size_t required_growth_left;                    /* counts down, over all runs */
    size_t optional_growth;                         /* for each run */
    bool lacked_required, lacked_optional;          /* set when work is left undone for its cost */
} Legality;

/* The allowances for a module as it is now. */
Legality legality_for(const Module *module);

/* What each instruction of a module looked like at one time: see settled.h. */
typedef struct Settled Settled;
const Settled *note_settled(Module *module); /* in the module's arena */

/* For a module that was optimized before, short rounds do nearly all: see pipeline.c.
 */
typedef enum Effort {
    EFFORT_FULL,
    EFFORT_BRIEF,
    EFFORT_LEAST, /* the first round has no sweep */
} Effort;

struct OptimizePlan {
    Mechanisms may;
    Goal goal;
    Legality *legality;    /* with GOAL_LEGALITY; else NULL */
    uint32_t split_limit;  /* the most parts that an aggregate is split into; 0 for any number */
    uint32_t narrow_limit; /* the most of an aggregate, in thousandths, that is loaded part by part;
                            * 0 leaves that to the goal */
    /* Set for a copy of a module that was optimized before: what has not changed since is taken to
     * be as simple as it gets. */
    const Settled *settled;
    Effort effort;
    bool is_pruned;      /* the copy has lost edges */
    size_t growth_limit; /* in instructions; 0 for the usual one */
};

void optimize_module(Module *module, const Options *options, OptimizePlan plan);

/* For a branch's condition, or a switch's selector. */
uint32_t taken_successor(const Block *block, const Inst *constant);
/* Whether the structure allows that a block loses all its edges but this one. */
bool can_prune_branch(const Block *block, uint32_t succ);
/* Whether it then still ends in a switch, with that case as its default. The case may break out of
 * it; unwrap.c removes it if it can. Any other selection loses its merge instruction. */
bool stays_a_switch(const Block *block, uint32_t succ);
/* Why the optimizer must leave the module as it is, or NULL. */
const char *obstacle_to_optimizing(Module *module);

/* Whether a global variable may go once nothing uses it. */
bool may_delete_variable(const Module *module, const Options *options, const Inst *variable);

/* What a flag with `mechanisms` asks for. */
OptimizePlan plan_of_flag(const Pass *pass, const char *argument);

/* Neighbouring flags as one pass (joint.c). It starts as all zeros; the caller fills in `pass`. */
typedef struct JointPass {
    Pass pass;
    OptimizePlan plan;
    Mechanisms of_single_flags;
    bool has_recipe; /* -O */
} JointPass;

/* Returns false, and changes nothing, if the flag needs a run of its own. */
bool joint_pass_add(JointPass *joint, const Pass *pass, const char *argument);

/* Lets functions that discard be inlined into a continue construct. */
void wrap_kills(Module *module);
