#include "passes/link/link_passes.h"

static const Pass passes[] = {
    {"--next-stage", "FILE", "Remove the outputs that the stage in FILE never reads",
     .run = remove_unread_outputs, .properties = PASS_CHANGES_INTERFACE | PASS_NEEDS_ARGUMENT},
    {"--analyze-live-input", NULL, "Report the locations and builtins that this stage reads",
     .run = analyze_live_input},
    {"--eliminate-dead-output-stores", "locations:N,...;builtins:N,...",
     "Remove the stores to outputs that are not listed as live",
     .run = eliminate_dead_output_stores, .accepts = accepts_live_lists,
     .properties = PASS_CHANGES_INTERFACE | PASS_NEEDS_ARGUMENT},
    {"--eliminate-dead-input-components", "any-stage",
     "Cut the unused ends off a vertex shader's inputs, or any stage's",
     .run = eliminate_dead_input_components, .accepts = accepts_any_stage,
     .properties = PASS_OPTIONAL | PASS_CHANGES_INTERFACE},
    {"--eliminate-dead-output-components", NULL, "Cut the unused ends off the outputs",
     .run = eliminate_dead_output_components, .properties = PASS_CHANGES_INTERFACE},
};

const PassGroup link_passes = {"Across stages", passes, COUNT_OF(passes)};
