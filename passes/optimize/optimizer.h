/* What the optimizer's steps share. Each step takes a function without unreachable code, leaves
 * it so, and returns whether it made work for the others. */
#pragma once

#include "analysis/memory.h"
#include "analysis/merging.h"
#include "analysis/variables.h"
#include "base/map.h"
#include "ir/clone.h"
#include "ir/decorations.h"
#include "ir/walk.h"
#include "passes/optimize/fold/fold.h"
#include "passes/optimize/optimize.h"

/* SPIR-V allows 1,023. The rest is room for the constructs that one step may add. */
#define MAX_NESTING 960

/* The kinds of work that may be left undone for what they cost. */
typedef enum Work {
    WORK_INLINING,
    WORK_UNROLLING,
    WORK_SPLITTING,
    WORK_PHIS,      /* those that restructuring a loop takes, or that legality requires */
    WORK_VARIABLES, /* has its own allowance, in phi_placement.c */
    WORK_COUNT,
} Work;

typedef struct Optimizer {
    Module *module;
    const Options *options;
    OptimizePlan plan;
    Survey survey;
    Folder folder;
    size_t growth;       /* the instructions that inlining, splitting and unrolling have added */
    size_t growth_limit; /* 0 until the module has been measured */
    size_t trips_tried;
    size_t preview_steps; /* see inline/preview.c */
    size_t preview_limit; /* 0 until the module has been measured */
    bool is_undone[WORK_COUNT];
    Map finished;    /* the functions that have been optimized */
    Map harmless;    /* those whose calls may go if their results are unused */
    Map callee_uses; /* what localize.c has found out about each Private variable */
    Map hoisted;     /* the loop that each hoisted instruction came from, for sink.c */
    FunctionList lost_stores;
    bool must_split_arrays; /* see combine_stores.c */
    bool has_unrolled;      /* in the function that is being cleaned */
    const Settled *settled; /* what the simplifier need not fold, or NULL */
    Settled *settling;      /* where it notes what it has folded, or NULL */
    Settled *round_notes;   /* the memory for both, kept from one function to the next */
} Optimizer;

/* --- pipeline.c --- */

/* Takes a function through all the phases. `is_entry`: it runs once in each invocation. */
void optimize_function(Optimizer *o, Function *function, bool is_entry);
/* Runs the phases after inlining again, for a function that has changed since. */
void clean_function(Optimizer *o, Function *function);
/* The steps that the others would undo, once those have done with the function. */
void finish_function(Optimizer *o, Function *function);

/* --- budget.c --- */

/* Takes `count` instructions from the growth budget, if it has them. */
bool may_grow(Optimizer *o, Work work, size_t count);
/* The same, but work that legality requires is charged to that allowance instead. */
bool may_grow_for(Optimizer *o, Work work, bool is_required, size_t count);
bool spend_preview_step(Optimizer *o); /* false once that budget is spent */
void leave_undone(Optimizer *o, Work work);
void warn_of_undone_work(const Optimizer *o);
#define PHI_OPERANDS_PER_INSTRUCTION 4 /* what a wide phi costs there */

/* --- common.c --- */

/* Whether legality requires that the function be inlined, or that the type leave memory. */
bool must_inline(const Optimizer *o, const Function *function);
bool must_dissolve(const Optimizer *o, const Inst *type);
/* Whether constant operands would make it a constant, as far as that shows without their values. */
bool can_evaluate(const Inst *inst);
#define MAX_EVALUATED_OPERANDS 6
/* Maps an instruction to its value, if the cloner maps its operands to constants that give one. */
bool map_if_constant(Optimizer *o, const Cloner *cloner, Inst *inst);
bool localize_handles(Optimizer *o, Function *function); /* keep_handles_local, as a step */
bool phis_can_go(const Block *block);
/* Whether a phi is out of the question even for a value that was loaded or returned. A logical
 * pointer of that kind has its capability, and legalization hopes to be rid of a handle's phi. */
