/* The parts of --remove-undef that find the variables which may be read before they are written,
 * and zero them. */
#pragma once

#include "analysis/interface.h"
#include "ir/builder.h"

void zero_unset_locals(Function *function); /* unset_locals.c */
void zero_unset_globals(Module *module);    /* unset_globals.c: Private and Output */

/* --- zero_variables.c --- */

typedef VEC(VariablePart) PartList;

/* False for ray queries and hit objects, which their own instructions set up. */
bool type_holds_values(Inst *type);
/* Gives a variable a null initializer, if its type allows one. */
bool try_null_initializer(Module *module, Inst *variable);
/* Stores zeros in each part, with a loop for an array that needs one. */
void zero_at_start(Function *function, const PartList *parts);
