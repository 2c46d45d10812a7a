/* --define-arithmetic: gives WGSL's results to the arithmetic that SPIR-V leaves undefined.
 *
 *     x / y, x % y         =>    y is 1 where it is 0, or where the least integer meets -1
 *     x << n, x >> n       =>    n & (width - 1)
 *     int(x)               =>    int(clamp(x, least, most)), and 0 for a NaN
 *     bits(x, at, count)   =>    at = min(at, width), count = min(count, width - at)
 *     clamp(x, low, high)  =>    min(max(x, low), high), for integers
 *
 * Vulkan also leaves a signed remainder undefined if an operand is negative, unless the device has
 * maintenance8. So that is worked out from the quotient.
 *
 * The walk goes in dominator preorder and carries the ranges of integers along, which spare most
 * guards. What a range cannot show is recognized by its form, so a second run adds nothing. An
 * OpSpecConstantOp gets the same guards as an instruction. */
#include "analysis/evaluate/evaluate.h"
#include "analysis/evaluate/lanes.h"
#include "analysis/evaluate/number.h"
#include "analysis/value_ranges.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/traits.h"
#include "passes/legalize/safety/compute.h"
#include "passes/legalize/safety/elementwise.h"
#include "passes/legalize/safety/safety_passes.h"

#define LARGEST_HALF 65504.0

typedef struct Definer {
    Module *module;
    ValueRanges ranges;
    Builder b; /* before the instruction that is being guarded */
} Definer;

/* --- What is known of an operand --- */

static Range range_of(const Definer *d, const Inst *value)
{
    Inst op = operation_of(value);
    uint64_t mask;
    /* Ranges do not follow specialization constants, but a shift's guard must be seen. */
    if (!value->block && op.opcode == SpvOpBitwiseAnd && match_splat(inst_arg(&op, 1), &mask))
        return range_of_bits(low_bits(lane_width(value->type)), mask);
    return range_at(&d->ranges, value, d->b.block);
}

static bool may_be(const Definer *d, const Inst *value, uint64_t bits)
{
    Range range = range_of(d, value);
    return range_outcomes(range, range_exactly(range.all, bits), ORDERING_UNSIGNED) &
           RELATION_EQUAL;
}

static uint64_t most_of(const Definer *d, const Inst *value)
{
    return range_bounds(range_of(d, value), ORDERING_UNSIGNED).most;
}

static bool may_be_negative(const Definer *d, const Inst *value)
{
    return most_of(d, value) >= sign_bit(lane_width(value->type));
}

static bool is_splat(const Inst *value, uint64_t bits)
{
    uint64_t found;
    return match_splat(value, &found) && found == bits;
}

/* Such an instruction cannot pass for a guard, as it may have only 16 bits. */
static bool is_relaxed(const Inst *inst)
{
    return inst->flags & INST_RELAXED_PRECISION;
}

static Inst *splat_like(const Definer *d, const Inst *value, uint64_t bits)
{
    return const_splat(d->module, value->type, bits);
}

static Inst *build_is(Definer *d, Inst *value, uint64_t bits)
{
    return compute_test(&d->b, SpvOpIEqual, value, splat_like(d, value, bits));
}

/* --- Division --- */

/* Whether `test` is `value == bits`, or the constant which that gives. */
static bool tests_for(const Definer *d, const Inst *test, Inst *value, uint64_t bits)
{
    if (inst_is_constant(value) && inst_is_constant(test))
        return type_lanes(test->type) == type_lanes(value->type) &&
               test == evaluate_constants(d->module, SpvOpIEqual, test->type, value,
                                          splat_like(d, value, bits));
    Inst op = operation_of(test);
    return op.opcode == SpvOpIEqual && inst_arg(&op, 0) == value &&
           is_splat(inst_arg(&op, 1), bits);
}

/* Whether `test` holds wherever x / y would overflow. */
static bool tests_for_overflow(const Definer *d, const Inst *test, Inst *x, Inst *y)
{
    uint32_t width = lane_width(x->type);
    Inst op = operation_of(test);
    if (op.opcode == SpvOpLogicalAnd)
        return tests_for(d, inst_arg(&op, 0), x, sign_bit(width)) &&
               tests_for(d, inst_arg(&op, 1), y, low_bits(width));
    return tests_for(d, test, x, sign_bit(width)); /* as -O leaves it if y is -1 */
}

