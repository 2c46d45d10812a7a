/* Questions and small edits that several stages need. */
#include "base/bits.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/memory.h"

enum {
    GROWTH_ALLOWANCE = 60000,
    GROWTH_PER_INSTRUCTION = 8,
};

size_t block_size(const Block *block)
{
    size_t size = 0;
    EACH_INST(inst, block)
        size++;
    return size;
}

size_t function_size(const Function *function)
{
    size_t size = 0;
    EACH_BLOCK(block, function)
        size += block_size(block);
    return size;
}

InstList local_variables(const Function *function)
{
    InstList variables = {0};
    for (Inst *inst = function->first->first; inst_is_variable(inst); inst = inst->next) {
        if (inst->opcode == SpvOpVariable)
            VEC_PUSH(function->module->scratch, variables, inst);
    }
    return variables;
}

/* Few modules use up the fixed allowance, so only they are measured. */
bool may_grow(Optimizer *o, size_t count)
{
    if (o->growth + count > GROWTH_ALLOWANCE && !o->growth_limit) {
        size_t size = 0;
        EACH_FUNCTION(function, o->module)
            size += function_size(function);
        size_t original = size > o->growth ? size - o->growth : 0;
        o->growth_limit = GROWTH_ALLOWANCE + GROWTH_PER_INSTRUCTION * original;
    }
    if (o->growth_limit && o->growth + count > o->growth_limit)
        return false;
    o->growth += count;
    return true;
}

bool type_can_merge(const Module *module, const Inst *type)
{
    return !(type->contents & (CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER | CONTAINS_OBJECT)) &&
           !type_is_storage_only(module, type);
}

bool forbids_phi(const Optimizer *o, const Inst *type)
{
    return type_is_storage_only(o->module, type) ||
           ((type->contents & CONTAINS_HANDLE) && o->plan.goal != GOAL_LEGALITY);
}

/* A whole variable, or a part of one that constants select, in memory that is always there. */
static bool is_always_in_bounds(const Inst *pointer)
{
    if (inst_is_access_chain(pointer)) {
        const Inst *base = inst_arg(pointer, 0);
        if (base->opcode != SpvOpVariable || !chain_is_static(pointer))
            return false;
        pointer = base;
    }
    if (pointer->opcode != SpvOpVariable)
        return false;
    SpvStorageClass storage = variable_storage(pointer);
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassInput || storage == SpvStorageClassPushConstant;
}

static bool is_safe_divisor(const Inst *divisor)
{
    if (divisor->opcode != SpvOpConstant)
        return false;
    uint64_t all_ones = low_bits(type_width(divisor->type));
    return const_bits(divisor) != 0 && const_bits(divisor) != all_ones;
}

bool can_speculate(const Optimizer *o, const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpPhi:
    case SpvOpSampledImage:
        return false;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return chain_is_static(inst);
    case SpvOpLoad:
        return is_always_in_bounds(inst_arg(inst, 0)) && access_is_plain(o, inst);
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
        return is_safe_divisor(inst_arg(inst, 1));
    default:
        return !(inst_traits(inst) & TRAITS_UNKNOWN) && !inst_is_variable(inst) && inst->type &&
               !(inst->type->contents & CONTAINS_OTHER);
    }
}

/* The guard that it leaves behind may have been what kept it from wrapping. */
void speculate(Inst *inst, Inst *before)
{
    inst->flags &= (uint16_t) ~(INST_NO_SIGNED_WRAP | INST_NO_UNSIGNED_WRAP);
    inst_insert(before->block, before, inst);
}
