#include "analysis/speculation.h"

#include "analysis/memory.h"
#include "analysis/pointers.h"
#include "base/bits.h"
#include "ir/builtin.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/traits.h"
#include "ir/type.h"

static bool input_is_always_readable(const Survey *survey, const Inst *variable)
{
    uint32_t builtin = 0;
    if (decoration_value(variable, SpvDecorationBuiltIn, &builtin))
        return builtin_is_always_readable(builtin);
    /* An array of a patch's vertices is declared for the largest patch, not for the real one. */
    return !type_is_array(type_pointee(variable->type)) ||
           !(word_list_has(&survey->stages, SpvExecutionModelTessellationControl) ||
             word_list_has(&survey->stages, SpvExecutionModelTessellationEvaluation));
}

/* A whole variable, or a part of one that constants select, in memory that is always there. Any
 * buffer may be shorter than its type. */
static bool is_always_readable(const Survey *survey, const Inst *pointer)
{
    if (inst_is_access_chain(pointer) && chain_is_static(pointer))
        pointer = inst_arg(pointer, 0);
    if (pointer->opcode != SpvOpVariable)
        return false;
    switch (variable_storage(pointer)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassPushConstant:
        return true;
    case SpvStorageClassInput:
        return input_is_always_readable(survey, pointer);
    default:
        return false;
    }
}

static bool is_safe_divisor(const Inst *divisor)
{
    if (divisor->opcode != SpvOpConstant)
        return false;
    uint64_t all_ones = low_bits(type_width(divisor->type));
    return const_bits(divisor) != 0 && const_bits(divisor) != all_ones;
}

bool is_fixed_load(const Survey *survey, const Inst *inst)
{
    if (inst->opcode != SpvOpLoad || (inst->type->contents & CONTAINS_HANDLE))
        return false;
    const Inst *pointer = inst_arg(inst, 0);
    if (inst_is_access_chain(pointer) && chain_is_static(pointer))
        pointer = inst_arg(pointer, 0);
    return pointer->opcode == SpvOpVariable &&
           memory_is_constant(pointer, variable_storage(pointer)) &&
           edit_is_allowed(inst, EDIT_MOVE) && access_is_plain(survey, inst);
}

bool can_speculate(const Survey *survey, const Inst *inst)
{
    if (!edit_is_allowed(inst, EDIT_MOVE))
        return false;
    switch (inst->opcode) {
    case SpvOpPhi:
    case SpvOpSampledImage:
        return false;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return chain_is_static(inst);
    case SpvOpLoad:
        return is_always_readable(survey, inst_arg(inst, 0)) && access_is_plain(survey, inst);
    default:
        if (opcode_divides_integers(inst->opcode))
            return is_safe_divisor(inst_arg(inst, 1));
        return !(inst_traits(inst) & TRAITS_UNKNOWN) && !inst_is_variable(inst) && inst->type &&
               !(inst->type->contents & CONTAINS_OTHER);
    }
}
