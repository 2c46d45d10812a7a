/* Finds what the original computes on each trial, and whether that result can be relied on.
 *
 * On every trial the original must agree with itself, poisoned and with its invocations reversed;
 * on the standard ones it also runs twice. Further checks each take a compilation, so they are made
 * only once the rewritten module has differed, and before it is blamed. */
#include "vk_runner/judge/judge.h"

enum {
    /* How often the original must repeat a result before the rewritten module is blamed. */
    CONFIRMING_RUNS = 4
};

/* A rewritten module may take more rounds than the original, as when the driver unrolls less of it.
 * So a difference counts only if the original leaves half of lavapipe 22.3's allowance unused. */
static const ProbeRequest TO_THE_END = {.limit = UINT32_MAX, .spare_rounds = 1 << 15};

static void drop_for_failure(Judge *j, uint32_t t, Result result)
{
    drop_trial(j, t, result.failure,
               context_format(&j->session->context, "on the original, %s", result.why));
}

/* Runs the recording build without a limit, and drops the trial if the original does not truly end:
 * a driver may cut a long loop short, or delete an endless one that has no effect. */
static Result run_to_the_end(Judge *j, uint32_t t)
{
    Session *session = j->session;
    if (metered_build(session)->cannot_load)
        return (Result){0};
    Result result = run_metered(session, t, TO_THE_END);
    if (result.failure == REASON_HANG && !session->metered->cannot_load)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_HANG,
                 "the original has an endless loop, which the driver deletes");
    if (session->trials[t].reading.is_cut_by_driver)
        drop_trial(j, t, REASON_HANG, "the original loops for longer than the driver allows");
    return result;
}

Result run_with_stand_in(Session *session, Build *build, uint32_t t, uint32_t n)
{
    static const uint32_t words[STAND_IN_COUNT] = {0, UINT32_MAX, 1, POISON_WORD, ~POISON_WORD};
    return session_ask(session, build, t, (ProbeRequest){.limit = words[n]});
}

/* Code often shifts first, and then selects another value if that was too far. */
static bool discards_long_shifts(Judge *j, uint32_t t)
{
    Session *session = j->session;
    if (session->trials[t].reading.deed != UNDEFINED_SHIFT || j->rig->options->requires_defined)
        return false;
    Build *probed = session_probe(session, ORIGINAL, PROBE_SHIFTS);
    bool is_unmoved = probed != NULL;
    for (uint32_t i = 0; i < STAND_IN_COUNT && is_unmoved; i++) {
        Result result = run_with_stand_in(session, probed, t, i);
        is_unmoved = !trial_differs(j, &j->trials[t], result, &(Difference){0});
        session_release(session, result.memory);
    }
    return is_unmoved;
}

/* Without the search, finding out takes another pipeline. So this is asked only once a difference
 * has shown. */
bool drop_if_unsound(Judge *j, uint32_t t)
{
    Session *session = j->session;
    const Reading *reading = &session->trials[t].reading;
    if (!reading->marks || reading->is_cut_short)
        session_release(session, run_to_the_end(j, t).memory);
    if (j->trials[t].expected && undefined_deed(reading) && !discards_long_shifts(j, t))
        drop_trial(j, t, REASON_UNDEFINED, undefined_deed(reading));
    return !j->trials[t].expected;
}

/* A module whose results vary by chance could pass any number of repetitions by chance too, so it
 * is not judged at all, unless it took the search to make it vary. */
static void distrust(Judge *j, uint32_t t, Reason reason, const char *why)
{
    if (!is_found(t))
        conclude(j->session, OUTCOME_NOT_JUDGED, reason, "%s", why);
    drop_trial(j, t, reason, why);
}

static void require_repeated(Judge *j, uint32_t t, Result again)
{
    Difference difference;
    if (again.failure) {
        drop_for_failure(j, t, again);
    } else if (trial_differs(j, &j->trials[t], again, &difference) && !drop_if_unsound(j, t)) {
        distrust(j, t, REASON_RACE,
                 describe_difference(j, again, &difference, "when the original runs again"));
    }
}

