/* Decides whether two modules compute the same.
 *
 * The original must first agree with itself (original.c). Then the rewritten module must agree with
 * it, as it is and poisoned, and must stay within bounds where the original does.
 * A trial on which the original crashes, hangs, races or does something undefined proves nothing
 * and is dropped. "Same" needs a trial that remains and on which the original visibly wrote
 * something.
 *
 * The original runs a whole batch of trials before the rewritten module runs any, so that a race
 * which one trial reveals is not blamed on the rewrite in another. A batch is all of them, unless
 * their results would take too much memory. */
#include "vk_runner/judge/judge.h"

enum {
    BATCH_BYTES = 128 << 20
};

const char *name_trial(const Judge *j, uint32_t t)
{
    if (is_found(t))
        return "inputs found by the search";
    return j->session->trials[t].ceiling
               ? context_format(&j->session->context, "%s, scaled down", trial_name(t))
               : trial_name(t);
}

uint8_t *unless_expected(const Judge *j, const Trial *trial, uint8_t *memory)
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

void drop_trial(Judge *j, uint32_t t, Reason reason, const char *why)
{
    release_results(j, &j->trials[t]);
    j->trials[t] = (Trial){.dropped_for = reason, .why = why};
    j->is_compared[t] = false;
}

uint32_t find_dropped(const Judge *j, Reason reason)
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

bool trial_differs(const Judge *j, const Trial *trial, Result result, Difference *difference)
{
    Strictness strictness = result.had_no_constants ? LENIENT : STRICT;
    return result.failure || find_difference(j->rig, trial->expected, result.memory,
                                             trial->poisoned, strictness, difference);
}

const char *describe_difference(const Judge *j, Result result, const Difference *d,
                                const char *when)
{
    Context *context = &j->session->context;
    if (result.failure)
        return context_format(context, "%s, %s", when, result.why);
    return context_format(context, "%s is %s, but %s %s", d->place, d->values[ORIGINAL],
                          d->values[REWRITTEN], when);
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
                describe_difference(j, result, d,
                                    build->probes & PROBE_POISON
                                        ? "in the rewritten module when its memory starts poisoned"
                                        : "in the rewritten module"));
    if (result.failure)
        conclude(j->session, OUTCOME_DIFFERENT, result.failure, "%s", text);
    const uint8_t *inputs = session_inputs(j->session, t);
    bool original_wrote =
        memcmp(inputs + d->offset, j->trials[t].expected + d->offset, d->size) != 0;
    append_writer(j->session, original_wrote ? ORIGINAL : REWRITTEN, t, d->offset, d->size, text,
                  sizeof text);
    j->trials[t].rewritten = result.memory;
    j->session->verdict.output = d->output;
    report_results(j, t);
    conclude(j->session, OUTCOME_DIFFERENT, REASON_VALUES, "%s (on %s)", text, name_trial(j, t));
}

/* Robust access hides an access out of bounds here, but a user's device need not. */
static void require_in_bounds(Judge *j, uint32_t t, Result result)
{
    /* Code with no choices has no reading until original_is_reliable takes one. */
    const Reading *reading = &j->session->trials[t].reading;
    if (!session_report(j->session, result)->deed ||
        (reading->marks && !reading_is_sound(reading)) || !original_bears_probes(j, t) ||
        !original_is_reliable(j, t, REASON_NONE))
        return;
    measure_coverage(j->session, j->is_compared);
    report_results(j, t);
    conclude(j->session, OUTCOME_DIFFERENT, REASON_UNDEFINED,
             "only the rewritten module accesses memory out of bounds (on %s)", name_trial(j, t));
}

/* That takes knowing that the original stays within them. */
static bool can_judge_bounds(const Session *session)
{
    return session->is_measured && !session->metered->coverage->has_unwatched_index &&
           !session->rig.contract->changes_interface;
}

/* Why a difference is not the rewrite's fault; NULL if it is. */
static const char *find_excuse(Judge *j, const Build *build, uint32_t t, Result result,
                               Difference *difference)
{
    const char *excuse = excuse_for_floats(j, t, result, difference);
    if (excuse)
        return excuse;
    if (build->probes && !original_bears_probes(j, t))
        return "it shows only under probes that upset the original too";
    return original_is_reliable(j, t, result.failure) ? NULL : j->trials[t].why;
}

