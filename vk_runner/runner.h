/* Runs SPIR-V modules on a Vulkan device and compares what they compute.
 *
 * This is the interface of spvkiln-run and of the tests; it is not installed. Shaders run in a
 * child process that is kept between calls and replaced when it hangs or crashes.
 *
 * Its subfolders, from the lowest layer up:
 *
 *     reflect/  what an entry point needs from its host
 *     shaders/  shaders that the runner makes, and probes: edits that expose a fault
 *     device/   the child process, which makes all Vulkan calls
 *     judge/    inputs, runs, comparison and the verdict
 *     cli/      spvkiln-run
 *
 * job.h is what the two processes exchange. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <spvkiln/spvkiln.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Runner Runner;
typedef struct Outputs Outputs;

typedef struct {
    const uint32_t *words;
    size_t count;
} Spirv;

typedef struct {
    const char *device;    /* an index or part of a name; NULL prefers a GPU */
    bool validation_layer; /* any message from Khronos' layer becomes an error */
} RunnerConfig;

/* The caller's own contents for a buffer, which also set its size. */
typedef struct {
    uint32_t set, binding;
    const void *data;
    size_t size;
} BufferData;

typedef struct {
    uint32_t id;
    const char *value; /* read as --specialize reads it */
} SpecOverride;

/* All zeros means the defaults. */
typedef struct {
    uint32_t groups[3];
    const BufferData *buffers; /* also the texels of an image at that binding */
    size_t buffer_count;
    const SpecOverride *specs;
    size_t spec_count;
    bool names_must_exist; /* a buffer or constant that the module lacks is an error */
    const char *entry;     /* NULL: every entry point */
    uint64_t seed;
    double timeout;       /* seconds for one step on the device */
    uint32_t target_size; /* of a fragment shader's square target */
    bool poison;          /* runner_exec: uninitialized memory starts as POISON_WORD */
    bool time;            /* repeat runs until Verdict.timings are steady */
    const char *dump_dir;
    uint32_t search_runs;    /* for each setting of the specialization constants */
    bool skips_search;       /* and so measures no coverage */
    bool requires_defined;   /* the original must do nothing undefined on any input */
    uint32_t least_coverage; /* in percent, for "same" */
} RunOptions;

#define POISON_WORD 0x4B1D5EEDu

typedef enum {
    OUTCOME_SAME,
    OUTCOME_NOT_JUDGED,
    OUTCOME_ERROR,
    OUTCOME_DIFFERENT
} VerdictKind;

typedef enum {
    REASON_NONE,
    /* Not judged. */
    REASON_NO_DEVICE,
    REASON_NO_OUTPUT,
    REASON_NOTHING_OBSERVED,
    REASON_STAGE,
    REASON_FEATURE,
    REASON_UNBINDABLE,
    REASON_INVALID_INPUT,
    REASON_REFUSED,
    REASON_RACE,
    REASON_UNINITIALIZED,
    /* Not judged when the original does it, a difference when only the rewritten module does. */
    REASON_UNDEFINED,
    REASON_HANG,
    REASON_CRASH,
    /* Differences. */
    REASON_VALUES,
    REASON_INTERFACE,
    REASON_INVALID_OUTPUT,
    /* Errors. */
    REASON_BAD_INPUT,
    REASON_LAYER,
    /* Not judged, under RunOptions.least_coverage. */
    REASON_COVERAGE,
    /* Not judged: the driver gives two results for one module. */
    REASON_DRIVER,
    REASON_COUNT,
} Reason;

typedef struct {
    double pipeline_seconds, device_seconds;
} Timing;

/* How much of the original ran, on the inputs where a difference would count. */
typedef struct {
    uint32_t blocks, blocks_run;         /* no blocks: it was not measured */
    uint32_t directions, directions_run; /* of branches */
    char never_ran[2048];                /* source lines or, without any, the ids of blocks */
} Coverage;

/* An output, in terms that outlast the loss of names and of other outputs. */
typedef struct {
    uint32_t role, set, binding, index; /* of its resource: see job.h */
    uint32_t member;                    /* its offset there, were it in element 0 of each array */
} OutputId;

typedef struct {
    VerdictKind outcome; /* runner_exec and runner_stats call success OUTCOME_SAME */
    Reason reason;
    char detail[1024];
    OutputId output;   /* that differs, under REASON_VALUES */
    Timing timings[2]; /* original and rewritten, summed over entry points */
    Coverage coverage; /* likewise */
} Verdict;

enum {
    MAX_STATISTICS = 64
};

/* The driver chooses which statistics there are, and their names. */
typedef struct {
    char name[256];
    char value[32]; /* as JSON spells it, since a double cannot hold every 64-bit integer */
} Statistic;

/* What the driver made of one entry point. */
typedef struct {
    double compile_seconds; /* of CPU */
    uint32_t count;
    Statistic statistics[MAX_STATISTICS];
} MachineCode;

/* `rewritten` is NULL if the pipeline has no pass. The arguments last only for the call. */
typedef void MachineCodeSink(void *data, const char *entry_name, const char *model,
                             const MachineCode *original, const MachineCode *rewritten);

Runner *runner_create(const RunnerConfig *config);
void runner_destroy(Runner *runner);

/* The name of the device in use, or NULL when there is none. */
const char *runner_device_name(Runner *runner);

/* Prints the devices, one a line. */
Verdict runner_list_devices(Runner *runner, FILE *out);

/* Runs both modules on the same inputs, over several seeds, and compares their outputs. */
Verdict runner_diff(Runner *runner, Spirv original, Spirv rewritten, const RunOptions *options);

/* Applies a pipeline to a module and compares the result with it. Where a pass expects something of
 * the host, such as a buffer of sizes, the runner supplies it. A difference names the first pass
 * after which it shows, and the step inside that. */
Verdict runner_check(Runner *runner, Spirv module, const spvkiln_pipeline *pipeline,
                     const RunOptions *options);

/* Shrinks a module that runner_check found different for `reason`, and writes it to `path`. Returns
 * the verdict on that file. */
Verdict runner_reduce(Runner *runner, Spirv module, const spvkiln_pipeline *pipeline,
                      const RunOptions *options, Reason reason, const char *path);

/* Has the driver compile each entry point before and after a pipeline, and runs nothing. `sink`
 * gets those that compiled. */
Verdict runner_stats(Runner *runner, Spirv module, const spvkiln_pipeline *pipeline,
                     const RunOptions *options, MachineCodeSink *sink, void *data);

/* Runs each entry point once. When it ran, *outputs is set and belongs to the caller. */
Verdict runner_exec(Runner *runner, Spirv module, const RunOptions *options, Outputs **outputs);

/* The bytes of a buffer or image after the first entry point's run; NULL if that does not use it.
 */
const void *outputs_buffer(const Outputs *outputs, uint32_t set, uint32_t binding, size_t *size);

/* The same for a stage's outputs, by the name of their dump: "vertices", "depth", "location0". */
const void *outputs_named(const Outputs *outputs, const char *name, size_t *size);

/* Prints what each entry point wrote, one member or row of values a line. */
void outputs_print(const Outputs *outputs, FILE *out);

void outputs_destroy(Outputs *outputs);

const char *outcome_name(VerdictKind outcome);
const char *reason_name(Reason reason);

#ifdef __cplusplus
}
#endif
