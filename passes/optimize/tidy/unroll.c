/* Unrolls loops with a known number of trips: those that ask for it, short ones that index a local
 * array (unroll_gain.c), and those that repeat at most once without running their body again.
 *
 *     for (i = 0; i < 2; i++) { if (c(i)) break;  A(i) }
 *     =>    loop { if (c(0)) break;  A(0);  if (c(1)) break;  A(1);  break; }
 *
 * The loop itself becomes the first trip, and stays as a wrapper around all of them, so that its
 * other exits remain legal breaks; unwrap.c removes it. The last trip is only copied up to the test
 * that ends it. Outer loops go first, since that may be what makes an inner bound constant.
 *
 * The latch is the block that has the back edge. */
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/type.h"
#include "passes/optimize/tidy/trip_count.h"
#include "passes/optimize/tidy/unroll_gain.h"
#include "rewrite/close_loop.h"

enum {
    MAX_REPEATS = 65536,
    EVALUATIONS_PER_COPY = 8, /* what an instruction that folds costs, against the growth budget */
    USES_SEARCHED_PER_TRIP = 4,
    MAX_UNASKED_COPY = 16, /* instructions that may be copied without a hint */
};

typedef struct Loop {
    Block *header, *latch;
    uint32_t entry, back; /* positions among the header's predecessors */
    LoopExit exit;
    bool is_required; /* by legality */
} Loop;

/* A construct is one run of the structured order, so its blocks need no list of their own. */
static BlockList blocks_through(const Block *header, uint32_t last_order)
{
    uint32_t count = last_order + 1 - header->order;
    return (BlockList){header->function->order.items + header->order, count, count};
}

static size_t total_size(BlockList blocks, size_t limit)
{
    size_t size = 0;
    for (uint32_t i = 0; i < blocks.count && size <= limit; i++)
        size += block_size(blocks.items[i]);
    return size;
}

/* The set of loops that legality may need unrolled. One walk serves a whole nest. */
static Map find_required_loops(const Optimizer *o, const Function *function)
{
    Map loops = {.arena = o->module->scratch};
    if (!o->plan.legality)
        return loops;
    EACH_LISTED_BLOCK(block, function->order) {
        Block *loop = innermost_loop(block);
        if (!loop || !o->plan.legality->may_need_unrolling(block))
            continue;
        while (loop && map_add(&loops, loop))
            loop = loop->loop;
    }
    return loops;
}

/* How often the back edge may be taken in a loop that is still to be unrolled. */
static uint32_t repeat_limit(const Optimizer *o, const Block *header)
{
    uint32_t control = block_control(header);
    if (control & SpvLoopControlDontUnrollMask)
        return 0;
    if (o->plan.goal == GOAL_SIZE)
        return 1;
    if (control & SpvLoopControlUnrollMask)
        return MAX_REPEATS;
    uint32_t repeats =
        o->plan.may.split && o->plan.goal == GOAL_SPEED ? repeats_to_free_array(header) : 0;
    return repeats ? repeats : 1;
}

static bool find_edges(Loop *loop)
{
    const Block *header = loop->header;
    if (header->preds.count != 2)
        return false;
    loop->back = block_dominates(header, block_pred(header, 0)) ? 0 : 1;
    loop->entry = 1 - loop->back;
    loop->latch = block_pred(header, loop->back);
    if (!block_dominates(header, loop->latch))
        return false;
    /* A header that forks into two bodies would need a selection in each copy. */
    return header->succs.count == 1 || block_succ(header, 0) == header->merge ||
           block_succ(header, 1) == header->merge;
}

/* Whether the body just runs into the continue target, which can then be a plain block. */
static bool has_no_continue(const Block *header)
{
    const Block *target = header->continue_target;
    if (target == header)
        return true;
    if (target->preds.count != (block_is_loop(target) ? 2U : 1U))
        return false;
    const Block *pred = block_pred(target, block_pred(target, 0)->order >= target->order);
    if (pred != header && (pred->construct != header || pred->merge))
        return false;
    /* Any other branch is legal without a selection only while this is a continue target. */
    return pred->succs.count == 1 || block_succ(pred, 0) == header->merge ||
           block_succ(pred, 1) == header->merge;
}

/* Most loops have no branch but their test. */
static bool is_straight(const Loop *loop, BlockList blocks)
{
    EACH(Block, block, blocks) {
        if (block != loop->header && (block->merge || block->first->opcode == SpvOpPhi))
            return false;
        if (block->succs.count != (block == loop->exit.test ? 2U : 1U))
            return false;
    }
    return loop->exit.exact;
}

