/* What a run leaves behind. It holds nothing of the run's context, which can be large. */
#pragma once

#include <spvkiln/spvkiln.h>

#include "passes/pass.h"
#include "plugin/library/input.h"

struct spvkiln_result {
    Heap heap;    /* that it and all its parts are on */
    Words input;  /* as decode_input gave it */
    Words output; /* empty after a failure */
    Report report;
    char *messages, *log, *report_json; /* NULL for none */
    size_t error_at;                    /* after a failure: where in `messages` its cause starts */
    bool blames_a_flag;                 /* see run.h */
};

static inline const Report *result_report(const spvkiln_result *result)
{
    return &result->report;
}
