/* Constants and OpUndef, which are interned. Specialization constants are not: each is its own
 * unknown value. A scalar's bits are its low `width` bits, with zeros above. */
#pragma once

#include "ir/ir.h"

Inst *const_scalar(Module *module, Inst *type, uint64_t bits); /* boolean, integer or float */
Inst *const_bool(Module *module, bool value);
Inst *const_u32(Module *module, uint32_t value);
Inst *const_f32(Module *module, float value);
Inst *const_splat(Module *module, Inst *type, uint64_t bits); /* a scalar, or in every lane */
Inst *const_zero(Module *module, Inst *type);                 /* OpConstantNull unless scalar */
Inst *const_undef(Module *module, Inst *type);
/* OpSpecConstantComposite if a part is a specialization constant. */
Inst *const_composite(Module *module, Inst *type, Inst *const *parts, uint32_t count);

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
uint64_t const_bits(const Inst *scalar);
/* Whether `inst` is a known integer from 0 to UINT32_MAX. */
bool const_as_index(const Inst *inst, uint32_t *index);
/* A part of a constant, OpSpecConstantComposite or OpUndef; NULL for anything else. */
Inst *const_element(Module *module, Inst *composite, uint32_t index);
