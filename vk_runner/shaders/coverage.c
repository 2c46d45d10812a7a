/* Makes a module report what it ran, and keeps it from running long.
 *
 * A mark is one bit, set when something happens: a block runs, a branch goes one way, a comparison
 * has one outcome or meets its boundary. Each invocation keeps its marks and counts in Private
 * variables, which a driver turns into registers, and adds them to the report when it ends. A store
 * to the buffer at each place would take several times as long to compile. No edge is edited.
 *
 * Steps estimate the instructions executed. Once an invocation has taken more than the host allows,
 * each branch that can lead out of a loop does so:
 *
 *     while (i < n) { ... }      =>      while (i < n && steps <= limit) { steps += 40; ... }
 *
 * Such a run computes nonsense, and only tells the host that these inputs take too long.
 *
 * A driver may have a limit of its own: lavapipe 22.3 gives an invocation 65,535 rounds for all its
 * loops together, and then silently leaves each loop after one round. So an invocation ends with
 * one more loop, of known length, and reports the rounds that this was denied. */
#include <stddef.h>

#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "vk_runner/shaders/shaders.h"

#define WORD_OF(field) ((uint32_t)(offsetof(ProbeReport, field) / sizeof(uint32_t)))

/* So few steps are far from a driver's limit, even if 16 invocations share it. They skip the last
 * loop, which in a large dispatch would take long enough to pass for a hang. */
enum {
    FEW_STEPS = 2048
};

typedef struct {
    Module *module;
    CoverageMap *map; /* NULL if only bounds are watched */
    bool has_loops;
    Inst *report;
    Inst *limit, *steps; /* Private variables, as are the words of marks */
    InstList mark_words;
    Deeds deeds;
    Map block_marks;
} Meter;

static Inst *add_counter(Module *module)
{
    return module_add_variable(module, SpvStorageClassPrivate, type_u32(module),
                               const_u32(module, 0));
}

static void build_update(Builder *b, SpvOp opcode, Inst *counter, Inst *operand)
{
    build_store(b, counter, build2(b, opcode, operand->type, build_load(b, counter), operand));
}

/* --- Marks --- */

/* Returns a new mark, which is set at the cursor if `condition` is NULL or has the value `when`. */
static uint32_t build_mark(Meter *m, Builder *b, Inst *condition, bool when)
{
    uint32_t mark = m->map->mark_count++;
    if (mark >= MAX_MARKS)
        return mark;
    if (mark % 32 == 0)
        VEC_PUSH(m->module->arena, m->mark_words, add_counter(m->module));
    Inst *bit = const_u32(m->module, 1U << mark % 32);
    Inst *zero = const_u32(m->module, 0);
    if (condition)
        bit = build3(b, SpvOpSelect, bit->type, condition, when ? bit : zero, when ? zero : bit);
    build_update(b, SpvOpBitwiseOr, VEC_LAST(m->mark_words), bit);
    return mark;
}

static bool is_promised_unreached(const Block *block)
{
    return block_body(block)->opcode == SpvOpUnreachable;
}

static void mark_block(Meter *m, Block *block)
{
    if (is_promised_unreached(block))
        return;
    Builder b = builder_at_start(block);
    MarkedBlock marked = {block, build_mark(m, &b, NULL, true)};
    *MAP_RECORD(uint32_t, &m->block_marks, block, 0) = marked.mark;
    VEC_PUSH(m->module->arena, m->map->blocks, marked);
}

/* Whether a switch goes to `target`, by any of its cases or by default. */
static Inst *build_switch_test(Builder *b, const Block *block, const Block *target)
{
    Inst *selector = inst_arg(block->last, 0);
    Inst *boolean = type_bool(b->module);
    bool is_default = block_succ(block, 0) == target;
    Inst *matches = const_bool(b->module, false);
    for (uint32_t i = 1; i < block->succs.count; i++) {
        if ((block_succ(block, i) == target) == is_default)
            continue;
        Inst *value =
            const_scalar(b->module, selector->type, switch_case_value(block->last, i - 1));
        matches = build2(b, SpvOpLogicalOr, boolean, matches,
                         build2(b, SpvOpIEqual, boolean, selector, value));
    }
    return is_default ? build1(b, SpvOpLogicalNot, boolean, matches) : matches;
}

static bool chooses(const Block *block)
{
    return block->succs.count > 1 && !inst_is_constant(inst_arg(block->last, 0));
}

/* A direction is a branch with one of its distinct targets. If nothing else leads to that target,
 * the block's own mark serves. */
static void mark_directions(Meter *m, Block *block)
{
    Builder b = builder_before(block->last);
    Map seen = {.arena = m->module->arena};
    for (uint32_t i = 0; i < block->succs.count; i++) {
        Block *target = block_succ(block, i);
        const uint32_t *of_target = map_get(&m->block_marks, target);
        if (!of_target || !map_add(&seen, target))
            continue;
        uint32_t mark = *of_target;
        if (target->preds.count > 1 && block_is_switch(block))
            mark = build_mark(m, &b, build_switch_test(&b, block, target), true);
        else if (target->preds.count > 1)
            mark = build_mark(m, &b, inst_arg(block->last, 0), i == 0);
        VEC_PUSH(m->module->arena, m->map->directions, mark);
    }
}

