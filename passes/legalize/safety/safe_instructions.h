/* What --graphics-robust-access need not clamp. */
#pragma once

#include "ir/ir.h"

/* Whether the instruction stays in bounds if each pointer that it is given does. False for all that
 * is not known to, so that an instruction of a new extension is refused, not let through. */
bool inst_stays_in_bounds(const Inst *inst);
