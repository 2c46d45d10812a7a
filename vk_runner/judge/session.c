/* Takes an entry point from words to runs on the device. A module goes to the device word for word,
 * unless it is probed, captures its own outputs, or has bindings or outputs that must move. */
#include "vk_runner/judge/session.h"

#include "base/clock.h"
#include "ir/capability.h"
#include "ir/grammar.h"
#include "spv_io/reader.h"
#include "validate/verify.h"
#include "vk_runner/shaders/shaders.h"
#include "vk_runner/util.h"

enum {
    TIMED_RUNS = 9
};

/* Negative as a float or an integer of 16, 32 or 64 bits. Its low byte is the complement of
 * poison's. */
static const uint32_t NEGATIVE_WORD = 0xBF62BF12;

void conclude(Session *session, VerdictKind outcome, Reason reason, const char *format, ...)
{
    session->concluded = true;
    session->verdict.outcome = outcome;
    session->verdict.reason = reason;
    FORMAT_ARGUMENTS(session->verdict.detail, sizeof session->verdict.detail, format);
    context_fail(&session->context, FAILURE_REFUSED, "concluded");
}

/* Reads a fresh copy of a module, which the caller may edit. */
static Interface *read_interface(Session *session, int side, bool *is_edited)
{
    Spirv words = session->task->modules[side];
    Module *module = read_module(&session->context, words.words, words.count);
    verify_module(module);
    *is_edited = adapt_interface(module);
    if (side == ORIGINAL && !session->task->feeders[side].words)
        *is_edited |= contract_move_bindings(&session->task->contract, module);
    EACH(EntryPoint, entry, module->entry_points)
        if (entry->model == session->model && strcmp(entry->name, session->entry_name) == 0)
            return reflect(module, entry, &session->task->options);
    conclude(session, OUTCOME_DIFFERENT, REASON_INTERFACE,
             "the rewritten module has no entry point '%s'", session->entry_name);
}

static Interface *read_feeder(Session *session, int side)
{
    const Task *task = session->task;
    Module *module =
        read_module(&session->context, task->feeders[side].words, task->feeders[side].count);
    if (side == ORIGINAL)
        contract_move_bindings(&task->contract, module);
    EACH(EntryPoint, entry, module->entry_points)
        if (entry->model == SpvExecutionModelVertex &&
            (!task->feeder_entry || strcmp(entry->name, task->feeder_entry) == 0))
            return reflect(module, entry, &task->options);
    conclude(session, OUTCOME_NOT_JUDGED, REASON_STAGE,
             "only a vertex shader is drawn with its next stage");
}

/* The edits that depend on the rig, which every build of the module gets. */
static bool adapt(const Rig *rig, int side, const Interface *interface)
{
    bool is_zeroed = side == ORIGINAL && rig->contract->zeroes_workgroup_memory &&
                     zero_workgroup_memory(interface);
    return rig_rebind(rig, interface) || is_zeroed;
}

static bool captures_itself(const Interface *interface)
{
    return stage_takes_primitives(interface->stage) || interface->makes_meshes ||
           stage_traces_rays(interface->stage);
}

/* The last edit of any build. */
static Spirv finish_build(const Rig *rig, const Interface *interface)
{
    if (stage_takes_primitives(interface->stage))
        capture_own_outputs(interface, &rig->job.primitives, rig->capture_binding);
    if (interface->makes_meshes)
        recast_as_compute(interface, rig->partner_binding, rig->capture_binding, rig->job.groups,
                          rig->mesh_stride);
    if (stage_traces_rays(interface->stage)) {
        record_ray_events(interface, &rig->rays);
        add_ray_partners(interface, &rig->rays);
    }
    return finish_shader(interface->module);
}

