/* A loop ends if one of its exit tests compares a counter with a limit that the counter must come
 * to. A counter is a phi of the header, or a local variable that each trip stores once.
 *
 *     i < n, i += 1       ends for any n, even one that changes: no n is above the largest integer
 *     i < n, i += 4       ends only if n is far enough below that for i not to wrap
 *     i <= n, i += 1      the same
 *     i != n, i += 1      ends if n does not change, since i takes every value
 *     i > 0, i >>= 1      ends, since i comes to 0
 *
 * Falling counters mirror these. Ranges are worked out only if constants leave the answer open. */
#include "passes/legalize/safety/loop_end.h"

#include "analysis/pointers.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "rewrite/trip_limit.h"

enum {
    MAX_DEPTH = 6,      /* of a condition, and of the casts and sums around a counter */
    RELAXED_WIDTH = 16, /* the fewest bits that a RelaxedPrecision integer has */
    WHOLE_FUNCTION = 0, /* as a loop's key in `writes` */
};

typedef struct Loop {
    LoopEnds *ends;
    Block *header, *latch;
    uint32_t back;
} Loop;

/* The stores to a variable in one loop, inner loops included. */
typedef struct Writes {
    uint32_t count; /* up to 2 */
    Inst *store;
    bool is_known;      /* these two are for the whole function */
    bool is_only_named; /* by loads and stores, so nothing else can write it */
} Writes;

typedef struct Counter {
    Inst *update;   /* gives the next value, with the present one as its first operand */
    uint16_t flags; /* those of all the instructions that carry it */
    bool is_offset; /* the test sees it with a constant added */
    bool has_unsigned_carrier;
} Counter;

/* --- Exits --- */

uint32_t back_edge_of(const Block *header)
{
    uint32_t i = 0;
    while (block_pred(header, i)->order == BLOCK_UNORDERED ||
           !construct_contains(header, block_pred(header, i)))
        i++;
    return i;
}

/* Whether an edge to `target` from a block of `loop` may lead to that loop's back edge. */
static bool edge_may_repeat(const LoopEnds *ends, const Block *loop, const Block *target)
{
    if (target->last->opcode == SpvOpUnreachable) /* which may do anything, so is no way out */
        return true;
    return target == loop ||
           (construct_contains(loop, target) && walk_has(ends->repeating, &target->label));
}

/* An inner loop is taken whole: it leads on only through its merge block. */
static bool block_may_repeat(const LoopEnds *ends, const Block *block)
{
    if (block_is_loop(block))
        return edge_may_repeat(ends, block->loop, block->merge);
    for (uint32_t i = 0; i < block->succs.count; i++) {
        if (edge_may_repeat(ends, block->loop, block_succ(block, i)))
            return true;
    }
    return false;
}

/* Backwards through the structured order, a block comes after all that it leads to in one trip. */
LoopEnds loop_ends_of(Function *function, bool may_use_ranges)
{
    Module *module = function->module;
    cfg_require(function);
    LoopEnds ends = {function, walk_begin(module), .writes.arena = module->scratch,
                     .ranges.module = module, .may_use_ranges = may_use_ranges};
    for (uint32_t at = function->order.count; at-- > 0;) {
        Block *block = function->order.items[at];
        if (block->loop && block_may_repeat(&ends, block))
            walk_mark(ends.repeating, &block->label);
    }
    return ends;
}

static ExitTest exit_test_in(const Loop *loop, Block *block)
{
    if (block->last->opcode != SpvOpBranchConditional)
        return (ExitTest){0};
    bool if_true = edge_may_repeat(loop->ends, loop->header, block_succ(block, 0));
    bool if_false = edge_may_repeat(loop->ends, loop->header, block_succ(block, 1));
    return (ExitTest){if_true != if_false ? block : NULL, if_true};
}

/* --- Counters --- */

