#include "passes/optimize/steps.h"

#include <stdio.h>

static bool count_step(Optimizer *o, const Function *function, const char *name)
{
    StepLimit *limit = o->options->step_limit;
    if (!limit)
        return true;
    if (limit->taken == limit->allowed)
        return false;
    if (++limit->taken == limit->allowed)
        snprintf(limit->last_step, sizeof limit->last_step, "%s on %s", name,
                 function ? inst_describe(o->module, &function->def) : "the module");
    return true;
}

bool run_required_step(Optimizer *o, Function *function, Step *step, const char *name)
{
    ArenaScope scratch = arena_open_scope(o->module->scratch);
    bool made_work = step(o, function);
    arena_close_scope(scratch);
    if (o->options->after_step)
        o->options->after_step(o->module, function, name);
    return made_work;
}

bool run_step(Optimizer *o, Function *function, Step *step, const char *name)
{
    return count_step(o, function, name) && run_required_step(o, function, step, name);
}
