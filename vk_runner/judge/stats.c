/* `stats`: has the driver compile a module before and after a pipeline, and runs neither.
 *
 * Both get the pipeline layout and the state that a run would have, so their machine code differs
 * only by what the passes did. As in check.c, an invalid original is tried as it is. */
#include "ir/grammar.h"
#include "vk_runner/judge/session.h"

static void compile_both(Session *session)
{
    const Task *task = session->task;
    MachineCode *codes[2] = {NULL, NULL};
    for (int side = ORIGINAL; side <= REWRITTEN && task->modules[side].words; side++) {
        codes[side] = NEW(&session->context.arena, MachineCode);
        Result result = session_compile(session, side, codes[side]);
        if (result.failure && side == ORIGINAL)
            conclude(session, OUTCOME_NOT_JUDGED, result.failure, "%s", result.why);
        if (result.failure)
            conclude(session, OUTCOME_DIFFERENT, result.failure, "only the rewritten module: %s",
                     result.why);
    }
    task->sink(task->sink_data, session->entry_name,
               enumerant_name("ExecutionModel", session->model), codes[ORIGINAL], codes[REWRITTEN]);
}

static Verdict validate_and_compile(Task *task)
{
    char objections[2][TEXT_SIZE];
    for (int side = ORIGINAL; side <= REWRITTEN && task->modules[side].words; side++)
        task->is_invalid[side] = find_objection(task->modules[side], objections[side], TEXT_SIZE);
    if (task->is_invalid[REWRITTEN] && !task->is_invalid[ORIGINAL])
        return verdict_of(OUTCOME_DIFFERENT, REASON_INVALID_OUTPUT, "%s", objections[REWRITTEN]);
    Verdict verdict = task_run(task, compile_both);
    if (task->is_invalid[ORIGINAL])
        text_append(verdict.detail, sizeof verdict.detail, "%sthe original is invalid: %s",
                    verdict.detail[0] ? "; " : "", objections[ORIGINAL]);
    return verdict;
}

Verdict runner_stats(Runner *runner, Spirv module, const spvkiln_pipeline *pipeline,
                     const RunOptions *options, MachineCodeSink *sink, void *data)
{
    bool has_passes = pipeline->plan.passes.count != 0;
    spvkiln_result *result = has_passes ? spvkiln_run(pipeline, module.words, module.count) : NULL;
    Verdict verdict;
    if (has_passes && spvkiln_result_status(result) != 0) {
        verdict = verdict_of_refusal(&pipeline->plan, result);
    } else {
        Task task =
            task_create(runner, module, has_passes ? output_of(result) : (Spirv){0}, options);
        if (has_passes)
            task.contract = contract_of_interface(&pipeline->plan, result);
        task.sink = sink;
        task.sink_data = data;
        verdict = validate_and_compile(&task);
    }
    spvkiln_result_destroy(result);
    return verdict;
}
