/* What may run where the program would not have run it. Hoisting and if-conversion ask here, and
 * all that is not known to be harmless stays under its guard. */
#pragma once

#include "analysis/survey.h"

bool can_speculate(const Survey *survey, const Inst *inst);

/* A load of one constant place in memory that cannot change. It may move to wherever it would have
 * run anyway. With a variable index it could not: that may have to be uniform where it is used. */
bool is_fixed_load(const Survey *survey, const Inst *inst);
