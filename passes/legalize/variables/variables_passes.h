/* The legalizations of Private, Workgroup and Function variables. Each file says what its pass
 * does. */
#pragma once

#include "passes/pass.h"

void module_vars_to_params(const PassRun *run);
bool module_vars_to_params_accepts(const char *argument);
void pack_workgroup_vars(const PassRun *run);
void promote_initializers(const PassRun *run);

/* Makes each entry point's Workgroup or Private variables the members of one struct. */
void pack_variables(Module *module, SpvStorageClass storage);
