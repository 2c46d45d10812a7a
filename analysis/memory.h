/* What a load or a store does besides moving a value. */
#pragma once

#include "analysis/survey.h"

/* Nothing, by its own operands and decorations; and its value has exactly the pointee's type. */
bool access_is_simple(const Inst *access);
/* Nothing at all: the memory too is neither volatile nor coherent, and is not a builtin that
 * changes by itself. Only such accesses are merged, forwarded or moved. */
bool access_is_plain(const Survey *survey, const Inst *access);

/* CONTAINS_VOLATILE and CONTAINS_COHERENT, of the members that a typed access chain passes. */
uint32_t chain_qualifiers(const Inst *chain);

/* Whether an instruction of any kind does something even if nothing uses its result. */
bool has_effect(const Survey *survey, const Inst *inst);
