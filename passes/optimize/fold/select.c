/* OpSelect. Before SPIR-V 1.4 its condition has as many lanes as its result. */
#include "analysis/evaluate/relation.h"
#include "ir/annotation.h"
#include "passes/optimize/fold/rules.h"

static Inst *rewrite_select(Folder *f, Inst *inst, Inst *condition, Inst *if_true, Inst *if_false)
{
    return rewrite(f, inst, SpvOpSelect, ARGS(ID(condition), ID(if_true), ID(if_false)));
}

/* c ? x : x => x, and c ? x : undef => x. */
static Inst *select_one_value(Folder *f, Inst *select)
{
    (void)f;
    Inst *x = inst_arg(select, 1), *y = inst_arg(select, 2);
    if (x == y || may_replace_undef(y, x))
        return x;
    return may_replace_undef(x, y) ? y : NULL;
}

/* true ? x : y => x; a constant vector of conditions makes it a shuffle. */
static Inst *select_by_constant(Folder *f, Inst *select)
{
    const Inst *condition = inst_arg(select, 0);
    uint64_t holds;
    if (match_splat(condition, &holds))
        return inst_arg(select, holds ? 1 : 2);
    if (!inst_is_constant(condition) || !type_is_numeric(select->type))
        return NULL;
    uint32_t count = type_lanes(select->type);
    Arg args[2 + MAX_LANES] = {ID(inst_arg(select, 1)), ID(inst_arg(select, 2))};
    for (uint32_t i = 0; i < count; i++) {
        if (!lane_bits(condition, i, &holds))
            return NULL;
        args[2 + i] = LIT(holds ? i : count + i);
    }
    return rewrite(f, select, SpvOpVectorShuffle, args, 2 + count);
}

/* !c ? x : y => c ? y : x, and from SPIR-V 1.4 splat(c) ? x : y => c ? x : y. */
static Inst *simplify_condition(Folder *f, Inst *select)
{
    Inst *condition = inst_arg(select, 0);
    if (condition->opcode == SpvOpLogicalNot)
        return rewrite_select(f, select, inst_arg(condition, 0), inst_arg(select, 2),
                              inst_arg(select, 1));
    Inst *scalar = f->module->version >= SPIRV_VERSION(1, 4) ? splat_scalar(f, condition) : NULL;
    return scalar ? rewrite_operand(f, select, 0, scalar) : NULL;
}

/* c ? (c ? x : y) : z => c ? x : z. */
static Inst *select_twice(Folder *f, Inst *select)
{
    for (uint32_t arm = 1; arm <= 2; arm++) {
        const Inst *inner = inst_arg(select, arm);
        if (inner->opcode == SpvOpSelect && inst_arg(inner, 0) == inst_arg(select, 0))
            return rewrite_operand(f, select, arm, inst_arg(inner, arm));
    }
    return NULL;
}

/* Whether `arm` is poison only when the condition is too, so that && or || may replace the select.
 *
 * A select hides the poison of the arm that it does not choose, while && and || pass it on:
 * `n < 32 ? x << n != 0 : false` is defined for every n. A comparison of the condition's own
 * operands is safe, unless it has fast-math flags, which could turn a NaN into poison in the arm
 * alone. */
static bool adds_no_poison(const Inst *arm, const Inst *condition)
{
    if (!comparison_of(arm->opcode).holds || !comparison_of(condition->opcode).holds)
        return inst_is_constant(arm);
    if (annotation_has_decorations(arm->annotations) ||
        annotation_has_decorations(condition->annotations))
        return false;
    EACH_OPERAND(operand, arm)
        if (!inst_is_constant(operand->def) && operand->def != inst_arg(condition, 0) &&
            operand->def != inst_arg(condition, 1))
            return false;
    return true;
}