static bool is_inside(const Loop *loop, const Inst *value)
{
    return value->block && construct_contains(loop->header, value->block);
}

static Writes *writes_in(LoopEnds *ends, const Inst *variable, const Block *header)
{
    return MAP_RECORD(Writes, &ends->writes, variable,
                      header ? (uint64_t)header->order + 1 : WHOLE_FUNCTION);
}

/* Looks at a variable's uses once, however many loops count in it. */
static bool survey_writes(LoopEnds *ends, const Inst *variable)
{
    Writes *all = writes_in(ends, variable, NULL);
    if (all->is_known)
        return all->is_only_named;
    all->is_known = true;
    EACH_USE(use, variable) {
        Inst *user = use->user;
        if (use_reads_memory(use))
            continue;
        if (user->opcode != SpvOpStore || use_index(use) != 0)
            return false;
        const Block *header = user->block->reachable ? innermost_loop(user->block) : NULL;
        for (; header && writes_in(ends, variable, header)->count < 2; header = header->loop) {
            Writes *writes = writes_in(ends, variable, header);
            writes->count++;
            writes->store = user;
        }
    }
    return all->is_only_named = true;
}

/* What a variable is given, if each trip stores it exactly once; or NULL. */
static Inst *stored_each_trip(const Loop *loop, const Inst *variable)
{
    if (variable->opcode != SpvOpVariable || !variable->block ||
        !survey_writes(loop->ends, variable))
        return NULL;
    const Writes *writes = writes_in(loop->ends, variable, loop->header);
    if (writes->count != 1 || innermost_loop(writes->store->block) != loop->header ||
        !block_dominates(writes->store->block, loop->latch))
        return NULL;
    return inst_arg(writes->store, 1);
}

static bool is_sum(const Inst *inst)
{
    return inst->opcode == SpvOpIAdd || inst->opcode == SpvOpISub;
}

static bool is_cast(const Inst *inst)
{
    return inst->opcode == SpvOpBitcast && inst_arg(inst, 0)->type->opcode == SpvOpTypeInt;
}

/* Notes all that it passes, the result too, as carrying the counter. */
static Inst *without_casts(Inst *value, Counter *counter)
{
    for (uint32_t depth = 0;; depth++, value = inst_arg(value, 0)) {
        counter->flags |= value->flags;
        counter->has_unsigned_carrier |= !type_is_signed(value->type);
        if (depth == MAX_DEPTH || !is_cast(value))
            return value;
    }
}

/* Whether `value` is a counter, or a counter plus a constant. */
static bool find_counter(const Loop *loop, Inst *value, Counter *counter)
{
    value = without_casts(value, counter);
    if (is_sum(value) && inst_is_constant(inst_arg(value, 1))) {
        value = without_casts(inst_arg(value, 0), counter);
        counter->is_offset = true;
    }
    Inst *variable = value->opcode == SpvOpLoad ? inst_arg(value, 0) : NULL;
    Inst *next = NULL;
    if (value->opcode == SpvOpPhi && value->block == loop->header)
        next = inst_arg(value, loop->back);
    else if (variable && is_inside(loop, value))
        next = stored_each_trip(loop, variable);
    if (!next)
        return false;
    counter->update = without_casts(next, counter);
    if (!range_follows(counter->update->opcode))
        return false;
    const Inst *present = without_casts(inst_arg(counter->update, 0), counter);
    if (!variable)
        return present == value;
    counter->flags |= variable->flags;
    return present->opcode == SpvOpLoad && inst_arg(present, 0) == variable &&
           is_inside(loop, present);
}

/* --- Limits --- */

