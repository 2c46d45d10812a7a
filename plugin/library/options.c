/* The table of options. Unlike passes, they apply wherever they stand. */
#include "plugin/library/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "plugin/library/flag_files.h"
#include "validate/bridge/bridge.h"
#include "validate/check_graph.h"

static const TargetEnv target_envs[] = {
    {"vulkan1.0", SPIRV_VERSION(1, 0)},       {"vulkan1.1", SPIRV_VERSION(1, 3)},
    {"vulkan1.1spv1.4", SPIRV_VERSION(1, 4)}, {"vulkan1.2", SPIRV_VERSION(1, 5)},
    {"vulkan1.3", SPIRV_VERSION(1, 6)},       {"vulkan1.4", SPIRV_VERSION(1, 6)},
    {"spv1.0", SPIRV_VERSION(1, 0)},          {"spv1.1", SPIRV_VERSION(1, 1)},
    {"spv1.2", SPIRV_VERSION(1, 2)},          {"spv1.3", SPIRV_VERSION(1, 3)},
    {"spv1.4", SPIRV_VERSION(1, 4)},          {"spv1.5", SPIRV_VERSION(1, 5)},
    {"spv1.6", SPIRV_VERSION(1, 6)},          {"opengl4.0", SPIRV_VERSION(1, 0)},
    {"opengl4.1", SPIRV_VERSION(1, 0)},       {"opengl4.2", SPIRV_VERSION(1, 0)},
    {"opengl4.3", SPIRV_VERSION(1, 0)},       {"opengl4.5", SPIRV_VERSION(1, 0)},
    {"opencl1.2", SPIRV_VERSION(1, 0)},       {"opencl1.2embedded", SPIRV_VERSION(1, 0)},
    {"opencl2.0", SPIRV_VERSION(1, 0)},       {"opencl2.0embedded", SPIRV_VERSION(1, 0)},
    {"opencl2.1", SPIRV_VERSION(1, 0)},       {"opencl2.1embedded", SPIRV_VERSION(1, 0)},
    {"opencl2.2", SPIRV_VERSION(1, 2)},       {"opencl2.2embedded", SPIRV_VERSION(1, 2)},
};

/* Decimal, or hexadecimal after 0x. */
static bool parse_word(const char *text, uint32_t *word)
{
    char *end;
    errno = 0;
    bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    unsigned long long value = strtoull(text, &end, is_hex ? 16 : 10);
    *word = (uint32_t)value;
    return isdigit((unsigned char)text[0]) && !*end && !errno && value <= UINT32_MAX;
}

static bool switch_on(spvkiln_pipeline *pipeline, const char *argument, size_t offset)
{
    (void)argument;
    *(bool *)((char *)&pipeline->plan + offset) = true;
    return true;
}

static bool watch_every_step(spvkiln_pipeline *pipeline, const char *argument, size_t unused)
{
    (void)argument;
    (void)unused;
    pipeline->plan.validate_after_all = true;
    pipeline->plan.options.after_step = check_graph;
    return true;
}

static bool relax(spvkiln_pipeline *pipeline, const char *argument, size_t rule)
{
    (void)argument;
    Plan *plan = &pipeline->plan;
    plan->relaxed_rules |= (unsigned)rule;
    plan->options.uniform_buffer_standard_layout |= rule == BRIDGE_UNIFORM_BUFFER_STANDARD_LAYOUT;
    plan->options.scalar_block_layout |= rule == BRIDGE_SCALAR_BLOCK_LAYOUT;
    return true;
}

static bool set_target_env(spvkiln_pipeline *pipeline, const char *argument, size_t unused)
{
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(target_envs); i++) {
        if (strcmp(argument, target_envs[i].name) == 0) {
            pipeline->plan.target_env = &target_envs[i];
            return true;
        }
    }
    return false;
}

static bool set_max_id_bound(spvkiln_pipeline *pipeline, const char *argument, size_t unused)
{
    (void)unused;
    return parse_word(argument, &pipeline->plan.max_id_bound);
}

static bool set_sample_mask(spvkiln_pipeline *pipeline, const char *argument, size_t unused)
{
    (void)unused;
    pipeline->plan.options.has_fixed_sample_mask = true;
    return parse_word(argument, &pipeline->plan.options.fixed_sample_mask);
}

static bool add_external_texture(spvkiln_pipeline *pipeline, const char *argument, size_t unused)
{
    (void)unused;
    Plan *plan = &pipeline->plan;
    VEC_PUSH(&pipeline->context.arena, plan->external_textures, argument);
    plan->options.external_textures = plan->external_textures.items;
    plan->options.external_texture_count = plan->external_textures.count;
    const char *none;
    const Pass *lowering = pass_find("--lower-external-textures", &none);
    return lowering && lowering->accepts(argument);
}

