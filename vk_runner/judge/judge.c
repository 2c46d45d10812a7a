/* Decides whether two modules compute the same.
 *
 * The original must first agree with itself: run twice, and once more with its memory poisoned and
 * its invocations reversed. Then the rewritten module must agree with it, as it is and poisoned.
 * A trial on which the original crashes, hangs, races or does something undefined proves nothing
 * and is dropped. "Same" needs a trial that remains and on which the original visibly wrote
 * something.
 *
 * The device holds one pipeline, so each build runs a whole batch of trials before the next is
 * compiled. A batch is all of them, unless their results would take too much memory. */
#include "vk_runner/judge/search.h"

enum {
    /* How often the original must repeat a result before the rewritten module is blamed. */
    CONFIRMING_RUNS = 4,
    BATCH_BYTES = 128 << 20
};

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

static bool is_found(uint32_t t)
{
    return t >= TRIAL_COUNT;
}

static const char *name_of(const Judge *j, uint32_t t)
{
    if (is_found(t))
        return "inputs found by the search";
    return j->session->trials[t].ceiling
               ? context_format(&j->session->context, "%s, scaled down", trial_name(t))
               : trial_name(t);
}

/* Keeps a result only if it says more than `expected` does. */
static uint8_t *unless_expected(const Judge *j, const Trial *trial, uint8_t *memory)
{
    if (!memory || memcmp(memory, trial->expected, j->rig->job.memory_size) != 0)
        return memory;
    session_release(j->session, memory);
    return NULL;
}

static void release_results(Judge *j, Trial *trial)
{
    uint8_t **results[] = {&trial->expected, &trial->poisoned, &trial->rewritten, &trial->again};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        session_release(j->session, *results[i]);
        *results[i] = NULL;
    }
}

static void drop(Judge *j, uint32_t t, Reason reason, const char *why)
{
    release_results(j, &j->trials[t]);
    j->trials[t] = (Trial){.dropped_for = reason, .why = why};
    j->is_compared[t] = false;
}

static void drop_for_failure(Judge *j, uint32_t t, Result result)
{
    drop(j, t, result.failure,
         context_format(&j->session->context, "on the original, %s", result.why));
}

/* The first standard trial that was dropped, for `reason` if that is given; else TRIAL_COUNT. */
static uint32_t find_dropped(const Judge *j, Reason reason)
{
    uint32_t t = 0;
    while (t < TRIAL_COUNT &&
           (!j->trials[t].dropped_for || (reason && j->trials[t].dropped_for != reason)))
        t++;
    return t;
}

static bool has_dropped(const Judge *j, Reason reason)
{
    return find_dropped(j, reason) != TRIAL_COUNT;
}

static bool differs(const Judge *j, const Trial *trial, Result result, Difference *difference)
{
    return result.failure ||
           find_difference(j->rig, trial->expected, result.memory, trial->poisoned, difference);
}

static const char *describe(const Judge *j, Result result, const Difference *d, const char *when)
{
    Context *context = &j->session->context;
    if (result.failure)
        return context_format(context, "%s, %s", when, result.why);
    return context_format(context, "%s is %s, but %s %s", d->place, d->values[ORIGINAL],
                          d->values[REWRITTEN], when);
}

/* Without the search, finding out takes another pipeline. So this is asked only once a difference
 * has shown. */
static bool drop_if_undefined(Judge *j, uint32_t t)
{
    const char *deed = undefined_deed(j->session, t);
    if (deed)
        drop(j, t, REASON_UNDEFINED, deed);
    return deed;
}

/* --- The original against itself --- */

/* A module whose results vary by chance could pass any number of repetitions by chance too, so it
 * is not judged at all, unless it took the search to make it vary. */
static void require_repeated(Judge *j, uint32_t t, Result again)
{
    Difference difference;
    if (again.failure) {
        drop_for_failure(j, t, again);
    } else if (differs(j, &j->trials[t], again, &difference) && !drop_if_undefined(j, t)) {
        const char *why = describe(j, again, &difference, "when the original runs again");
        if (!is_found(t))
            conclude(j->session, OUTCOME_NOT_JUDGED, REASON_RACE, "%s", why);
        drop(j, t, REASON_RACE, why);
    }
}

/* After one hang the other trials are given up: each could cost the whole timeout. */
static bool has_given_up(const Judge *j)
{
    return j->last_run.failure == REASON_HANG || j->original->cannot_load;
}

