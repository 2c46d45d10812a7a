#include "test_spv/optimize/pinning.h"

#include "ir/decorations.h"
#include "ir/grammar.h"

void list_pinning(const char *kind, void (*found)(const char *name, void *data), void *data)
{
    Fate (*fate)(uint32_t, Edit) = !strcmp(kind, "Decoration")     ? decoration_fate
                                   : !strcmp(kind, "MemoryAccess") ? memory_operand_fate
                                                                   : texel_operand_fate;
    const GrammarKind *run = &grammar_kinds[grammar_kind(kind)];
    for (uint32_t i = 0; i < run->count; i++) {
        const GrammarEntry *entry = &grammar_entries[run->first + i];
        bool is_no_bit = fate != decoration_fate && !entry->value;
        /* No row forbids inlining. */
        if (!is_no_bit && fate(entry->value, EDIT_INLINE) == FATE_FORBIDS)
            found(grammar_name(entry), data);
    }
}
