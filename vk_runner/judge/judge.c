/* Decides whether two modules compute the same.
 *
 * The original must first agree with itself: run twice, and once more with its memory poisoned and
 * its invocations reversed. Then the rewritten module must agree with it, as it is and poisoned.
 * A trial on which the original crashes, hangs or does something undefined proves nothing and is
 * dropped. "Same" needs a trial that remains and on which the original visibly wrote something. */
#include "vk_runner/judge/compare.h"
#include "vk_runner/judge/session.h"
#include "vk_runner/shaders/shaders.h"

/* How often the original must repeat a result before the rewritten module is blamed. */
enum {
    CONFIRMING_RUNS = 4
};

typedef struct {
    const uint8_t *expected; /* NULL once the trial is dropped */
    const uint8_t *poisoned, *rewritten;
    Reason dropped_for;
    const char *why;
    Result again; /* compared once it is known which outputs the original never writes */
} Trial;

typedef struct {
    Session *session;
    const Rig *rig;
    Build *original;
    Build *watched; /* the original under PROBE_UNDEFINED */
    Trial trials[TRIAL_COUNT];
    uint32_t first, end; /* the trials now being run */
} Judge;

static void drop(Trial *trial, Reason reason, const char *why)
{
    *trial = (Trial){.dropped_for = reason, .why = why};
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

/* Drops trial t if the original does something undefined on it. Finding out takes another pipeline,
 * so this is asked only once a difference has shown. */
static bool drop_if_undefined(Judge *j, uint32_t t)
{
    static const char *const deeds[] = {
        [UNDEFINED_INDEX] = "the original indexes out of bounds",
        [UNDEFINED_DIVISION] = "the original divides by zero",
        [UNDEFINED_OVERFLOW] = "the original divides the least integer by -1",
        [UNDEFINED_REMAINDER] = "the original takes a remainder with a negative operand",
        [UNDEFINED_SHIFT] = "the original shifts by too many bits",
    };
    if (!j->watched)
        j->watched = session_probe(j->session, ORIGINAL, PROBE_UNDEFINED);
    Result result = j->watched ? session_run(j->session, j->watched, t) : (Result){0};
    uint32_t deed = UNDEFINED_NOTHING;
    if (result.memory)
        memcpy(&deed, result.memory + j->rig->resources.items[j->rig->probe].offset, sizeof deed);
    if (deed == UNDEFINED_NOTHING || deed >= COUNT_OF(deeds))
        return false;
    drop(&j->trials[t], REASON_UNDEFINED, deeds[deed]);
    return true;
}

static void require_repeated(Judge *j, uint32_t t, Result again)
{
    Difference difference;
    if (again.failure)
        drop(&j->trials[t], again.failure, again.why);
    else if (differs(j, &j->trials[t], again, &difference) && !drop_if_undefined(j, t))
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_RACE, "%s",
                 describe(j, again, &difference, "when the original runs again"));
}

/* After one hang the other trials are given up: each could cost the whole timeout. */
static void run_original(Judge *j)
{
    Result result = {0};
    for (uint32_t t = j->first; t < j->end; t++) {
        if (!trial_applies(j->rig, t))
            continue;
        if (result.failure != REASON_HANG && !j->original->cannot_load)
            result = session_run(j->session, j->original, t);
        j->trials[t] =
            (Trial){.expected = result.memory, .dropped_for = result.failure, .why = result.why};
        if (result.memory)
            j->trials[t].again = session_run(j->session, j->original, t);
    }
}

/* The original changed under poison and reversal, which ran together to save a pipeline. A run with
 * poison alone tells which of the two was the cause. */
static _Noreturn void blame_probe(Judge *j, uint32_t t, Result result, const Difference *difference)
{
    Build *poisoned = session_probe(j->session, ORIGINAL, PROBE_POISON);
    Difference other;
    Result alone = poisoned ? session_run(j->session, poisoned, t) : (Result){0};
    if (poisoned && differs(j, &j->trials[t], alone, &other))
        conclude(j->session, OUTCOME_NOT_JUDGED, REASON_UNINITIALIZED, "%s",
                 describe(j, alone, &other, "when the original's memory starts poisoned"));
    conclude(j->session, OUTCOME_NOT_JUDGED, REASON_RACE, "%s",
             describe(j, result, difference, "when the original's invocations run in reverse"));
}

static void run_probed_original(Judge *j)
{
    Build *probed = session_probe(j->session, ORIGINAL, PROBE_POISON | PROBE_REVERSE);
    for (uint32_t t = j->first; probed && t < j->end; t++) {
        Trial *trial = &j->trials[t];
        if (!trial->expected)
            continue;
        Difference difference;
        Result result = session_run(j->session, probed, t);
        trial->poisoned = result.memory;
        if (differs(j, trial, result, &difference) && !drop_if_undefined(j, t))
            blame_probe(j, t, result, &difference);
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
}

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
    conclude(j->session, OUTCOME_DIFFERENT, REASON_VALUES, "%s (on %s)", text, trial_name(t));
}