bool forbids_phi(const Optimizer *o, const Inst *type);
/* `ways_out` is the number of predecessors that the merge block is going to have. */
bool can_close_loop(Optimizer *o, const Block *header, size_t ways_out);
/* Moves an instruction that can_speculate allows. */
void speculate(Inst *inst, Inst *before);
/* has_effect, but for the calls of harmless functions. */
static inline bool must_stay(const Optimizer *o, const Inst *inst)
{
    if (inst->opcode == SpvOpFunctionCall && map_get(&o->harmless, call_target(inst)))
        return !decorations_allow(inst, EDIT_DELETE);
    return has_effect(&o->survey, inst);
}

/* --- float_carriers.c --- */

/* Whether any instruction has an FPFastMathMode of its own. */
bool states_float_modes(Module *module);
/* For the instructions made since the one with this index. */
void keep_new_carriers_exact(Module *module, uint32_t last_input_index);

/* --- translatable_flow.c, and then translatable.c --- */

bool keep_flow_translatable(Optimizer *o, Function *function);
bool keep_translatable(Optimizer *o, Function *function);
/* Whether SPIRV-Cross's HLSL for it must be a declaration, and cannot be an assignment. */
bool hlsl_declares_result(const Inst *inst);

/* --- Inline --- */

bool inline_calls(Optimizer *o, Function *function);
bool can_inline(const Optimizer *o, const Function *function);
/* Whether it has an early return that the flags give no leave to remove. */
bool keeps_early_return(const Optimizer *o, Function *function);
/* Leaves at most one return, outside all constructs. */
bool unify_returns(Function *function);
bool can_unify_returns(Optimizer *o, Function *function);
bool merge_returns(Optimizer *o, Function *function); /* the two above, as a step */

/* --- Promote --- */

bool localize_privates(Optimizer *o, Function *entry);
bool split_aggregates(Optimizer *o, Function *function);
bool split_phis(Optimizer *o, Function *function);
bool promote_variables(Optimizer *o, Function *function);
bool convert_local_chains(Optimizer *o, Function *function);
bool propagate_array_copies(Optimizer *o, Function *function);
bool combine_stores(Optimizer *o, Function *function);
bool split_array_stores(Optimizer *o, Function *function);
bool narrow_loads(Optimizer *o, Function *function);

/* --- Simplify --- */

/* The mechanisms that share the simplifier's walk. */
static inline bool simplifies(const Mechanisms *may)
{
    return may->fold || may->prune || may->merge_chains || may->number_in_block || may->number ||
           may->forward || may->hoist;
}

bool simplify(Optimizer *o, Function *function);
bool propagate_constants(Optimizer *o, Function *function);
/* Makes a block always take one of its edges. Returns false if the structure does not allow it. */
bool prune_branch(Block *block, uint32_t succ);
/* Whether the structure allows that for each of its edges. */
bool can_prune_any_branch(const Block *block);
/* Whether a branch without a merge has two targets that are neither exits nor arms. */
bool lacks_selection_merge(Function *function);
/* `latest_stop` is the block of the last instruction that the walk has met that may end the
 * invocation, or NULL. Calls and OpReportIntersectionKHR may, and so we take it of all that have no
 * traits listed. */
void hoist_invariant(Optimizer *o, Inst *inst, const Block *latest_stop);

/* --- Sweep --- */

bool sweep(Optimizer *o, Function *function);
/* Much cheaper, but it misses unused lanes, stores, constructs and cycles of phis. */
bool delete_unused_values(Optimizer *o, Function *function);
/* Whether all that a function does is return a value. */
bool is_harmless(const Optimizer *o, const Function *function);
void delete_uncalled_functions(Optimizer *o);
/* A step for the whole module. It lists the functions that it changes in `lost_stores`. */
bool delete_unread_stores(Optimizer *o, Function *none);
void sweep_globals(Optimizer *o);

/* --- Tidy --- */

bool tidy_blocks(Optimizer *o, Function *function);
bool convert_to_selects(Optimizer *o, Block *header);
bool fuse_ifs(Optimizer *o, Function *function);
bool unwrap_constructs(Optimizer *o, Function *function);
/* Nests the selections inside `header` so that one edge leads to `exit`, if that can be done. */
bool funnel_exits(Block *header, Block *exit);
bool unroll_loops(Optimizer *o, Function *function);
bool sink_code(Optimizer *o, Function *function);
