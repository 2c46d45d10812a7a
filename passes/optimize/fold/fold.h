/* Constant evaluation and algebraic rules, one instruction at a time. Phis, branches, memory and
 * access chains are the simplifier's own. Folding takes no stamp and edits no edge. */
#pragma once

#include "ir/builder.h"

typedef struct Folder {
    Module *module;
    Builder builder;     /* fold_inst puts it before the instruction */
    uint32_t fp_allowed; /* what the options and the module's execution modes permit of floats */
} Folder;

void folder_init(Folder *folder, Module *module, bool strict_float);

/* Returns NULL if no rule applies; `inst` if a rule rewrote it in place, keeping its value; or else
 * a value of the same type that dominates it and may replace it. A rule may put new instructions
 * directly before `inst`. The caller folds those and a rewritten `inst` again, so each rule must
 * shrink or canonicalize. It deletes nothing: the caller does, and carries NonUniform over. */
Inst *fold_inst(Folder *folder, Inst *inst);

/* The constant that `inst` would give if operand i were values[i], or NULL if that is unknown or
 * undefined. values[i] is a constant for each id operand but an extended instruction's set. */
Inst *fold_evaluate(Folder *folder, const Inst *inst, Inst *const *values);
