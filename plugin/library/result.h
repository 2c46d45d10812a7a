/* What a run leaves behind. It holds nothing of the run's context, which can be large. */
#pragma once

#include <spvkiln/spvkiln.h>

#include "passes/pass.h"
#include "plugin/library/input.h"

typedef VEC(Binding) BindingList;

/* What the report compares between two modules. */
typedef struct Census {
    size_t bytes, instructions;
    BindingList bindings; /* sorted */
} Census;

Census take_census(Context *context, Words words);

struct spvkiln_result {
    Heap heap;           /* that it and all its parts are on */
    Words input;         /* as decode_input gave it */
    Census input_census; /* a variant has this instead */
    Words output;        /* empty after a failure */
    Report report;
    char *messages, *log, *report_json; /* NULL for none */
    size_t error_at;                    /* after a failure: where in `messages` its cause starts */
    bool blames_a_flag;                 /* see run.h */
};

static inline const Report *result_report(const spvkiln_result *result)
{
    return &result->report;
}

void forget_messages_and_log(spvkiln_result *result);

/* Starts an empty result, and the context of the run that fills it. NULL if memory runs out. */
spvkiln_result *begin_result(Context *context, Heap heap);
/* These copy to the result, or fail. Keeping the output marks success, so it comes last. */
void keep_census(Context *context, spvkiln_result *result, const Census *input);
void keep_output(Context *context, spvkiln_result *result, const Report *report, WordList output);
/* Adds the messages and the log, after those of `earlier` unless that is NULL, and destroys the
 * context. Returns the result, or NULL if memory runs out. */
spvkiln_result *end_result(Context *context, spvkiln_result *result, const spvkiln_result *earlier,
                           TextList log);
