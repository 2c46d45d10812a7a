/* An instruction's range follows from those of its operands, which the walk has seen before it. So
 * each costs a fixed amount of work, and nothing is iterated.
 *
 * A branch on a comparison narrows both operands in the blocks that its arm dominates. Each value
 * keeps a short stack of such ranges, the innermost on top.
 *
 * Only a loop's phi has an operand that lies ahead. For a counter, a range is guessed, and kept if
 * one more trip cannot leave it:
 *
 *     for (i = 2; i < 8; i += 3)       guess 2 and up; the test leaves 2 to 7; the step gives 5 to
 * 10
 *
 * NoSignedWrap and its like are not relied on: a clamp that guards memory must outlast a broken
 * promise. */
#include "analysis/value_ranges.h"

#include "analysis/evaluate/lanes.h"
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/traits.h"

enum {
    MAX_STACKED = 8,         /* ranges of one value */
    MAX_TESTS = 6,           /* comparisons that are taken from a condition, or from a loop */
    MAX_CONDITION_DEPTH = 3, /* of && and || */
    MAX_EXITS = 4,           /* of a loop, that are searched for a counter's test */
    MAX_RECOMPUTED = 24,     /* instructions, for one call of range_recomputed_at */
    MAX_GUARDS = 32,         /* dominators that are searched for a comparison */
    MAX_SUBGROUP_SIZE = 128, /* in Vulkan */
};

struct KnownRange {
    Range range;
    const Block *arm; /* it holds in the blocks that this dominates; NULL: everywhere */
    KnownRange *outer;
    uint32_t height;
};

/* Comparisons of integers that are known to hold, in every lane. */
typedef struct Tests {
    uint32_t count;
    struct {
        Inst *sides[2];
        Comparison comparison;
    } items[MAX_TESTS];
} Tests;

static bool is_integer_type(Inst *type)
{
    return type && type_scalar(type)->opcode == SpvOpTypeInt && lane_width(type) <= 64;
}

/* The upper bits of a relaxed result are the device's own, and need not be the same at each use. */
static bool can_have_range(const Inst *value)
{
    return is_integer_type(value->type) && !(value->flags & INST_RELAXED_PRECISION);
}

static uint64_t all_bits(const Inst *integer)
{
    const Inst *type = integer->type;
    return low_bits(type_width(type->opcode == SpvOpTypeInt ? type : inst_arg(type, 0)));
}

static Range of_constant(const Inst *constant)
{
    uint64_t all = all_bits(constant), bits;
    if (!is_integer_type(constant->type) || !lane_bits(constant, 0, &bits))
        return range_any(all);
    Range range = range_exactly(all, bits);
    for (uint32_t lane = 1; lane < type_lanes(constant->type); lane++) {
        if (!lane_bits(constant, lane, &bits))
            return range_any(all);
        if (bits != range.first)
            range = range_union(range, range_exactly(all, bits));
    }
    return range;
}

static KnownRange *known_at(const ValueRanges *r, const Inst *value, const Block *block)
{
    KnownRange *known = NOTE(KnownRange, r->known, value);
    while (known && known->arm && !block_dominates(known->arm, block))
        known = known->outer;
    return known;
}

static inline Range look_up(const ValueRanges *ranges, const Inst *integer, const Block *block)
{
    if (integer->opcode == SpvOpConstant)
        return range_exactly(all_bits(integer), const_bits(integer));
    const KnownRange *known = known_at(ranges, integer, block);
    if (known)
        return known->range;
    return inst_is_constant(integer) ? of_constant(integer) : range_any(all_bits(integer));
}

Range range_at(const ValueRanges *ranges, const Inst *integer, const Block *block)
{
    return look_up(ranges, integer, block);
}

static inline void remember(ValueRanges *r, Inst *value, KnownRange known)
{
    KnownRange *note = NEW(r->module->scratch, KnownRange);
    *note = known;
    NOTE_SET(r->known, value, note);
}

/* --- Branches --- */

