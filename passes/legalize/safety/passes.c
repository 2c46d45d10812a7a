#include "passes/legalize/safety/safety_passes.h"

static const Pass passes[] = {
    {"--graphics-robust-access", NULL, "Clamp every index to its array, matrix, vector or image",
     .run = graphics_robust_access},
    {"--zero-init-workgroup-memory", NULL, "Clear Workgroup memory as each entry point starts",
     .run = zero_init_workgroup_memory},
};

const PassGroup safety_passes = {"Safety", passes, COUNT_OF(passes)};
