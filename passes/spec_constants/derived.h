/* Turns what is computed from frozen specialization constants into plain constants. */
#pragma once

#include "analysis/evaluate/float_mode.h"
#include "passes/pass.h"

/* Gives `global` the opcode and operands of a constant. It keeps its uses, name and decorations. */
void become_constant(Module *module, Inst *global, const Inst *constant);

/* Folds OpSpecConstantOp and OpSpecConstantComposite, and merges the constants and array types that
 * have become equal. Refuses if an array's new length does not suit the way it is used. */
void fold_derived_constants(const PassRun *run);
/* Its two halves. The first returns whether the second is needed. */
bool fold_derived_globals(Module *module, const FloatMode *floats);
void check_array_lengths(Module *module);
