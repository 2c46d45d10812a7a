/* The passes that change types, layout and pointers. Each file says what its pass does. */
#pragma once

#include "passes/pass.h"

/* The member that pad_array_elements adds and wrap_arrays_in_structs leaves bare. */
#define FILLER_ARRAY_NAME "padding_vectors"

static inline bool inst_is_pointer_step(const Inst *inst)
{
    return inst->opcode == SpvOpPtrAccessChain || inst->opcode == SpvOpInBoundsPtrAccessChain;
}

void fork_explicit_layout(const PassRun *run);
bool fork_explicit_layout_accepts(const char *argument);
void fix_builtin_types(const PassRun *run);
void wrap_cbuffer_elements(const PassRun *run);
bool wrap_cbuffer_elements_accepts(const char *argument);
void wrap_arrays_in_structs(const PassRun *run);
void pad_array_elements(const PassRun *run);
void promote_initializers(const PassRun *run);
void inline_pointer_lets(const PassRun *run);
void simplify_pointers(const PassRun *run);
/* Replaces copies of pointers, and empty chains, by their sources. Runs of them may be of any
 * length; without them the way to a pointer's root is no longer than its type is deep. */
void forward_pointer_copies(Module *module);
/* Deletes a chain that nothing uses, and so on down its bases. */
void delete_unused_chains(Module *module, Inst *pointer);

void fix_storage_class(Module *module);
void fix_func_call_param(const PassRun *run);
void eliminate_dead_members(const PassRun *run);

/* Bits of Pass.variant. */
enum {
    SPLIT_DESCRIPTOR_ARRAYS = 1 << 0,
    SPLIT_DESCRIPTOR_STRUCTS = 1 << 1,
};

void split_descriptors(Module *module, uint32_t kinds);
