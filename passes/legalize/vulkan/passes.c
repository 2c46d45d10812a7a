#include "passes/legalize/vulkan/vulkan_passes.h"
#include "rewrite/interface.h"

static void fix_builtin_capabilities(const PassRun *run)
{
    declare_builtin_capabilities(run->module);
}

static const Pass passes[] = {
    {"--fix-builtin-capabilities", NULL,
     "Declare the capabilities and extensions that the builtins need",
     .run = fix_builtin_capabilities, .properties = PASS_REPAIRS},
    {"--fix-memory-semantics", NULL, "Give atomics and barriers semantics that Vulkan allows",
     .run = fix_memory_semantics, .properties = PASS_REPAIRS},
    {"--fix-image-queries", NULL, "Ask for an image's size and levels as its kind allows",
     .run = fix_image_queries, .properties = PASS_REPAIRS},
};

const PassGroup vulkan_passes = {"Repairs for Vulkan's rules", passes, COUNT_OF(passes)};
