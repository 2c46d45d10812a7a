/* The legalizations of interfaces and variables; docs/legalize-interfaces.md describes each. */
#pragma once

#include "passes/pass.h"

void canonicalize_entry_point_io(const PassRun *run);
void zero_init_workgroup_memory(const PassRun *run);
void module_vars_to_params(const PassRun *run);
void pack_workgroup_vars(const PassRun *run);
void array_length_from_uniform(const PassRun *run);
void lower_external_textures(const PassRun *run);
void legalize_hlsl(const PassRun *run);
void graphics_robust_access(const PassRun *run);
void remove_unread_outputs(const PassRun *run);

bool accepts_external_texture(const char *argument);

/* Makes each entry point's Workgroup or Private variables the members of one struct. */
void pack_variables(Module *module, SpvStorageClass storage);
