/* Small edits of a binary module that keep its instructions whole, and often its types right, so
 * that the result gets past the reader and the verifier. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The next number of a seeded sequence, below `limit`. */
uint32_t random_below(uint64_t *state, size_t limit);

/* Returns the new count, at most `capacity`. What is not a run of instructions is left alone. */
size_t mutate_module(uint32_t *words, size_t count, size_t capacity, uint64_t *random);

/* Changes one word, whatever it is, or cuts the module short. Returns the new count. */
size_t damage_module(uint32_t *words, size_t count, uint64_t *random);

#ifdef __cplusplus
}
#endif