static uint8_t *run_original_once(Judge *j, uint32_t t)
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
        if (trial->expected)
            trial->again = unless_expected(j, trial, run_original_once(j, t));
    }
}

/* The original changed under poison and reversal, which ran together to save a pipeline. A run with
 * poison alone tells which of the two was the cause. It is made only for a trial that the verdict
 * may name. */
static void drop_for_probe(Judge *j, uint32_t t, const Build *probed, Result result,
                           const Difference *difference)
{
    const char *reversed =
        describe(j, result, difference, "when the original's invocations run in reverse");
    Difference other = *difference;
    bool is_uninitialized = probed->probes == PROBE_POISON;
    if (probed->probes == (PROBE_POISON | PROBE_REVERSE) && t < find_dropped(j, REASON_NONE)) {
        result = session_run(j->session, session_probe(j->session, ORIGINAL, PROBE_POISON), t);
        is_uninitialized = differs(j, &j->trials[t], result, &other);
    }
    if (is_uninitialized)
        drop(j, t, REASON_UNINITIALIZED,
             describe(j, result, &other, "when the original's memory starts poisoned"));
    else
        drop(j, t, REASON_RACE, reversed);
    if (j->rig->options->requires_defined)
        conclude(j->session, OUTCOME_NOT_JUDGED, j->trials[t].dropped_for, "%s", j->trials[t].why);
}

static void run_probed_original(Judge *j)
{
    Build *probed = session_probe(j->session, ORIGINAL, PROBE_POISON | PROBE_REVERSE);
    if (!probed)
        return;
    Result result = {0};
    EACH_LIVE_TRIAL(t, j) {
        Trial *trial = &j->trials[t];
        Difference difference = {0};
        if (result.failure != REASON_HANG && !probed->cannot_load)
            result = session_run(j->session, probed, t);
        trial->poisoned = unless_expected(j, trial, result.memory);
        if ((trial->poisoned || result.failure) && differs(j, trial, result, &difference) &&
            !drop_if_undefined(j, t))
            drop_for_probe(j, t, probed, result, &difference);
    }
}

/* The last check before the rewritten module is blamed. The driver may have given an uninitialized
 * value of the original the same effect as poison, by chance, so try zeros too. After a hang, also
 * keep the driver from deleting the original's endless loops. */
static void require_same_on_zeros(Judge *j, uint32_t t, Reason failure)
{
    Build *zeroed = session_probe(j->session, ORIGINAL,
                                  PROBE_ZEROS | (failure == REASON_HANG ? PROBE_LOOPS : 0));
    if (!zeroed)
        return;
    Difference difference;
    Result result = session_run(j->session, zeroed, t);
    if (result.failure == REASON_HANG && failure == REASON_HANG)
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_HANG,
                 "the original has an endless loop too, which the driver deletes");
    if (differs(j, &j->trials[t], result, &difference))
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_UNINITIALIZED, "%s",
                 describe(j, result, &difference, "when the original's memory starts as zeros"));
    session_release(j->session, result.memory);
}

/* --- The rewritten module against the original --- */

static void report_results(const Judge *j, uint32_t t)
{
    const Trial *trial = &j->trials[t];
    if (j->rig->options->dump_dir)
        dump_results(j->session, trial->expected,
                     trial->rewritten ? trial->rewritten : trial->expected);
    for (int side = ORIGINAL; side <= REWRITTEN && j->rig->options->time; side++)
        session_time(j->session, side, t);
}

static _Noreturn void blame_rewrite(Judge *j, const Build *build, uint32_t t, Result result,
                                    const Difference *d)
{
    measure_coverage(j->session, j->is_compared);
    char text[sizeof j->session->verdict.detail] = "";
    text_append(text, sizeof text, "%s",
                describe(j, result, d,
                         build->probes ? "in the rewritten module when its memory starts poisoned"
                                       : "in the rewritten module"));
    if (result.failure)
        conclude(j->session, OUTCOME_DIFFERENT, result.failure, "%s", text);
    const uint8_t *inputs = session_inputs(j->session, t);
    bool original_wrote =
        memcmp(inputs + d->offset, j->trials[t].expected + d->offset, d->size) != 0;
    append_writer(j->session, original_wrote ? ORIGINAL : REWRITTEN, t, d->offset, d->size, text,
                  sizeof text);
    j->trials[t].rewritten = result.memory;
    report_results(j, t);
    conclude(j->session, OUTCOME_DIFFERENT, REASON_VALUES, "%s (on %s)", text, name_of(j, t));
}

