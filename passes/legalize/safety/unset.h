/* The parts of --remove-undef that find the variables which may be read before they are written. */
#pragma once

#include "ir/builder.h"

void zero_unset_locals(Function *function); /* unset_locals.c */
void zero_unset_globals(Module *module);    /* unset_globals.c: Private and Output */

/* remove_undef.c. Gives a variable a null initializer, if its type allows one. */
bool try_null_initializer(Module *module, Inst *variable);
/* Stores zeros in all that lies behind a pointer, with a loop for an array that needs one. */
void build_zero_stores(Builder *b, Inst *pointer);
