/* Does one instruction always run before another? Between blocks the dominator tree tells. Within
 * one, a search for each question would be quadratic, so a block is numbered when it is first asked
 * about. */
#pragma once

#include "ir/walk.h"

/* Whether every path to `later` passes `earlier`; false if no path leads there. The function must
 * have had cfg_require. The numbers are notes of `positions`, and while that walk lasts,
 * instructions may be deleted, but none that is asked about may be added or moved. */
bool always_precedes(Walk positions, const Inst *earlier, const Inst *later);
