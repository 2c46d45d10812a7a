/* What the rule families share: matching operands, making results, and their entry points.
 *
 * A rule returns as fold_inst does. Rules see commutative operations and comparisons with any
 * constant on the right. Integer operands may differ in signedness from the result. */
#pragma once

#include "analysis/evaluate/lanes.h"
#include "analysis/evaluate/number.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/fold/fold.h"

typedef Inst *Rule(Folder *f, Inst *inst);

static inline Inst *first_rule(Folder *f, Inst *inst, Rule *const *rules, size_t count)
{
    Inst *result = NULL;
    UNROLLED /* so that the rules are called directly, and inlined */
    for (size_t i = 0; i < count; i++)
        if ((result = rules[i](f, inst)))
            break;
    return result;
}

/* The result of the first of these rules that applies. */
#define FIRST_RULE(f, inst, ...) \
    first_rule(f, inst, (Rule *const[]){__VA_ARGS__}, COUNT_OF(((Rule *const[]){__VA_ARGS__})))

/* --- Types --- */

static inline bool type_has_lanes_of(Inst *type, SpvOp scalar_opcode)
{
    return type_scalar(type)->opcode == scalar_opcode;
}

static inline bool is_storage_only(const Folder *f, const Inst *type)
{
    return (type->contents & (CONTAINS_INT8 | CONTAINS_INT16 | CONTAINS_FLOAT16)) &&
           type_is_storage_only(f->module, type);
}

/* --- Float permissions --- */

static inline bool fp_allows(const Folder *f, const Inst *inst, uint32_t wanted)
{
    return (fp_permissions(&f->floats, inst) & wanted) == wanted;
}

/* Whether one instruction may do the work of both `outer` and `inner`. Both must have the
 * permissions that the rule wants. Also, `outer` must assume no more than `inner` does (no NaN,
 * say): the operands of `inner` would come under that assumption, and breaking it gives poison. */
static inline bool fp_may_merge(const Folder *f, const Inst *outer, const Inst *inner,
                                uint32_t wanted)
{
    uint32_t granted = fp_permissions(&f->floats, outer);
    return (granted & wanted) == wanted &&
           fp_allows(f, inner, wanted | (granted & (FP_FINITE | FP_NO_SIGNED_ZERO)));
}

/* --- Matching (match.c) --- */

static inline Inst *glsl_arg(const Inst *inst, uint32_t i)
{
    return inst_arg(inst, i + 2);
}

/* Of a binary instruction: exactly one. */
static inline bool has_constant_operand(const Inst *inst)
{
    return inst_is_constant(inst_arg(inst, 0)) != inst_is_constant(inst_arg(inst, 1));
}

static inline Inst *unknown_operand(const Inst *inst)
{
    return inst_arg(inst, inst_is_constant(inst_arg(inst, 0)));
}

static inline Inst *constant_operand(const Inst *inst)
{
    return inst_arg(inst, !inst_is_constant(inst_arg(inst, 0)));
}

static inline bool is_undef(const Inst *value)
{
    return value->opcode == SpvOpUndef;
}

/* Whether `inst` may take over the work of `inner`: RelaxedPrecision must not spread to it, and
 * NonUniform must not be lost with it. */
static inline bool may_absorb(const Inst *inst, const Inst *inner)
{
    return !(inst->flags & ~inner->flags & INST_RELAXED_PRECISION) &&
           !(inner->flags & ~inst->flags & INST_NON_UNIFORM) &&
           decorations_allow(inner, EDIT_REPLACE);
}

/* The width that an integer instruction can count on. */
static inline uint32_t assured_width(const Inst *inst)
{
    return inst->flags & INST_RELAXED_PRECISION ? 16 : lane_width(inst->type);
}

/* Operand i, if it has this opcode and may be absorbed. */
static inline Inst *match_operand(const Inst *inst, uint32_t i, SpvOp opcode)
{
    Inst *operand = inst_arg(inst, i);
    return operand->opcode == opcode && may_absorb(inst, operand) ? operand : NULL;
}

/* Under DenormFlushToZero a negation must flush its result, while its user need not flush an
 * operand, so there it cannot be absorbed. */
static inline Inst *match_float_negation(const Folder *f, const Inst *inst, uint32_t i)
{
    Inst *negation = match_operand(inst, i, SpvOpFNegate);
    return negation && fp_allows(f, negation, FP_UNFLUSHED) ? negation : NULL;
}

static inline Inst *match_glsl_operand(const Inst *inst, uint32_t i, enum GLSLstd450 op)
{
    Inst *operand = match_operand(inst, i, SpvOpExtInst);
    return operand && inst_glsl_op(operand) == op ? operand : NULL;
}

/* Whether `value` dies if `user` stops using it. */
bool is_used_only_by(const Inst *value, const Inst *user);
/* Whether every lane is this integer, cut to the width: -1 is all ones, or true. */
static inline bool is_integer(const Inst *value, int64_t number)
{
    uint64_t bits;
    return match_splat(value, &bits) &&
           bits == ((uint64_t)number & low_bits(lane_width(value->type)));
}