static void run_rewritten(Judge *j, Build *build)
{
    for (uint32_t t = j->first; build && t < j->end; t++) {
        Trial *trial = &j->trials[t];
        if (!trial->expected)
            continue;
        Difference difference;
        Result result = session_run(j->session, build, t);
        /* An earlier module may have damaged the process that crashed. */
        if (result.failure == REASON_CRASH)
            result = session_run(j->session, build, t);
        if (!build->probes)
            trial->rewritten = result.memory;
        if (!differs(j, trial, result, &difference) || drop_if_undefined(j, t))
            continue;
        for (int i = 0; i < CONFIRMING_RUNS && trial->expected; i++)
            require_repeated(j, t, session_run(j->session, j->original, t));
        if (!trial->expected)
            continue;
        require_same_on_zeros(j, t, result.failure);
        blame_rewrite(j, build, t, result, &difference);
    }
}

static bool writes_something(const Interface *interface)
{
    return interface->writes_memory || interface->writes_outputs;
}

static const Trial *find_dropped(const Judge *j, Reason reason)
{
    for (uint32_t t = 0; t < TRIAL_COUNT; t++)
        if (j->trials[t].dropped_for && (!reason || j->trials[t].dropped_for == reason))
            return &j->trials[t];
    return NULL;
}

static const char *why_dropped(const Judge *j, const Trial *trial)
{
    return trial->dropped_for == REASON_UNDEFINED
               ? trial->why
               : context_format(&j->session->context, "on the original, %s", trial->why);
}

/* "Same" says so when it rests on fewer inputs than usual. */
static void mention_dropped(const Judge *j)
{
    const Trial *dropped = find_dropped(j, REASON_NONE);
    Verdict *verdict = &j->session->verdict;
    if (dropped)
        text_append(verdict->detail, sizeof verdict->detail, "not compared on %s: %s",
                    trial_name((uint32_t)(dropped - j->trials)), why_dropped(j, dropped));
}

/* Returns whether one of these trials shows the modules to be the same. */
static bool run_trials(Judge *j, uint32_t first, uint32_t end)
{
    Session *session = j->session;
    j->first = first;
    j->end = end;
    run_original(j);
    run_probed_original(j);
    for (uint32_t t = first; t < end; t++)
        if (j->trials[t].expected)
            require_repeated(j, t, j->trials[t].again);
    if (j->rig->feeders[ORIGINAL] ||
        !are_identical(session->builds[ORIGINAL].code, session->builds[REWRITTEN].code)) {
        run_rewritten(j, &session->builds[REWRITTEN]);
        run_rewritten(j, session_probe(session, REWRITTEN, PROBE_POISON));
    }
    for (uint32_t t = first; t < end && writes_something(j->rig->interfaces[ORIGINAL]); t++) {
        Trial *trial = &j->trials[t];
        Trace trace = trial->expected ? find_trace(j->rig, session_inputs(session, t),
                                                   trial->expected, trial->poisoned)
                                      : TRACE_NONE;
        if (trace == TRACE_NANS)
            drop(trial, REASON_NOTHING_OBSERVED, "every output is NaN");
        if (trace == TRACE_VALUES) {
            report_results(j, t);
            mention_dropped(j);
            return true;
        }
    }
    return false;
}

static void judge_entry_point(Session *session)
{
    const Rig *rig = &session->rig;
    Judge j = {.session = session, .rig = rig, .original = &session->builds[ORIGINAL]};
    bool writes = writes_something(rig->interfaces[ORIGINAL]);
    if ((writes || writes_something(rig->interfaces[REWRITTEN])) &&
        run_trials(&j, TRIAL_TAME, TRIAL_ZEROS))
        return;
    if (!writes)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_NO_OUTPUT, "it writes no output");
    if (!find_dropped(&j, REASON_HANG) && !j.original->cannot_load &&
        run_trials(&j, TRIAL_ZEROS, TRIAL_COUNT))
        return;
    const Trial *dropped = find_dropped(&j, REASON_NONE);
    if (dropped)
        conclude(session, OUTCOME_NOT_JUDGED, dropped->dropped_for, "%s", why_dropped(&j, dropped));
    conclude(session, OUTCOME_NOT_JUDGED, REASON_NOTHING_OBSERVED,
             "it changed no output on any of the inputs");
}

Verdict judge(Task *task)
{
    return task_run(task, judge_entry_point);
}
