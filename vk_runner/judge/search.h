/* The search for inputs that reach all of the original's code, and the measure of how far they do.
 */
#pragma once

#include "vk_runner/judge/session.h"

/* --- search.c --- */

/* Scales down the standard trials that would run too long, and adds trials to the session. */
void search_inputs(Session *session);

/* --- coverage.c --- */

/* The original under the coverage probe, which is built once. */
Build *metered_build(Session *session);
/* Runs that build, where an invocation may take `limit` steps. False if the driver fails. */
bool take_reading(Session *session, uint32_t trial, uint32_t limit, Reading *reading);
/* What the original does that is undefined on a trial; NULL if nothing. */
const char *undefined_deed(Session *session, uint32_t trial);
/* Sets the verdict's coverage: that of the trials for which `counts` holds. */
void measure_coverage(Session *session, const bool counts[MAX_TRIALS]);

static inline bool has_mark(const uint32_t *marks, uint32_t mark)
{
    return marks[mark / 32] >> mark % 32 & 1;
}

/* --- vary.c --- */

typedef struct Varier Varier;

/* Where new values come from. */
typedef enum {
    SOURCE_EDGES,     /* 0, 1, -1 */
    SOURCE_SIGNED,    /* small, and negative even if the type is unsigned */
    SOURCE_CONSTANTS, /* what the code compares with, or just beside it */
    SOURCE_MEDIUM,    /* as large as the side of an image */
    SOURCE_WIDE,
    SOURCE_POWERS, /* of two */
    SOURCE_OTHERS, /* another input */
    SOURCE_SMALL,
    SOURCE_COUNT
} Source;

/* NULL if no input may change. Its choices depend only on the seed and the calls made. */
Varier *varier_create(const Rig *rig);
uint32_t random_below(Varier *varier, uint32_t limit);
void vary_all(Varier *varier, Source source, uint8_t *memory);
void vary_some(Varier *varier, uint8_t *memory);
