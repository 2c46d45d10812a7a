/* Comparisons. Every rule here is exact for NaNs too: x != x is how shaders look for one. */
#include "analysis/evaluate/relation.h"
#include "ir/annotation.h"
#include "passes/optimize/fold/rules.h"

/* The result, if the comparison holds for all of these outcomes or for none. */
static Inst *decide(Folder *f, const Inst *compare, uint32_t outcomes)
{
    uint32_t holds = comparison_of(compare->opcode).holds & outcomes;
    return holds == outcomes || !holds ? integer_like(f, compare, holds != 0) : NULL;
}

/* x < x => false; for floats, only what a NaN would not change. */
static Inst *compare_with_itself(Folder *f, Inst *compare)
{
    if (inst_arg(compare, 0) != inst_arg(compare, 1))
        return NULL;
    return decide(f, compare,
                  comparison_outcomes(comparison_of(compare->opcode)) & ~RELATION_UNEQUAL);
}

/* x < y => true or false, if their ranges decide it. */
static Inst *compare_ranges(Folder *f, Inst *compare)
{
    return decide(f, compare,
                  integer_outcomes(f, compare, inst_arg(compare, 0), inst_arg(compare, 1),
                                   comparison_of(compare->opcode).ordering));
}

/* x + a == b => x == b - a, x ^ a == b => x == b ^ a, and x - y == 0 => x == y, if x + a dies. */
static Inst *solve_equation(Folder *f, Inst *compare)
{
    const Inst *left = inst_arg(compare, 0);
    Inst *right = inst_arg(compare, 1);
    SpvOp inverse = left->opcode == SpvOpIAdd         ? SpvOpISub
                    : left->opcode == SpvOpISub       ? SpvOpIAdd
                    : left->opcode == SpvOpBitwiseXor ? SpvOpBitwiseXor
                                                      : SpvOpNop;
    if (inverse == SpvOpNop || comparison_of(compare->opcode).ordering != ORDERING_EITHER ||
        !inst_is_constant(right) || !is_used_only_by(left, compare) ||
        ((left->flags | compare->flags) & INST_RELAXED_PRECISION))
        return NULL;
    Inst *solution =
        left->opcode != SpvOpIAdd && is_integer(right, 0)
            ? inst_arg(left, 1)
            : evaluate_constants(f->module, inverse, left->type, right, inst_arg(left, 1));
    return solution ? rewrite2(f, compare, compare->opcode, inst_arg(left, 0), solution) : NULL;
}

/* -x < c => x > -c, and -x < -y => x > y. */
static Inst *compare_negation(Folder *f, Inst *compare)
{
    const Inst *left = match_float_negation(f, compare, 0);
    Inst *right = inst_arg(compare, 1);
    if (!left)
        return NULL;
    right = match_float_negation(f, compare, 1)
                ? inst_arg(right, 0)
                : evaluate_constants(f->module, SpvOpFNegate, right->type, right, NULL);
    SpvOp swapped = comparison_opcode(comparison_swapped(comparison_of(compare->opcode)));
    return right ? rewrite2(f, compare, swapped, inst_arg(left, 0), right) : NULL;
}

Inst *fold_comparison(Folder *f, Inst *compare)
{
    if (comparison_of(compare->opcode).ordering == ORDERING_FLOAT)
        return FIRST_RULE(f, compare, compare_with_itself, compare_negation);
    return FIRST_RULE(f, compare, compare_with_itself, compare_ranges, solve_equation);
}

/* x < y || x == y => x <= y, and any other two comparisons of the same operands. */
Inst *fold_joined_comparisons(Folder *f, Inst *join)
{
    const Inst *left = inst_arg(join, 0), *right = inst_arg(join, 1);
    Comparison a = comparison_of(left->opcode), b = comparison_of(right->opcode);
    if (!a.holds || !b.holds || !may_absorb(join, left) || !may_absorb(join, right))
        return NULL;
    Inst *x = inst_arg(left, 0), *y = inst_arg(left, 1);
    if (inst_arg(right, 0) == y && inst_arg(right, 1) == x)
        b = comparison_swapped(b);
    else if (inst_arg(right, 0) != x || inst_arg(right, 1) != y)
        return NULL;
    if (a.ordering == ORDERING_EITHER)
        a.ordering = b.ordering;
    if ((b.ordering != a.ordering && b.ordering != ORDERING_EITHER) ||
        annotation_has_decorations(left->annotations) ||
        annotation_has_decorations(right->annotations))
        return NULL;
    a.holds = join->opcode == SpvOpLogicalAnd ? a.holds & b.holds : a.holds | b.holds;
    if (a.holds == 0 || a.holds == comparison_outcomes(a))
        return integer_like(f, join, a.holds != 0);
    SpvOp opcode = comparison_opcode(a);
    return opcode == SpvOpNop ? NULL : rewrite2(f, join, opcode, x, y);
}