static void blame_or_excuse(Judge *j, const Build *build, uint32_t t, Result result,
                            Difference *difference)
{
    const char *excuse = find_excuse(j, build, t, result, difference);
    if (!excuse)
        blame_rewrite(j, build, t, result, difference);
    if (!j->excuse) {
        j->excuse = excuse;
        j->excused_trial = t;
    }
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
        if (trial_differs(j, trial, result, &difference))
            blame_or_excuse(j, build, t, result, &difference);
        if (trial->expected && result.memory && (build->probes & PROBE_BOUNDS))
            require_in_bounds(j, t, result);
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
        drop_trial(j, t, REASON_NOTHING_OBSERVED, "every output is NaN");
    if (trace != TRACE_VALUES || j->has_seen_output)
        return;
    /* If a flaw can excuse a difference, a trial with that flaw cannot vouch for the rewrite. */
    if (j->excuse && drop_if_unsound(j, t))
        return;
    j->has_seen_output = true;
    report_results(j, t);
}

static void run_batch(Judge *j)
{
    Session *session = j->session;
    find_expected_results(j);
    if (j->rig->feeders[ORIGINAL] ||
        !are_identical(session->builds[ORIGINAL].code, session->builds[REWRITTEN].code)) {
        run_rewritten(j, &session->builds[REWRITTEN]);
        j->probes = PROBE_POISON | PROBE_CONSTANTS | (can_judge_bounds(session) ? PROBE_BOUNDS : 0);
        run_rewritten(j, session_probe(session, REWRITTEN, j->probes));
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
        drop_trial(j, t, REASON_HANG, "the original runs too long");
        return;
    }
    if ((j->batch.count + 1) * j->rig->job.memory_size > BATCH_BYTES && j->batch.count)
        run_batch(j);
    VEC_PUSH(&session->context.arena, j->batch, t);
}

/* Floats stored as integers come last if nothing has shown that they end. */
static void run_usual_trials(Judge *j)
{
    const Session *session = j->session;
    bool puts_off_float_bits = !session->trials[TRIAL_FLOAT_BITS].reading.marks;
    for (uint32_t t = 0; t < session->trial_count; t++)
        if ((t < TRIAL_ZEROS || is_found(t)) && (t != TRIAL_FLOAT_BITS || !puts_off_float_bits))
            add_to_batch(j, t);
    if (puts_off_float_bits)
        add_to_batch(j, TRIAL_FLOAT_BITS);
    run_batch(j);
}

/* A module that hangs, races or reads uninitialized memory must not pass on the strength of zeros.
 */
static void run_extreme_trials(Judge *j)
{
    if (has_given_up(j) || has_dropped(j, REASON_HANG) || has_dropped(j, REASON_RACE) ||
        has_dropped(j, REASON_UNINITIALIZED))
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

/* "Same" says so when it rests on fewer inputs than usual, or in spite of a difference. */
static void mention_doubts(const Judge *j)
{
    char *detail = j->session->verdict.detail;
    size_t size = sizeof j->session->verdict.detail;
    uint32_t dropped = find_dropped(j, REASON_NONE);
    bool has_dropped_one = dropped != TRIAL_COUNT;
    if (has_dropped_one)
        text_append(detail, size, "not compared on %s: %s", name_trial(j, dropped),
                    j->trials[dropped].why);
    if (j->excuse && !(has_dropped_one && j->excused_trial == dropped))
        text_append(detail, size, "%sa difference on %s does not count: %s",
                    has_dropped_one ? "; " : "", name_trial(j, j->excused_trial), j->excuse);
}

static void judge_entry_point(Session *session)
{
    const Rig *rig = &session->rig;
    Judge j = {.session = session, .rig = rig, .original = &session->builds[ORIGINAL]};
    bool writes = writes_something(rig->interfaces[ORIGINAL]);
    if (writes || writes_something(rig->interfaces[REWRITTEN])) {
        session->shaken =
            session_probe(session, ORIGINAL, PROBE_POISON | PROBE_REVERSE | PROBE_CONSTANTS);
        if (writes)
            search_inputs(session);
        run_usual_trials(&j);
    }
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
    mention_doubts(&j);
}

/* If uninitialized memory spoils some outputs on every input, the others can still be compared.
 * That is the last resort, since poison need not show all that depends on such memory. */
Verdict judge_at_one_size(Task *task)
{
    Verdict verdict = task_run(task, judge_entry_point);
    if (verdict.reason != REASON_UNINITIALIZED || task->options.requires_defined)
        return verdict;
    task->contract.spares_uninitialized = true;
    Verdict partial = task_run(task, judge_entry_point);
    task->contract.spares_uninitialized = false;
    if (partial.outcome == OUTCOME_SAME)
        snprintf(partial.detail, sizeof partial.detail,
                 "not compared where uninitialized memory shows: %.900s", verdict.detail);
    return partial.outcome == OUTCOME_NOT_JUDGED ? verdict : partial;
}
