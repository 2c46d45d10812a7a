/* What must hold of any input, beyond that nothing crashes or hangs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A few passes and options from the tables, as a line of flags. 0 gives none. */
const char *flags_for_seed(uint32_t seed);

/* Runs the flags. Returns NULL, or what is wrong: a failure must say why, and a module that
 * Khronos' validator accepts must come out valid or be refused for a documented reason. The graph
 * must be whole after each step. Both
 * functions' results last until the next call. */
const char *find_fault(const uint32_t *words, size_t count, const char *flags);

/* The same without the validator and the checks of the graph. */
const char *find_unclear_outcome(const void *bytes, size_t size, const char *flags);

#ifdef __cplusplus
}
#endif
