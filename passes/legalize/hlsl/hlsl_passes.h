/* The legalization of what HLSL front ends emit. Each file says what its pass does. */
#pragma once

#include "passes/pass.h"

void legalize_hlsl(const PassRun *run);
void fix_interpolants(const PassRun *run);
