/* Private to the evaluator: an operation on unpacked constants, and the functions that compute it.
 * Each returns false where SPIR-V leaves the result undefined or devices may differ. */
#pragma once

#include "analysis/evaluate/evaluate.h"
#include "analysis/evaluate/lanes.h"
#include "analysis/evaluate/number.h"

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

/* For operations whose first argument is an integer or a boolean, or is a float. */
bool evaluate_integer_lane(const Operation *op, const Scalars *in, uint64_t *out);
bool evaluate_float_lane(const Operation *op, const Scalars *in, uint64_t *out);
/* Operations that mix lanes. `result` comes with its shape. */
bool mixes_lanes(const Operation *op);
bool evaluate_across_lanes(const Operation *op, Value *result);
/* For opcodes that move values. */
Inst *evaluate_composite(Module *module, const Inst *inst, Inst *const *values);
