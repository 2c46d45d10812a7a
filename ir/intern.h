/* One instruction for each distinct type and constant. */
#pragma once

#include "ir/ir.h"

/* Finds or adds the global with these parts. `variant` is a type's ArrayStride, a value's
 * is_poison, or 0. */
Inst *intern(Module *module, SpvOp opcode, Inst *type, const Arg *args, uint32_t count,
             uint32_t variant);
/* The same, but it makes nothing: NULL if the module has no such global. */
Inst *intern_find(const Module *module, SpvOp opcode, const Inst *type, const Arg *args,
                  uint32_t count, uint32_t variant);
/* Enters an existing global, unless an equal one is there: that one is then returned. */
Inst *intern_inst(Module *module, Inst *inst);

bool inst_can_be_interned(const Inst *inst);
/* Replaces a global by its equal, which takes over its name. */
void intern_merge(Module *module, Inst *duplicate, Inst *kept);

/* Call after editing types or constants, or replacing what they refer to. It merges those that
 * have become equal, in every instruction's type too, and renews the types' summaries. */
void module_reintern(Module *module);
/* The same, if all that has happened is that these specialization constants have become plain ones.
 * Each must be listed after its operands. Unless a type depends on one, this looks at no others. */
void intern_new_constants(Module *module, InstList constants);
