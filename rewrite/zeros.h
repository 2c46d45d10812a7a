/* The zero of any type that has one, and zeros in place of OpUndef. */
#pragma once

#include "ir/builder.h"

/* Whether the type holds only numbers, booleans and physical pointers, and has a size. */
bool type_has_zero(const Inst *type);
/* Whether OpConstantNull may spell that zero. It may not for a physical pointer, nor for the 8- and
 * 16-bit types that a module can only store. */
bool type_has_null_constant(const Module *module, const Inst *type);

/* A constant, or else code at the cursor that makes the zero. NULL if the type has none, or is an
 * aggregate without a null constant that has too many parts to put together. */
Inst *build_zero(Builder *b, Inst *type);
/* Ends the cursor's block with a return of zero or of nothing. Refuses if there is no such zero. */
void build_zero_return(Builder *b);

/* Replaces every OpUndef that a zero can stand for. Returns one that is still in use, or NULL. */
Inst *replace_undefs(Module *module);