/* c ? x : false => c && x, c ? true : y => c || y, c ? false : true => !c. */
static Inst *select_booleans(Folder *f, Inst *select)
{
    Inst *condition = inst_arg(select, 0), *x = inst_arg(select, 1), *y = inst_arg(select, 2);
    if (select->type != condition->type)
        return NULL;
    if ((y == condition || is_integer(y, 0)) && adds_no_poison(x, condition))
        return rewrite2(f, select, SpvOpLogicalAnd, condition, x);
    if ((x == condition || is_integer(x, -1)) && adds_no_poison(y, condition))
        return rewrite2(f, select, SpvOpLogicalOr, condition, y);
    if (is_integer(x, 0) && is_integer(y, -1))
        return rewrite1(f, select, SpvOpLogicalNot, condition);
    return NULL;
}

/* For integers, x == y ? x : y => y; and x < y ? x : y => min(x, y), if the comparison dies. */
static Inst *select_compared(Folder *f, Inst *select)
{
    const Inst *condition = inst_arg(select, 0);
    Inst *x = inst_arg(select, 1), *y = inst_arg(select, 2);
    Comparison comparison = comparison_of(condition->opcode);
    if (!comparison.holds || comparison.ordering == ORDERING_FLOAT)
        return NULL;
    if (inst_arg(condition, 0) == y && inst_arg(condition, 1) == x)
        comparison = comparison_swapped(comparison);
    else if (inst_arg(condition, 0) != x || inst_arg(condition, 1) != y)
        return NULL;
    if (comparison.ordering == ORDERING_EITHER)
        return comparison.holds == RELATION_EQUAL ? y : x;
    if (!is_used_only_by(condition, select) || !may_absorb(select, condition) || !has_glsl(f) ||
        may_be_legacy_shader(&f->legacy))
        return NULL;
    bool is_signed = comparison.ordering == ORDERING_SIGNED;
    enum GLSLstd450 least = is_signed ? GLSLstd450SMin : GLSLstd450UMin;
    enum GLSLstd450 most = is_signed ? GLSLstd450SMax : GLSLstd450UMax;
    return rewrite_glsl(f, select, comparison.holds & RELATION_LESS ? least : most,
                        ARGS(ID(x), ID(y)));
}

Inst *fold_select(Folder *f, Inst *select)
{
    /* Before legalization, the arms may differ from the result in layout or storage class. */
    if (inst_arg(select, 1)->type != select->type || inst_arg(select, 2)->type != select->type)
        return NULL;
    return FIRST_RULE(f, select, select_one_value, select_by_constant, simplify_condition,
                      select_twice, select_booleans, select_compared);
}

/* op(c ? a : b, k) => c ? op(a, k) : op(b, k), for constants a, b and k. */
Inst *fold_into_select(Folder *f, Inst *inst)
{
    Inst *values[2 + MAX_ARGUMENTS], *arms[2];
    uint32_t at = 0;
    if (inst->operand_count > COUNT_OF(values) || !type_is_numeric(inst->type) ||
        annotation_has_decorations(inst->annotations))
        return NULL;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if ((values[i] = inst_arg(inst, i)) && values[i]->opcode == SpvOpSelect)
            at = i;
    const Inst *select = values[at];
    Inst *condition = inst_arg(select, 0);
    uint32_t lanes = type_lanes(condition->type);
    bool fits = lanes == type_lanes(inst->type)
                    ? lanes == 1 || (inst_traits(inst) & TRAIT_LANEWISE)
                    : lanes == 1 && f->module->version >= SPIRV_VERSION(1, 4);
    if (!fits || !type_is_numeric(condition->type) || !inst_is_constant(inst_arg(select, 1)) ||
        !inst_is_constant(inst_arg(select, 2)))
        return NULL;
    for (uint32_t arm = 0; arm < 2; arm++) {
        values[at] = inst_arg(select, 1 + arm);
        if (!(arms[arm] = fold_evaluate(f, inst, values)))
            return NULL;
    }
    return rewrite_select(f, inst, condition, arms[0], arms[1]);
}
