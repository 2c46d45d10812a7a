/* One entry point of one module, or of two, on the device: reads them, builds their rig, and runs
 * them or probed versions of them on a trial's inputs.
 *
 * A session owns a Context. Reaching a verdict early unwinds through it, as any failure does. */
#pragma once

#include "plugin/library/pipeline.h"
#include "vk_runner/device/worker.h"
#include "vk_runner/judge/compare.h"
#include "vk_runner/shaders/shaders.h"

/* What a shader leaves in workgroup memory or a local array may still be there in the next run, and
 * a module that reads such poison agrees with its poisoned build. So that build runs apart. */
enum {
    MAIN_WORKER,
    POISONED_WORKER,
    WORKER_COUNT
};

struct Runner {
    Worker workers[WORKER_COUNT];
};

/* What is asked of every entry point. */
typedef struct {
    Runner *runner;
    RunOptions options; /* with the defaults filled in */
    Contract contract;
    Spirv modules[2]; /* the second is empty when one module runs alone */
    Spirv feeders[2]; /* if set, vertex shaders that draw with the fragment shaders in `modules` */
    const char *feeder_entry; /* NULL: the first */
    bool is_invalid[2];       /* the validation layer's messages about it are ignored */
    uint32_t entry_count;     /* of the original */
    MachineCodeSink *sink;    /* of runner_stats */
    void *sink_data;
    struct Session *kept; /* see task_run */
} Task;

typedef enum {
    PROBE_POISON = 1 << 0,
    PROBE_REVERSE = 1 << 1,
    PROBE_COVERAGE = 1 << 2,
    PROBE_WRITERS = 1 << 3,
    PROBE_ZEROS = 1 << 4, /* as PROBE_POISON, but with zeros */
    PROBE_LOOPS = 1 << 5,
    PROBE_BOUNDS = 1 << 6,
    PROBE_CONSTANTS = 1 << 7,
    PROBE_STORES = 1 << 8,
    PROBE_NEGATIVES = 1 << 9, /* as PROBE_POISON, but with a negative number */
    PROBE_SHIFTS = 1 << 10,
    PROBE_QUOTIENTS = 1 << 11,
} Probe;

/* A module as it goes to the device. */
typedef struct {
    int side, worker;
    Spirv code;
    uint32_t probes;             /* those that changed it */
    const CoverageMap *coverage; /* under PROBE_COVERAGE */
    bool cannot_load;
} Build;

/* An answer of session_probe. */
typedef struct {
    int side;
    uint32_t probes;
    Build *build;
} Probing;

typedef struct {
    uint8_t *memory; /* NULL if the run failed */
    Reason failure;
    const char *why;
    bool had_no_constants; /* where other builds have them, so the driver may have rounded otherwise
                            */
    double seconds;
} Result;

/* What the coverage probe says of the original on one trial. */
typedef struct {
    const uint32_t *marks; /* NULL if it has not run */
    bool is_cut_short;     /* it took too many steps, so the rest means nothing */
    bool is_cut_by_driver; /* that is why, and any other build may suffer the same */
    uint32_t steps, most_steps, deed, deed_count, largest_index; /* see ProbeReport */
    Trace trace;
    bool is_unsteady; /* it gives another result when it is shaken */
} Reading;

/* Whether a difference on that trial could show, and would count. */
static inline bool reading_is_sound(const Reading *reading)
{
    return reading->marks && !reading->is_cut_short && !reading->deed && !reading->is_unsteady &&
           reading->trace != TRACE_NANS;
}

/* The standard trials are numbered by their kind, and those that the search finds follow. */
enum {
    MAX_FOUND_TRIALS = 512,
    MAX_TRIALS = TRIAL_COUNT + MAX_FOUND_TRIALS
};

typedef struct {
    TrialKind kind; /* of a found trial: that of the standard one from which it descends */
    ConstantSetting setting;
    Launch launch;
    uint32_t ceiling; /* see fill_inputs */
    uint8_t *memory;  /* a standard trial's is made on demand */
    Reading reading;
} TrialInputs;

/* What a device process holds of a session. A compilation costs as much as hundreds of runs, so
 * every pipeline stays until the session or the process ends. */
typedef struct {
    bool has_job;
    uint64_t address; /* of the memory */
    VEC(PipelineCode) pipelines;
} Loaded;