static bool is_known(Walk counted, const Inst *inst)
{
    return inst_is_constant(inst) || walk_has(counted, inst);
}

static bool depends_only_on(Walk counted, const Inst *inst)
{
    for (uint32_t i = first_argument(inst); i < inst->operand_count; i++) {
        if (inst_arg(inst, i) && !is_known(counted, inst_arg(inst, i)))
            return false;
    }
    return can_evaluate(inst);
}

/* What one more trip of a straight loop costs. Its branches are not copied, and what depends only
 * on its counters is evaluated instead. A counter starts as a constant, and steps by one. */
static size_t straight_trip_cost(const Optimizer *o, const Loop *loop, BlockList blocks)
{
    Walk counted = walk_begin(o->module);
    EACH_PHI(phi, loop->header) {
        const Inst *step = inst_arg(phi, loop->back);
        if (o->plan.may.fold && inst_is_constant(inst_arg(phi, loop->entry)) && step->block &&
            step->operand_count == 2 && inst_arg(step, 0) == phi && inst_arg(step, 1) &&
            inst_is_constant(inst_arg(step, 1)) && can_evaluate(step))
            walk_mark(counted, phi);
    }
    size_t copied = 0, all = 0;
    EACH(Block, block, blocks) {
        for (Inst *inst = block_body(block); inst->next; inst = inst->next) {
            if (o->plan.may.fold && depends_only_on(counted, inst))
                walk_mark(counted, inst);
            else
                copied++;
        }
        all += block_size(block);
    }
    return copied + (all - copied + EVALUATIONS_PER_COPY - 1) / EVALUATIONS_PER_COPY;
}

static size_t trip_cost(const Optimizer *o, const Loop *loop)
{
    BlockList blocks = blocks_through(loop->header, loop->header->merge->order - 1);
    return is_straight(loop, blocks) ? straight_trip_cost(o, loop, blocks)
                                     : total_size(blocks, SIZE_MAX);
}

static bool can_afford(Optimizer *o, const Loop *loop, uint32_t limit)
{
    const Block *header = loop->header;
    if (!loop->exit.repeats)
        return true;
    size_t last_trip = total_size(blocks_through(header, loop->exit.test->order),
                                  limit == 1 ? MAX_UNASKED_COPY : SIZE_MAX);
    if (limit == 1 && last_trip > MAX_UNASKED_COPY)
        return false;
    size_t early_exits = header->merge->preds.count - loop->exit.exact;
    if (!can_close_loop(o, header, early_exits * (loop->exit.repeats + 1) + 1))
        return false;
    size_t trip = loop->exit.repeats > 1 ? trip_cost(o, loop) : 0;
    return may_grow_for(o, WORK_UNROLLING, loop->is_required,
                        trip * (loop->exit.repeats - 1) + last_trip);
}

static void keep_only(Block *test, uint32_t succ)
{
    cfg_keep_successor(test, succ);
    if (!block_is_loop(test))
        cfg_set_merge(test, NULL, NULL);
}

/* The blocks of one trip that join it to the next. */
typedef struct Trip {
    Block *first, *test, *latch;
} Trip;

typedef struct Unroller {
    Optimizer *o;
    Module *module;
    const Loop *loop;
    InstList phis, values; /* the header's phis, and their values on the coming trip */
    Block *second;         /* the original must stay as it is until all copies are made */
    Trip latest;
} Unroller;

/* Sends a trip on to the next one. Its test has been passed, if that is known. */
static void link_trip(const Loop *loop, Trip trip, Block *next)
{
    cfg_redirect(trip.latch, block_succ(trip.latch, 0) == trip.first ? 0 : 1, next);
    if (trip.test && loop->exit.exact)
        prune_branch(trip.test, 1 - loop->exit.succ);
}

static void append_trip(Unroller *u, Trip trip)
{
    if (u->second)
        link_trip(u->loop, u->latest, trip.first);
    else
        u->second = trip.first;
    u->latest = trip;
}

static Cloner begin_trip(const Unroller *u)
{
    Cloner cloner = cloner_new(u->module);
    for (uint32_t i = 0; i < u->phis.count; i++)
        clone_map(&cloner, u->phis.items[i], u->values.items[i]);
    return cloner;
}

