#include "ir/annotation.h"
#include "base/bits.h"

const Annotation *annotation_find(const Annotation *list, uint32_t decoration)
{
    while (list && list->decoration != decoration)
        list = list->next;
    return list;
}

bool annotation_value(const Annotation *list, SpvDecoration decoration, uint32_t *value)
{
    const Annotation *found = annotation_find(list, decoration);
    if (!found || !found->word_count)
        return false;
    *value = found->words[0];
    return true;
}

void annotation_add(Module *module, const Annotation **list, const Annotation *model)
{
    Annotation *added = arena_copy(module->arena, model, sizeof *model);
    added->next = *list;
    *list = added;
}

static void annotation_remove(Module *module, const Annotation **list, uint32_t decoration)
{
    /* The list may be shared, so the part before each removed entry is copied. */
    for (const Annotation *found; (found = annotation_find(*list, decoration));) {
        while (*list != found) {
            Annotation *copy = arena_copy(module->arena, *list, sizeof *copy);
            *list = copy;
            list = &copy->next;
        }
        *list = found->next;
    }
}

void annotation_set(Module *module, const Annotation **list, SpvDecoration decoration,
                    const uint32_t *words, uint32_t word_count)
{
    uint32_t *copy = NEW_ARRAY(module->arena, uint32_t, word_count);
    for (uint32_t i = 0; i < word_count; i++)
        copy[i] = words[i];
    annotation_remove(module, list, decoration);
    annotation_add(module, list,
                   &(Annotation){NULL, decoration, SpvOpDecorate, (uint16_t)word_count, {copy}});
}

const char *annotation_name(const Annotation *list)
{
    const Annotation *found = annotation_find(list, ANNOTATION_NAME);
    return found ? (const char *)found->words : NULL;
}

void annotation_set_name(Module *module, const Annotation **list, const char *name)
{
    enum {
        LONGEST_NAME = (0xFFFF - 4) * 4 /* what fits in an OpMemberName */
    };
    annotation_remove(module, list, ANNOTATION_NAME);
    if (!name)
        return;
    size_t length = strlen(name);
    if (length > LONGEST_NAME)
        length = LONGEST_NAME;
    uint16_t word_count = (uint16_t)(length / 4 + 1);
    uint32_t *words = memcpy(NEW_ARRAY(module->arena, uint32_t, word_count), name, length);
    annotation_add(module, list,
                   &(Annotation){NULL, ANNOTATION_NAME, SpvOpName, word_count, {words}});
}

/* In the order of their bits in InstFlag. */
static const SpvDecoration flag_decorations[] = {
    SpvDecorationRelaxedPrecision, SpvDecorationNoContraction,  SpvDecorationNonUniform,
    SpvDecorationNoSignedWrap,     SpvDecorationNoUnsignedWrap, SpvDecorationBlock,
    SpvDecorationBufferBlock,
};

uint16_t decoration_flag(uint32_t decoration)
{
    UNROLLED
    for (uint32_t bit = 0; bit < COUNT_OF(flag_decorations); bit++) {
        if (flag_decorations[bit] == decoration)
            return (uint16_t)(1U << bit);
    }
    return 0;
}

SpvDecoration flag_decoration(uint16_t flags)
{
    assert(flags & INST_DECORATION_FLAGS);
    return flag_decorations[bit_length(flags & -flags) - 1];
}

bool has_decoration(const Inst *inst, SpvDecoration decoration)
{
    return (inst->flags & decoration_flag(decoration)) ||
           annotation_find(inst->annotations, decoration);
}

void decorate(Module *module, Inst *inst, SpvDecoration decoration)
{
    inst->flags |= decoration_flag(decoration);
    module->has_relaxed_precision |= decoration == SpvDecorationRelaxedPrecision;
    if (!has_decoration(inst, decoration))
        annotation_set(module, &inst->annotations, decoration, NULL, 0);
}

void decorate_with(Module *module, Inst *inst, SpvDecoration decoration, uint32_t value)
{
    annotation_set(module, &inst->annotations, decoration, &value, 1);
}

void undecorate(Module *module, Inst *inst, SpvDecoration decoration)
{
    inst->flags &= (uint16_t)~decoration_flag(decoration);
    annotation_remove(module, &inst->annotations, decoration);
}

void copy_annotations(Inst *to, const Inst *from)
{
    to->flags =
        (uint16_t)((to->flags & ~INST_DECORATION_FLAGS) | (from->flags & INST_DECORATION_FLAGS));
    to->annotations = from->annotations;
}

static const Annotation *skip_names(const Annotation *list)
{
    while (list && list->decoration == ANNOTATION_NAME)
        list = list->next;
    return list;
}

bool annotation_has_decorations(const Annotation *list)
{
    return skip_names(list);
}

bool same_annotation(const Annotation *a, const Annotation *b)
{
    if (a->decoration != b->decoration || a->opcode != b->opcode || a->word_count != b->word_count)
        return false;
    return a->opcode == SpvOpDecorateId ? a->ids == b->ids
                                        : !memcmp(a->words, b->words, (size_t)a->word_count * 4);
}

bool same_decorations(const Annotation *a, const Annotation *b)
{
    for (a = skip_names(a), b = skip_names(b); a != b;
         a = skip_names(a->next), b = skip_names(b->next)) {
        if (!a || !b || !same_annotation(a, b))
            return false;
    }
    return true;
}
