/* What a pipeline's flags have asked for. */
#pragma once

#include <spvkiln/spvkiln.h>

#include "passes/pass.h"

typedef struct PlannedPass {
    const Pass *pass;
    const char *argument; /* or NULL */
} PlannedPass;

typedef VEC(PlannedPass) PassList;

static inline bool pass_changes_interface(PlannedPass planned)
{
    return (planned.pass->properties & PASS_CHANGES_INTERFACE) ||
           (planned.argument && (planned.pass->properties & PASS_ARGUMENT_CHANGES_INTERFACE));
}

typedef struct TargetEnv {
    const char *name;
    uint32_t newest_version;
} TargetEnv;

/* It only ever grows, so a copy taken before a flag is added undoes that flag. */
typedef struct Plan {
    PassList passes;
    Options options;
    TextList external_textures;
    const char *next_stage_file; /* the contents, in which to find an error's line */
    size_t next_stage_file_size;
    const TargetEnv *target_env; /* or NULL */
    unsigned relaxed_rules;      /* the validator's: see bridge.h */
    uint32_t max_id_bound;
    bool validate, validate_after_all, skip_validation;
    bool print_ir, print_all, time_report;
} Plan;

static inline uint32_t count_passes_with(const Plan *plan, PassProperty property)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->passes.count; i++)
        count += (plan->passes.items[i].pass->properties & property) != 0;
    return count;
}

struct spvkiln_pipeline {
    Context context; /* holds the flags' text and the latest refusal */
    Plan plan;
};

/* Adds a flag, or fails. `flag` lives as long as the pipeline. */
void pipeline_add(spvkiln_pipeline *pipeline, const char *flag);
