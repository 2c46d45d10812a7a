/* Questions about variables. */
#pragma once

#include "ir/ir.h"

/* What a variable holds, typed or untyped; NULL for an untyped one that does not say. */
Inst *variable_data_type(const Inst *variable);
bool inst_is_variable_in(const Inst *inst, SpvStorageClass storage);
InstList variables_in(Module *module, SpvStorageClass storage); /* in the scratch arena */

/* Whether a variable does something by being in an interface, or by being read at all, whatever
 * becomes of its value. */
bool variable_acts_unused(const Module *module, const Inst *variable);

/* Whether all of an entry point's Workgroup blocks are views of one storage. */
bool workgroup_blocks_overlap(const Module *module);

/* A function's typed variables, in the scratch arena. */
InstList local_variables(const Function *function);
