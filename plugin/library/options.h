/* The flags that are not passes, and how any flag is spelled. */
#pragma once

#include "plugin/library/pipeline.h"

typedef struct OptionFlag {
    const char *flag;
    const char *argument; /* its syntax, for --help; NULL if it takes none */
    const char *help;
    /* Returns whether the argument is well formed. `detail` is the row's own. */
    bool (*apply)(spvkiln_pipeline *pipeline, const char *argument, size_t detail);
    size_t detail;
} OptionFlag;

extern const OptionFlag option_flags[];
extern const uint32_t option_flag_count;

/* Whether `flag`, up to any '=', is `name`. */
bool flag_is(const char *flag, const char *name);
const OptionFlag *option_find(const char *flag);

/* Whether `flag` lacks an argument that it needs, so that the next word of a command line is it. */
bool flag_awaits_argument(const char *flag);

/* Whether a user who typed `flag` could well have meant `name`. */
bool flag_resembles(const char *flag, const char *name);

/* Fails with what is most helpful to say about a flag that we do not have. */
_Noreturn void refuse_unknown_flag(Context *context, const char *flag);
