#include "passes/legalize/safety/safety_passes.h"

#include "ir/capability.h"

void require_shader(Module *module)
{
    if (!module_is_shader(module))
        context_fail(module->context, FAILURE_REFUSED, "the module lacks the Shader capability");
}

static const Pass passes[] = {
    {"--define-arithmetic", NULL,
     "Give division, shifts, conversions and bit fields WGSL's results", .run = define_arithmetic},
    {"--bound-loops", NULL, "Make every loop end", .run = bound_loops},
    {"--remove-undef", NULL, "Use zeros for OpUndef and for variables that are read unset",
     .run = remove_undef},
    {"--graphics-robust-access", NULL, "Clamp every index to its array, matrix, vector or image",
     .run = graphics_robust_access},
    {"--zero-init-workgroup-memory", NULL, "Clear Workgroup memory as each entry point starts",
     .run = zero_init_workgroup_memory},
};

const PassGroup safety_passes = {"Safety", passes, COUNT_OF(passes)};
