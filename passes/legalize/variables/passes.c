#include "passes/legalize/variables/variables_passes.h"

static const Pass passes[] = {
    {"--module-vars-to-params", "metal",
     "Pass Private, Workgroup and handle variables as parameters", .run = module_vars_to_params,
     .accepts = module_vars_to_params_accepts},
    {"--pack-workgroup-vars", NULL, "Gather each entry point's Workgroup variables in one struct",
     .run = pack_workgroup_vars},
    {"--promote-initializers", NULL, "Turn constant aggregates into constants and initializers",
     .run = promote_initializers},
};

const PassGroup variables_passes = {"Legalization of variables", passes, COUNT_OF(passes)};
