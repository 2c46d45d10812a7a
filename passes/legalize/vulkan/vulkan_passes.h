/* Repairs of single instructions and declarations that Vulkan's rules forbid. Each file says what
 * its pass does. */
#pragma once

#include "passes/pass.h"

void fix_image_queries(const PassRun *run);
void fix_memory_semantics(const PassRun *run);