static void reset_trials(Session *session)
{
    session->trial_count = TRIAL_COUNT;
    for (uint32_t t = 0; t < TRIAL_COUNT; t++)
        session->trials[t] = (TrialInputs){.kind = (TrialKind)t,
                                           .setting = trial_setting(&session->rig, t),
                                           .launch = trial_launch(&session->rig, t)};
}

void session_prepare(Session *session)
{
    const Task *task = session->task;
    Stage stage;
    if (!stage_of_model(session->model, &stage))
        conclude(session, OUTCOME_NOT_JUDGED, REASON_STAGE, "%s shaders are not run",
                 enumerant_name("ExecutionModel", session->model));
    if (task->feeders[ORIGINAL].words && stage != STAGE_FRAGMENT)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_STAGE,
                 "only a fragment shader is drawn as the next stage");
    Rig *rig = &session->rig;
    *rig =
        (Rig){.context = &session->context, .options = &task->options, .contract = &task->contract};
    bool is_edited[2] = {false, false};
    for (int side = ORIGINAL; side <= REWRITTEN && task->modules[side].words; side++)
        rig->interfaces[side] = read_interface(session, side, &is_edited[side]);
    for (int side = ORIGINAL; side <= REWRITTEN && task->feeders[side].words; side++)
        rig->feeders[side] = read_feeder(session, side);
    if (module_has_capability(rig->interfaces[ORIGINAL]->module,
                              SpvCapabilityGeometryShaderPassthroughNV))
        conclude(session, OUTCOME_NOT_JUDGED, REASON_STAGE, "passthrough shaders are not run");
    session->entry_name = rig->interfaces[ORIGINAL]->entry->name;
    rig_build(rig);
    reset_trials(session);
    for (ConstantSetting setting = 0; setting < SETTING_COUNT; setting++)
        for (int omits_free = 0; omits_free < 2; omits_free++)
            session->constants[setting][omits_free] = spec_values(rig, setting, omits_free);
    for (int side = ORIGINAL; side <= REWRITTEN && rig->interfaces[side]; side++) {
        const Interface *subject = rig->interfaces[side];
        const Interface *feeder = rig->feeders[side];
        session->builds[side] = (Build){.side = side, .code = task->modules[side]};
        /* A module that is only compiled needs no guard, which would count as its code. */
        is_edited[side] |= !task->sink && wrap_descriptor_indices(subject);
        if (adapt(rig, side, subject) || is_edited[side] || captures_itself(subject))
            session->builds[side].code = finish_build(rig, subject);
        if (stage_tessellates(stage))
            session->tessellation_partners[side] =
                tessellation_partner(subject, &rig->job.primitives, rig->partner_binding);
        session->partners[side] = feeder && (rig_rebind(rig, feeder) || task->contract.moves.count)
                                      ? finish_shader(feeder->module)
                                      : task->feeders[side];
    }
}

static bool is_own_array(const Inst *inst)
{
    return inst->opcode == SpvOpVariable &&
           (variable_storage(inst) == SpvStorageClassFunction ||
            variable_storage(inst) == SpvStorageClassPrivate) &&
           (type_pointee(inst->type)->contents & CONTAINS_ARRAY);
}

/* A process costs more than a small module's whole comparison, so poison that can only be in
 * registers gets none. */
static int choose_worker(const Rig *rig, const Interface *interface, uint32_t probes)
{
    if (!(probes & PROBE_POISON) || !rig->interfaces[REWRITTEN])
        return MAIN_WORKER;
    bool uses_memory = interface->workgroup_bytes || interface->stage == STAGE_CONTROL ||
                       collect_instructions(interface, is_own_array).count;
    EACH(Inst, variable, interface->globals)
        uses_memory |= is_own_array(variable);
    return uses_memory ? POISONED_WORKER : MAIN_WORKER;
}