/* In `c ? x : false` and `c ? x : c`, the arm that makes the select an &&; or an ||, for false. */
static bool short_circuits(const Inst *select, bool truth)
{
    const Inst *arm = inst_arg(select, truth ? 2 : 1);
    uint64_t bits;
    return arm == inst_arg(select, 0) || (match_splat(arm, &bits) && bits != truth);
}

/* Adds what follows from `condition` having this truth in every lane. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_CONDITION_DEPTH bounds it */
static void add_tests(Tests *tests, const Inst *condition, bool truth, uint32_t depth)
{
    SpvOp opcode = condition->opcode;
    Comparison comparison = comparison_of(opcode);
    if (comparison.holds) {
        if (comparison.ordering == ORDERING_FLOAT || tests->count == MAX_TESTS ||
            (condition->flags & INST_RELAXED_PRECISION)) /* which may compare the low bits alone */
            return;
        tests->items[tests->count].sides[0] = inst_arg(condition, 0);
        tests->items[tests->count].sides[1] = inst_arg(condition, 1);
        tests->items[tests->count++].comparison =
            truth ? comparison : comparison_negated(comparison);
    } else if (depth++ == MAX_CONDITION_DEPTH) {
        return;
    } else if (opcode == SpvOpLogicalNot || opcode == (truth ? SpvOpAll : SpvOpAny)) {
        add_tests(tests, inst_arg(condition, 0), truth != (opcode == SpvOpLogicalNot), depth);
    } else if (opcode == (truth ? SpvOpLogicalAnd : SpvOpLogicalOr)) {
        add_tests(tests, inst_arg(condition, 0), truth, depth);
        add_tests(tests, inst_arg(condition, 1), truth, depth);
    } else if (opcode == SpvOpSelect && short_circuits(condition, truth)) {
        add_tests(tests, inst_arg(condition, 0), truth, depth);
        add_tests(tests, inst_arg(condition, truth ? 1 : 2), truth, depth);
    }
}

static void add_branch_tests(Tests *tests, const Block *from, uint32_t succ)
{
    if (from->last->opcode == SpvOpBranchConditional)
        add_tests(tests, inst_arg(from->last, 0), succ == 0, 0);
}

/* What the tests leave of `range`, which is that of `value`. Each use of an OpUndef may see another
 * value, so a test says nothing about it. */
static Range narrowed(const ValueRanges *r, const Tests *tests, const Inst *value, Range range,
                      const Block *block)
{
    for (uint32_t i = 0; i < tests->count; i++) {
        bool is_right = tests->items[i].sides[1] == value;
        if (tests->items[i].sides[is_right] != value || !inst_is_local(value) ||
            !can_have_range(value) || value->opcode == SpvOpUndef)
            continue;
        Comparison comparison = tests->items[i].comparison;
        range = range_where(range, is_right ? comparison_swapped(comparison) : comparison,
                            range_at(r, tests->items[i].sides[!is_right], block));
    }
    return range;
}

static void narrow_in_arm(ValueRanges *r, const Tests *tests, Inst *value, const Block *arm)
{
    Range before = range_at(r, value, arm), after = narrowed(r, tests, value, before, arm);
    if (after.span == before.span)
        return;
    /* The walk will not come back to the arms that this drops from the top of the stack. */
    KnownRange *outer = known_at(r, value, arm);
    if (outer && outer->height == MAX_STACKED)
        outer = outer->outer;
    remember(r, value, (KnownRange){after, arm, outer, outer ? outer->height + 1 : 0});
}

void ranges_enter_block(ValueRanges *ranges, const Block *block)
{
    if (block->preds.count != 1)
        return;
    Tests tests;
    tests.count = 0;
    add_branch_tests(&tests, block_pred(block, 0), block->preds.items[0].twin);
    for (uint32_t i = 0; i < 2 * tests.count; i++) {
        Inst *side = tests.items[i / 2].sides[i % 2];
        if (inst_is_local(side))
            narrow_in_arm(ranges, &tests, side, block);
    }
}

