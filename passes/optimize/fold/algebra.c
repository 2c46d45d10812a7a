/* Identities that integers, bits and booleans share. */
#include "passes/optimize/fold/rules.h"

Inst *factor_out(Folder *f, Inst *inst, SpvOp inner)
{
    const Inst *left = match_operand(inst, 0, inner), *right = match_operand(inst, 1, inner);
    if (!left || !right || left == right || !is_used_only_by(left, inst) ||
        !is_used_only_by(right, inst) || left->block != inst->block || right->block != inst->block)
        return NULL;
    bool commutes = opcode_traits(inner) & TRAIT_COMMUTATIVE;
    for (uint32_t i = !commutes; i < 2; i++) {
        for (uint32_t k = !commutes; k < 2; k++) {
            if (inst_arg(left, i) != inst_arg(right, k))
                continue;
            Inst *rest = emit(f, inst, inst->opcode, inst->type,
                              ARGS(ID(inst_arg(left, !i)), ID(inst_arg(right, !k))));
            return rewrite2(f, inst, inner, rest, inst_arg(left, i));
        }
    }
    return NULL;
}

static bool has_operand(const Inst *inst, const Inst *value)
{
    return inst_arg(inst, 0) == value || inst_arg(inst, 1) == value;
}

static bool is_complement(const Inst *value, const Inst *of, const Lattice *lattice)
{
    return value->opcode == lattice->complement && inst_arg(value, 0) == of;
}

/* With & for the operation and | for its dual: x & ~x => 0, x & (x & y) => x & y,
 * x & (x | y) => x, x & (~x | y) => x & y. */
static Inst *absorb(Folder *f, Inst *inst, Inst *x, Inst *other, const Lattice *lattice)
{
    if (is_complement(other, x, lattice))
        return integer_like(f, inst, inst->opcode == lattice->meet ? 0 : UINT64_MAX);
    if (other->opcode != lattice->meet && other->opcode != lattice->join)
        return NULL;
    if (has_operand(other, x) && other->opcode != inst->opcode)
        return same_bits(f, inst, x);
    if (has_operand(other, x))
        return is_as_exact(other, inst) ? same_bits(f, inst, other) : NULL;
    for (uint32_t i = 0; other->opcode != inst->opcode && may_absorb(inst, other) && i < 2; i++)
        if (is_complement(inst_arg(other, i), x, lattice) ||
            is_complement(x, inst_arg(other, i), lattice))
            return rewrite2(f, inst, inst->opcode, x, inst_arg(other, !i));
    return NULL;
}

/* ~x & ~y => ~(x | y), if both complements die. */
static Inst *de_morgan(Folder *f, Inst *inst, SpvOp dual, SpvOp complement)
{
    const Inst *x = match_operand(inst, 0, complement), *y = match_operand(inst, 1, complement);
    if (!x || !y || !is_used_only_by(x, inst) || !is_used_only_by(y, inst))
        return NULL;
    Inst *joined = emit(f, inst, dual, inst->type, ARGS(ID(inst_arg(x, 0)), ID(inst_arg(y, 0))));
    return rewrite1(f, inst, complement, joined);
}

Inst *fold_lattice(Folder *f, Inst *inst, const Lattice *lattice)
{
    Inst *x = inst_arg(inst, 0), *y = inst_arg(inst, 1);
    bool meets = inst->opcode == lattice->meet;
    if (x == y || is_integer(y, meets ? -1 : 0))
        return same_bits(f, inst, x);
    if (is_integer(y, meets ? 0 : -1))
        return same_bits(f, inst, y);
    SpvOp dual = meets ? lattice->join : lattice->meet;
    Inst *result = absorb(f, inst, x, y, lattice);
    if (!result)
        result = absorb(f, inst, y, x, lattice);
    if (!result)
        result = de_morgan(f, inst, dual, lattice->complement);
    return result ? result : factor_out(f, inst, dual);
}
