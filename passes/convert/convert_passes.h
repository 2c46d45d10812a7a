/* The passes that say the same thing in another part of SPIR-V: another precision, memory model or
 * extension. Each file says what its pass does. */
#pragma once

#include "passes/pass.h"

void amd_ext_to_khr(const PassRun *run);
void convert_relaxed_to_half(const PassRun *run);
void modify_maximal_reconvergence(const PassRun *run);
void reduce_strength(const PassRun *run);
void relax_float_ops(const PassRun *run);
void replace_invalid_opcodes(const PassRun *run);
void upgrade_memory_model(const PassRun *run);
