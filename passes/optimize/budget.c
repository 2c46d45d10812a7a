/* The budgets for work that makes a module grow, and the warnings for what they leave undone. They
 * count instructions and never time, so the output is the same on every machine. */
#include "passes/optimize/optimizer.h"

enum {
    GROWTH_ALLOWANCE = 60000,
    GROWTH_PER_INSTRUCTION = 8,
    PREVIEW_ALLOWANCE = 200000,
    PREVIEW_PER_INSTRUCTION = 32,
    REQUIRED_ALLOWANCE = 500000,
    REQUIRED_PER_INSTRUCTION = 64,
};

static const char *const undone_texts[WORK_COUNT] = {
    [WORK_INLINING] = "the growth budget is spent: some calls were not inlined",
    [WORK_UNROLLING] = "the growth budget is spent: some loops were not unrolled",
    [WORK_SPLITTING] = "the growth budget is spent: some structs or arrays were not split",
    [WORK_PHIS] = "the growth budget is spent: some loops with many exits were not restructured",
    [WORK_VARIABLES] = "some variables stay in memory: their phis would multiply the code's size",
};

void leave_undone(Optimizer *o, Work work)
{
    o->is_undone[work] = true;
    if (o->plan.legality)
        o->plan.legality->lacked_optional = true;
}

/* Legalization promises no more than a legal module, and refuses if it cannot give one. A plan
 * that sets its own limit expects to reach it. */
void warn_of_undone_work(const Optimizer *o)
{
    if (o->plan.legality || o->plan.growth_limit)
        return;
    for (size_t work = 0; work < WORK_COUNT; work++) {
        if (o->is_undone[work])
            context_warn(o->module->context, "%s", undone_texts[work]);
    }
}

static size_t size_without_growth(const Optimizer *o)
{
    size_t size = code_size(o->module);
    return size > o->growth ? size - o->growth : 0;
}

/* Few modules use up the fixed allowance, so only they are measured. */
bool may_grow(Optimizer *o, Work work, size_t count)
{
    if (o->growth + count > GROWTH_ALLOWANCE && !o->growth_limit)
        o->growth_limit = GROWTH_ALLOWANCE + GROWTH_PER_INSTRUCTION * size_without_growth(o);
    if (o->growth_limit && o->growth + count > o->growth_limit) {
        leave_undone(o, work);
        return false;
    }
    o->growth += count;
    return true;
}

bool spend_preview_step(Optimizer *o)
{
    if (o->preview_steps == PREVIEW_ALLOWANCE && !o->preview_limit)
        o->preview_limit = PREVIEW_ALLOWANCE + PREVIEW_PER_INSTRUCTION * size_without_growth(o);
    if (o->preview_limit && o->preview_steps == o->preview_limit)
        return false;
    o->preview_steps++;
    return true;
}

Legality legality_for(const Module *module)
{
    size_t size = code_size(module);
    return (Legality){.required_growth_left = REQUIRED_ALLOWANCE + REQUIRED_PER_INSTRUCTION * size,
                      .optional_growth = GROWTH_ALLOWANCE + GROWTH_PER_INSTRUCTION * size};
}

bool may_grow_for(Optimizer *o, Work work, bool is_required, size_t count)
{
    if (!is_required)
        return may_grow(o, work, count);
    Legality *legality = o->plan.legality;
    if (count > legality->required_growth_left) {
        legality->lacked_required = true;
        return false;
    }
    legality->required_growth_left -= count;
    return true;
}
