/* What may run where the program would not have run it. Hoisting and if-conversion ask here, and
 * all that is not known to be harmless stays under its guard. */
#pragma once

#include "analysis/survey.h"

bool can_speculate(const Survey *survey, const Inst *inst);