/* --- Phis and selects --- */

static Range of_incoming(const ValueRanges *r, const Inst *phi, uint32_t i)
{
    Edge edge = phi->block->preds.items[i];
    const Inst *value = inst_arg(phi, i);
    if (!edge.block->reachable)
        return range_any(all_bits(phi));
    Tests tests;
    tests.count = 0;
    add_branch_tests(&tests, edge.block, edge.twin);
    return narrowed(r, &tests, value, range_at(r, value, edge.block), edge.block);
}

/* What has held on a trip that goes on to `latch`, and from there back to the header. */
static void add_loop_tests(Tests *tests, const Block *header, const Block *latch)
{
    const EdgeList *exits = &header->merge->preds;
    for (uint32_t i = 0; i < exits->count && i < MAX_EXITS; i++) {
        Edge exit = exits->items[i];
        if (exit.block->reachable && exit.block->succs.count == 2 &&
            block_dominates(header, exit.block) && block_dominates(exit.block, latch))
            add_branch_tests(tests, exit.block, 1 - exit.twin);
    }
}

/* `next`, which comes on the back edge, is one instruction with `phi` as its first operand. */
static Range of_counter(const ValueRanges *r, const Inst *phi, uint32_t back)
{
    const Block *header = phi->block;
    const Inst *next = inst_arg(phi, back);
    Range start = of_incoming(r, phi, 1 - back), step = range_at(r, inst_arg(next, 1), header);
    uint64_t all = start.all;
    Tests tests;
    tests.count = 0;
    add_loop_tests(&tests, header, block_pred(header, back));
    bool is_sum = next->opcode == SpvOpIAdd || next->opcode == SpvOpISub;
    bool rises = is_sum ? (next->opcode == SpvOpIAdd) == (step.first <= all >> 1)
                        : next->opcode == SpvOpIMul || next->opcode == SpvOpShiftLeftLogical;
    for (Ordering order = ORDERING_SIGNED; order >= ORDERING_UNSIGNED; order--) {
        Bounds from = range_bounds(start, order);
        Range guess = range_between(all, order, rises ? from.least : 0, rises ? all : from.most);
        guess = range_union(start, narrowed(r, &tests, next, guess, header));
        if (is_sum) /* the low bits that neither operand has stay clear */
            guess.possible &= start.possible | -start.possible | step.possible | -step.possible;
        Range stepped =
            range_of_binary(next->opcode, narrowed(r, &tests, phi, guess, header), step);
        stepped = narrowed(r, &tests, next, stepped, header);
        if (range_contains(guess, stepped))
            return range_union(start, stepped);
    }
    return range_any(all);
}

static bool is_counter(const Inst *phi, uint32_t back)
{
    const Inst *next = inst_arg(phi, back);
    const Block *latch = block_pred(phi->block, back);
    return range_follows(next->opcode) && inst_arg(next, 0) == phi && can_have_range(next) &&
           latch->reachable && block_dominates(phi->block, latch);
}

static Range of_phi(const ValueRanges *r, const Inst *phi)
{
    for (uint32_t i = 0; block_is_loop(phi->block) && phi->operand_count == 2 && i < 2; i++) {
        if (is_counter(phi, i))
            return of_counter(r, phi, i);
    }
    Range range = of_incoming(r, phi, 0);
    for (uint32_t i = 1; i < phi->operand_count && !range_is_any(range); i++)
        range = range_union(range, of_incoming(r, phi, i));
    return range;
}

static Range of_selected(const ValueRanges *r, const Inst *select, bool truth)
{
    const Inst *value = inst_arg(select, truth ? 1 : 2);
    Tests tests;
    tests.count = 0;
    add_tests(&tests, inst_arg(select, 0), truth, 0);
    return narrowed(r, &tests, value, range_at(r, value, select->block), select->block);
}

/* --- Builtins --- */

