/* Constants as flat lanes of bits, whatever instructions spell them. */
#pragma once

#include "ir/constant.h"
#include "ir/type.h"

#define UNDEFINED_LANE UINT32_MAX /* in an OpVectorShuffle */

/* A scalar, a vector, or a matrix column by column. */
typedef struct Value {
    uint32_t width; /* 1 for booleans */
    uint32_t count, rows;
    bool is_float;
    uint64_t lanes[MAX_LANES];
} Value;

static inline uint32_t lane_width(Inst *type)
{
    const Inst *scalar = type_scalar(type);
    return scalar->opcode == SpvOpTypeBool ? 1 : type_width(scalar);
}

/* A scalar or short vector of booleans, integers or IEEE floats. */
static inline bool type_is_numeric(Inst *type)
{
    return type_is_scalar(type_scalar(type)) && !type_is_unusual_vector(type) &&
           !(type->contents & CONTAINS_ENCODED_FLOAT) && lane_width(type) <= 64;
}

/* A part of a composite constant; a null or undefined constant stands for its own parts. */
const Inst *constant_part(const Inst *constant, uint32_t index);
/* A lane of a constant scalar or vector. Fails if the lane is OpUndef: were it read as zero here,
 * the device could still read it as something else wherever the constant stays in use. */
bool lane_bits(const Inst *constant, uint32_t lane, uint64_t *bits);
bool splat_bits(const Inst *constant, uint64_t *bits);

/* A constant scalar, or a constant vector of equal lanes. */
static inline bool match_splat(const Inst *value, uint64_t *bits)
{
    return inst_is_constant(value) && splat_bits(value, bits);
}

/* Sets all but the lanes; false if a Value cannot hold this type. */
bool value_shape(Inst *type, Value *value);
bool value_read(Inst *constant, Value *value); /* false if it is no constant of such a shape */
Inst *value_constant(Module *module, Inst *type, const uint64_t *lanes);
