/* Replaces each row of optimizing flags with one pass. A flag in the row that commutes with the
 * optimizer moves in front of it:
 *
 *     --ssa-rewrite --compact-ids --ccp    =>    --compact-ids, then "--ssa-rewrite --ccp"
 */
#include "passes/legalize/hlsl/hlsl_passes.h"
#include "passes/optimize/optimize.h"
#include "plugin/library/run.h"

static void run_plainly(const PassRun *run)
{
    optimize_module(run->module, run->options, ((const JointPass *)run->pass)->plan);
}

static void run_legalizing(const PassRun *run)
{
    optimize_and_legalize(run, &((const JointPass *)run->pass)->plan);
}

/* A list that inlines and promotes is how compilers legalized HLSL before there was a recipe. If
 * the recipe follows, the job is left to it. */
static bool stands_for_legalization(const JointPass *joint, PassList passes, uint32_t next)
{
    const Mechanisms *named = &joint->of_single_flags;
    if (!(named->inline_calls || named->inline_opaque) || !named->promote)
        return false;
    while (next < passes.count && passes.items[next].pass->run != legalize_hlsl)
        next++;
    return next == passes.count;
}

/* What logs and messages call the joint pass. A message has no room for a long row. */
static const char *name_row(Context *context, PlannedPass first, PlannedPass last, uint32_t count)
{
    if (count == 2)
        return context_format(context, "%s %s", first.pass->flag, last.pass->flag);
    return context_format(context, "%s to %s (%u flags)", first.pass->flag, last.pass->flag, count);
}

/* Adds the row that starts at `first` to `joined`, and returns the place of the pass after it. */
static uint32_t join_row(Context *context, PassList passes, uint32_t first, PassList *joined)
{
    JointPass joint = {0};
    uint32_t count = 0, last = first;
    for (uint32_t i = first; i < passes.count; i++) {
        PlannedPass planned = passes.items[i];
        if (joint_pass_add(&joint, planned.pass, planned.argument)) {
            count++;
            last = i;
        } else if (!count || !(planned.pass->properties & PASS_COMMUTES)) {
            break;
        }
    }
    for (uint32_t i = first + 1; i < last; i++) {
        if (!passes.items[i].pass->mechanisms)
            VEC_PUSH(&context->arena, *joined, passes.items[i]);
    }
    PlannedPass planned = passes.items[first];
    if (count > 1) {
        joint.pass.flag = name_row(context, planned, passes.items[last], count);
        joint.pass.run =
            stands_for_legalization(&joint, passes, last) ? run_legalizing : run_plainly;
        planned = (PlannedPass){arena_copy(&context->arena, &joint, sizeof joint), NULL};
    }
    VEC_PUSH(&context->arena, *joined, planned);
    return last + 1;
}

PassList join_optimizer_passes(Context *context, PassList passes)
{
    PassList joined = {0};
    for (uint32_t next = 0; next < passes.count;)
        next = join_row(context, passes, next, &joined);
    return joined;
}
