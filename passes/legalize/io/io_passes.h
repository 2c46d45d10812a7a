/* The legalizations of a stage's inputs and outputs. Each file says what its pass does. */
#pragma once

#include "passes/pass.h"

void canonicalize_entry_point_io(const PassRun *run);
void fix_builtin_types(const PassRun *run);
void scalarize_interface_variables(const PassRun *run);
