/* The legalizations of pointers. Each file says what its pass does. */
#pragma once

#include "passes/pass.h"

void inline_pointer_lets(const PassRun *run);
void simplify_pointers(const PassRun *run);
void fix_storage_class(const PassRun *run);
void fix_func_call_param(const PassRun *run);
void convert_to_untyped(const PassRun *run);
