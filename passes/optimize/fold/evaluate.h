/* The evaluators' view of constants: flat lanes of bits. An evaluator returns false where SPIR-V
 * leaves the result undefined or devices may differ, so that the instruction stays. */
#pragma once

#include "passes/optimize/fold/float_mode.h"
#include "passes/optimize/fold/number.h"

#define MAX_LANES 16
#define MAX_ARGUMENTS 4
#define MAX_LISTED 256 /* elements of an aggregate that one rule makes anew */

/* A scalar, a vector, or a matrix column by column. */
typedef struct Value {
    uint32_t width; /* 1 for booleans */
    uint32_t count, rows;
    bool is_float;
    uint64_t lanes[MAX_LANES];
} Value;

typedef struct Operation {
    SpvOp opcode;
    enum GLSLstd450 glsl; /* for OpExtInst */
    uint32_t permissions;
    uint32_t argument_count;
    Value arguments[MAX_ARGUMENTS];
} Operation;

/* One lane of each argument; a scalar argument serves every lane. */
typedef struct Scalars {
    uint64_t bits[MAX_ARGUMENTS];
    uint32_t width; /* the first argument's */
    uint32_t result_width;
} Scalars;

bool value_read(Inst *constant, Value *value); /* false if it is no constant of such a shape */
Inst *value_constant(Module *module, Inst *type, const uint64_t *lanes);

/* `opcode` of one or two constants (y may be NULL), with every float permission; or NULL. */
Inst *evaluate_constants(Folder *f, SpvOp opcode, Inst *type, Inst *x, Inst *y);

/* For operations whose first argument is an integer or a boolean, or is a float. */
bool evaluate_integer_lane(const Operation *op, const Scalars *in, uint64_t *out);
bool evaluate_float_lane(const Operation *op, const Scalars *in, uint64_t *out);
/* Operations that mix lanes. `result` comes with its shape. */
bool mixes_lanes(const Operation *op);
bool evaluate_across_lanes(const Operation *op, Value *result);
/* The same constant in a logically matching type. A constant may share its parts and so unfold
 * exponentially; this gives NULL once *budget parts have been made. */
Inst *retyped_constant(Folder *f, Inst *constant, Inst *type, uint32_t *budget);
/* Composite instructions and OpSelect. */
Inst *evaluate_composite(Folder *f, const Inst *inst, Inst *const *values);
