/* One module's way through a plan: read, verify, run the passes, write. */
#pragma once

#include "plugin/library/input.h"
#include "plugin/library/pipeline.h"

typedef struct Run {
    const Plan *plan;
    Context *context;
    Words input;

    /* These live in the context. */
    WordList output;
    Report report;
    TextList log;

    Module *module, *next_stage;
    PassList passes;             /* the plan's, joined */
    PlannedPass preset, current; /* what is running, for the message if it fails */
    bool blames_a_flag;          /* the failure is that of a pass, and not of the input as such */
    bool is_valid;               /* Khronos' validator accepted the module when last asked */
    /* A task is reading, verifying, one pass or writing: a line of --time-report. */
    double task_start;
    ArenaScope task_scratch;
} Run;

/* Fills in the output, the report and the log, or fails. */
void run_plan(Run *run);
/* For a run that has only a module: writes the output and checks it as the plan says, or fails. */
void finish_variant(Run *run);

/* For an input that the verifier has refused: the module once it is mended and verified, or fails.
 */
Module *read_front_end_output(Context *context, const Plan *plan, Words input);

/* The same work, with neighbouring flags of the optimizer as one pass. */
PassList join_optimizer_passes(Context *context, PassList passes);

/* The passes that a preset stands for in this module. Some may be presets in turn. */
PassList expand_preset(const PassRun *run);

/* What Khronos' validator says of `words` under the run's options; NULL if they are valid. */
const char *objection_to(const Run *run, Words words);

/* The flag of a pass after which `words` validate; NULL if there is none. */
const char *find_repair(const Run *run, Words words);
