/* Keeps source variables visible as their memory is split and promoted. */
#pragma once

#include "base/map.h"
#include "ir/ir.h"

/* Each local variable's first DebugDeclare. Empty for a module without debug information. */
Map find_declares(Function *function);

/* Declares `part` as element `index` of what `declare` describes, right after it. */
Inst *declare_part(Module *module, Inst *declare, Inst *part, uint32_t index);

/* A DebugValue that says that the declared variable has this value from `cause` on. */
Inst *value_record(Module *module, const Inst *declare, Inst *value, const Inst *cause);
/* The same for a part of the declared variable that never gets a variable of its own. */
Inst *part_value_record(Module *module, const Inst *declare, Inst *value, uint32_t index);
