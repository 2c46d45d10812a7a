/* Graphs that are damaged on purpose, for the tests of their checker. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The parts of the graph that a test may damage. */
typedef struct Victim Victim;

typedef struct Damage {
    void (*apply)(const Victim *victim);
    const char *cause; /* part of the checker's message; "" for a change that does no harm */
} Damage;

extern const Damage damages[];
extern const size_t damage_count;

/* Reads a module whose first function is a loop with a phi, damages it, and checks that function or
 * the whole. Returns the message, or "". It lasts until the next call. */
const char *check_damaged(const uint32_t *words, size_t count, const Damage *damage, bool whole);

#ifdef __cplusplus
}
#endif