typedef struct Hazards {
    bool zero, overflow;
} Hazards;

/* Takes out what a divisor of the form `c ? 1 : y`, or `c || e ? 1 : y`, already prevents. */
static void drop_guarded(const Definer *d, Hazards *hazards, Inst *x, const Inst *divisor)
{
    Inst select = operation_of(divisor);
    if (select.opcode != SpvOpSelect || is_relaxed(divisor) || !is_splat(inst_arg(&select, 1), 1))
        return;
    Inst *y = inst_arg(&select, 2);
    const Inst *condition = inst_arg(&select, 0);
    Inst either = operation_of(condition);
    bool has_two = either.opcode == SpvOpLogicalOr;
    const Inst *zero_test = has_two ? inst_arg(&either, 0) : condition;
    const Inst *overflow_test = has_two ? inst_arg(&either, 1) : condition;
    hazards->zero &= may_be(d, y, 0) && !tests_for(d, zero_test, y, 0);
    hazards->overflow &= !tests_for_overflow(d, overflow_test, x, y);
}

static Inst *build_divisor(Definer *d, Inst *x, Inst *y, bool is_signed)
{
    uint32_t width = lane_width(x->type);
    Hazards hazards = {may_be(d, y, 0),
                       is_signed && may_be(d, x, sign_bit(width)) && may_be(d, y, low_bits(width))};
    drop_guarded(d, &hazards, x, y);
    Inst *is_bad = hazards.zero ? build_is(d, y, 0) : NULL;
    if (hazards.overflow) {
        Inst *is_least = build_is(d, x, sign_bit(width));
        Inst *overflows =
            compute2(&d->b, SpvOpLogicalAnd, is_least, build_is(d, y, low_bits(width)));
        is_bad = is_bad ? compute2(&d->b, SpvOpLogicalOr, is_bad, overflows) : overflows;
    }
    return is_bad ? compute_select(&d->b, is_bad, splat_like(d, y, 1), y) : y;
}

/* OpSRem has the sign of x, as x - x / y * y does. OpSMod has the sign of y, so a remainder that is
 * not 0 and has the other sign moves by y. */
static void expand_remainder(Definer *d, Inst *inst, SpvOp opcode, Inst *x, Inst *y)
{
    Builder *b = &d->b;
    uint64_t bits;
    if (opcode == SpvOpSMod && match_splat(y, &bits) && is_power_of_two(bits) &&
        !may_be_negative(d, y)) {
        operation_rewrite(d->module, inst, SpvOpBitwiseAnd,
                          ARGS(ID(x), ID(splat_like(d, y, bits - 1))));
        return;
    }
    Inst *multiple = compute2(b, SpvOpIMul, compute2(b, SpvOpSDiv, x, y), y);
    if (opcode == SpvOpSRem) {
        operation_rewrite(d->module, inst, SpvOpISub, ARGS(ID(x), ID(multiple)));
        return;
    }
    Inst *remainder = compute2(b, SpvOpISub, x, multiple);
    Inst *zero = splat_like(d, x, 0);
    Inst *moves;
    if (may_be_negative(d, y)) {
        Inst *signs = compute2(b, SpvOpBitwiseXor, remainder, y);
        Inst *signs_differ = compute_test(b, SpvOpSLessThan, signs, zero);
        moves = compute2(b, SpvOpLogicalAnd, signs_differ,
                         compute_test(b, SpvOpINotEqual, remainder, zero));
    } else {
        moves = compute_test(b, SpvOpSLessThan, remainder, zero);
    }
    Inst *move = compute_select(b, moves, y, splat_like(d, y, 0));
    operation_rewrite(d->module, inst, SpvOpIAdd, ARGS(ID(remainder), ID(move)));
}

static void define_division(Definer *d, Inst *inst, const Inst *op)
{
    SpvOp opcode = op->opcode;
    Inst *x = inst_arg(op, 0), *y = inst_arg(op, 1);
    Inst *divisor = build_divisor(d, x, y, opcode != SpvOpUDiv && opcode != SpvOpUMod);
    if (divisor->block && divisor != y)
        ranges_define(&d->ranges, divisor);
    if ((opcode == SpvOpSRem || opcode == SpvOpSMod) &&
        (may_be_negative(d, x) || may_be_negative(d, divisor)))
        expand_remainder(d, inst, opcode, x, divisor);
    else
        operation_set_arg(inst, 1, divisor);
}