static Build *build_with_probes(Session *session, int side, uint32_t probes)
{
    const Rig *rig = &session->rig;
    bool is_edited;
    const Interface *interface = read_interface(session, side, &is_edited);
    adapt(rig, side, interface);
    uint32_t extent[3];
    for (int axis = 0; axis < 3; axis++)
        extent[axis] = rig->job.groups[axis] * rig->job.local_size[axis];

    bool watches_all = rig->options->requires_defined || rig->contract->defines_results;
    const CoverageMap *coverage =
        probes & PROBE_COVERAGE ? probe_coverage(interface, rig->probe_binding, watches_all) : NULL;
    uint32_t applied = probes & PROBE_COVERAGE;
    if ((probes & PROBE_BOUNDS) && probe_bounds(interface, rig->probe_binding))
        applied |= PROBE_BOUNDS;
    if ((probes & PROBE_LOOPS) && probe_loops(interface, rig->probe_binding))
        applied |= PROBE_LOOPS;
    if ((probes & PROBE_SHIFTS) && probe_shifts(interface, rig->probe_binding))
        applied |= PROBE_SHIFTS;
    if ((probes & PROBE_QUOTIENTS) &&
        probe_quotients(interface, rig->probe_binding, rig->contract->strict_float))
        applied |= PROBE_QUOTIENTS;
    if ((probes & PROBE_WRITERS) && probe_writers(interface, extent, rig->probe_binding))
        applied |= PROBE_WRITERS;
    if ((probes & PROBE_REVERSE) && probe_reverse(interface, rig->job.groups))
        applied |= PROBE_REVERSE;
    if ((probes & PROBE_POISON) && probe_poison(interface, POISON_WORD))
        applied |= PROBE_POISON;
    if ((probes & PROBE_STORES) && probe_stores(interface))
        applied |= PROBE_STORES;
    if ((probes & PROBE_ZEROS) && probe_poison(interface, 0))
        applied |= PROBE_ZEROS;
    if ((probes & PROBE_NEGATIVES) && probe_poison(interface, NEGATIVE_WORD))
        applied |= PROBE_NEGATIVES;
    /* Beside other probes, this one only saves compilations. */
    if ((probes & PROBE_CONSTANTS) && rig->free_constants.count &&
        (applied || probes == PROBE_CONSTANTS)) {
        probe_constants(interface, &rig->free_constants,
                        rig->resources.items[rig->constants].binding);
        applied |= PROBE_CONSTANTS;
    }
    if (!applied)
        return NULL;
    int worker = choose_worker(rig, interface, applied);
    wrap_descriptor_indices(interface);
    Build *build = NEW(&session->context.arena, Build);
    *build = (Build){.side = side,
                     .worker = worker,
                     .code = finish_build(rig, interface),
                     .probes = applied,
                     .coverage = coverage};
    return build;
}

Build *session_probe(Session *session, int side, uint32_t probes)
{
    for (uint32_t i = 0; i < session->probings.count; i++) {
        const Probing *earlier = &session->probings.items[i];
        if (earlier->side == side && earlier->probes == probes)
            return earlier->build;
    }
    Probing probing = {side, probes, build_with_probes(session, side, probes)};
    VEC_PUSH(&session->context.arena, session->probings, probing);
    return probing.build;
}

static uint8_t *take_memory(Session *session)
{
    return session->spares.count
               ? VEC_POP(session->spares)
               : arena_alloc_uninitialized(&session->context.arena, session->rig.job.memory_size);
}

uint8_t *session_copy(Session *session, const uint8_t *memory)
{
    return memcpy(take_memory(session), memory, session->rig.job.memory_size);
}

void session_release(Session *session, uint8_t *memory)
{
    if (memory)
        VEC_PUSH(&session->context.arena, session->spares, memory);
}

const uint8_t *session_inputs(Session *session, uint32_t trial)
{
    TrialInputs *inputs = &session->trials[trial];
    if (!inputs->memory) {
        assert(trial < TRIAL_COUNT);
        inputs->memory = take_memory(session);
        fill_inputs(&session->rig, trial, inputs->ceiling, inputs->memory);
    }
    return inputs->memory;
}