/* Exported code may run in any workgroup. A size of 1, 1, 1 is what front ends write if the source
 * states none, and some engines put the real one into the binary afterwards. */
static void read_workgroup(ValueRanges *r)
{
    r->has_read_workgroup = true;
    if (module_has_capability(r->module, SpvCapabilityLinkage))
        return;
    Inst *constant = find_workgroup_size_constant(r->module);
    uint32_t largest[3] = {0};
    EACH(EntryPoint, entry, r->module->entry_points) {
        bool is_stated = false;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const Inst *extent = workgroup_extent(entry, constant, axis);
            uint32_t size;
            if (!extent || !const_as_index(extent, &size) || !size || size > UINT16_MAX)
                return;
            largest[axis] = size > largest[axis] ? size : largest[axis];
            is_stated |= size > 1;
        }
        if (!is_stated)
            return;
    }
    memcpy(r->workgroup, largest, sizeof largest);
}

#define ANY_LANE UINT32_MAX

/* How many values an input has, counting from 0; or 0 if that is not known. */
static uint64_t builtin_value_count(ValueRanges *r, const Inst *pointer, uint32_t lane)
{
    uint32_t builtin;
    if (pointer->opcode != SpvOpVariable || variable_storage(pointer) != SpvStorageClassInput ||
        !decoration_value(pointer, SpvDecorationBuiltIn, &builtin))
        return 0;
    if (builtin == SpvBuiltInSubgroupLocalInvocationId || builtin == SpvBuiltInSubgroupSize)
        return MAX_SUBGROUP_SIZE + (builtin == SpvBuiltInSubgroupSize);
    if (builtin != SpvBuiltInLocalInvocationId && builtin != SpvBuiltInLocalInvocationIndex)
        return 0;
    if (!r->has_read_workgroup)
        read_workgroup(r);
    const uint32_t *size = r->workgroup;
    if (builtin == SpvBuiltInLocalInvocationIndex)
        return (uint64_t)size[0] * size[1] * size[2];
    uint32_t widest = size[0] > size[1] ? size[0] : size[1];
    return lane < 3 ? size[lane] : widest > size[2] ? widest : size[2];
}

/* What is left of `range`, if it is that of this lane of a load. */
static Range of_loaded(ValueRanges *r, const Inst *load, uint32_t lane, Range range)
{
    uint64_t count = builtin_value_count(r, inst_arg(load, 0), lane);
    if (!count || count > range.all || !can_have_range(load))
        return range;
    Comparison below = {ORDERING_UNSIGNED, RELATION_LESS};
    return range_where(range, below, range_exactly(range.all, count));
}

/* --- Other instructions --- */

static inline Range of_operand(const ValueRanges *r, const Inst *inst, uint32_t i)
{
    return look_up(r, inst_arg(inst, i), inst->block);
}

/* The highest set bit, or -1 for 0. FindSMsb of a negative number looks for a clear bit. */
static Range of_highest_bit(Range x, bool is_signed, uint64_t all)
{
    Bounds bounds = range_bounds(x, ORDERING_UNSIGNED);
    uint64_t least = is_signed && bounds.most > x.all >> 1 ? 0 : bit_length(bounds.least);
    Range length = range_between(all, ORDERING_UNSIGNED, least, bit_length(bounds.most));
    return range_of_binary(SpvOpISub, length, range_exactly(all, 1));
}

static Range of_glsl(const ValueRanges *r, const Inst *inst, Range any)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    if (op == GLSLstd450FindUMsb || op == GLSLstd450FindSMsb)
        return of_highest_bit(of_operand(r, inst, 2), op == GLSLstd450FindSMsb, any.all);
    bool is_signed = op == GLSLstd450SMin || op == GLSLstd450SMax || op == GLSLstd450SClamp;
    if (!is_signed && op != GLSLstd450UMin && op != GLSLstd450UMax && op != GLSLstd450UClamp)
        return any;
    Ordering order = is_signed ? ORDERING_SIGNED : ORDERING_UNSIGNED;
    Range x = of_operand(r, inst, 2), y = of_operand(r, inst, 3);
    if (op == GLSLstd450UMin || op == GLSLstd450SMin)
        return range_of_min(x, y, order);
    if (op == GLSLstd450UMax || op == GLSLstd450SMax)
        return range_of_max(x, y, order);
    Range high = of_operand(r, inst, 4);
    if (range_outcomes(y, high, order) & RELATION_GREATER) /* crossed limits give any value */
        return any;
    return range_of_min(range_of_max(x, y, order), high, order);
}

