/* What a load or a store does besides moving a value. */
#pragma once

#include "analysis/survey.h"
#include "ir/decorations.h"
#include "ir/traits.h"

/* Nothing, by its own operands and decorations; and its value has exactly the pointee's type. */
bool access_is_simple(const Inst *access);
/* Nothing at all: the memory too is neither volatile nor coherent, and is not a builtin that
 * changes by itself. Only such accesses are merged, forwarded or moved. */
bool access_is_plain(const Survey *survey, const Inst *access);

/* CONTAINS_VOLATILE and CONTAINS_COHERENT, of the members that a typed access chain passes. */
uint32_t chain_qualifiers(const Inst *chain);

/* The pointer, image or tensor that an instruction itself writes through, or NULL. */
Inst *written_operand(const Inst *inst);

bool read_has_effect(const Survey *survey, const Inst *inst); /* for has_effect */

/* Whether an instruction of any kind does something even if nothing uses its result. */
static inline bool has_effect(const Survey *survey, const Inst *inst)
{
    if (inst->opcode == SpvOpLoad || inst->opcode == SpvOpImageRead ||
        inst->opcode == SpvOpImageSparseRead)
        return read_has_effect(survey, inst);
    return (inst_traits(inst) & TRAIT_WRITES) || !decorations_allow(inst, EDIT_DELETE);
}
