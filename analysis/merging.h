/* What may go through an OpPhi or an OpSelect. Every pass that makes one asks here. */
#pragma once

#include "ir/ir.h"

/* Whether the type allows it. Handles and logical pointers do not, nor do 8- and 16-bit types that
 * the module may only store. */
bool type_can_merge(const Module *module, const Inst *type);

/* Whether this very value does. Some have a type that allows it, and would still lose something. */
bool value_can_merge(const Module *module, const Inst *value);

/* A logical pointer that is chosen at run time. A valid module that has one also has the capability
 * for a phi of it. */
bool is_variable_pointer(const Inst *value);
