#include "ir/capability.h"

#include "ir/grammar.h"

/* NOLINTNEXTLINE(misc-no-recursion): the grammar sets the depth, a few levels. */
static bool implies(uint8_t kind, uint32_t declared, uint32_t wanted)
{
    const GrammarEntry *entry = grammar_find(kind, declared);
    uint32_t count = 0;
    const uint32_t *implied = entry ? grammar_capabilities(entry, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (implied[i] == wanted || implies(kind, implied[i], wanted))
            return true;
    }
    return false;
}

bool module_implies_capability(const Module *module, SpvCapability capability)
{
    if (module_has_capability(module, capability))
        return true;
    uint8_t kind = grammar_operands(grammar_opcode(SpvOpCapability))->kind;
    for (uint32_t i = 0; i < module->capabilities.count; i++) {
        if (implies(kind, module->capabilities.items[i], capability))
            return true;
    }
    return false;
}