void session_forget_inputs(Session *session, uint32_t trial)
{
    session_release(session, session->trials[trial].memory);
    session->trials[trial].memory = NULL;
}

void session_lengthen_arrays(Session *session, uint32_t length)
{
    rig_lengthen_arrays(&session->rig, length);
    reset_trials(session);
    session->spares.count = 0;
    memset(session->loaded, 0, sizeof session->loaded);
}

static Worker *worker_of(const Session *session, const Build *build)
{
    return &session->task->runner->workers[build->worker];
}

/* Turns the device's reply into a result. A crash or a hang fails this run only. Any other failure
 * would recur on every run, so it ends the session. */
static Result interpret(Session *session, const Build *build, const Reply *reply)
{
    const Worker *worker = worker_of(session, build);
    if (reply->status == REPLY_NO_DEVICE)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_NO_DEVICE, "%s", reply->text);
    if (worker->opening.status != REPLY_OK)
        conclude(session, OUTCOME_ERROR, REASON_NO_DEVICE, "%s", reply->text);
    if (reply->status == REPLY_UNSUPPORTED)
        conclude(session, OUTCOME_NOT_JUDGED, REASON_FEATURE, "%s", reply->text);
    if (reply->layer_message[0] && !session->task->is_invalid[build->side])
        conclude(session, OUTCOME_ERROR, REASON_LAYER, "%s", reply->layer_message);
    if (reply->status == REPLY_OK)
        return (Result){.seconds = reply->seconds};
    session->loaded[build->worker] = (Loaded){0}; /* the process has ended */
    return (Result){.failure = reply->status == REPLY_HUNG ? REASON_HANG : REASON_CRASH,
                    .why = context_format(&session->context, "%s", reply->text)};
}

static bool is_same_code(const PipelineCode *a, const PipelineCode *b)
{
    for (int part = 0; part < CODE_PART_COUNT; part++) {
        Span x = a->parts[part];
        Span y = b->parts[part];
        if (x.size != y.size || (x.size && x.data != y.data && memcmp(x.data, y.data, x.size) != 0))
            return false;
    }
    return true;
}

static PipelineCode code_for(Session *session, const Build *build, ConstantSetting setting)
{
    const Rig *rig = &session->rig;
    Spirv *partner = &session->partners[build->side];
    if (stage_draws(rig->job.stage) && !partner->words)
        *partner = partner_shader(rig->interfaces[build->side], rig->partner_binding);
    return (PipelineCode){{
        [CODE_MODULE] = span_of_code(build->code),
        [CODE_PARTNER] = span_of_code(*partner),
        [CODE_TESSELLATION_PARTNER] = span_of_code(session->tessellation_partners[build->side]),
        [CODE_SPEC_VALUES] = session->constants[setting][(build->probes & PROBE_CONSTANTS) != 0],
    }};
}

static Result interpret_loading(Session *session, Build *build, Reply *reply)
{
    build->cannot_load = reply->status != REPLY_OK;
    if (reply->status == REPLY_CRASHED || reply->status == REPLY_HUNG)
        text_append(reply->text, sizeof reply->text, " while creating the pipeline");
    return interpret(session, build, reply);
}

/* Finds the number of the pipeline that runs a build on a trial, and compiles it if need be. */
static Result load(Session *session, Build *build, uint32_t trial, uint32_t *pipeline)
{
    const Rig *rig = &session->rig;
    ConstantSetting setting = session->trials[trial].setting;
    if (setting == SETTING_FREE && !(build->probes & PROBE_CONSTANTS))
        build = session_probe(session, build->side, build->probes | PROBE_CONSTANTS);
    PipelineCode code = code_for(session, build, setting);
    Loaded *loaded = &session->loaded[build->worker];
    for (*pipeline = 0; *pipeline < loaded->pipelines.count; ++*pipeline)
        if (is_same_code(&loaded->pipelines.items[*pipeline], &code))
            return (Result){0};
    if (!loaded->has_job) {
        Reply reply = worker_load(worker_of(session, build), &rig->job, rig->options->timeout);
        Result result = interpret_loading(session, build, &reply);
        if (result.failure)
            return result;
        *loaded = (Loaded){.has_job = true, .address = reply.address};
    }
    VEC_PUSH(&session->context.arena, loaded->pipelines, code);
    Reply reply = worker_compile(worker_of(session, build), &code, rig->options->timeout);
    return interpret_loading(session, build, &reply);
}

