/* What the rules for float arithmetic share. Each rule asks for the permissions without which it
 * would change a result; one that combines two instructions asks both. No rule forms Fma. */
#pragma once

#include <math.h>

#include "passes/optimize/fold/rules.h"

static inline bool is_product(const Inst *inst)
{
    return inst->opcode == SpvOpFMul || inst->opcode == SpvOpVectorTimesScalar;
}

static inline bool is_sum(const Inst *inst)
{
    return inst->opcode == SpvOpFAdd || inst->opcode == SpvOpFSub;
}

static inline Inst *negated_constant(Folder *f, Inst *value)
{
    return evaluate_constants(f->module, SpvOpFNegate, value->type, value, NULL);
}

/* c - x, among the sums with a constant. */
static inline bool negates_unknown(const Inst *sum)
{
    return sum->opcode == SpvOpFSub && inst_is_constant(inst_arg(sum, 0));
}

/* Whether `inner` dies with `user`, and may be rearranged with it. */
static inline bool may_rearrange(const Folder *f, const Inst *user, const Inst *inner)
{
    return inner->block == user->block && inst_has_one_use(inner) && may_absorb(user, inner) &&
           fp_may_merge(f, user, inner, FP_REASSOCIATE);
}

/* The largest size among a constant's lanes. */
static inline double magnitude(Inst *constant)
{
    Value value;
    double most = 0;
    for (uint32_t i = 0, count = value_read(constant, &value) ? value.count : 0; i < count; i++) {
        double size = fabs(float_value(value.lanes[i], value.width));
        most = size > most ? size : most;
    }
    return most;
}

/* A relaxed instruction need only hold sizes from 2^-14 to below 2^14, so a new constant could
 * overflow or vanish. */
static inline bool suits_precision(const Inst *inst, Inst *constant)
{
    if (!constant || !(inst->flags & INST_RELAXED_PRECISION))
        return constant;
    Value value;
    for (uint32_t i = 0, count = value_read(constant, &value) ? value.count : 0; i < count; i++) {
        double size = fabs(float_value(value.lanes[i], value.width));
        if (size != 0 && (size < 0x1p-14 || size >= 0x1p14))
            return false;
    }
    return true;
}
