#include "passes/legalize/interface_passes.h"

#include "passes/legalize/interface.h"

static const Pass passes[] = {
    {"--canonicalize-entry-point-io", NULL,
     "Move each entry point's inputs and outputs into a wrapper; flatten structs",
     .run = canonicalize_entry_point_io},
    {"--zero-init-workgroup-memory", NULL, "Clear Workgroup memory as each entry point starts",
     .run = zero_init_workgroup_memory},
    {"--module-vars-to-params", NULL, "Pass Private, Workgroup and handle variables as parameters",
     .run = module_vars_to_params},
    {"--pack-workgroup-vars", NULL, "Gather each entry point's Workgroup variables in one struct",
     .run = pack_workgroup_vars},
    {"--array-length-from-uniform", "SET:BINDING",
     "Compute buffer lengths from a uniform block of sizes (default 0:30)",
     .run = array_length_from_uniform, .accepts = accepts_binding,
     .properties = PASS_ADDS_BINDINGS | PASS_REPAIRS},
    {"--lower-external-textures", "SET:BINDING[,PLANE1,PARAMS]",
     "Read that texture as two-plane YUV video", .run = lower_external_textures,
     .accepts = accepts_external_texture, .properties = PASS_ADDS_BINDINGS | PASS_NEEDS_ARGUMENT},
    {"--legalize-hlsl", NULL, "Take resources out of the locals, structs and calls of HLSL",
     .run = legalize_hlsl, .properties = PASS_REPAIRS},
    {"--graphics-robust-access", NULL, "Clamp every index to its array, matrix, vector or image",
     .run = graphics_robust_access},
    {"--next-stage", "FILE", "Remove the outputs that the stage in FILE never reads",
     .run = remove_unread_outputs, .properties = PASS_CHANGES_INTERFACE | PASS_NEEDS_ARGUMENT},
};

const PassGroup interface_passes = {"Legalization of interfaces and variables", passes,
                                    COUNT_OF(passes)};
