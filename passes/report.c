/* Keeps the report true when a pass moves bindings that an earlier one has reported. */
#include "passes/pass.h"

BindingRefs reported_bindings(Module *module, Report *report)
{
    BindingRefs bindings = {0};
    VEC_PUSH(module->scratch, bindings, &report->size_buffer);
    for (uint32_t i = 0; i < report->size_slots.count; i++)
        VEC_PUSH(module->scratch, bindings, &report->size_slots.items[i].buffer);
    for (uint32_t i = 0; i < report->external_textures.count; i++) {
        ExternalTexture *texture = &report->external_textures.items[i];
        VEC_PUSH(module->scratch, bindings, &texture->plane0);
        VEC_PUSH(module->scratch, bindings, &texture->plane1);
        VEC_PUSH(module->scratch, bindings, &texture->params);
    }
    for (uint32_t i = 0; i < report->moved_bindings.count; i++)
        VEC_PUSH(module->scratch, bindings, &report->moved_bindings.items[i].to);
    return bindings;
}
