/* Bit casts and conversions. Most integer instructions take and give either signedness, so a cast
 * between int and uint can go into the instruction before it or after it. */
#include "analysis/evaluate/relation.h"
#include "ir/annotation.h"
#include "passes/optimize/fold/rules.h"

/* Signedness says how a relaxed value is extended, so there the cast means something. */
static bool is_sign_cast(const Inst *inst)
{
    if (inst->opcode != SpvOpBitcast || (inst->flags & (INST_RELAXED_PRECISION | INST_NON_UNIFORM)))
        return false;
    Inst *from = inst_arg(inst, 0)->type, *to = inst->type;
    return type_has_lanes_of(from, SpvOpTypeInt) && type_has_lanes_of(to, SpvOpTypeInt) &&
           lane_width(from) == lane_width(to);
}

static bool gives_either_sign(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpSNegate:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpBitwiseAnd:
    case SpvOpNot:
    case SpvOpBitCount:
    case SpvOpConvertFToS:
        return true;
    default:
        return false;
    }
}

static bool takes_either_sign(const Inst *inst)
{
    return gives_either_sign(inst) || comparison_of(inst->opcode).holds ||
           inst->opcode == SpvOpConvertSToF || inst->opcode == SpvOpConvertUToF ||
           inst->opcode == SpvOpSConvert || inst->opcode == SpvOpUConvert;
}

/* uint(x) + y => x + y. */
Inst *fold_sign_casts(Folder *f, Inst *inst)
{
    Inst *result = NULL;
    if (!takes_either_sign(inst) || (inst->flags & INST_RELAXED_PRECISION))
        return NULL;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (is_sign_cast(inst_arg(inst, i)))
            result = rewrite_operand(f, inst, i, inst_arg(inst_arg(inst, i), 0));
    return result;
}

/* uint(x + y) => x + y with an unsigned result, if the sum dies. */
static Inst *cast_into_source(Folder *f, Inst *cast)
{
    const Inst *source = inst_arg(cast, 0);
    if (!gives_either_sign(source) || !is_sign_cast(cast) || source->block != cast->block ||
        !is_used_only_by(source, cast) ||
        (source->flags & (INST_RELAXED_PRECISION | INST_NON_UNIFORM)) ||
        annotation_has_decorations(source->annotations))
        return NULL;
    return source->operand_count == 1
               ? rewrite1(f, cast, source->opcode, inst_arg(source, 0))
               : rewrite2(f, cast, source->opcode, inst_arg(source, 0), inst_arg(source, 1));
}

/* cast(cast(x)) => cast(x) or x, and cast(undef) => undef. */
static Inst *cast_twice(Folder *f, Inst *cast)
{
    Inst *source = inst_arg(cast, 0);
    if (source->type == cast->type)
        return source;
    if (is_undef(source))
        return const_undefined(f->module, cast->type, source->is_poison);
    if (!match_operand(cast, 0, SpvOpBitcast) || !type_is_numeric(inst_arg(source, 0)->type))
        return NULL;
    return same_bits(f, cast, inst_arg(source, 0));
}

Inst *fold_bitcast(Folder *f, Inst *cast)
{
    return FIRST_RULE(f, cast, cast_twice, cast_into_source);
}

static bool is_resize(const Inst *inst)
{
    return inst->opcode == SpvOpUConvert || inst->opcode == SpvOpSConvert;
}

/* Two changes of an integer's width are one, unless the first drops bits that the second needs or
 * they extend differently. */
static Inst *resize_twice(Folder *f, Inst *outer, const Inst *inner)
{
    Inst *x = inst_arg(inner, 0);
    uint32_t from = lane_width(x->type), between = lane_width(inner->type);
    uint32_t to = lane_width(outer->type);
    if (to > between && (between < from || inner->opcode != outer->opcode))
        return NULL;
    if (to == from)
        return same_bits(f, outer, x);
    SpvOp opcode = to < from ? outer->opcode : inner->opcode;
    if (opcode == SpvOpUConvert && type_is_signed(type_scalar(outer->type)))
        return NULL;
    return rewrite1(f, outer, opcode, x);
}

/* A widened float is the same number, so the next conversion may start from the narrow one. */
static Inst *convert_widened(Folder *f, Inst *outer, const Inst *inner)
{
    Inst *x = inst_arg(inner, 0);
    if (lane_width(x->type) > lane_width(inner->type) ||
        !fp_may_merge(f, outer, inner, FP_UNFLUSHED | FP_NEAREST))
        return NULL;
    return x->type == outer->type ? x : rewrite_operand(f, outer, 0, x);
}

/* int(float(x)) => x, if bounds show that the float holds x exactly. */
static Inst *round_trip(Folder *f, Inst *outer, const Inst *inner)
{
    Inst *x = inst_arg(inner, 0);
    uint32_t width = lane_width(x->type), digits = lane_width(inner->type) == 16 ? 11 : 24;
    if (width != lane_width(outer->type) || (inner->flags & INST_RELAXED_PRECISION) ||
        integer_bounds(f, outer, x).most > low_bits(digits < width ? digits : width - 1))
        return NULL;
    return same_bits(f, outer, x);
}

Inst *fold_conversion(Folder *f, Inst *outer)
{
    Inst *inner = inst_arg(outer, 0);
    if (inner->opcode < SpvOpConvertFToU || inner->opcode > SpvOpQuantizeToF16 ||
        !may_absorb(outer, inner) || !type_is_numeric(inst_arg(inner, 0)->type) ||
        is_storage_only(f, inst_arg(inner, 0)->type) ||
        annotation_has_decorations(outer->annotations))
        return NULL;
    if (is_resize(outer) && is_resize(inner))
        return resize_twice(f, outer, inner);
    if (outer->opcode == SpvOpFConvert && inner->opcode == SpvOpFConvert)
        return convert_widened(f, outer, inner);
    if (outer->opcode == SpvOpQuantizeToF16 && inner->opcode == SpvOpQuantizeToF16)
        return inner;
    /* float(int(sign(x))) => sign(x), as HLSL spells it. The integer has no negative zero. */
    if (outer->opcode == SpvOpConvertSToF && inner->opcode == SpvOpConvertFToS &&
        inst_glsl_op(inst_arg(inner, 0)) == GLSLstd450FSign &&
        inst_arg(inner, 0)->type == outer->type &&
        fp_allows(f, outer, FP_NO_NAN | FP_NO_SIGNED_ZERO))
        return inst_arg(inner, 0);
    if ((outer->opcode == SpvOpConvertFToS || outer->opcode == SpvOpConvertFToU) &&
        (inner->opcode == SpvOpConvertSToF || inner->opcode == SpvOpConvertUToF))
        return round_trip(f, outer, inner);
    return NULL;
}