static bool read_config(spvkiln_pipeline *pipeline, const char *argument, size_t unused)
{
    (void)unused;
    add_config_file(pipeline, argument);
    return true;
}

#define SWITCH(field) switch_on, offsetof(Plan, field)

const OptionFlag option_flags[] = {
    {"-Oconfig", "FILE", "Read flags from a file, where # starts a comment", read_config, 0},
    {"--target-env", "vulkan1.0..1.4|vulkan1.1spv1.4|spv1.0..1.6|opengl*|opencl*",
     "The rules to validate by, and the version of text that names none", set_target_env, 0},
    {"--strict-float", NULL, "Allow only bit-exact float rewrites", SWITCH(options.strict_float)},
    {"--robust-buffers", NULL, "Allow for null descriptors and robust access, which drop stores",
     SWITCH(options.robust_buffers)},
    {"--preserve-bindings", NULL, "Keep unused resources", SWITCH(options.preserve_bindings)},
    {"--preserve-interface", NULL, "Keep unused inputs and outputs",
     SWITCH(options.preserve_interface)},
    {"--preserve-spec-constants", NULL, "Keep unused specialization constants",
     SWITCH(options.preserve_spec_constants)},
    {"--fixed-sample-mask", "MASK", "When I/O is canonicalized, AND the sample mask with MASK",
     set_sample_mask, 0},
    {"--emit-vertex-point-size", NULL, "When I/O is canonicalized, write a point size of 1",
     SWITCH(options.emit_vertex_point_size)},
    {"--disable-workgroup-init", NULL, "In --legalize-metal, do not zero workgroup memory",
     SWITCH(options.disable_workgroup_init)},
    {"--external-texture", "SET:BINDING[,PLANE1,PARAMS]", "In --legalize-metal, lower this texture",
     add_external_texture, 0},
    {"--max-id-bound", "N", "Fail if the output needs more ids (default 0x3FFFFF)",
     set_max_id_bound, 0},
    {"--validate", NULL, "Run Khronos' validator on the input and the output", SWITCH(validate)},
    {"--validate-after-all", NULL, "Validate after each pass too, and name the one at fault",
     watch_every_step, 0},
    {"--skip-validation", NULL,
     "Accept a module too new for --target-env; the built-in verifier always runs",
     SWITCH(skip_validation)},
    {"--before-hlsl-legalization", NULL, "Validator: allow what HLSL front ends emit", relax,
     BRIDGE_BEFORE_HLSL_LEGALIZATION},
    {"--relax-logical-pointer", NULL, "Validator: allow pointers in variables and returns", relax,
     BRIDGE_RELAX_LOGICAL_POINTER},
    {"--relax-struct-store", NULL, "Validator: allow stores between structs of one layout", relax,
     BRIDGE_RELAX_STRUCT_STORE},
    {"--relax-block-layout", NULL, "Layout rules of VK_KHR_relaxed_block_layout", relax,
     BRIDGE_RELAX_BLOCK_LAYOUT},
    {"--uniform-buffer-standard-layout", NULL,
     "Layout rules of VK_KHR_uniform_buffer_standard_layout", relax,
     BRIDGE_UNIFORM_BUFFER_STANDARD_LAYOUT},
    {"--scalar-block-layout", NULL, "Layout rules of VK_EXT_scalar_block_layout", relax,
     BRIDGE_SCALAR_BLOCK_LAYOUT},
    {"--workgroup-scalar-block-layout", NULL, "The same for Workgroup blocks", relax,
     BRIDGE_WORKGROUP_SCALAR_BLOCK_LAYOUT},
    {"--skip-block-layout", NULL, "Validator: ignore the layout of blocks", relax,
     BRIDGE_SKIP_BLOCK_LAYOUT},
    {"--print-ir", NULL, "Print the graph after the last pass", SWITCH(print_ir)},
    {"--print-all", NULL, "Print assembly before each pass and after the last", SWITCH(print_all)},
    {"--time-report", NULL, "Print the time of each step", SWITCH(time_report)},
};
const uint32_t option_flag_count = COUNT_OF(option_flags);

bool flag_is(const char *flag, const char *name)
{
    size_t length = strcspn(flag, "=");
    return strncmp(flag, name, length) == 0 && !name[length];
}

const OptionFlag *option_find(const char *flag)
{
    for (uint32_t i = 0; i < option_flag_count; i++)
        if (flag_is(flag, option_flags[i].flag))
            return &option_flags[i];
    return NULL;
}

bool flag_awaits_argument(const char *flag)
{
    if (strchr(flag, '='))
        return false;
    const char *argument;
    const Pass *pass = pass_find(flag, &argument);
    if (pass)
        return pass->properties & PASS_NEEDS_ARGUMENT;
    const OptionFlag *option = option_find(flag);
    return option && option->argument;
}
