/* Tells which differences in floats Vulkan allows.
 *
 * Among the hundreds of inputs that the search finds, some make floats cancel, and then any other
 * order of the arithmetic shows in the result. Others divide by zero, where a rewrite may assume
 * that there is no infinity or NaN. On those inputs an output is overlooked if the original shows
 * that it, and not just some output, hangs on such a thing. */
#include "vk_runner/judge/judge.h"

enum {
    JITTERED_RUNS = 16
};

static void overlook_division_by_zero(Judge *j, uint32_t t, uint8_t *actual)
{
    Session *session = j->session;
    Build *probed = session_probe(session, ORIGINAL, PROBE_QUOTIENTS);
    for (uint32_t i = 0; probed && i < STAND_IN_COUNT; i++) {
        Result other = run_with_stand_in(session, probed, t, i);
        if (other.failure)
            return;
        overlook_moved(j->rig, j->trials[t].expected, other.memory, MOVE_ANY, actual);
        session_release(session, other.memory);
    }
}

static Result run_jittered(Session *session, uint32_t t, uint32_t seed)
{
    uint8_t *inputs = session->trials[t].memory;
    uint8_t *jittered = session_copy(session, inputs);
    jitter_floats(&session->rig, seed, jittered);
    session->trials[t].memory = jittered;
    Result result = session_ask(session, session->metered, t, (ProbeRequest){.limit = UINT32_MAX});
    session->trials[t].memory = inputs;
    session_release(session, jittered);
    return result;
}

/* The search also puts inputs right on the boundaries of comparisons. An output that jumps because
 * the jitter has crossed one is not unstable. */
static void overlook_rounding(Judge *j, uint32_t t, Result rest, Difference *difference)
{
    Session *session = j->session;
    for (uint32_t i = 0; i < JITTERED_RUNS && trial_differs(j, &j->trials[t], rest, difference);
         i++) {
        Result other = run_jittered(session, t, i);
        if (other.failure)
            return;
        overlook_moved(j->rig, j->trials[t].expected, other.memory,
                       has_marks_of_trial(session, other, t) ? MOVE_ANY : MOVE_SMALL, rest.memory);
        session_release(session, other.memory);
    }
}

static const char *overlook_floats(Judge *j, uint32_t t, Result rest, Difference *difference)
{
    const Trial *trial = &j->trials[t];
    overlook_division_by_zero(j, t, rest.memory);
    if (!trial_differs(j, trial, rest, difference))
        return "the original divides a float by zero";
    if (find_difference(j->rig, trial->expected, rest.memory, trial->poisoned, LENIENT, difference))
        return NULL;
    overlook_rounding(j, t, rest, difference);
    if (!trial_differs(j, trial, rest, difference))
        return "it is small, and the original moves too when the last bits of its inputs change";
    return NULL;
}

const char *excuse_for_floats(Judge *j, uint32_t t, Result result, Difference *difference)
{
    if (!is_found(t) || result.failure)
        return NULL;
    Result rest = result;
    rest.memory = session_copy(j->session, result.memory);
    const char *excuse = overlook_floats(j, t, rest, difference);
    session_release(j->session, rest.memory);
    return excuse;
}
