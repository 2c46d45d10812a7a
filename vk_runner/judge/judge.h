/* The state of one comparison, which judge.c and original.c share. */
#pragma once

#include "vk_runner/judge/search.h"

typedef struct {
    uint8_t *expected; /* NULL once the trial is dropped */
    /* These are NULL where they equal `expected`. */
    uint8_t *poisoned, *rewritten;
    uint8_t *again; /* compared once it is known which outputs the original never writes */
    Reason dropped_for;
    const char *why;
} Trial;

typedef struct {
    Session *session;
    const Rig *rig;
    Build *original;
    uint32_t probes; /* under which the rewritten module runs a second time */
    Trial trials[MAX_TRIALS];
    bool is_compared[MAX_TRIALS];
    WordList batch;
    Result last_run; /* of the original, less its memory */
    bool has_seen_output;
} Judge;

#define EACH_LIVE_TRIAL(t, j) \
    for (uint32_t t##_at = 0, t; \
         t##_at < (j)->batch.count && (t = (j)->batch.items[t##_at], true); t##_at++) \
        if ((j)->trials[t].expected)

static inline bool is_found(uint32_t t)
{
    return t >= TRIAL_COUNT;
}

/* --- judge.c --- */

const char *name_trial(const Judge *j, uint32_t t);
void drop_trial(Judge *j, uint32_t t, Reason reason, const char *why);
/* The first standard trial that was dropped, for `reason` if that is given; else TRIAL_COUNT. */
uint32_t find_dropped(const Judge *j, Reason reason);
/* Keeps a result only if it says more than `expected` does. */
uint8_t *unless_expected(const Judge *j, const Trial *trial, uint8_t *memory);
bool trial_differs(const Judge *j, const Trial *trial, Result result, Difference *difference);
const char *describe_difference(const Judge *j, Result result, const Difference *d,
                                const char *when);

/* --- original.c --- */

/* Sets `expected` for each trial of the batch, or drops it. */
void find_expected_results(Judge *j);
uint8_t *run_original_once(Judge *j, uint32_t t); /* NULL if it fails, which drops the trial */
bool has_given_up(const Judge *j);
/* If not, the trial is dropped or the session ends. `failure` is the rewritten module's. */
bool original_is_reliable(Judge *j, uint32_t t, Reason failure);
bool original_bears_probes(Judge *j, uint32_t t);
/* Whether the rewritten module's result differs only as another order of its arithmetic may. */
bool is_rounding(Judge *j, uint32_t t, Result result);
