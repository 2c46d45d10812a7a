/* Which pointers and images of a module lead to Coherent or Volatile memory. */
#pragma once

#include "ir/walk.h"

/* Gives each such value, as its number in the walk, CONTAINS_COHERENT and CONTAINS_VOLATILE. One
 * that may come from several places has the qualifiers of them all. Members inside the pointee are
 * not counted; its type tells of those. */
Walk trace_qualifiers(Module *module);