/* --- On every trial --- */

/* After one hang the other trials are given up: each could cost the whole timeout. */
bool has_given_up(const Judge *j)
{
    return j->last_run.failure == REASON_HANG || j->original->cannot_load;
}

uint8_t *run_original_once(Judge *j, uint32_t t)
{
    if (!has_given_up(j))
        j->last_run = session_run(j->session, j->original, t);
    if (j->last_run.failure)
        drop_for_failure(j, t, j->last_run);
    return j->last_run.memory;
}

static void run_original(Judge *j)
{
    for (uint32_t i = 0; i < j->batch.count; i++) {
        uint32_t t = j->batch.items[i];
        Trial *trial = &j->trials[t];
        j->is_compared[t] = true;
        trial->expected = run_original_once(j, t);
        if (trial->expected && !is_found(t))
            trial->again = unless_expected(j, trial, run_original_once(j, t));
    }
}

/* A trial that was too long for the search may have ended only because the driver ended it. */
static void drop_those_cut_by_driver(Judge *j)
{
    EACH_LIVE_TRIAL(t, j)
        if (j->session->trials[t].reading.is_cut_short)
            session_release(j->session, run_to_the_end(j, t).memory);
}

/* The original changed under poison and reversal, which ran together to save a pipeline. A run with
 * poison alone tells which of the two was the cause. It is made only for a trial that the verdict
 * may name. */
static void drop_for_probe(Judge *j, uint32_t t, const Build *probed, Result result,
                           const Difference *difference)
{
    const char *reversed = describe_difference(j, result, difference,
                                               "when the original's invocations run in reverse");
    Difference other = *difference;
    bool is_uninitialized = !(probed->probes & PROBE_REVERSE);
    if ((probed->probes & PROBE_POISON) && !is_uninitialized && t < find_dropped(j, REASON_NONE)) {
        result = session_run(j->session, session_probe(j->session, ORIGINAL, PROBE_POISON), t);
        is_uninitialized = trial_differs(j, &j->trials[t], result, &other);
    }
    if (is_uninitialized)
        drop_trial(
            j, t, REASON_UNINITIALIZED,
            describe_difference(j, result, &other, "when the original's memory starts poisoned"));
    else
        drop_trial(j, t, REASON_RACE, reversed);
    if (j->rig->options->requires_defined)
        conclude(j->session, OUTCOME_NOT_JUDGED, j->trials[t].dropped_for, "%s", j->trials[t].why);
}

static bool has_outputs_to_spare(const Rig *rig)
{
    for (uint32_t i = 0; i < rig->regions.count; i++)
        if (rig->regions.items[i].contents == CONTENTS_CAPTURED)
            return true;
    return rig->contract->spares_uninitialized;
}

static void run_probed_original(Judge *j)
{
    Build *probed = j->session->shaken;
    if (!probed)
        return;
    /* The search has shaken the trials that it found. The result itself is needed only to tell
     * which outputs may hold anything. */
    bool skips_found = search_shakes(j->session) && !has_outputs_to_spare(j->rig);
    Result result = {0};
    EACH_LIVE_TRIAL(t, j) {
        Trial *trial = &j->trials[t];
        Difference difference = {0};
        if (is_found(t) && skips_found && !j->session->trials[t].reading.is_unsteady)
            continue;
        if (result.failure != REASON_HANG && !probed->cannot_load)
            result = session_run(j->session, probed, t);
        trial->poisoned = unless_expected(j, trial, result.memory);
        if ((trial->poisoned || result.failure) && trial_differs(j, trial, result, &difference) &&
            !drop_if_unsound(j, t))
            drop_for_probe(j, t, probed, result, &difference);
    }
}