static bool original_is_steady(Judge *j, uint32_t t)
{
    for (int i = 0; i < CONFIRMING_RUNS && j->trials[t].expected; i++) {
        Result again = session_run(j->session, j->original, t);
        require_repeated(j, t, again);
        session_release(j->session, again.memory);
    }
    return j->trials[t].expected;
}

static void run_rewritten(Judge *j, Build *build)
{
    if (!build)
        return;
    EACH_LIVE_TRIAL(t, j) {
        Trial *trial = &j->trials[t];
        Difference difference;
        Result result = session_run(j->session, build, t);
        /* An earlier module may have damaged the process that crashed. */
        if (result.failure == REASON_CRASH)
            result = session_run(j->session, build, t);
        if (differs(j, trial, result, &difference) && !drop_if_undefined(j, t) &&
            original_is_steady(j, t)) {
            require_same_on_zeros(j, t, result.failure);
            blame_rewrite(j, build, t, result, &difference);
        }
        if (trial->expected && !build->probes && j->rig->options->dump_dir)
            trial->rewritten = unless_expected(j, trial, result.memory);
        else
            session_release(j->session, result.memory);
    }
}

/* --- The verdict --- */

static bool writes_something(const Interface *interface)
{
    return interface->writes_memory || interface->writes_outputs;
}

static void look_for_output(Judge *j, uint32_t t)
{
    const Trial *trial = &j->trials[t];
    Trace trace =
        find_trace(j->rig, session_inputs(j->session, t), trial->expected, trial->poisoned);
    if (trace == TRACE_NANS)
        drop(j, t, REASON_NOTHING_OBSERVED, "every output is NaN");
    if (trace != TRACE_VALUES || j->has_seen_output)
        return;
    j->has_seen_output = true;
    report_results(j, t);
}

static void require_defined(Judge *j, uint32_t t)
{
    const char *deed = undefined_deed(j->session, t);
    if (deed)
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_UNDEFINED, "%s (on %s)", deed,
                 name_of(j, t));
}

static void run_batch(Judge *j)
{
    Session *session = j->session;
    run_original(j);
    EACH_LIVE_TRIAL(t, j)
        if (j->rig->options->requires_defined)
            require_defined(j, t);
    run_probed_original(j);
    EACH_LIVE_TRIAL(t, j)
        if (j->trials[t].again)
            require_repeated(j, t, (Result){.memory = j->trials[t].again});
    if (j->rig->feeders[ORIGINAL] ||
        !are_identical(session->builds[ORIGINAL].code, session->builds[REWRITTEN].code)) {
        run_rewritten(j, &session->builds[REWRITTEN]);
        run_rewritten(j, session_probe(session, REWRITTEN, PROBE_POISON));
    }
    EACH_LIVE_TRIAL(t, j)
        look_for_output(j, t);
    while (j->batch.count) {
        uint32_t t = VEC_POP(j->batch);
        release_results(j, &j->trials[t]);
        session_forget_inputs(session, t);
    }
}

static void add_to_batch(Judge *j, uint32_t t)
{
    Session *session = j->session;
    if (!is_found(t) && !trial_applies(j->rig, t))
        return;
    /* If no trial ended within the probe's limit, the timeout decides. */
    if (session->is_measured && session->trials[t].reading.is_cut_short) {
        drop(j, t, REASON_HANG, "the original runs too long");
        return;
    }
    if ((j->batch.count + 1) * j->rig->job.memory_size > BATCH_BYTES && j->batch.count)
        run_batch(j);
    VEC_PUSH(&session->context.arena, j->batch, t);
}

/* Each change of the specialization constants takes a new pipeline, so the trials are sorted by
 * them. Floats stored as integers come last if nothing has shown that they end. */
static void run_usual_trials(Judge *j)
{
    const Session *session = j->session;
    bool puts_off_float_bits = !session->trials[TRIAL_FLOAT_BITS].reading.marks;
    for (uint32_t setting = 0; setting < SETTING_COUNT; setting++)
        for (uint32_t t = 0; t < session->trial_count; t++)
            if ((t < TRIAL_ZEROS || is_found(t)) && session->trials[t].setting == setting &&
                (t != TRIAL_FLOAT_BITS || !puts_off_float_bits))
                add_to_batch(j, t);
    if (puts_off_float_bits)
        add_to_batch(j, TRIAL_FLOAT_BITS);
    run_batch(j);
}

