#include "ir/capability.h"

const GrammarEntry *capability_entry(uint32_t capability)
{
    return grammar_find(grammar_operands(grammar_opcode(SpvOpCapability))->kind, capability);
}

/* NOLINTNEXTLINE(misc-no-recursion): the grammar sets the depth, a few levels. */
static void enable(Module *module, uint32_t capability)
{
    if (word_list_has(&module->enabled_capabilities, capability))
        return;
    VEC_PUSH(module->arena, module->enabled_capabilities, capability);
    const GrammarEntry *entry = capability_entry(capability);
    uint32_t count = 0;
    const uint32_t *implied = entry ? grammar_capabilities(entry, &count) : NULL;
    for (uint32_t i = 0; i < count; i++)
        enable(module, implied[i]);
}

bool module_has_capability(const Module *module, SpvCapability capability)
{
    return word_list_has(&module->enabled_capabilities, capability);
}

void module_add_capability(Module *module, SpvCapability capability)
{
    if (word_list_has(&module->capabilities, capability))
        return;
    VEC_PUSH(module->arena, module->capabilities, capability);
    enable(module, capability);
}

void module_set_capabilities(Module *module, WordList capabilities)
{
    module->capabilities = module->enabled_capabilities = (WordList){0};
    for (uint32_t i = 0; i < capabilities.count; i++)
        module_add_capability(module, (SpvCapability)capabilities.items[i]);
}

void module_remove_capability(Module *module, SpvCapability capability)
{
    WordList kept = {0};
    for (uint32_t i = 0; i < module->capabilities.count; i++) {
        if (module->capabilities.items[i] != (uint32_t)capability)
            VEC_PUSH(module->scratch, kept, module->capabilities.items[i]);
    }
    module_set_capabilities(module, kept);
}
