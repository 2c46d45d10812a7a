/* The state of one comparison, which judge.c, original.c and floats.c share. */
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
    /* The first difference that was not blamed on the rewrite, and why; NULL if there was none. */
    const char *excuse;
    uint32_t excused_trial;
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
/* Drops the trial if the original does something undefined on it, or does not truly end. */
bool drop_if_unsound(Judge *j, uint32_t t);
/* If not, the trial is dropped or the session ends. `failure` is the rewritten module's. */
bool original_is_reliable(Judge *j, uint32_t t, Reason failure);
bool original_bears_probes(Judge *j, uint32_t t);
/* Runs a build of shaders/stand_ins.c with the nth of these numbers. */
enum {
    STAND_IN_COUNT = 5
};
Result run_with_stand_in(Session *session, Build *build, uint32_t t, uint32_t n);

/* --- floats.c --- */

/* Why Vulkan allows the rewritten module's result to differ so. If it does not, this returns NULL
 * and `difference` is one that has no such excuse. */
const char *excuse_for_floats(Judge *j, uint32_t t, Result result, Difference *difference);
