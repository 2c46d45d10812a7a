/* Runs one step of the optimizer: in a scope of the scratch arena, within Options.step_limit, and
 * followed by Options.after_step. The runner uses those two to find the step that broke a module.
 */
#pragma once

#include "passes/optimize/optimizer.h"

/* Returns whether it made work for the other steps. One that works on the whole module is given no
 * function. */
typedef bool Step(Optimizer *o, Function *function);

/* Past the limit, it does nothing and returns false. */
bool run_step(Optimizer *o, Function *function, Step *step, const char *name);
/* For a step without which the output would be invalid: the limit neither counts nor stops it. */
bool run_required_step(Optimizer *o, Function *function, Step *step, const char *name);
