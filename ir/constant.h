/* Constants and OpUndef, which are interned. Specialization constants are not: each is its own
 * unknown value. A scalar's bits are its low `width` bits, with zeros above. */
#pragma once

#include "base/bits.h"
#include "ir/type.h"

Inst *const_scalar(Module *module, Inst *type, uint64_t bits); /* boolean, integer or float */
Inst *const_bool(Module *module, bool value);
Inst *const_u32(Module *module, uint32_t value);
Inst *const_f32(Module *module, float value);
Inst *const_splat(Module *module, Inst *type, uint64_t bits); /* a scalar, or in every lane */
Inst *const_zero(Module *module, Inst *type);                 /* OpConstantNull unless scalar */
/* OpSpecConstantComposite if a part is a specialization constant. */
Inst *const_composite(Module *module, Inst *type, Inst *const *parts, uint32_t count);

/* There are two undefined values of each type, and both are written as the same OpUndef.
 *
 * The input's OpUndef is some value of its type: `undef & 0` is 0. Poison is what a pass puts where
 * nothing is read, or where a variable has not been set. It spoils all that is computed from it, as
 * a shift by too much does, so any value at all may take its place. What is derived from an
 * undefined value, such as a part or a cast of it, must be of the same kind. */
Inst *const_undefined(Module *module, Inst *type, bool is_poison);

static inline Inst *const_poison(Module *module, Inst *type)
{
    return const_undefined(module, type, true);
}

static inline bool inst_is_poison(const Inst *inst)
{
    return inst->opcode == SpvOpUndef && inst->is_poison;
}

/* A known value. The parts of a composite one may still be OpUndef. */
static inline bool inst_is_constant(const Inst *inst)
{
    return (inst->opcode >= SpvOpConstantTrue && inst->opcode <= SpvOpConstantComposite) ||
           inst->opcode == SpvOpConstantNull || inst->opcode == SpvOpConstantCompositeReplicateEXT;
}

static inline bool inst_is_spec_constant(const Inst *inst)
{
    return (inst->opcode >= SpvOpSpecConstantTrue && inst->opcode <= SpvOpSpecConstantOp) ||
           inst->opcode == SpvOpSpecConstantCompositeReplicateEXT;
}

/* The value of a scalar constant, or the default of a scalar specialization constant. */
static inline uint64_t const_bits(const Inst *scalar)
{
    if (scalar->opcode != SpvOpConstant && scalar->opcode != SpvOpSpecConstant)
        return scalar->opcode == SpvOpConstantTrue || scalar->opcode == SpvOpSpecConstantTrue;
    uint64_t high = scalar->operand_count > 1 ? inst_literal(scalar, 1) : 0;
    return (high << 32 | inst_literal(scalar, 0)) & low_bits(type_width(scalar->type));
}

bool const_as_any_index(const Inst *constant, uint32_t *index); /* for const_as_index */

/* Whether `inst` is a known integer from 0 to UINT32_MAX. */
static inline bool const_as_index(const Inst *inst, uint32_t *index)
{
    if (inst->opcode != SpvOpConstant && inst->opcode != SpvOpConstantNull)
        return false;
    /* Nearly every index is one word below 128, which is the same number in any integer type. */
    if (inst->operand_count == 1 && inst_literal(inst, 0) <= INT8_MAX &&
        inst->type->opcode == SpvOpTypeInt) {
        *index = inst_literal(inst, 0);
        return true;
    }
    return const_as_any_index(inst, index);
}

/* A part of a constant, OpSpecConstantComposite or OpUndef; NULL for anything else. */
Inst *const_element(Module *module, Inst *composite, uint32_t index);