/* --- Shifts, bit fields and clamps --- */

static void define_shift(Definer *d, Inst *inst, const Inst *op)
{
    Inst *count = inst_arg(op, 1);
    uint32_t width = lane_width(inst->type);
    if (most_of(d, count) < width)
        return;
    Inst *masked = compute2(&d->b, SpvOpBitwiseAnd, count, splat_like(d, count, width - 1));
    operation_set_arg(inst, 1, masked);
}

/* Whether `count` is min(_, width - offset). */
static bool is_cut_to_fit(const Inst *count, const Inst *offset, uint32_t width)
{
    if (inst_glsl_op(count) != GLSLstd450UMin || is_relaxed(count))
        return false;
    const Inst *rest = inst_arg(count, 3);
    if (rest->opcode == SpvOpSConvert) /* a number up to the width fits any integer type */
        rest = inst_arg(rest, 0);
    return rest->opcode == SpvOpISub && is_splat(inst_arg(rest, 0), width) &&
           inst_arg(rest, 1) == offset;
}

/* The offset and the count are the last two operands. They are scalars, each of any width. */
static void define_bit_field(Definer *d, Inst *inst)
{
    Builder *b = &d->b;
    uint32_t width = lane_width(inst->type), at = inst->operand_count - 2;
    Inst *offset = inst_arg(inst, at), *count = inst_arg(inst, at + 1);
    uint64_t last_offset = most_of(d, offset);
    if (last_offset > width) {
        offset = compute_glsl2(b, GLSLstd450UMin, offset, splat_like(d, offset, width));
        inst_set_arg(inst, at, offset);
        last_offset = width;
    }
    if (most_of(d, count) <= width - last_offset || is_cut_to_fit(count, offset, width))
        return;
    Inst *rest = compute2(b, SpvOpISub, splat_like(d, offset, width), offset);
    if (type_width(rest->type) != type_width(count->type))
        rest = compute(b, SpvOpSConvert, count->type, ARGS(ID(rest)));
    inst_set_arg(inst, at + 1, compute_glsl2(b, GLSLstd450UMin, count, rest));
}

static void define_clamp(Definer *d, Inst *inst)
{
    bool is_signed = inst_glsl_op(inst) == GLSLstd450SClamp;
    Inst *low = inst_arg(inst, 3), *high = inst_arg(inst, 4);
    Ordering ordering = is_signed ? ORDERING_SIGNED : ORDERING_UNSIGNED;
    if (!(range_outcomes(range_of(d, low), range_of(d, high), ordering) & RELATION_GREATER))
        return;
    Inst *raised =
        compute_glsl2(&d->b, is_signed ? GLSLstd450SMax : GLSLstd450UMax, inst_arg(inst, 2), low);
    inst_rewrite(d->module, inst, SpvOpExtInst,
                 ARGS(ID(inst_arg(inst, 0)), LIT(is_signed ? GLSLstd450SMin : GLSLstd450UMin),
                      ID(raised), ID(high)));
}

/* --- Floats to integers --- */

typedef struct Limits {
    double least, most;
} Limits;

/* The outermost values that both types hold exactly. For 32 bits, the most is 2^31 - 128, since
 * floats of that size lie 128 apart. */
static Limits conversion_limits(uint32_t float_width, uint32_t integer_width, bool is_signed)
{
    int64_t digits = float_width == 16 ? 11 : float_width == 32 ? 24 : 53;
    int64_t bits = integer_width - is_signed;
    double end = real_scale(1, bits);
    Limits limits = {is_signed ? -end : 0, end - real_scale(1, bits > digits ? bits - digits : 0)};
    if (float_width == 16 && end > LARGEST_HALF)
        limits = (Limits){is_signed ? -LARGEST_HALF : 0, LARGEST_HALF};
    return limits;
}

static bool is_constant_within(Inst *constant, Limits limits)
{
    Value value;
    if (!inst_is_constant(constant) || !value_read(constant, &value))
        return false;
    for (uint32_t i = 0; i < value.count; i++) {
        double x = float_value(value.lanes[i], value.width);
        if (!(x >= limits.least && x <= limits.most))
            return false;
    }
    return true;
}