static void end_trip(Unroller *u, const Cloner *cloner)
{
    for (uint32_t i = 0; i < u->phis.count; i++)
        u->values.items[i] = clone_lookup(cloner, inst_arg(u->phis.items[i], u->loop->back));
}

static void copy_trip(Unroller *u, bool is_last)
{
    Block *header = u->loop->header;
    Block *test = u->loop->exit.test;
    Cloner cloner = begin_trip(u);
    BlockList blocks = blocks_through(header, is_last ? test->order : header->merge->order - 1);
    clone_blocks(&cloner, &blocks, header->function, NULL);
    if (!is_last)
        end_trip(u, &cloner);
    append_trip(u, (Trip){clone_lookup_block(&cloner, header), clone_lookup_block(&cloner, test),
                          clone_lookup_block(&cloner, u->loop->latch)});
}

static bool selects_element(const Inst *inst)
{
    return inst->opcode == SpvOpAccessChain && inst->operand_count == 2 &&
           inst_arg(inst, 0)->opcode == SpvOpVariable && !inst_is_decorated(inst);
}

/* The dominators may be older than the unrolling of an earlier loop. They still serve: a block of
 * that loop which dominates the code after it comes before its test, and so runs on the first trip.
 * The blocks of its other trips are new, and dominate nothing. */
static void add_earlier_elements(Map *elements, const Inst *array, const Block *header,
                                 size_t effort)
{
    for (const Operand *use = array->uses; use && effort; use = use->next_use, effort--) {
        Inst *chain = use->user;
        if (selects_element(chain) && inst_is_constant(inst_arg(chain, 1)) &&
            chain->block->function == header->function && chain->block != header &&
            block_dominates(chain->block, header))
            map_put2(elements, array, inst_arg(chain, 1)->index, chain);
    }
}

/* The pointers to known elements of the arrays that a loop indexes, by variable and index. Its
 * trips would otherwise make one for every access, only for the simplifier to delete them. */
static Map find_elements(const Unroller *u, BlockList blocks, uint32_t trips)
{
    Map elements = {.arena = u->module->scratch}, arrays = elements;
    EACH(Block, block, blocks) {
        EACH_INST(inst, block) {
            if (selects_element(inst) && map_add(&arrays, inst_arg(inst, 0)))
                add_earlier_elements(&elements, inst_arg(inst, 0), u->loop->header,
                                     (size_t)trips * USES_SEARCHED_PER_TRIP);
        }
    }
    return elements;
}

/* Appends a copy of `inst`, unless it is a pointer that `elements` has already. */
static void copy_into_trip(const Unroller *u, Block *trip, const Cloner *cloner, Map *elements,
                           Inst *inst)
{
    bool may_share = u->o->plan.may.number && selects_element(inst);
    const Inst *index = may_share ? clone_lookup(cloner, inst_arg(inst, 1)) : NULL;
    bool is_known = index && inst_is_constant(index);
    Inst *earlier = is_known ? map_get2(elements, inst_arg(inst, 0), index->index) : NULL;
    if (earlier && earlier->type == inst->type) {
        clone_map(cloner, inst, earlier);
        return;
    }
    inst_insert(trip, NULL, clone_mapped(cloner, inst));
    if (is_known)
        map_put2(elements, inst_arg(inst, 0), index->index, trip->last);
}

/* The first trip is the loop itself, so the second would start from its `i + 1`, which is no
 * constant until the phis have gone. Working out that value here lets each copy fold as it is made.
 */
static void evaluate_first_trip(Unroller *u, BlockList blocks)
{
    for (uint32_t i = 0; i < u->phis.count; i++)
        u->values.items[i] = inst_arg(u->phis.items[i], u->loop->entry);
    Cloner cloner = begin_trip(u);
    EACH(Block, block, blocks) {
        for (Inst *inst = block_body(block); inst->next; inst = inst->next)
            map_if_constant(u->o, &cloner, inst);
    }
    end_trip(u, &cloner);
}

