/* --bound-loops: makes every loop end. A compiler may assume that loops end, and so conclude from
 * `while (i >= 8) {}` that i is below 8 and needs no clamp.
 *
 * A loop that is not known to end (loop_end.h) gets a counter (rewrite/trip_limit.h), and one of
 * three ways out. The first that fits is taken:
 *
 *     while (c) { ... }                    =>    while (c && !limit) { ... }
 *     loop { if (a) { if (b) break; } }    =>    do { if (a) { if (b) break; } } while (!limit)
 *     loop { ... }                         =>    loop { if (limit) return; ... }
 *
 * The first changes no edge. The second gives the merge block a new predecessor, which brings zeros
 * for the values that leave the loop. The third is for a loop that has no break, or that leaves a
 * value behind for which there is no zero. */
#include "analysis/merging.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "passes/legalize/safety/loop_end.h"
#include "passes/legalize/safety/safety_passes.h"
#include "rewrite/close_loop.h"
#include "rewrite/trip_limit.h"
#include "rewrite/zeros.h"

#define ROUNDS_WITH_RANGES 2

typedef struct OpenLoop {
    Block *header, *latch;
    uint32_t back; /* the latch's place among the header's predecessors */
    ExitTest test;
    Inst *high; /* its counter */
    bool can_break;
} OpenLoop;

typedef VEC(OpenLoop *) OpenLoops;

static void tighten_test(const OpenLoop *loop)
{
    Inst *branch = loop->test.block->last;
    Builder b = builder_before(branch);
    bool stays_if = loop->test.stays_if;
    Inst *limit = build_trip_test(&b, loop->high, !stays_if);
    inst_set_arg(branch, 0,
                 build2(&b, stays_if ? SpvOpLogicalAnd : SpvOpLogicalOr, limit->type,
                        inst_arg(branch, 0), limit));
}

static bool has_constant_zero(const Module *module, const Inst *type)
{
    return type_has_zero(type) && type_has_null_constant(module, type);
}

/* Whether every value that leaves the loop can go through a phi, with a zero on the new edge. */
static bool can_break(Module *module, const OpenLoop *loop)
{
    const Block *header = loop->header;
    if (!header->merge->reachable || header->merge->last->opcode == SpvOpUnreachable ||
        loop->latch->last->opcode != SpvOpBranch)
        return false;
    EACH_PHI(phi, header->merge) {
        if (!has_constant_zero(module, phi->type))
            return false;
    }
    EACH_CLOSED_BLOCK(block, header) {
        EACH_INST(inst, block) {
            if (!inst->uses || inst->type->opcode == SpvOpTypeVoid || !may_outlive(inst, header))
                continue;
            if (value_can_merge(module, inst) ? !has_constant_zero(module, inst->type)
                                              : !can_recompute(inst))
                return false;
        }
    }
    return true;
}

static void add_break(const OpenLoop *loop)
{
    Block *header = loop->header, *latch = loop->latch;
    Builder b = builder_before(latch->last);
    Inst *goes_on = build_trip_test(&b, loop->high, false);
    inst_rewrite(b.module, latch->last, SpvOpBranchConditional, ARGS(ID(goes_on)));
    uint32_t place = cfg_add_edge(latch, header->merge);
    EACH_PHI(phi, header->merge)
        inst_set_arg(phi, place, const_zero(b.module, phi->type));
}

static void add_return(const OpenLoop *loop)
{
    Builder b = builder_at_start(loop->header);
    build_if_begin(&b, build_trip_test(&b, loop->high, true));
    build_zero_return(&b);
}

static OpenLoops find_open_loops(LoopEnds *ends)
{
    Module *module = ends->function->module;
    OpenLoops loops = {0};
    EACH_LISTED_BLOCK(block, ends->function->dom_order) {
        ExitTest test;
        if (!block_is_loop(block) || loop_is_known_to_end(ends, block, &test))
            continue;
        OpenLoop *loop = NEW(module->scratch, OpenLoop);
        uint32_t back = back_edge_of(block);
        *loop = (OpenLoop){block, block_pred(block, back), back, .test = test};
        VEC_PUSH(module->scratch, loops, loop);
    }
    return loops;
}

/* Leaves each loop one edge back, along which its counter can go, and each that may get a break a
 * merge block that can take one. Returns whether an edge has changed. */
static bool normalize_loops(const OpenLoops *loops)
{
    bool has_changed = false;
    EACH(OpenLoop, loop, *loops) {
        Block *latch = loop->latch;
        if (latch->succs.count == 2 && block_succ(latch, 0) == block_succ(latch, 1)) {
            cfg_keep_successor(latch, 0);
            has_changed = true;
        }
        has_changed |= !loop->test.block && separate_merge_from_loop(loop->header);
    }
    return has_changed;
}

/* Closing a loop reads the dominators, so all are closed before any gets a new edge. */
static void close_loops(Function *function, const OpenLoops *loops)
{
    Module *module = function->module;
    /* Inner loops come first, since their new phis may leave the outer one too. */
    for (uint32_t i = loops->count; i-- > 0;) {
        OpenLoop *loop = loops->items[i];
        if (loop->test.block)
            continue;
        loop->can_break = can_break(module, loop);
        if (loop->can_break)
            close_loop(loop->header);
        else if (block_in_any_continue(loop->header))
            inst_fail(module, FAILURE_REFUSED, &loop->header->label,
                      "this loop can neither break nor return, so it cannot be made to end");
    }
}

/* The other hints promise numbers of trips, or that no trip depends on the one before. */
static void keep_only_unroll_hint(Block *header)
{
    static const uint32_t by_lowest_bits[] = {0, SpvLoopControlUnrollMask,
                                              SpvLoopControlDontUnrollMask, 0};
    header->control = &by_lowest_bits[block_control(header) % COUNT_OF(by_lowest_bits)];
    header->control_count = 1;
}

/* Returns whether the loops that it left alone must be looked at again. */
static bool bound_open_loops(Function *function, bool may_use_ranges)
{
    LoopEnds ends = loop_ends_of(function, may_use_ranges);
    OpenLoops loops = find_open_loops(&ends);
    if (normalize_loops(&loops)) {
        ends = loop_ends_of(function, may_use_ranges);
        loops = find_open_loops(&ends);
    }
    close_loops(function, &loops);
    EACH(OpenLoop, loop, loops) {
        loop->high = add_trip_counter(loop->header, loop->back);
        keep_only_unroll_hint(loop->header);
        if (loop->test.block)
            tighten_test(loop);
        else if (loop->can_break)
            add_break(loop);
    }
    EACH(OpenLoop, loop, loops) { /* last, since it splits the header */
        if (!loop->test.block && !loop->can_break)
            add_return(loop);
    }
    return loops.count && ends.has_ranges;
}

/* A range may rest on the test of an earlier loop: after `while (step == 0) {}`, a step is not 0.
 * Bounding that loop takes the range away, and with it the proof that a later one ends. Each round
 * could undo one more proof, so the last does without ranges, which keeps the time linear. */
static void bound_function(Function *function)
{
    uint32_t round = 0;
    while (bound_open_loops(function, round < ROUNDS_WITH_RANGES))
        round++;
}

static bool has_loop(const Function *function)
{
    EACH_BLOCK(block, function) {
        if (block_is_loop(block))
            return true;
    }
    return false;
}

void bound_loops(const PassRun *run)
{
    require_shader(run->module);
    EACH_FUNCTION(function, run->module) {
        if (has_loop(function))
            bound_function(function);
    }
}