/* Of the clamps, NClamp alone is sure to give no NaN. */
static bool is_within(Inst *x, Limits limits)
{
    if (inst_glsl_op(x) != GLSLstd450NClamp)
        return is_constant_within(x, limits);
    uint64_t low;
    if (is_relaxed(x) || !match_splat(inst_arg(x, 3), &low) ||
        !is_constant_within(inst_arg(x, 3), limits))
        return false;
    limits.least = float_value(low, lane_width(x->type)); /* crossed limits give any value */
    return is_constant_within(inst_arg(x, 4), limits);
}

static Inst *float_like(const Definer *d, const Inst *model, double value)
{
    uint64_t bits = 0;
    float_round(value, lane_width(model->type), &bits);
    return splat_like(d, model, bits);
}

/* A module's default fast-math mode could let a driver assume that a guard meets no NaN. */
static Inst *without_fast_math(const Definer *d, Inst *inst)
{
    if (module_has_capability(d->module, (SpvCapability)SpvCapabilityFloatControls2))
        decorate_with(d->module, inst, SpvDecorationFPFastMathMode, SpvFPFastMathModeMaskNone);
    return inst;
}

/* `x`, made fit for `conversion`. */
static Inst *build_convertible(Definer *d, Inst *x, const Inst *conversion, Inst *integer_type)
{
    Builder *b = &d->b;
    Module *module = d->module;
    uint32_t lanes = type_lanes(x->type);
    if (x->type->contents & CONTAINS_ENCODED_FLOAT) { /* which can only be converted */
        x = build1(b, SpvOpFConvert, type_vector(module, type_float(module, 32), lanes), x);
        without_fast_math(d, x);
    }
    bool is_signed = conversion->opcode == SpvOpConvertFToS;
    Limits limits = conversion_limits(lane_width(x->type), lane_width(integer_type), is_signed);
    if (is_within(x, limits))
        return x;
    if (is_signed) { /* NClamp takes a NaN to the lower limit, which is 0 only without a sign */
        Inst *is_nan = build1(b, SpvOpIsNan, type_vector(module, type_bool(module), lanes), x);
        x = build3(b, SpvOpSelect, x->type, without_fast_math(d, is_nan), splat_like(d, x, 0), x);
        without_fast_math(d, x);
    }
    Inst *least = float_like(d, x, limits.least), *most = float_like(d, x, limits.most);
    return without_fast_math(
        d, build_glsl(b, GLSLstd450NClamp, x->type, (Inst *[]){x, least, most}, 3));
}

/* Matrices of different component types may spread their elements over the invocations in different
 * ways. So the elements are only clamped, and the matrix is still converted as a whole. */
static void define_matrix_conversion(Definer *d, Inst *inst)
{
    Inst *matrix = inst_arg(inst, 0);
    if (matrix->type->contents & CONTAINS_ENCODED_FLOAT)
        inst_fail(d->module, FAILURE_REFUSED, inst, "cannot clamp a matrix of such floats");
    Elementwise loop = elementwise_begin(inst, matrix->type);
    Inst *element = elementwise_load(&loop, matrix);
    d->b = loop.b;
    element = build_convertible(d, element, inst, type_element(inst->type, 0));
    inst_set_arg(inst, 0, elementwise_end(&loop, element));
}

/* --- The walk --- */

static bool is_integer_clamp(const Inst *inst)
{
    return inst_glsl_op(inst) == GLSLstd450SClamp || inst_glsl_op(inst) == GLSLstd450UClamp;
}

static inline bool may_be_undefined(const Inst *op)
{
    return opcode_divides_integers(op->opcode) || opcode_shifts(op->opcode) ||
           opcode_converts_to_integer(op->opcode) || opcode_has_bit_field(op->opcode) ||
           is_integer_clamp(op);
}

/* Whether a guard can work on all its lanes at once. */
static bool is_lanewise(const Inst *op)
{
    for (uint32_t i = first_argument(op); i < op->operand_count; i++) {
        if (!type_is_scalar(type_scalar(inst_arg(op, i)->type)))
            return false;
    }
    return type_is_numeric(op->type);
}

