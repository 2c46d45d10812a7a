/* Edits of the graph that send a module's own values and instructions the long way round: through
 * variables, phis, calls and loops. Every type and extension thereby meets every step of the
 * optimizer. They seldom add undefined behaviour, so a device can judge what becomes of them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the new count. A module that does not verify, or would not fit, is left alone. The result
 * may be invalid, where a type cannot go the way that was chosen. */
size_t add_detours(uint32_t *words, size_t count, size_t capacity, uint32_t detours,
                   uint64_t *random);

#ifdef __cplusplus
}
#endif