static Range range_of(LoopEnds *ends, const Inst *value, const Block *block)
{
    if (value->opcode == SpvOpConstant)
        return range_exactly(low_bits(type_width(value->type)), const_bits(value));
    if (!ends->may_use_ranges)
        return range_any(low_bits(type_width(value->type)));
    if (!ends->has_ranges) {
        ends->has_ranges = true;
        ranges_begin_walk(&ends->ranges);
        EACH_LISTED_BLOCK(reached, ends->function->dom_order) {
            ranges_enter_block(&ends->ranges, reached);
            EACH_INST(inst, reached)
                ranges_define(&ends->ranges, inst);
        }
    }
    return range_at(&ends->ranges, value, block);
}

/* The longest stride of a sum that always goes the same way; or 0. */
static uint64_t longest_stride(const Loop *loop, const Inst *sum, bool *rises)
{
    Range step = range_of(loop->ends, inst_arg(sum, 1), sum->block);
    Bounds bounds = range_bounds(step, ORDERING_UNSIGNED);
    bool is_negative = bounds.least > step.all >> 1;
    *rises = (sum->opcode == SpvOpIAdd) != is_negative;
    if (is_negative)
        return step.all - bounds.least + 1;
    return bounds.least && bounds.most <= step.all >> 1 ? bounds.most : 0;
}

/* The values that a counter can hold, in the order of range_bounds. */
static Bounds capacity_of(const Counter *counter, Ordering ordering)
{
    uint32_t width = type_width(counter->update->type);
    uint64_t all = low_bits(width);
    if (!(counter->flags & INST_RELAXED_PRECISION) || width <= RELAXED_WIDTH)
        return (Bounds){all, 0, all};
    uint64_t held = low_bits(RELAXED_WIDTH), zero = order_bias(all, ordering);
    uint64_t least = zero - order_bias(held, ordering);
    /* An unsigned type is widened with zeros, so it is never negative, however it is compared. */
    return (Bounds){all, counter->has_unsigned_carrier ? zero : least, least + held};
}

static bool sum_passes_limit(const Loop *loop, const Counter *counter, Comparison stays,
                             const Inst *limit, const Block *block)
{
    bool rises;
    uint64_t stride = longest_stride(loop, counter->update, &rises);
    bool is_relaxed = counter->flags & INST_RELAXED_PRECISION;
    if (stays.holds == RELATION_UNEQUAL) /* it may wrap on the way, so that must be defined */
        return stride == 1 && !is_relaxed && !is_inside(loop, limit) &&
               limit->opcode != SpvOpUndef && !(limit->flags & INST_RELAXED_PRECISION) &&
               !(counter->flags & (INST_NO_SIGNED_WRAP | INST_NO_UNSIGNED_WRAP));
    if (!stride || (stays.holds & RELATION_UNEQUAL) != (rises ? RELATION_LESS : RELATION_GREATER))
        return false;
    uint64_t overshoot = stays.holds & RELATION_EQUAL ? stride : stride - 1;
    if (!overshoot && !is_relaxed)
        return true;
    Bounds room = capacity_of(counter, stays.ordering);
    Bounds end = range_bounds(range_of(loop->ends, limit, block), stays.ordering);
    return end.least >= room.least && end.most <= room.most &&
           overshoot <= (rises ? room.most - end.most : end.least - room.least);
}

/* Halving leads to 0, or by an arithmetic shift to -1, and stays there. */
static bool halving_passes_limit(const Loop *loop, const Counter *counter, Comparison stays,
                                 const Inst *limit, const Block *block)
{
    const Inst *update = counter->update;
    bool shifts =
        update->opcode == SpvOpShiftRightLogical || update->opcode == SpvOpShiftRightArithmetic;
    bool divides = update->opcode == SpvOpUDiv || update->opcode == SpvOpSDiv;
    uint32_t by;
    if (counter->is_offset || (counter->flags & INST_RELAXED_PRECISION) ||
        !const_as_index(inst_arg(update, 1), &by) ||
        !(shifts ? by >= 1 && by < type_width(update->type) : divides && by >= 2 && by <= INT8_MAX))
        return false;
    Range end = range_of(loop->ends, limit, block);
    Ordering ordering = stays.ordering;
    uint32_t outcomes = range_outcomes(range_exactly(end.all, 0), end, ordering);
    if (update->opcode == SpvOpShiftRightArithmetic)
        outcomes |= range_outcomes(range_exactly(end.all, end.all), end, ordering);
    return !(outcomes & stays.holds);
}

