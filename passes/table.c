/* The table of passes. Each family keeps its rows beside its code. */
#include "passes/pass.h"

extern const PassGroup optimize_passes, spec_constant_passes, preset_passes, layout_passes,
    pointers_passes, io_passes, stages_passes, vulkan_passes, variables_passes, resources_passes,
    safety_passes, hlsl_passes, link_passes, convert_passes, module_passes;

const PassGroup *const pass_groups[] = {
    &optimize_passes, &spec_constant_passes, &preset_passes,    &safety_passes,
    &layout_passes,   &pointers_passes,      &io_passes,        &stages_passes,
    &vulkan_passes,   &variables_passes,     &resources_passes, &hlsl_passes,
    &link_passes,     &convert_passes,       &module_passes,
};
const uint32_t pass_group_count = COUNT_OF(pass_groups);

const Pass *pass_find(const char *flag, const char **argument)
{
    size_t length = strcspn(flag, "=");
    *argument = flag[length] ? flag + length + 1 : NULL;
    for (uint32_t g = 0; g < pass_group_count; g++) {
        for (uint32_t i = 0; i < pass_groups[g]->count; i++) {
            const Pass *pass = &pass_groups[g]->passes[i];
            /* Presets look up their steps on every run, and one letter rules out most rows. */
            if ((length < 3 || pass->flag[2] == flag[2]) &&
                strncmp(pass->flag, flag, length) == 0 && !pass->flag[length])
                return pass;
        }
    }
    return NULL;
}
