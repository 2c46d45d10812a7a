/* What lies behind a call's pointer arguments. Front ends pass even plain values that way: they
 * copy each into a temporary variable, and back again after the call if the parameter is `inout`.
 */
#pragma once

#include "passes/optimize/optimizer.h"

/* How a pointer and all that are derived from it are used. */
typedef enum Usage {
    USAGE_UNKNOWN,
    USAGE_READ,
    USAGE_WRITTEN,
    USAGE_ESCAPES, /* it is used for more than loads and stores */
} Usage;

/* `usages` remembers the answers. */
Usage pointer_usage(Module *module, Map *usages, Inst *pointer);

/* The constant that the variable in this operand of a call holds, or NULL. */
Inst *constant_behind(const Operand *argument);

/* For a call that is being inlined: passes wide aggregates themselves, instead of copies. */
void pass_in_place(Module *module, Map *usages, Inst *call);
