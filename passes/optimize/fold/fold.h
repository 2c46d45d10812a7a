/* Constant evaluation and algebraic rules, one instruction at a time. Phis, branches, memory and
 * access chains are the simplifier's own. Folding begins no walk and edits no edge. */
#pragma once

#include "analysis/evaluate/evaluate.h"
#include "analysis/legacy.h"
#include "analysis/value_ranges.h"
#include "ir/builder.h"
#include "ir/constant.h"

typedef struct Folder {
    Module *module;
    FloatMode floats;
    bool has_long_vectors; /* the capability for them */
    ValueRanges ranges;    /* the caller's walk fills them in */
    LegacyFit legacy;
} Folder;

/* Reads the entry points' modes and outputs, so do it once for a module. */
void folder_init(Folder *folder, Module *module, bool strict_float);

/* Whether `value` may stand in for `undef`. Anything may for poison. The input's OpUndef must not
 * become poison, which any computed value could be (see ir/constant.h). */
static inline bool may_replace_undef(const Inst *undef, const Inst *value)
{
    return inst_is_poison(undef) ||
           (undef->opcode == SpvOpUndef && inst_is_constant(value) && !value->is_poison);
}

/* Returns NULL if no rule applies; `inst` if a rule rewrote it in place, keeping its value; or else
 * a value of the same type that dominates it and may replace it. A rule may put new instructions
 * directly before `inst`. The caller folds those and a rewritten `inst` again, so each rule must
 * shrink or canonicalize. It deletes nothing: the caller does, and carries NonUniform over.
 * Many rules ask whether an operand has other users, so dead code left standing hides them. */
Inst *fold_inst(Folder *folder, Inst *inst);

static inline Inst *fold_evaluate(Folder *folder, const Inst *inst, Inst *const *values)
{
    return evaluate_inst(folder->module, &folder->floats, inst, values);
}
