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

typedef struct OpenLoop {
    Block *header;
    uint32_t back;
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
        block_pred(header, loop->back)->last->opcode != SpvOpBranch)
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
    Block *header = loop->header, *latch = block_pred(header, loop->back);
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

static OpenLoops find_open_loops(Function *function)
{
    Module *module = function->module;
    LoopEnds ends = loop_ends_of(function);
    OpenLoops loops = {0};
    EACH_LISTED_BLOCK(block, function->dom_order) {
        ExitTest test;
        if (!block_is_loop(block) || loop_is_known_to_end(&ends, block, &test))
            continue;
        OpenLoop *loop = NEW(module->scratch, OpenLoop);
        *loop = (OpenLoop){block, back_edge_of(block), .test = test};
        VEC_PUSH(module->scratch, loops, loop);
    }
    return loops;
}

/* Closing a loop reads the dominators, so all are closed before any gets a new edge. */
static void close_loops(Function *function, const OpenLoops *loops)
{
    Module *module = function->module;
    for (uint32_t i = loops->count;
         i-- > 0;) { /* inner loops first, whose new phis may leave too */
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

static void bound_function(Function *function)
{
    OpenLoops loops = find_open_loops(function);
    bool has_new_blocks = false;
    EACH(OpenLoop, loop, loops)
        has_new_blocks |= !loop->test.block && separate_merge_from_loop(loop->header);
    if (has_new_blocks)
        loops = find_open_loops(function);
    close_loops(function, &loops);
    EACH(OpenLoop, loop, loops) {
        Block *header = loop->header;
        loop->high = add_trip_counter(header, loop->back);
        /* The other hints promise numbers of trips, or that no trip depends on the one before. */
        static const uint32_t unroll_hints[] = {0, SpvLoopControlUnrollMask,
                                                SpvLoopControlDontUnrollMask, 0};
        header->control = &unroll_hints[block_control(header) % COUNT_OF(unroll_hints)];
        header->control_count = 1;
        if (loop->test.block)
            tighten_test(loop);
        else if (loop->can_break)
            add_break(loop);
    }
    EACH(OpenLoop, loop, loops) { /* last, since it splits the header */
        if (!loop->test.block && !loop->can_break)
            add_return(loop);
    }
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
