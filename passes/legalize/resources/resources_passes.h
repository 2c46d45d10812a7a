/* The legalizations of buffers, images, samplers and their bindings. Each file says what its pass
 * does. */
#pragma once

#include "passes/pass.h"

void array_length_from_uniform(const PassRun *run);
void lower_external_textures(const PassRun *run);
bool accepts_external_texture(const char *argument);
void split_combined_samplers(const PassRun *run);
void combine_samplers(const PassRun *run);
bool accepts_binding_list(const char *argument);
void resolve_binding_conflicts(const PassRun *run);
void remap_bindings(const PassRun *run);
bool accepts_binding_moves(const char *argument);
void flatten_descriptor_arrays(const PassRun *run);
void switch_descriptor_indices(const PassRun *run);

/* Bits of Pass.variant. */
enum {
    SPLIT_DESCRIPTOR_ARRAYS = 1 << 0,
    SPLIT_DESCRIPTOR_STRUCTS = 1 << 1,
};

void split_descriptors(Module *module, uint32_t kinds);
