/* Shaders that the runner makes, and the edits with which it probes a module. */
#pragma once

#include "ir/builder.h"
#include "vk_runner/reflect/interface.h"

/* --- parts.c --- */

/* A new module with an empty entry point "main"; the builder stands before its return. */
Builder begin_shader(Context *context, SpvExecutionModel model);
void add_mode(const Builder *b, SpvExecutionMode mode, const uint32_t *literals, uint32_t count);
Spirv finish_shader(Module *module);

/* A storage buffer of 32-bit words in set 0. */
Inst *add_word_buffer(Module *module, uint32_t binding);
Inst *build_word_pointer(Builder *b, Inst *buffer, Inst *index);
Inst *add_builtin(Module *module, SpvStorageClass storage, SpvBuiltIn builtin, Inst *type);
/* Declares an input builtin of so many 32-bit unsigned lanes, and loads it. */
Inst *build_load_builtin(Builder *b, SpvBuiltIn builtin, uint32_t lanes);
Inst *build_multiply_add(Builder *b, Inst *x, Inst *factor, Inst *addend);

/* The instructions of the call tree that `wanted` accepts, but for those where the block cannot be
 * split to put a selection. */
InstList collect_branchable(const Interface *interface, bool (*wanted)(const Inst *inst));

/* --- partner.c --- */

/* The shader that shares a pipeline with a vertex or fragment shader. It moves VERTEX_COUNT records
 * between that shader's outputs or inputs and the buffer at `binding`. */
Spirv partner_shader(const Interface *interface, uint32_t binding);

/* --- sample_copy.c --- */

/* Copies between the multisampled array image at binding 0 and the buffer at binding 1. */
Spirv sample_copy_shader(Context *context, Numeric numeric, bool to_image);

/* --- Probes. Each edits the interface's module and returns whether it found anything to do. --- */

/* poison.c: variables without an initializer, and undefined values, start as `word`. */
bool probe_poison(const Interface *interface, uint32_t word);
bool zero_workgroup_memory(const Interface *interface);
bool is_poison(const Shape *scalar, uint64_t bits);

/* reverse.c: the invocations of a dispatch trade places, first with last. */
bool probe_reverse(const Interface *interface, const uint32_t groups[3]);

/* undefined.c: word 0 of the buffer at `binding` receives an Undefined when one happens. */
typedef enum {
    UNDEFINED_NOTHING,
    UNDEFINED_INDEX,
    UNDEFINED_DIVISION,
    UNDEFINED_OVERFLOW,
    UNDEFINED_REMAINDER,
    UNDEFINED_SHIFT
} Undefined;
bool probe_undefined(const Interface *interface, uint32_t binding);
/* Makes every loop store to that word, since a driver may delete an endless loop with no effect. */
bool probe_loops(const Interface *interface, uint32_t binding);

/* writers.c: only invocations whose number is below word 0 of that buffer store to resources. They
 * are numbered by GlobalInvocationId, x first, within `extent`. */
bool probe_writers(const Interface *interface, const uint32_t extent[3], uint32_t binding);

/* --- adapt.c --- */

/* Returns whether the module needed an edit. */
bool adapt_interface(Module *module);
