/* Makes and names verdicts. The names are those of the JSON report, so they never change. */

#include "vk_runner/judge/session.h"
#include "vk_runner/util.h"

const char *outcome_name(VerdictKind outcome)
{
    static const char *const names[] = {"same", "not judged", "error", "different"};
    return names[outcome];
}

const char *reason_name(Reason reason)
{
    static const char *const names[REASON_COUNT] = {
        [REASON_NONE] = "",
        [REASON_NO_DEVICE] = "no device",
        [REASON_NO_OUTPUT] = "no output",
        [REASON_NOTHING_OBSERVED] = "nothing observed",
        [REASON_STAGE] = "stage",
        [REASON_FEATURE] = "missing feature",
        [REASON_UNBINDABLE] = "cannot bind",
        [REASON_INVALID_INPUT] = "invalid input",
        [REASON_REFUSED] = "refused",
        [REASON_RACE] = "race",
        [REASON_UNINITIALIZED] = "uninitialized",
        [REASON_UNDEFINED] = "undefined behavior",
        [REASON_HANG] = "hang",
        [REASON_CRASH] = "crash",
        [REASON_VALUES] = "values",
        [REASON_INTERFACE] = "interface",
        [REASON_INVALID_OUTPUT] = "invalid output",
        [REASON_BAD_INPUT] = "bad input",
        [REASON_LAYER] = "validation layer",
        [REASON_COVERAGE] = "low coverage",
        [REASON_DRIVER] = "driver",
    };
    return names[reason];
}

Verdict verdict_of(VerdictKind outcome, Reason reason, const char *format, ...)
{
    Verdict verdict = {.outcome = outcome, .reason = reason};
    FORMAT_ARGUMENTS(verdict.detail, sizeof verdict.detail, format);
    return verdict;
}

Verdict verdict_of_failure(const Context *context)
{
    if (context->failure == FAILURE_INPUT || context->failure == FAILURE_MEMORY)
        return verdict_of(OUTCOME_ERROR, REASON_BAD_INPUT, "%s", context->error);
    return verdict_of(OUTCOME_NOT_JUDGED, REASON_UNBINDABLE, "%s", context->error);
}
