/* Runs a task: one session for each of the original's entry points, and one verdict for all. */
#include <stdlib.h>

#include "ir/annotation.h"
#include "ir/grammar.h"
#include "spv_io/reader.h"
#include "validate/load_bridge.h"
#include "vk_runner/judge/session.h"
#include "vk_runner/util.h"

enum {
    DEFAULT_TARGET_SIZE = 8
};

/* A driver's compiler takes long over a large module. */
static const double BASE_TIMEOUT = 10;
static const double TIMEOUT_PER_WORD = 0.002;

Task task_create(Runner *runner, Spirv original, Spirv rewritten, const RunOptions *options)
{
    Task task = {.runner = runner, .options = *options, .modules = {original, rewritten}};
    if (!task.options.target_size)
        task.options.target_size = DEFAULT_TARGET_SIZE;
    if (task.options.timeout <= 0)
        task.options.timeout =
            (int)(BASE_TIMEOUT + TIMEOUT_PER_WORD * (double)MAX(original.count, rewritten.count));
    return task;
}

bool find_objection(Spirv module, char *text, size_t size)
{
    const Bridge *bridge = load_bridge();
    if (!bridge)
        return false;
    BridgeReply reply = bridge->validate(
        "vulkan1.3", BRIDGE_SCALAR_BLOCK_LAYOUT | BRIDGE_WORKGROUP_SCALAR_BLOCK_LAYOUT,
        module.words, module.count);
    if (!reply.ok) {
        const char *message = reply.data ? reply.data : "out of memory";
        snprintf(text, size, "%.*s", (int)strcspn(message, "\n"), message);
    }
    free(reply.data);
    return !reply.ok;
}

void session_destroy(Session *session)
{
    context_destroy(&session->context);
    free(session);
}

/* The task gets the heaviest of its entry points' verdicts. One that writes no output is lightest,
 * so that it cannot turn the others' "same" into "not judged". A "same" with a doubt to mention
 * outweighs one without. */
static int weight(const Verdict *verdict)
{
    if (verdict->reason == REASON_NO_OUTPUT)
        return -1;
    return 2 * (int)verdict->outcome + (verdict->detail[0] != '\0');
}

typedef struct {
    Task *task;
    void (*body)(Session *);
    Session **kept; /* the end of the task's list */
    Context context;
    Session *session;
    Verdict verdict;
} Loop;

static void call_body(void *data)
{
    Loop *loop = data;
    session_prepare(loop->session);
    loop->body(loop->session);
}

static Verdict run_entry_point(Loop *loop, const EntryPoint *entry, uint32_t index)
{
    Session *session = calloc(1, sizeof *session);
    if (!session)
        context_fail(&loop->context, FAILURE_MEMORY, "out of memory");
    context_init(&session->context);
    session->task = loop->task;
    session->entry_index = index;
    session->entry_name = entry->name;
    session->model = entry->model;
    loop->session = session;
    if (context_try(&session->context, call_body, loop) && !session->concluded)
        session->verdict =
            session->rig.is_mismatched
                ? verdict_of(OUTCOME_DIFFERENT, REASON_INTERFACE, "%s", session->context.error)
                : verdict_of_failure(&session->context);

    Verdict verdict = session->verdict;
    if (loop->task->entry_count > 1 && verdict.detail[0]) {
        verdict.detail[0] = '\0';
        text_append(verdict.detail, sizeof verdict.detail, "%s entry point '%s': %s",
                    enumerant_name("ExecutionModel", entry->model), entry->name,
                    session->verdict.detail);
    }
    if (session->result) {
        *loop->kept = session;
        loop->kept = &session->next;
    } else {
        session_destroy(session);
    }
    return verdict;
}

static void require_names(const Module *module, const RunOptions *options)
{
    Map bindings = {.arena = module->arena};
    Map ids = {.arena = module->arena};
    EACH_GLOBAL(global, module) {
        uint32_t set;
        uint32_t number;
        if (decoration_value(global, SpvDecorationSpecId, &number))
            map_put2(&ids, module, number, global);
        if (decoration_value(global, SpvDecorationDescriptorSet, &set) &&
            decoration_value(global, SpvDecorationBinding, &number))
            map_put2(&bindings, module, (uint64_t)set << 32 | number, global);
    }
    for (size_t i = 0; i < options->buffer_count; i++) {
        const BufferData *buffer = &options->buffers[i];
        if (!map_get2(&bindings, module, (uint64_t)buffer->set << 32 | buffer->binding))
            context_fail(module->context, FAILURE_INPUT, "it has no binding %u:%u", buffer->set,
                         buffer->binding);
    }
    for (size_t i = 0; i < options->spec_count; i++)
        if (!map_get2(&ids, module, options->specs[i].id))
            context_fail(module->context, FAILURE_INPUT, "it has no specialization constant %u",
                         options->specs[i].id);
}

static void add_coverage(Coverage *sum, const Coverage *part)
{
    sum->blocks += part->blocks;
    sum->blocks_run += part->blocks_run;
    sum->directions += part->directions;
    sum->directions_run += part->directions_run;
    text_append(sum->never_ran, sizeof sum->never_ran, "%s%s",
                sum->never_ran[0] && part->never_ran[0] ? "; " : "", part->never_ran);
}

static void run_entry_points(void *data)
{
    Loop *loop = data;
    const char *wanted = loop->task->options.entry;
    Spirv words = loop->task->modules[ORIGINAL];
    const Module *module = read_module(&loop->context, words.words, words.count);
    if (loop->task->options.names_must_exist)
        require_names(module, &loop->task->options);
    loop->task->entry_count = module->entry_points.count;
    loop->verdict = wanted
                        ? verdict_of(OUTCOME_ERROR, REASON_BAD_INPUT, "no entry point '%s'", wanted)
                        : verdict_of(OUTCOME_NOT_JUDGED, REASON_NO_OUTPUT, "it has no entry point");
    bool is_first = true;
    Timing sums[2] = {0};
    Coverage coverage = {0};
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const EntryPoint *entry = module->entry_points.items[i];
        const TextList *kept = &loop->task->contract.kept_entry_points;
        if ((wanted && strcmp(wanted, entry->name) != 0) ||
            (kept->count && !text_list_has(kept, entry->name)))
            continue;
        Verdict verdict = run_entry_point(loop, entry, i);
        for (int side = ORIGINAL; side <= REWRITTEN; side++) {
            sums[side].pipeline_seconds += verdict.timings[side].pipeline_seconds;
            sums[side].device_seconds += verdict.timings[side].device_seconds;
        }
        add_coverage(&coverage, &verdict.coverage);
        if (is_first || weight(&verdict) > weight(&loop->verdict))
            loop->verdict = verdict;
        is_first = false;
    }
    memcpy(loop->verdict.timings, sums, sizeof sums);
    loop->verdict.coverage = coverage;
}

Verdict task_run(Task *task, void (*body)(Session *))
{
    Loop loop = {.task = task, .body = body, .kept = &task->kept};
    context_init(&loop.context);
    if (context_try(&loop.context, run_entry_points, &loop))
        loop.verdict = verdict_of_failure(&loop.context);
    context_destroy(&loop.context);
    return loop.verdict;
}