/* OpBitFieldUExtract and OpBitFieldInsert, which end in the field's offset and its width. */
static Range of_field(const ValueRanges *r, const Inst *inst, Range any)
{
    Bounds offset = range_bounds(of_operand(r, inst, inst->operand_count - 2), ORDERING_UNSIGNED);
    uint64_t count =
        range_bounds(of_operand(r, inst, inst->operand_count - 1), ORDERING_UNSIGNED).most;
    uint32_t width = bit_length(any.all);
    if (offset.most >= width || count > width - offset.most)
        return any;
    uint64_t base = of_operand(r, inst, 0).possible, field = low_bits((uint32_t)count);
    bool is_fixed = offset.least == offset.most;
    if (inst->opcode == SpvOpBitFieldUExtract)
        return range_of_bits(any.all, is_fixed ? base >> offset.most & field : field);
    uint64_t inserted = (of_operand(r, inst, 1).possible & field) << offset.most;
    return is_fixed ? range_of_bits(any.all, base | inserted) : any;
}

static Range of_conversion(const ValueRanges *r, const Inst *inst, Range any)
{
    Inst *source = inst_arg(inst, 0)->type;
    if (!is_integer_type(source) || type_lanes(source) != type_lanes(inst->type))
        return any;
    return range_converted(of_operand(r, inst, 0), any.all,
                           inst->opcode == SpvOpSConvert ? ORDERING_SIGNED : ORDERING_UNSIGNED);
}

static Range of_lane(ValueRanges *r, const Inst *extract, Range any)
{
    const Inst *whole = inst_arg(extract, 0);
    if (!is_integer_type(whole->type) || extract->operand_count != 2)
        return any;
    Range range = of_operand(r, extract, 0);
    return whole->opcode == SpvOpLoad ? of_loaded(r, whole, inst_literal(extract, 1), range)
                                      : range;
}

/* A construct or a shuffle. */
static Range of_gathered(const ValueRanges *r, const Inst *vector, Range any)
{
    Range range = of_operand(r, vector, 0);
    for (uint32_t i = 1; i < vector->operand_count && !range_is_any(range); i++) {
        if (inst_arg(vector, i))
            range = range_union(range, of_operand(r, vector, i));
        else if (inst_literal(vector, i) == UNDEFINED_LANE)
            return any;
    }
    return range;
}

static Range of_instruction(ValueRanges *r, const Inst *inst)
{
    Range any = range_any(all_bits(inst));
    switch (inst->opcode) {
    case SpvOpPhi:
        return inst->operand_count ? of_phi(r, inst) : any;
    case SpvOpSelect:
        return range_union(of_selected(r, inst, true), of_selected(r, inst, false));
    case SpvOpLoad:
        return of_loaded(r, inst, ANY_LANE, any);
    case SpvOpCompositeExtract:
        return of_lane(r, inst, any);
    case SpvOpCompositeConstruct:
    case SpvOpVectorShuffle:
        return of_gathered(r, inst, any);
    case SpvOpBitcast:
    case SpvOpUConvert:
    case SpvOpSConvert:
        return of_conversion(r, inst, any);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldUExtract:
        return of_field(r, inst, any);
    case SpvOpBitCount:
        return any.all > 64 ? range_between(any.all, ORDERING_UNSIGNED, 0, 64) : any;
    case SpvOpExtInst:
        return of_glsl(r, inst, any);
    default:
        if (!range_follows(inst->opcode))
            return any;
        return range_of_binary(inst->opcode, of_operand(r, inst, 0), of_operand(r, inst, 1));
    }
}