Result session_ask(Session *session, Build *build, uint32_t trial, ProbeRequest request)
{
    const Rig *rig = &session->rig;
    uint32_t pipeline;
    Result result = load(session, build, trial, &pipeline);
    if (result.failure)
        return result;
    size_t size = rig->job.memory_size;
    uint64_t address = session->loaded[build->worker].address;
    uint8_t *memory = session_copy(session, session_inputs(session, trial));
    memcpy(memory + rig->resources.items[rig->probe].offset, &request, sizeof request);
    rebase_addresses(rig, memory, HOST_ADDRESS, address);
    Reply reply = worker_run(worker_of(session, build), pipeline, session->trials[trial].launch,
                             memory, size, rig->options->timeout);
    result = interpret(session, build, &reply);
    if (result.failure) {
        session_release(session, memory);
        return result;
    }
    rebase_addresses(rig, memory, address, HOST_ADDRESS);
    contract_adjust_results(rig, build->side, memory);
    result.memory = memory;
    result.had_no_constants =
        (build->probes & PROBE_CONSTANTS) && session->trials[trial].setting != SETTING_FREE;
    return result;
}

Result session_run(Session *session, Build *build, uint32_t trial)
{
    return session_ask(session, build, trial, (ProbeRequest){0});
}

const ProbeReport *session_report(const Session *session, Result result)
{
    const Rig *rig = &session->rig;
    return (const ProbeReport *)(result.memory + rig->resources.items[rig->probe].offset);
}

Result session_compile(Session *session, int side, MachineCode *code)
{
    Build *build = &session->builds[side];
    /* The figures would include the code that captures its outputs. */
    if (captures_itself(session->rig.interfaces[side]))
        conclude(session, OUTCOME_NOT_JUDGED, REASON_STAGE, "%s shaders are not measured",
                 enumerant_name("ExecutionModel", session->model));
    session->rig.job.is_for_statistics = true;
    uint32_t pipeline;
    Result result = load(session, build, TRIAL_TAME, &pipeline);
    if (result.failure)
        return result;
    Reply reply = worker_statistics(worker_of(session, build), pipeline, code);
    return interpret(session, build, &reply);
}

/* Times one module, in a new process so that the driver has nothing cached. Drivers put off part of
 * the compilation until the first run, so the time by which that run exceeds the quickest counts
 * towards creating the pipeline. */
void session_time(Session *session, int side, uint32_t trial)
{
    Build *build = &session->builds[side];
    worker_stop(worker_of(session, build));
    session->loaded[build->worker] = (Loaded){0};
    Result compiled = load(session, build, trial, &(uint32_t){0});
    if (compiled.failure)
        return;
    double first = 0;
    double quickest = 0;
    Timing *timing = &session->verdict.timings[side];
    for (int i = 0; i < TIMED_RUNS; i++) {
        double start = seconds_now();
        Result result = session_run(session, build, trial);
        double seconds = seconds_now() - start;
        session_release(session, result.memory);
        if (i == 0)
            first = seconds;
        quickest = i ? MIN(quickest, seconds) : seconds;
        timing->device_seconds = i ? MIN(timing->device_seconds, result.seconds) : result.seconds;
    }
    timing->pipeline_seconds = compiled.seconds + first - quickest;
}
