/* Builds the arithmetic of a guard. What is computed from constants becomes a constant. With a
 * cursor that is in no block, the rest become OpSpecConstantOp, so that one guard serves both an
 * instruction and a specialization constant. */
#pragma once

#include "ir/builder.h"

/* A cursor for the guard of an instruction in a block, or of an OpSpecConstantOp. */
Builder builder_for_guard(Module *module, Inst *inst);
/* The instruction itself, or the one that an OpSpecConstantOp names. It is only for reading. */
Inst operation_of(const Inst *inst);

Inst *compute(Builder *b, SpvOp opcode, Inst *type, const Arg *args, uint32_t count);
Inst *compute2(Builder *b, SpvOp opcode, Inst *x, Inst *y); /* of the type of x */
Inst *compute_test(Builder *b, SpvOp comparison, Inst *x, Inst *y);
Inst *compute_select(Builder *b, Inst *condition, Inst *x, Inst *y);
/* GLSL.std.450, of the type of x. Only in a block. */
Inst *compute_glsl2(Builder *b, enum GLSLstd450 op, Inst *x, Inst *y);

/* These two edit an instruction or an OpSpecConstantOp. Operands count as in operation_of. */
void operation_set_arg(Inst *inst, uint32_t i, Inst *value);
void operation_rewrite(Module *module, Inst *inst, SpvOp opcode, const Arg *args, uint32_t count);
