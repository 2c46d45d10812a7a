/* The search for inputs that reach all of the original's code, and the measure of how far they do.
 */
#pragma once

#include "vk_runner/judge/session.h"

/* --- search.c --- */

/* Scales down the standard trials that would run too long, and adds trials to the session. */
void search_inputs(Session *session);

/* Whether it keeps only inputs on which the shaken build agrees. Under requires_defined, the others
 * are what the user asks about. */
static inline bool search_shakes(const Session *session)
{
    return session->shaken && !session->rig.options->requires_defined;
}

/* --- coverage.c --- */

/* The original under the coverage probe, which is built once. */
Build *metered_build(Session *session);
/* Runs that build, and sets the trial's reading. */
Result run_metered(Session *session, uint32_t trial, ProbeRequest request);
/* Whether a run of that build went every way that the trial did, and no other. */
bool has_marks_of_trial(const Session *session, Result metered, uint32_t trial);
/* What the original did that is undefined; NULL if nothing. */
const char *undefined_deed(const Reading *reading);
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
    SOURCE_NEARBY, /* the present value, changed a little */
    SOURCE_COUNT
} Source;

/* Its choices depend only on the seed and the calls made. */
Varier *varier_create(const Rig *rig, bool varies_resources);
/* From here on, the free specialization constants change too. */
void varier_add_constants(Varier *varier);
bool varier_is_empty(const Varier *varier); /* no input may change */
uint32_t random_below(Varier *varier, uint32_t limit);
void vary_all(Varier *varier, Source source, uint8_t *memory);
void vary_some(Varier *varier, uint8_t *memory);
void vary_lengths(Varier *varier, Launch *launch); /* of runtime arrays */
