#include "passes/link/link_passes.h"

static const Pass passes[] = {
    {"--next-stage", "FILE", "Remove the outputs that the stage in FILE never reads",
     .run = remove_unread_outputs, .properties = PASS_CHANGES_INTERFACE | PASS_NEEDS_ARGUMENT},
};

const PassGroup link_passes = {"Across stages", passes, COUNT_OF(passes)};
