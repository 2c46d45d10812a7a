/* Turns what is computed from frozen specialization constants into plain constants. */
#pragma once

#include "analysis/evaluate/float_mode.h"
#include "ir/walk.h"
#include "passes/pass.h"

/* Gives `global` the opcode and operands of a constant. It keeps its uses, name and decorations. */
void become_constant(Module *module, Inst *global, const Inst *constant);

/* The globals that a pass has made known, and the SpecId that each has its value from. */
typedef struct Frozen {
    InstList globals; /* each after its operands */
    Walk sources;
} Frozen;

Frozen nothing_frozen(Module *module);
/* Call it while the constant still has its SpecId. */
void note_frozen(Module *module, Frozen *frozen, Inst *constant);

/* Folds OpSpecConstantOp and OpSpecConstantComposite, and merges the constants and array types that
 * have become equal. Refuses if a workgroup would be empty, or if an array's new length is not
 * positive or does not suit the way it is used. */
void fold_derived_constants(const PassRun *run, Frozen frozen);
/* Its two halves. The first returns whether the second is needed. */
bool fold_derived_globals(Module *module, const FloatMode *floats, Frozen frozen);
void check_array_lengths(Module *module);
