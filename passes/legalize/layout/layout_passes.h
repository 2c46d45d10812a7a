/* The legalizations that change types and layout. Each file says what its pass does. */
#pragma once

#include "passes/pass.h"

void fork_explicit_layout(const PassRun *run);
bool fork_explicit_layout_accepts(const char *argument);
void wrap_cbuffer_elements(const PassRun *run);
bool wrap_cbuffer_elements_accepts(const char *argument);
void wrap_arrays_in_structs(const PassRun *run);
void pad_array_elements(const PassRun *run);
