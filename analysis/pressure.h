/* Liveness, and an estimate of register pressure: how many 32-bit registers an invocation needs.
 *
 * A GPU divides one file of registers among the invocations that it runs side by side. The more
 * each needs at its worst point, the fewer there are to run while one waits for memory.
 *
 * A value counts as live from its definition to its last use in structured order, and to the end
 * of each loop that uses it without defining it. So it is also live in an arm that lies between,
 * as it is on a GPU, which runs both arms when invocations disagree. All of this needs cfg_require.
 */
#pragma once

#include "ir/cfg.h"

/* What it costs to hold a value. */
uint32_t value_registers(Inst *value);

/* Whether a value that is defined before `block` is still needed there. It looks at a few uses, and
 * takes a value with more to be needed. */
bool value_is_live_at(const Inst *value, const Block *block);

typedef struct Pressure {
    uint32_t *peaks; /* by a block's order: the most in that block, or in the loop that it heads */
    uint32_t outside_loops; /* the most in any block that is in no loop */
} Pressure;

/* One backward walk, which takes the notes. The result is in the scratch arena. */
Pressure estimate_pressure(Function *function);