/* A module that races or reads uninitialized memory must not pass on the strength of zeros. */
static void run_extreme_trials(Judge *j)
{
    if (has_given_up(j) || has_dropped(j, REASON_RACE) || has_dropped(j, REASON_UNINITIALIZED))
        return;
    for (uint32_t t = TRIAL_ZEROS; t < TRIAL_COUNT; t++)
        add_to_batch(j, t);
    run_batch(j);
}

/* A store may put back what was there, as `x += 0` does. Any other value would still show, which a
 * run that stores poison there proves. What else is poisoned in it counts as never written. */
static void look_for_idle_store(Judge *j)
{
    Session *session = j->session;
    Build *marked = session_probe(session, ORIGINAL, PROBE_STORES | PROBE_POISON);
    if (!marked || !(marked->probes & PROBE_STORES) || j->rig->contract->spares_uninitialized)
        return;
    for (uint32_t t = 0; t < TRIAL_COUNT && !j->has_seen_output; t++) {
        if (!j->is_compared[t] || session->trials[t].reading.deed)
            continue;
        uint8_t *result = session_run(session, marked, t).memory;
        if (!result)
            return;
        j->has_seen_output =
            find_trace(j->rig, session_inputs(session, t), result, result) == TRACE_VALUES;
        session_release(session, result);
        if (j->has_seen_output && (j->trials[t].expected = run_original_once(j, t)))
            report_results(j, t);
    }
}

static void require_coverage(Session *session)
{
    const Coverage *c = &session->verdict.coverage;
    uint64_t least = session->rig.options->least_coverage;
    if (least && !c->blocks)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_COVERAGE, "it could not be measured");
    if (100 * (uint64_t)c->blocks_run < least * c->blocks ||
        100 * (uint64_t)c->directions_run < least * c->directions)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_COVERAGE,
                 "no difference showed, but less than %u%% of the original ran", (uint32_t)least);
}

static void judge_entry_point(Session *session)
{
    const Rig *rig = &session->rig;
    Judge j = {.session = session, .rig = rig, .original = &session->builds[ORIGINAL]};
    bool writes = writes_something(rig->interfaces[ORIGINAL]);
    if (writes)
        search_inputs(session);
    if (writes || writes_something(rig->interfaces[REWRITTEN]))
        run_usual_trials(&j);
    if (!writes)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_NO_OUTPUT, "it writes no output");
    if (!j.has_seen_output)
        run_extreme_trials(&j);
    if (!j.has_seen_output && find_dropped(&j, REASON_NONE) == TRIAL_COUNT)
        look_for_idle_store(&j);
    measure_coverage(session, j.is_compared);

    uint32_t dropped = find_dropped(&j, REASON_NONE);
    if (!j.has_seen_output && dropped != TRIAL_COUNT)
        conclude(session, OUTCOME_NOT_JUDGED, j.trials[dropped].dropped_for, "%s",
                 j.trials[dropped].why);
    if (!j.has_seen_output)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_NOTHING_OBSERVED,
                 "it changed no output on any of the inputs");
    require_coverage(session);
    /* "Same" says so when it rests on fewer inputs than usual. */
    if (dropped != TRIAL_COUNT)
        text_append(session->verdict.detail, sizeof session->verdict.detail,
                    "not compared on %s: %s", name_of(&j, dropped), j.trials[dropped].why);
}

/* If uninitialized memory spoils some outputs on every input, the others can still be compared.
 * That is the last resort, since poison need not show all that depends on such memory. */
Verdict judge(Task *task)
{
    Verdict verdict = task_run(task, judge_entry_point);
    if (verdict.reason != REASON_UNINITIALIZED)
        return verdict;
    task->contract.spares_uninitialized = true;
    Verdict partial = task_run(task, judge_entry_point);
    task->contract.spares_uninitialized = false;
    if (partial.outcome == OUTCOME_SAME)
        snprintf(partial.detail, sizeof partial.detail,
                 "not compared where uninitialized memory shows: %.900s", verdict.detail);
    return partial.outcome == OUTCOME_NOT_JUDGED ? verdict : partial;
}