void ranges_define(ValueRanges *ranges, Inst *inst)
{
    if (!can_have_range(inst))
        return;
    Range range = of_instruction(ranges, inst);
    if (!range_is_any(range) || walk_has(ranges->known.walk, inst))
        remember(ranges, inst, (KnownRange){.range = range});
}

void ranges_begin_walk(ValueRanges *ranges)
{
    ranges->known.walk = walk_begin(ranges->module);
}

/* --- Dearer questions --- */

static bool only_changes_sign(const Inst *value)
{
    return value->opcode == SpvOpBitcast && can_have_range(value) &&
           is_integer_type(inst_arg(value, 0)->type) &&
           type_lanes(inst_arg(value, 0)->type) == type_lanes(value->type);
}

/* NOLINTNEXTLINE(misc-no-recursion): `steps_left` bounds it */
static Range recomputed(const ValueRanges *r, const Inst *value, uint32_t lane, const Block *block,
                        uint32_t *steps_left)
{
    uint64_t bits;
    if (lane != ANY_LANE && inst_is_constant(value) && lane_bits(value, lane, &bits))
        return range_exactly(all_bits(value), bits);
    Range known = range_at(r, value, block), found = known;
    if (!value->block || !can_have_range(value) || !*steps_left)
        return known;
    --*steps_left;
    if (range_follows(value->opcode)) {
        Range left = recomputed(r, inst_arg(value, 0), lane, block, steps_left);
        Range right = recomputed(r, inst_arg(value, 1), lane, block, steps_left);
        found = range_of_binary(value->opcode, left, right);
    } else if (only_changes_sign(value)) {
        found = recomputed(r, inst_arg(value, 0), lane, block, steps_left);
    } else if (value->opcode == SpvOpCompositeExtract && value->operand_count == 2 &&
               is_integer_type(inst_arg(value, 0)->type)) {
        found = recomputed(r, inst_arg(value, 0), inst_literal(value, 1), block, steps_left);
    } else if (value->opcode == SpvOpCompositeConstruct && lane < value->operand_count &&
               value->operand_count == type_lanes(value->type)) {
        found = recomputed(r, inst_arg(value, lane), ANY_LANE, block, steps_left);
    }
    return found.span < known.span ? found : known;
}

Range range_recomputed_at(const ValueRanges *ranges, const Inst *integer, const Block *block)
{
    return recomputed(ranges, integer, ANY_LANE, block, &(uint32_t){MAX_RECOMPUTED});
}

const Inst *without_sign_change(const Inst *integer)
{
    return only_changes_sign(integer) ? inst_arg(integer, 0) : integer;
}

/* Whether two uses see the same bits. */
static bool is_same_number(const Inst *a, const Inst *b)
{
    const Inst *source = without_sign_change(a);
    return source == without_sign_change(b) && source->opcode != SpvOpUndef &&
           can_have_range(source);
}

bool is_tested_less(const Inst *x, const Inst *y, Ordering ordering, const Block *block)
{
    for (uint32_t level = 0; block->order && level < MAX_GUARDS; level++, block = block->idom) {
        Tests tests;
        tests.count = 0;
        if (block->preds.count == 1)
            add_branch_tests(&tests, block_pred(block, 0), block->preds.items[0].twin);
        for (uint32_t i = 0; i < tests.count; i++) {
            Comparison comparison = tests.items[i].comparison;
            bool is_swapped = comparison.holds == RELATION_GREATER;
            if ((is_swapped || comparison.holds == RELATION_LESS) &&
                (ordering == ORDERING_EITHER || ordering == comparison.ordering) &&
                is_same_number(x, tests.items[i].sides[is_swapped]) &&
                is_same_number(y, tests.items[i].sides[!is_swapped]))
                return true;
        }
    }
    return false;
}
