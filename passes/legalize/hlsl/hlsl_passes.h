/* The legalization of what HLSL front ends emit. Each file says what its pass does. */
#pragma once

#include "passes/pass.h"

void legalize_hlsl(const PassRun *run);
void fix_interpolants(const PassRun *run);
void dedupe_interlocks(const PassRun *run);

/* Runs the optimizer as planned, but if resources lie in variables, then with the repairs and the
 * budget that --legalize-hlsl has for taking them out. */
void optimize_and_legalize(const PassRun *run, const OptimizePlan *plan);

/* These two run before any pass, on a module that verify_module has refused. */
void delete_unverified_dead_code(Module *module, const Options *options);
void mend_front_end_types(Module *module);
