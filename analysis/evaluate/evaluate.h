/* Constant evaluation: the value of an instruction whose operands are constants. The optimizer, the
 * passes on specialization constants and the runner all compute with it. Every function gives NULL
 * where SPIR-V leaves the result undefined or devices may differ, so that the instruction stays. */
#pragma once

#include "analysis/evaluate/float_mode.h"

#define MAX_ARGUMENTS 4 /* of an arithmetic instruction */
#define MAX_PATH 8      /* indices of a composite instruction that are followed */
#define MAX_LISTED 256  /* elements of an aggregate that one step makes anew */

/* What a type may hold if there are to be constants of it. */
#define PLAIN_CONTENTS \
    (CONTAINS_BOOL | CONTAINS_INT8 | CONTAINS_INT16 | CONTAINS_FLOAT16 | CONTAINS_MATRIX | \
     CONTAINS_ARRAY)

/* The index of the first operand that is a value. */
static inline uint32_t first_argument(const Inst *inst)
{
    return inst->opcode == SpvOpExtInst ? 2 : 0;
}

/* Whether it only copies, selects, takes apart or puts together values, which may be of any type.
 */
static inline bool opcode_moves_values(SpvOp opcode)
{
    return (opcode >= SpvOpVectorExtractDynamic && opcode <= SpvOpCopyObject) ||
           opcode == SpvOpCopyLogical || opcode == OP_IMAGE_CAST || opcode == SpvOpSelect;
}

/* The constant that `inst` would give if operand i were values[i]. values[i] is a constant for each
 * id operand but an extended instruction's set. */
Inst *evaluate_inst(Module *module, const FloatMode *floats, const Inst *inst, Inst *const *values);

/* An OpSpecConstantOp as the instruction that it names. The result shares its operands, and is only
 * for reading. */
static inline Inst spec_op_as_inst(const Inst *spec_op)
{
    return (Inst){.opcode = (uint16_t)inst_literal(spec_op, 0),
                  .type = spec_op->type,
                  .operands = spec_op->operands + 1,
                  .operand_count = spec_op->operand_count - 1};
}

/* The plain constant that an OpSpecConstantOp would give if its operand i were values[i]. */
Inst *evaluate_spec_op(Module *module, const FloatMode *floats, const Inst *spec_op,
                       Inst *const *values);

/* `opcode` of one or two constants (y may be NULL), with every float permission. */
Inst *evaluate_constants(Module *module, SpvOp opcode, Inst *type, Inst *x, Inst *y);

/* The same constant in a logically matching type. A constant may share its parts and so unfold
 * exponentially; this gives NULL once *budget parts have been made. */
Inst *retyped_constant(Module *module, Inst *constant, Inst *type, uint32_t *budget);
