/* Boolean operations. */
#include "analysis/evaluate/relation.h"
#include "ir/annotation.h"
#include "passes/optimize/fold/rules.h"

static const Lattice booleans = {SpvOpLogicalAnd, SpvOpLogicalOr, SpvOpLogicalNot};

static SpvOp opposite_opcode(SpvOp opcode)
{
    if (opcode == SpvOpLogicalEqual || opcode == SpvOpLogicalNotEqual)
        return opcode == SpvOpLogicalEqual ? SpvOpLogicalNotEqual : SpvOpLogicalEqual;
    Comparison comparison = comparison_of(opcode);
    return comparison.holds ? comparison_opcode(comparison_negated(comparison)) : SpvOpNop;
}

/* !!x => x, and !(x < y) => x >= y if the comparison dies. Ordered becomes unordered. */
Inst *fold_logical_not(Folder *f, Inst *inst)
{
    const Inst *inner = inst_arg(inst, 0);
    if (inner->opcode == SpvOpLogicalNot)
        return inst_arg(inner, 0);
    SpvOp opposite = opposite_opcode(inner->opcode);
    if (opposite == SpvOpNop || !is_used_only_by(inner, inst) || !may_absorb(inst, inner) ||
        annotation_has_decorations(inner->annotations))
        return NULL;
    inst->flags |= inner->flags & INST_NO_CONTRACTION;
    return rewrite2(f, inst, opposite, inst_arg(inner, 0), inst_arg(inner, 1));
}

static Inst *logical_identities(Folder *f, Inst *inst)
{
    return fold_lattice(f, inst, &booleans);
}

Inst *fold_logical(Folder *f, Inst *inst)
{
    return FIRST_RULE(f, inst, logical_identities, fold_joined_comparisons);
}

/* x == true => x, x == false => !x, x == x => true, !x == y => x != y. */
Inst *fold_logical_equal(Folder *f, Inst *inst)
{
    Inst *x = inst_arg(inst, 0), *y = inst_arg(inst, 1);
    bool equal = inst->opcode == SpvOpLogicalEqual;
    uint64_t known;
    if (x == y)
        return integer_like(f, inst, equal);
    if (match_splat(y, &known))
        return known == equal ? x : rewrite1(f, inst, SpvOpLogicalNot, x);
    if (x->opcode == SpvOpLogicalNot)
        return rewrite2(f, inst, opposite_opcode(inst->opcode), inst_arg(x, 0), y);
    if (y->opcode == SpvOpLogicalNot)
        return rewrite2(f, inst, opposite_opcode(inst->opcode), x, inst_arg(y, 0));
    return NULL;
}

/* all(splat(x)) => x, and all(construct(x, y)) => x && y. */
Inst *fold_any_all(Folder *f, Inst *inst)
{
    Inst *vector = inst_arg(inst, 0), *scalar = splat_scalar(f, vector);
    if (scalar)
        return scalar;
    if (vector->opcode != SpvOpCompositeConstruct || type_lanes(vector->type) != 2 ||
        vector->operand_count != 2)
        return NULL;
    return rewrite2(f, inst, inst->opcode == SpvOpAll ? SpvOpLogicalAnd : SpvOpLogicalOr,
                    inst_arg(vector, 0), inst_arg(vector, 1));
}