typedef struct Session {
    Context context;
    const Task *task;
    uint32_t entry_index;
    const char *entry_name;
    SpvExecutionModel model;
    Rig rig;
    Build builds[2];
    Spirv tessellation_partners[2];
    Spirv partners[2];
    Span constants[SETTING_COUNT][2]; /* see spec_values */
    Build *metered;                   /* see metered_build */
    Build *shaken;    /* the original, poisoned and reversed; NULL if that changes nothing */
    bool is_measured; /* the readings give the coverage */
    TrialInputs trials[MAX_TRIALS];
    uint32_t trial_count;
    VEC(uint8_t *) spares; /* copies of the rig's memory that are free */
    VEC(Probing) probings;
    Loaded loaded[WORKER_COUNT];

    bool concluded;
    Verdict verdict;
    const uint8_t *result; /* the memory after the run of runner_exec */
    struct Session *next;
} Session;

static inline bool are_identical(Spirv a, Spirv b)
{
    return a.count == b.count && memcmp(a.words, b.words, a.count * sizeof *a.words) == 0;
}

/* verdict.c */
PRINTF_LIKE(3) Verdict verdict_of(VerdictKind outcome, Reason reason, const char *format, ...);
Verdict verdict_of_failure(const Context *context);

/* task.c */
Task task_create(Runner *runner, Spirv original, Spirv rewritten, const RunOptions *options);
/* What Khronos' validator has against running the module on any device; false if nothing. */
bool find_objection(Spirv module, char *text, size_t size);
/* Calls `body` in a new session for each entry point, and sums up their verdicts. A session whose
 * `result` it sets joins task->kept, for the caller to destroy. */
Verdict task_run(Task *task, void (*body)(Session *));
void session_destroy(Session *session);

/* session.c */
PRINTF_LIKE(4)
_Noreturn void conclude(Session *session, VerdictKind outcome, Reason reason, const char *format,
                        ...);
void session_prepare(Session *session);
/* Each is built once. NULL if none of the probes has anything to change. */
Build *session_probe(Session *session, int side, uint32_t probes);
const uint8_t *session_inputs(Session *session, uint32_t trial);
/* Gives back the memory of a trial, which must be a standard one or not be used again. */
void session_forget_inputs(Session *session, uint32_t trial);
/* Before the search has found a trial. Results and inputs from earlier are void. */
void session_lengthen_arrays(Session *session, uint32_t length);
/* A copy of the rig's memory can be large, so each, a Result's too, is given back for reuse. */
uint8_t *session_copy(Session *session, const uint8_t *memory);
void session_release(Session *session, uint8_t *memory); /* takes NULL */
Result session_run(Session *session, Build *build, uint32_t trial);
/* The same, for a build whose probe takes a request. */
Result session_ask(Session *session, Build *build, uint32_t trial, ProbeRequest request);
const ProbeReport *session_report(const Session *session, Result result);
/* Compiles a module without running it. The result has no memory. */
Result session_compile(Session *session, int side, MachineCode *code);
void session_time(Session *session, int side, uint32_t trial);

/* check.c */
Spirv output_of(const spvkiln_result *result);
/* The part of a contract without which the two modules cannot even be compiled side by side. */
Contract contract_of_interface(const Plan *plan, const spvkiln_result *result);
/* Where a difference first appears. All zeros stands for no pass, or no step. */
typedef struct {
    const Pass *pass;
    uint32_t repeats; /* how often the pipeline has run that pass before */
    char step[64];
} Cause;
/* As runner_check, but it looks for the cause only if `cause` is not NULL. */
Verdict check_for_cause(Runner *runner, Spirv module, const spvkiln_pipeline *pipeline,
                        const RunOptions *options, Cause *cause);
/* For a pipeline that failed on a module. */
Verdict verdict_of_refusal(const Plan *plan, const spvkiln_result *result);

/* judge.c: with the workgroup size that the module and the options give. */
Verdict judge_at_one_size(Task *task);

/* workgroup_size.c: with that size and, if it can be specialized, with another. */
Verdict judge(Task *task);

/* invocation.c: appends which invocation wrote a word that `result` changed, if it can be found. */
void append_writer(Session *session, int side, uint32_t trial, size_t offset, size_t size,
                   char *text, size_t text_size);

/* dump.c: `rewritten` may be NULL. */
void dump_results(Session *session, const uint8_t *original, const uint8_t *rewritten);
