#include "ir/capability.h"

#include "ir/grammar.h"

/* NOLINTNEXTLINE(misc-no-recursion): the grammar sets the depth, a few levels. */
static void enable(Module *module, uint32_t capability)
{
    if (word_list_has(&module->enabled_capabilities, capability))
        return;
    VEC_PUSH(module->arena, module->enabled_capabilities, capability);
    uint8_t kind = grammar_operands(grammar_opcode(SpvOpCapability))->kind;
    const GrammarEntry *entry = grammar_find(kind, capability);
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