static void define(Definer *d, Inst *inst)
{
    Inst op = operation_of(inst);
    d->b = builder_for_guard(d->module, inst);
    /* At 16 bits, a divisor that passed its guard may be 0, and a shift too far. */
    inst->flags &= (uint16_t)~INST_RELAXED_PRECISION;
    if (opcode_divides_integers(op.opcode))
        define_division(d, inst, &op);
    else if (opcode_shifts(op.opcode))
        define_shift(d, inst, &op);
    else if (opcode_has_bit_field(op.opcode))
        define_bit_field(d, inst);
    else if (opcode_converts_to_integer(op.opcode))
        inst_set_arg(inst, 0, build_convertible(d, inst_arg(inst, 0), inst, inst->type));
    else
        define_clamp(d, inst);
}

/* Most operations are settled by a constant operand, and then the function needs no ranges. */
static bool needs_ranges(const Inst *inst)
{
    if (opcode_converts_to_integer(inst->opcode))
        return false;
    if (inst->opcode == SpvOpSRem || inst->opcode == SpvOpSMod)
        return true;
    uint32_t deciding = opcode_has_bit_field(inst->opcode) || is_integer_clamp(inst) ? 2 : 1;
    for (uint32_t i = inst->operand_count - deciding; i < inst->operand_count; i++) {
        if (!inst_is_constant(inst_arg(inst, i)))
            return true;
    }
    return false;
}

static void define_with_ranges(Definer *d, Function *function)
{
    cfg_require(function);
    EACH_LISTED_BLOCK(block, function->dom_order) {
        ranges_enter_block(&d->ranges, block);
        EACH_INST(inst, block) {
            Inst *previous = inst->prev;
            if (may_be_undefined(inst) && is_lanewise(inst))
                define(d, inst);
            /* Its guard too, which gives the result a range. */
            for (Inst *made = previous ? previous->next : block->first; made != inst->next;
                 made = made->next)
                ranges_define(&d->ranges, made);
        }
    }
}

static void define_function(Definer *d, Function *function)
{
    InstList operations = {0}, wide_operations = {0};
    bool wants_ranges = false;
    EACH_FUNCTION_INST(inst, function) {
        if (inst->opcode < SpvOpConvertFToU && !inst_is_ext(inst)) /* as most are: no arithmetic */
            continue;
        /* These make an overflow undefined. */
        inst->flags &= (uint16_t) ~(INST_NO_SIGNED_WRAP | INST_NO_UNSIGNED_WRAP);
        if (!may_be_undefined(inst))
            continue;
        InstList *list = is_lanewise(inst) ? &operations : &wide_operations;
        VEC_PUSH(d->module->scratch, *list, inst);
        wants_ranges |= list == &wide_operations || needs_ranges(inst);
    }
    while (wide_operations.count) { /* from the last, so that splitting a block moves little */
        Inst *inst = VEC_POP(wide_operations);
        if (opcode_converts_to_integer(inst->opcode) && (inst->type->contents & CONTAINS_OTHER) &&
            !type_is_unusual_vector(inst->type))
            define_matrix_conversion(d, inst);
        else
            compute_elementwise(inst);
    }
    if (wants_ranges) {
        define_with_ranges(d, function);
        return;
    }
    EACH(Inst, inst, operations)
        define(d, inst);
}

/* Under the Shader capability, an OpSpecConstantOp can divide and shift, but no more of these. */
static void define_spec_constant(Definer *d, Inst *global)
{
    Inst op = operation_of(global);
    global->flags &= (uint16_t) ~(INST_NO_SIGNED_WRAP | INST_NO_UNSIGNED_WRAP);
    if (!opcode_divides_integers(op.opcode) && !opcode_shifts(op.opcode))
        return;
    if (!is_lanewise(&op))
        inst_fail(d->module, FAILURE_REFUSED, global, "cannot guard a constant of this type");
    define(d, global);
}

void define_arithmetic(const PassRun *run)
{
    Module *module = run->module;
    require_shader(module);
    Definer d = {module, .ranges.module = module};
    ranges_begin_walk(&d.ranges);
    EACH_GLOBAL(global, module) {
        if (global->opcode == SpvOpSpecConstantOp)
            define_spec_constant(&d, global);
    }
    EACH_FUNCTION(function, module)
        define_function(&d, function);
}
