#include "ir/capability.h"

#include "ir/grammar.h"

static bool is_listed(const WordList *list, uint32_t capability)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i] == capability)
            return true;
    }
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): the grammar sets the depth, a few levels. */
static void enable(Module *module, uint32_t capability)
{
    if (is_listed(&module->enabled_capabilities, capability))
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
    return is_listed(&module->enabled_capabilities, capability);
}

void module_add_capability(Module *module, SpvCapability capability)
{
    if (is_listed(&module->capabilities, capability))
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