static bool comparison_fails_at_last(const Loop *loop, const Inst *test, Comparison stays)
{
    if (inst_arg(test, 0)->type->opcode != SpvOpTypeInt)
        return false;
    if (stays.holds == RELATION_UNEQUAL && is_trip_limit(test, loop->header, loop->back))
        return true;
    for (uint32_t side = 0; side < 2; side++, stays = comparison_swapped(stays)) {
        Counter counter = {.flags = test->flags};
        if (!find_counter(loop, inst_arg(test, side), &counter))
            continue;
        const Inst *limit = inst_arg(test, !side);
        if (is_sum(counter.update)
                ? sum_passes_limit(loop, &counter, stays, limit, test->block)
                : halving_passes_limit(loop, &counter, stays, limit, test->block))
            return true;
    }
    return false;
}

/* --- Conditions --- */

/* The `a` of `a && b`, or for false that of `a || b`, which a front end has turned into a branch
 * around b and a phi; or NULL. A loop's phi is none: its second value comes on the back edge, which
 * says nothing about the branch. */
static const Inst *short_circuited(const Inst *phi, bool truth)
{
    if (phi->opcode != SpvOpPhi || block_is_loop(phi->block))
        return NULL;
    const Block *fork = phi->block->idom;
    for (uint32_t i = 0; phi->operand_count == 2 && i < 2; i++) {
        Edge edge = phi->block->preds.items[i];
        if (edge.block != fork || fork->last->opcode != SpvOpBranchConditional ||
            edge.twin != (truth ? 1 : 0))
            continue;
        const Inst *condition = inst_arg(fork->last, 0), *value = inst_arg(phi, i);
        if (value == condition || (inst_is_constant(value) && const_bits(value) != truth))
            return condition;
    }
    return NULL;
}

/* Whether `condition` cannot have this truth on every trip. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it */
static bool fails_at_last(const Loop *loop, const Inst *condition, bool truth, uint32_t depth)
{
    if (inst_is_constant(condition))
        return const_bits(condition) != truth;
    if (!is_inside(loop, condition) || depth++ == MAX_DEPTH)
        return false;
    Comparison comparison = comparison_of(condition->opcode);
    if (comparison.holds)
        return comparison_fails_at_last(loop, condition,
                                        truth ? comparison : comparison_negated(comparison));
    if (condition->opcode == SpvOpLogicalNot)
        return fails_at_last(loop, inst_arg(condition, 0), !truth, depth);
    if (condition->opcode == (truth ? SpvOpLogicalAnd : SpvOpLogicalOr))
        return fails_at_last(loop, inst_arg(condition, 0), truth, depth) ||
               fails_at_last(loop, inst_arg(condition, 1), truth, depth);
    const Inst *first = short_circuited(condition, truth);
    return first && fails_at_last(loop, first, truth, depth);
}

bool loop_is_known_to_end(LoopEnds *ends, Block *header, ExitTest *first_test)
{
    uint32_t back = back_edge_of(header);
    Loop loop = {ends, header, block_pred(header, back), back};
    *first_test = (ExitTest){0};
    if (!loop.latch->reachable)
        return true;
    /* The blocks that dominate the latch are those that every trip runs. */
    for (Block *block = loop.latch;; block = block->idom) {
        while (innermost_loop(block) != header)
            block = innermost_loop(block)->idom;
        ExitTest test = exit_test_in(&loop, block);
        if (test.block) {
            if (fails_at_last(&loop, inst_arg(block->last, 0), test.stays_if, 0))
                return true;
            *first_test = test;
        }
        if (block == header)
            return false;
    }
}