/* Their trips go into one block, which saves making and joining several for each. */
static void copy_straight_trips(Unroller *u, BlockList blocks, uint32_t count)
{
    Builder b = builder_at_end(block_create(u->loop->header->function, NULL));
    const Inst *condition = inst_arg(u->loop->exit.test->last, 0);
    Map elements = find_elements(u, blocks, count);
    if (u->o->plan.may.fold)
        evaluate_first_trip(u, blocks);
    for (uint32_t trip = 0; trip < count; trip++) {
        Cloner cloner = begin_trip(u);
        EACH(Block, block, blocks) {
            for (Inst *inst = block_body(block); inst; inst = inst->next) {
                Inst *records = clone_records(&cloner, inst->debug_records);
                b.block->trailing_records = records_join(b.block->trailing_records, records);
                if (inst->next && !(inst == condition && inst_has_one_use(inst)) &&
                    !(u->o->plan.may.fold && map_if_constant(u->o, &cloner, inst)))
                    copy_into_trip(u, b.block, &cloner, &elements, inst);
            }
        }
        end_trip(u, &cloner);
    }
    build_branch(&b, b.block);
    append_trip(u, (Trip){b.block, NULL, b.block});
}

static void copy_trips(Optimizer *o, const Loop *loop)
{
    Module *module = o->module;
    Block *header = loop->header;
    Unroller u = {.o = o, .module = module, .loop = loop};
    EACH_PHI(phi, header) {
        VEC_PUSH(module->scratch, u.phis, phi);
        VEC_PUSH(module->scratch, u.values, inst_arg(phi, loop->back));
    }
    uint32_t whole_trips = loop->exit.repeats - 1;
    BlockList blocks = blocks_through(header, header->merge->order - 1);
    if (whole_trips && is_straight(loop, blocks)) {
        copy_straight_trips(&u, blocks, whole_trips);
    } else {
        for (uint32_t trip = 0; trip < whole_trips; trip++)
            copy_trip(&u, false);
    }
    copy_trip(&u, true);
    keep_only(u.latest.test, loop->exit.succ);
    link_trip(loop, (Trip){header, loop->exit.test, loop->latch}, u.second);
}

/* SPIR-V wants a back edge in every loop, so the wrapper gets one from a stub that nothing reaches.
 */
static void unroll(Optimizer *o, const Loop *loop)
{
    Block *header = loop->header;
    Block *entry = block_pred(header, loop->entry);
    if (loop->exit.repeats) {
        close_loop(header);
        copy_trips(o, loop);
    } else {
        keep_only(loop->exit.test, loop->exit.succ);
    }
    uint32_t from_entry = block_pred(header, 0) == entry ? 0 : 1;
    EACH_PHI(phi, header)
        replace_value(o->module, phi, inst_arg(phi, from_entry));
    Builder stub = builder_at_end(block_create(header->function, NULL));
    build_branch(&stub, header);
    cfg_set_merge(header, header->merge, stub.block);
}

typedef enum Outcome {
    UNCHANGED,
    FIRST_TRIP_KEPT, /* the facts about the loops inside it still hold */
    REBUILT,
} Outcome;

static Outcome try_unroll(Optimizer *o, Block *header, bool is_required)
{
    Loop loop = {.header = header, .is_required = is_required};
    if (!find_edges(&loop) || !phis_can_go(header))
        return UNCHANGED;
    uint32_t limit = repeat_limit(o, header);
    if (!find_loop_exit(o, header, loop.entry, loop.back, limit, &loop.exit))
        return UNCHANGED;
    if (loop.exit.repeats > 1 && !is_required && holds_loop_awaiting_specialization(header))
        return UNCHANGED;
    /* These two prepare the loop for the next round. */
    if (!has_no_continue(header))
        return funnel_exits(header, header->continue_target) ? REBUILT : UNCHANGED;
    if (separate_merge_from_loop(header))
        return REBUILT;
    if (!can_afford(o, &loop, limit))
        return UNCHANGED;
    bool test_comes_first = loop.exit.test->order <= header->order + 1;
    unroll(o, &loop);
    return loop.exit.repeats <= 1 && test_comes_first ? FIRST_TRIP_KEPT : REBUILT;
}

bool unroll_loops(Optimizer *o, Function *function)
{
    cfg_require(function);
    Map required = find_required_loops(o, function);
    bool changed = false;
    for (uint32_t i = 0; i < function->order.count; i++) {
        Block *block = function->order.items[i];
        if (!block_is_loop(block) || !block->reachable)
            continue;
        uint32_t end = block->merge->order;
        Outcome outcome = try_unroll(o, block, map_get(&required, block) != NULL);
        changed |= outcome != UNCHANGED;
        if (outcome == REBUILT)
            i = end; /* and past the merge block, whose predecessors have changed */
    }
    if (changed)
        cfg_remove_unreachable(function);
    return changed;
}
