#include "passes/convert/convert_passes.h"

static bool accepts_add_or_remove(const char *argument)
{
    return strcmp(argument, "add") == 0 || strcmp(argument, "remove") == 0;
}

/* Four of these change the device features that a shader needs, which the host must enable. */
static const Pass passes[] = {
    {"--relax-float-ops", NULL, "Decorate 32-bit float operations with RelaxedPrecision",
     .run = relax_float_ops},
    {"--convert-relaxed-to-half", NULL, "Do RelaxedPrecision arithmetic in 16-bit floats",
     .run = convert_relaxed_to_half, .properties = PASS_CHANGES_INTERFACE},
    {"--upgrade-memory-model", NULL, "Move from the GLSL450 memory model to the Vulkan one",
     .run = upgrade_memory_model, .properties = PASS_CHANGES_INTERFACE},
    {"--amd-ext-to-khr", NULL, "Replace AMD's ballot, GCN and trinary min/max extensions",
     .run = amd_ext_to_khr, .properties = PASS_CHANGES_INTERFACE},
    {"--modify-maximal-reconvergence", "add|remove",
     "Add or remove MaximallyReconvergesKHR on every entry point",
     .run = modify_maximal_reconvergence, .accepts = accepts_add_or_remove,
     .properties = PASS_NEEDS_ARGUMENT | PASS_CHANGES_INTERFACE},
    {"--replace-invalid-opcode", NULL, "Remove the instructions that the shader's stage lacks",
     .run = replace_invalid_opcodes, .properties = PASS_REPAIRS},
    {"--strength-reduction", NULL, "Turn multiplication by a power of two into a shift",
     .run = reduce_strength, .properties = PASS_OPTIONAL},
};

const PassGroup convert_passes = {"Conversions", passes, COUNT_OF(passes)};
