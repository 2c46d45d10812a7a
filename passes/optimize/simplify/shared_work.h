/* Equal work that value numbering misses, because neither copy dominates the other. */
#pragma once

#include "passes/optimize/optimizer.h"

/* If `earlier` and the equal `inst` start the two arms of an if, moves `earlier` in front of the if
 * and returns true. `latest_stop` is as for hoist_invariant. */
bool hoist_from_both_arms(const Optimizer *o, Inst *earlier, const Inst *inst,
                          const Block *latest_stop);

/* The phi of an earlier if on the same condition that has the same value, or NULL. `equals` is a
 * memo for one walk. */
Inst *find_equal_phi(const Optimizer *o, Map *equals, const Inst *phi);