static Inst *build_first_lane(Builder *b, Inst *value)
{
    return type_lanes(value->type) > 1 ? build_extract(b, value, 0) : value;
}

/* These marks count for no coverage. They lead the search to both sides of a select or of an `&&`,
 * and to the equal operands that tell `<` from `<=`. */
static void mark_comparison(Meter *m, Inst *comparison)
{
    SpvOp opcode = comparison->opcode;
    Builder b = builder_after(comparison);
    if (!inst_has_one_use(comparison) || comparison->uses->user->opcode != SpvOpBranchConditional) {
        Inst *outcome = build_first_lane(&b, comparison);
        build_mark(m, &b, outcome, true);
        build_mark(m, &b, outcome, false);
    }
    bool of_floats = opcode >= SpvOpFOrdEqual;
    if (opcode < (of_floats ? SpvOpFOrdLessThan : SpvOpUGreaterThan))
        return;
    Inst *are_equal = build2(&b, of_floats ? SpvOpFOrdEqual : SpvOpIEqual, comparison->type,
                             inst_arg(comparison, 0), inst_arg(comparison, 1));
    build_mark(m, &b, build_first_lane(&b, are_equal), true);
}

/* Likewise, this leads it to words whose high bits are set, as those of packed data are. */
static void mark_shift(Meter *m, Inst *shift)
{
    Builder b = builder_after(shift);
    Inst *lane = build_first_lane(&b, shift);
    if (type_is_scalar(lane->type))
        build_mark(m, &b,
                   build2(&b, SpvOpINotEqual, type_bool(m->module), lane,
                          const_zero(m->module, lane->type)),
                   true);
}

/* And this to each operand of a minimum, a maximum or a clamp, which hides the others. */
static void mark_winners(Meter *m, Inst *choice)
{
    Builder b = builder_after(choice);
    Inst *result = build_first_lane(&b, choice);
    SpvOp equal = result->type->opcode == SpvOpTypeFloat ? SpvOpFOrdEqual : SpvOpIEqual;
    for (uint32_t i = 2; i < choice->operand_count; i++) {
        Inst *operand = build_first_lane(&b, inst_arg(choice, i));
        build_mark(m, &b, build2(&b, equal, type_bool(m->module), result, operand), true);
    }
}

/* --- Steps --- */

/* Each call and each round of a loop counts all the instructions that lie directly in it. */
static void count_steps(Meter *m, Function *function)
{
    uint32_t *sizes = NEW_ARRAY(m->module->arena, uint32_t, function->order.count);
    EACH(Block, block, function->dom_order)
        EACH_INST(inst, block)
            sizes[innermost_loop(block) ? innermost_loop(block)->order : 0]++;
    EACH(Block, block, function->dom_order) {
        Builder b = builder_at_start(block);
        if (sizes[block->order])
            build_update(&b, SpvOpIAdd, m->steps, const_u32(m->module, sizes[block->order]));
    }
}

/* Whether a branch to `target` can lead out of `loop` before its next round. An inner loop ends
 * too, so its merge block answers for it. */
static bool leads_out(const Block *loop, const Block *target, const bool *can_leave)
{
    while (target != loop && construct_contains(loop, target) && block_is_loop(target))
        target = target->merge;
    return target != loop && (!construct_contains(loop, target) || can_leave[target->order]);
}

static void cut_loops_short(Meter *m, Function *function)
{
    bool *can_leave = NEW_ARRAY(m->module->arena, bool, function->order.count);
    for (uint32_t at = function->order.count; at-- > 0;) {
        Block *block = function->order.items[at];
        const Block *loop = innermost_loop(block);
        if (!loop || !block->reachable)
            continue;
        uint32_t ways_out = 0;
        for (uint32_t i = 0; i < block->succs.count; i++)
            ways_out += leads_out(loop, block_succ(block, i), can_leave);
        can_leave[at] = ways_out || !block->succs.count;
        if (block->last->opcode != SpvOpBranchConditional || !ways_out || !chooses(block))
            continue;
        bool leaves_if_true = ways_out == 1 ? leads_out(loop, block_succ(block, 0), can_leave)
                                            : !construct_contains(loop, block_succ(block, 0));
        if (ways_out == 2 && !leaves_if_true && construct_contains(loop, block_succ(block, 1)))
            continue;
        Builder b = builder_before(block->last);
        Inst *boolean = type_bool(m->module);
        Inst *limit = build_load(&b, m->limit);
        Inst *is_spent = build2(&b, SpvOpUGreaterThan, boolean, build_load(&b, m->steps), limit);
        /* The limit is never 0, but the driver cannot know. Given a constant here it would still
         * count the loop's rounds, and a wrong count would spoil this build as it does others. */
        Inst *way_out = build2(&b, leaves_if_true ? SpvOpINotEqual : SpvOpIEqual, boolean, limit,
                               const_u32(m->module, 0));
        inst_set_arg(block->last, 0,
                     build3(&b, SpvOpSelect, boolean, is_spent, way_out, inst_arg(block->last, 0)));
    }
}