static void require_defined(Judge *j, uint32_t t)
{
    if (drop_if_unsound(j, t) && j->trials[t].dropped_for == REASON_UNDEFINED)
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_UNDEFINED, "%s (on %s)", j->trials[t].why,
                 name_trial(j, t));
    if (j->trials[t].expected && !j->session->trials[t].reading.marks)
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_CRASH,
                 "the driver fails on the build that watches for undefined behavior");
}

void find_expected_results(Judge *j)
{
    run_original(j);
    drop_those_cut_by_driver(j);
    EACH_LIVE_TRIAL(t, j)
        if (j->rig->options->requires_defined)
            require_defined(j, t);
    run_probed_original(j);
    EACH_LIVE_TRIAL(t, j)
        if (j->trials[t].again)
            require_repeated(j, t, (Result){.memory = j->trials[t].again});
}

/* --- Once a difference has shown --- */

static bool original_is_steady(Judge *j, uint32_t t)
{
    for (int i = 0; i < CONFIRMING_RUNS && j->trials[t].expected; i++) {
        Result again = session_run(j->session, j->original, t);
        require_repeated(j, t, again);
        session_release(j->session, again.memory);
    }
    return j->trials[t].expected;
}

static void require_same_under(Judge *j, uint32_t t, uint32_t probes, const char *when)
{
    Build *probed = session_probe(j->session, ORIGINAL, probes);
    if (!probed)
        return;
    Difference difference;
    Result result = session_run(j->session, probed, t);
    if (result.failure == REASON_HANG && (probes & PROBE_LOOPS))
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_HANG,
                 "the original has an endless loop too, which the driver deletes");
    if (trial_differs(j, &j->trials[t], result, &difference))
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_UNINITIALIZED, "%s",
                 describe_difference(j, result, &difference, when));
    session_release(j->session, result.memory);
}

/* Poison can have the same effect as what the driver puts in uninitialized memory, as in
 * `min(unset, 0)`, so two more values are tried. After a hang, the driver is also kept from
 * deleting the original's endless loops. */
static void require_initialized(Judge *j, uint32_t t, Reason failure)
{
    require_same_under(j, t, PROBE_ZEROS | (failure == REASON_HANG ? PROBE_LOOPS : 0),
                       "when the original's memory starts as zeros");
    require_same_under(j, t, PROBE_NEGATIVES,
                       "when the original's memory starts as negative numbers");
}

/* The recording build computes what the original does, but the driver compiles it in another way.
 * If the two disagree, the fault is the driver's and nothing can be said of the rewrite. */
static bool driver_is_sound(Judge *j, uint32_t t)
{
    Session *session = j->session;
    Difference difference;
    Result result = run_to_the_end(j, t);
    if (result.memory && j->trials[t].expected &&
        trial_differs(j, &j->trials[t], result, &difference))
        distrust(j, t, REASON_DRIVER,
                 describe_difference(j, result, &difference,
                                     "when the original also records what it runs"));
    session_release(session, result.memory);
    return j->trials[t].expected;
}

/* The driver's check comes last if the verdict may name it, since a race or an uninitialized value
 * would fail it too. */
bool original_is_reliable(Judge *j, uint32_t t, Reason failure)
{
    if (drop_if_unsound(j, t) || (is_found(t) && !driver_is_sound(j, t)) ||
        !original_is_steady(j, t))
        return false;
    require_initialized(j, t, failure);
    return is_found(t) || driver_is_sound(j, t);
}

/* A probe can lead either module astray, by poison or by a fault of the driver's. So what shows
 * only under probes counts only if the original is unmoved by the same ones. */
bool original_bears_probes(Judge *j, uint32_t t)
{
    Session *session = j->session;
    Build *twin = session_probe(session, ORIGINAL, j->probes);
    if (!twin)
        return true;
    Result result = session_run(session, twin, t);
    bool bears = !trial_differs(j, &j->trials[t], result, &(Difference){0}) &&
                 !session_report(session, result)->deed;
    session_release(session, result.memory);
    return bears;
}
