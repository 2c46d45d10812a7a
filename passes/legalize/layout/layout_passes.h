/* The legalizations that change types and layout. Each file says what its pass does. */
#pragma once

#include "analysis/layout.h"
#include "passes/pass.h"

/* The rule by which a pass gives a block the layout that it lacks: the tightest that the options
 * say the target has. VK_EXT_scalar_block_layout does not cover Workgroup blocks. */
static inline LayoutRule target_layout_rule(const Options *options, SpvStorageClass storage,
                                            const Inst *block)
{
    if (options->scalar_block_layout && storage != SpvStorageClassWorkgroup)
        return LAYOUT_SCALAR;
    bool is_uniform = storage == SpvStorageClassUniform && !(block->flags & STRUCT_BUFFER_BLOCK);
    return is_uniform && !options->uniform_buffer_standard_layout ? LAYOUT_STD140 : LAYOUT_STD430;
}

void fork_explicit_layout(const PassRun *run);
bool fork_explicit_layout_accepts(const char *argument);
void wrap_cbuffer_elements(const PassRun *run);
bool wrap_cbuffer_elements_accepts(const char *argument);
void wrap_arrays_in_structs(const PassRun *run);
void pad_array_elements(const PassRun *run);
void pack_struct(const PassRun *run);
bool pack_struct_accepts(const char *argument);