bool has_glsl(const Folder *f); /* whether the module imports GLSL.std.450 */

static inline bool match_float(const Inst *value, double *number)
{
    uint64_t bits;
    if (!match_splat(value, &bits) || !type_has_lanes_of(value->type, SpvOpTypeFloat))
        return false;
    *number = float_value(bits, lane_width(value->type));
    return true;
}

/* 0 matches either zero. */
static inline bool is_float(const Inst *value, double number)
{
    double found = 0;
    return match_float(value, &found) && found == number;
}

/* The scalar that a constructed or constant vector has in every lane, or NULL. */
Inst *splat_scalar(Folder *f, Inst *vector);

/* --- Results (match.c) --- */

/* These rewrite `inst` in place and return it. It loses its promises, such as NoSignedWrap. */
Inst *rewrite(Folder *f, Inst *inst, SpvOp opcode, const Arg *args, uint32_t count);
Inst *rewrite1(Folder *f, Inst *inst, SpvOp opcode, Inst *x);
Inst *rewrite2(Folder *f, Inst *inst, SpvOp opcode, Inst *x, Inst *y);
Inst *rewrite_glsl(Folder *f, Inst *inst, enum GLSLstd450 op, const Arg *args, uint32_t count);
Inst *rewrite_operand(Folder *f, Inst *inst, uint32_t i, Inst *value);
/* `value` as the result of `inst`: itself, or a bit cast if their signedness differs. */
Inst *same_bits(Folder *f, Inst *inst, Inst *value);
/* A new instruction before `inst`, with its precision and float decorations. */
Inst *emit(Folder *f, Inst *inst, SpvOp opcode, Inst *type, const Arg *args, uint32_t count);

static inline Inst *integer_like(Folder *f, const Inst *model, uint64_t bits)
{
    return const_splat(f->module, model->type, bits & low_bits(lane_width(model->type)));
}

Inst *float_like(Folder *f, const Inst *model, double number); /* a normal number or zero */

/* --- What is known of an integer, in the place where `user` stands --- */

static inline Range integer_range(const Folder *f, const Inst *user, const Inst *value)
{
    return range_at(&f->ranges, value, user->block);
}

static inline Bounds integer_bounds(const Folder *f, const Inst *user, const Inst *value)
{
    return range_bounds(integer_range(f, user, value), ORDERING_UNSIGNED);
}

/* The Relation bits of the ways in which x may compare with y. */
static inline uint32_t integer_outcomes(const Folder *f, const Inst *user, const Inst *x,
                                        const Inst *y, Ordering ordering)
{
    return range_outcomes(integer_range(f, user, x), integer_range(f, user, y), ordering);
}

/* --- What is known of a float, in every lane, if `user` may rely on it (float_range.c) --- */

bool float_is_at_most(const Folder *f, const Inst *user, const Inst *x, const Inst *y);
bool float_is_never_negative(const Folder *f, const Inst *user, const Inst *x);

/* --- Identities that families share (algebra.c) --- */

/* The and, or and not of bits or of booleans. */
typedef struct Lattice {
    SpvOp meet, join, complement;
} Lattice;

Inst *fold_lattice(Folder *f, Inst *inst, const Lattice *lattice);
/* (x * z) + (y * z) => (x + y) * z, with `inner` for *, if both products die. The caller knows that
 * `inner` distributes over `inst`. */
Inst *factor_out(Folder *f, Inst *inst, SpvOp inner);

/* --- Dispatch (fold.c) --- */

bool opcode_has_rules(SpvOp opcode);

/* --- Families --- */

Rule fold_extract, fold_extract_dynamic;                               /* extract.c */
Rule fold_construct, fold_insert, fold_insert_dynamic;                 /* aggregate.c */
Rule fold_copy_object, fold_copy_logical;                              /* aggregate.c */
Rule fold_vector_lanes, fold_shuffle;                                  /* lanes.c */
Rule fold_join_lanes, fold_pick_lanes;                                 /* regroup.c */
Rule fold_split_lanes, fold_splat_arguments;                           /* regroup.c */
Rule fold_integer_negate, fold_integer_sum, fold_integer_multiply;     /* integer.c */
Rule fold_divide;                                                      /* divide.c */
Rule fold_not, fold_bitwise, fold_shift, fold_bit_field;               /* bitwise.c */
Rule fold_comparison, fold_joined_comparisons;                         /* compare.c */
Rule fold_logical_not, fold_logical, fold_logical_equal, fold_any_all; /* logic.c */
Rule fold_select, fold_into_select;                                    /* select.c */
Rule fold_float_sum, fold_float_negate;                                /* float_sum.c */
Rule fold_float_multiply, fold_float_divide;                           /* float_product.c */
Rule fold_dot, fold_dot_by_hand, fold_transpose, fold_matrix_product;  /* matrix.c */
Rule fold_bitcast, fold_conversion, fold_sign_casts;                   /* convert.c */
Rule fold_glsl;                                                        /* glsl.c */
Rule fold_index_clamp;                                                 /* index_clamp.c */
Rule fold_image_operands, fold_image;                                  /* image.c */
