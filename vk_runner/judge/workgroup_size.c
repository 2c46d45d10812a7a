/* Judges a module once more with another workgroup size, if specialization constants give it.
 *
 * The other constants vary within a session (settings.c). These cannot, since the rig is laid out
 * for one number of invocations. Yet their default is often 1, a size that the host never uses:
 * much of the code is then dead, and a rewrite that took the size for a constant would pass. */
#include <inttypes.h>

#include "ir/builtin.h"
#include "ir/constant.h"
#include "spv_io/reader.h"
#include "vk_runner/judge/session.h"

enum {
    SIZE_INSTEAD_OF_ONE = 4 /* on all three axes, that is still within every device's limits */
};

typedef struct {
    Context context;
    const Task *task;
    VEC(SpecOverride) specs; /* the user's, and then the other sizes */
} Resizing;

static bool has_value_for(const Resizing *r, uint32_t id)
{
    for (uint32_t i = 0; i < r->specs.count; i++)
        if (r->specs.items[i].id == id)
            return true;
    return false;
}

/* A larger default is halved, which keeps it within what the shader's arrays were sized for. */
static void resize_axis(Resizing *r, const Inst *extent)
{
    uint32_t id;
    if (!extent || !constant_spec_id(extent, &id) || has_value_for(r, id))
        return;
    uint64_t size = const_bits(extent) > 1 ? const_bits(extent) / 2 : SIZE_INSTEAD_OF_ONE;
    SpecOverride spec = {id, context_format(&r->context, "%" PRIu64, size)};
    VEC_PUSH(&r->context.arena, r->specs, spec);
}

static void choose_sizes(void *data)
{
    Resizing *r = data;
    const RunOptions *options = &r->task->options;
    for (size_t i = 0; i < options->spec_count; i++)
        VEC_PUSH(&r->context.arena, r->specs, options->specs[i]);
    Spirv words = r->task->modules[ORIGINAL];
    Module *module = read_module(&r->context, words.words, words.count);
    Inst *builtin = find_workgroup_size_constant(module);
    EACH(EntryPoint, entry, module->entry_points)
        for (uint32_t axis = 0; axis < 3; axis++)
            resize_axis(r, workgroup_extent(entry, builtin, axis));
}

static Verdict judge_resized(const Resizing *r)
{
    const RunOptions *given = &r->task->options;
    Task task = *r->task;
    task.options.specs = r->specs.items;
    task.options.spec_count = r->specs.count;
    /* Dumps and times are those of the usual size, unless this one has a difference to show. */
    task.options.dump_dir = NULL;
    task.options.time = false;
    Verdict verdict = judge_at_one_size(&task);
    if (verdict.outcome == OUTCOME_DIFFERENT && (given->dump_dir || given->time)) {
        task.options.dump_dir = given->dump_dir;
        task.options.time = given->time;
        verdict = judge_at_one_size(&task);
    }
    text_append(verdict.detail, sizeof verdict.detail, "%swith", verdict.detail[0] ? "; " : "");
    for (size_t i = given->spec_count; i < r->specs.count; i++)
        text_append(verdict.detail, sizeof verdict.detail, " --spec %u=%s", r->specs.items[i].id,
                    r->specs.items[i].value);
    return verdict;
}

/* The shader may never have been meant for the other size, so a flaw that shows only there is not
 * held against it. */
static Verdict combine(Verdict usual, const Verdict *resized)
{
    if (resized->outcome == OUTCOME_DIFFERENT ||
        (resized->outcome == OUTCOME_SAME && usual.outcome != OUTCOME_SAME))
        return *resized;
    if (resized->outcome == OUTCOME_SAME &&
        resized->coverage.blocks_run > usual.coverage.blocks_run)
        usual.coverage = resized->coverage;
    return usual;
}

Verdict judge(Task *task)
{
    Verdict verdict = judge_at_one_size(task);
    bool may_learn_more = verdict.outcome == OUTCOME_SAME ||
                          verdict.reason == REASON_NOTHING_OBSERVED ||
                          verdict.reason == REASON_COVERAGE;
    if (!may_learn_more || task->contract.changes_interface)
        return verdict;
    Resizing r = {.task = task};
    context_init(&r.context);
    if (context_try(&r.context, choose_sizes, &r)) {
        verdict = verdict_of_failure(&r.context);
    } else if (r.specs.count > task->options.spec_count) {
        Verdict resized = judge_resized(&r);
        verdict = combine(verdict, &resized);
    }
    context_destroy(&r.context);
    return verdict;
}
