/* The passes that give defined behaviour to what SPIR-V leaves undefined. Each file says what its
 * pass does. */
#pragma once

#include "passes/pass.h"

void bound_loops(const PassRun *run);
void define_arithmetic(const PassRun *run);
void remove_undef(const PassRun *run);
void graphics_robust_access(const PassRun *run);
void zero_init_workgroup_memory(const PassRun *run);

/* Refuses a kernel, which has neither structured loops nor GLSL.std.450. */
void require_shader(Module *module);