/* --- The report --- */

static void build_send(const Meter *m, Builder *b, SpvOp atomic, uint32_t word, Inst *counter)
{
    Inst *pointer = build_word_pointer(b, m->report, const_u32(m->module, word));
    build_atomic(b, atomic, pointer, build_load(b, counter));
}

static void build_last_loop(const Meter *m, Builder *b)
{
    Module *module = m->module;
    Inst *one = const_u32(module, 1);
    Inst *word = const_u32(module, WORD_OF(request.spare_rounds));
    Inst *asked = build_load(b, build_word_pointer(b, m->report, word));
    Inst *was_long = build2(b, SpvOpUGreaterThan, type_bool(module), build_load(b, m->steps),
                            const_u32(module, FEW_STEPS));
    Inst *rounds = build3(b, SpvOpSelect, asked->type, was_long, asked, const_u32(module, 0));
    Inst *left = add_counter(module);
    build_store(b, left, rounds);
    Inst *counter = build_for_begin(b, const_u32(module, 0), rounds, one);
    build_update(b, SpvOpISub, left, one);
    build_for_end(b, counter);
    build_send(m, b, SpvOpAtomicUMax, WORD_OF(denied_rounds), left);
}

static Function *add_sender(const Meter *m)
{
    Builder b = begin_procedure(m->module);
    build_send(m, &b, SpvOpAtomicUMax, WORD_OF(deed), m->deeds.deed);
    if (!m->map)
        return b.block->function;
    build_send(m, &b, SpvOpAtomicIAdd, WORD_OF(steps), m->steps);
    build_send(m, &b, SpvOpAtomicUMax, WORD_OF(most_steps), m->steps);
    build_send(m, &b, SpvOpAtomicIAdd, WORD_OF(deed_count), m->deeds.count);
    build_send(m, &b, SpvOpAtomicUMax, WORD_OF(largest_index), m->deeds.largest_index);
    for (uint32_t i = 0; i < m->mark_words.count; i++)
        build_send(m, &b, SpvOpAtomicOr, WORD_OF(marks) + i, m->mark_words.items[i]);
    if (m->has_loops)
        build_last_loop(m, &b);
    return b.block->function;
}

static void send_at_each_end(const Meter *m, const Interface *interface)
{
    Function *sender = add_sender(m);
    EACH(Function, function, interface->functions) {
        EACH_FUNCTION_INST(inst, function) {
            if (!ends_invocation(inst) &&
                (inst->opcode != SpvOpReturn || function != interface->entry->function))
                continue;
            Builder b = builder_before(inst);
            build_call(&b, sender, NULL, 0);
        }
    }
}

static void instrument(Meter *m, Function *function)
{
    cfg_require(function);
    InstList code = {0};
    EACH(Block, block, function->dom_order)
        EACH_INST(inst, block)
            VEC_PUSH(m->module->arena, code, inst);
    count_steps(m, function);
    EACH(Block, block, function->dom_order)
        mark_block(m, block);
    EACH(Inst, inst, code) {
        m->map->has_unwatched_index |= !watch_undefined(inst, m->deeds);
        if (opcode_compares_numbers(inst->opcode))
            mark_comparison(m, inst);
        else if (inst->opcode == SpvOpShiftRightLogical)
            mark_shift(m, inst);
        else if (inst_glsl_op(inst) >= GLSLstd450FMin && inst_glsl_op(inst) <= GLSLstd450SClamp)
            mark_winners(m, inst);
        else if (inst == inst->block->last && chooses(inst->block))
            mark_directions(m, inst->block);
    }
    cut_loops_short(m, function);
}

static Meter create_meter(const Interface *interface, uint32_t binding)
{
    Module *module = interface->module;
    Meter m = {.module = module,
               .has_loops = interface->has_loops,
               .report = add_word_buffer(module, binding),
               .block_marks.arena = module->arena};
    Inst **counters[] = {&m.limit, &m.steps, &m.deeds.deed, &m.deeds.count, &m.deeds.largest_index};
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        *counters[i] = add_counter(module);
    return m;
}

bool probe_bounds(const Interface *interface, uint32_t binding)
{
    InstList accesses = collect_instructions(interface, accesses_by_index);
    if (!accesses.count)
        return false;
    Meter m = create_meter(interface, binding);
    EACH(Inst, access, accesses)
        watch_access(access, m.deeds);
    send_at_each_end(&m, interface);
    return true;
}

CoverageMap *probe_coverage(const Interface *interface, uint32_t binding, bool watches_all)
{
    Module *module = interface->module;
    Meter m = create_meter(interface, binding);
    m.map = NEW(module->arena, CoverageMap);
    m.deeds.watches_all = watches_all;
    EACH(Function, function, interface->functions)
        if (function->first)
            instrument(&m, function);
    Builder b = builder_at_start(interface->entry->function->first);
    Inst *limit = build_word_pointer(&b, m.report, const_u32(module, WORD_OF(request.limit)));
    build_store(&b, m.limit, build_load(&b, limit));
    send_at_each_end(&m, interface);
    return m.map;
}
