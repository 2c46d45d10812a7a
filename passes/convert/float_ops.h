/* The float instructions whose precision can be lowered, by a decoration or by their type. */
#pragma once

#include "ir/type.h"

typedef enum FloatRole {
    FLOAT_ROLE_NONE,
    FLOAT_ROLE_COMPUTES, /* arithmetic that exists at every width */
    FLOAT_ROLE_CARRIES,  /* only moves floats about, as a phi or a shuffle does */
} FloatRole;

/* By its opcode, whatever its types are. */
FloatRole float_role(const Inst *inst);

/* A 32-bit float, or a vector or matrix of them. `type` may be NULL. */
static inline bool type_is_of_f32(const Inst *type)
{
    const Inst *scalar = type_float_of(type);
    return scalar && type_width(scalar) == 32;
}
