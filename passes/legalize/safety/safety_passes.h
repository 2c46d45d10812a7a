/* The passes that give defined behaviour to what SPIR-V leaves undefined. Each file says what its
 * pass does. */
#pragma once

#include "passes/pass.h"

void graphics_robust_access(const PassRun *run);
void zero_init_workgroup_memory(const PassRun *run);
