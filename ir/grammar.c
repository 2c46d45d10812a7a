#include "ir/grammar.h"

#include <string.h>

/* The next letter or digit, in lower case; 0 at the end. */
static int next_significant(const char **text)
{
    for (; **text; ++*text) {
        int c = (unsigned char)**text;
        if ((c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z')) {
            ++*text;
            return c | 0x20;
        }
    }
    return 0;
}

/* Grammar files do not record their import names, but spell them up to case and punctuation. */
static bool same_spelling(const char *a, const char *b)
{
    for (;;) {
        int c = next_significant(&a);
        if (c != next_significant(&b))
            return false;
        if (!c)
            return true;
    }
}

uint8_t grammar_kind(const char *name)
{
    for (uint32_t kind = 1; kind < grammar_kind_count; kind++) {
        if (same_spelling(name, grammar_kind_name((uint8_t)kind)))
            return (uint8_t)kind;
    }
    return 0;
}

const char *grammar_kind_name(uint8_t kind)
{
    return &grammar_names[grammar_kinds[kind].name];
}

const GrammarEntry *grammar_find(uint8_t kind, uint32_t value)
{
    const GrammarEntry *entries = &grammar_entries[grammar_kinds[kind].first];
    uint32_t low = 0;
    uint32_t high = grammar_kinds[kind].count;
    /* Values rise by at least one, so the common low ones lie at or just before their index. */
    if (value < high) {
        high = value + 1;
        if (value && entries[value - 1].value <= value)
            low = value - 1;
    }
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (entries[middle].value == value)
            return &entries[middle];
        if (entries[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const char *grammar_name(const GrammarEntry *entry)
{
    return entry ? &grammar_names[entry->name] : "?";
}

const char *opcode_name(uint32_t opcode)
{
    return grammar_name(grammar_opcode(opcode));
}

const char *enumerant_name(const char *kind, uint32_t value)
{
    return grammar_name(grammar_find(grammar_kind(kind), value));
}

const uint32_t *grammar_capabilities(const GrammarEntry *entry, uint32_t *count)
{
    *count = grammar_word_lists[entry->capabilities];
    return &grammar_word_lists[entry->capabilities + 1];
}

const char *grammar_extension(const GrammarEntry *entry, uint32_t i)
{
    const uint32_t *list = &grammar_word_lists[entry->extensions];
    return i < list[0] ? &grammar_names[list[i + 1]] : NULL;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

ExtSet ext_set_from_name(const char *name)
{
    if (strcmp(name, "GLSL.std.450") == 0)
        return EXT_GLSL;
    if (starts_with(name, "NonSemantic.Shader.DebugInfo."))
        return EXT_SHADER_DEBUG;
    if (strcmp(name, "OpenCL.DebugInfo.100") == 0)
        return EXT_OPENCL_DEBUG;
    if (strcmp(name, "SPV_AMD_shader_trinary_minmax") == 0)
        return EXT_TRINARY_MINMAX;
    return starts_with(name, "NonSemantic.") ? EXT_NON_SEMANTIC : EXT_OTHER;
}
