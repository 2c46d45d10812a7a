/* Names and decorations. Each target has an immutable list, so copies share it.
 *
 * Not in the lists: the decorations that are flags (InstFlag), a type's ArrayStride, and members'
 * layout (Member). has_decoration, decorate and undecorate know the flags. An interned type or
 * constant is shared by all its users, so it takes a name but no decoration. */
#pragma once

#include "ir/ir.h"

#define ANNOTATION_NAME UINT32_MAX

struct Annotation {
    const Annotation *next;
    uint32_t decoration; /* or ANNOTATION_NAME */
    uint16_t opcode;     /* OpName, OpDecorate, OpDecorateId or OpDecorateString, for members too */
    uint16_t word_count;
    union {
        const uint32_t *words; /* the parameters, or the name */
        Inst *ids; /* OpDecorateId: a weak instruction with the parameters as operands */
    };
};

/* The values of DescriptorSet and Binding. */
typedef struct Binding {
    uint32_t set, binding;
} Binding;

const Annotation *annotation_find(const Annotation *list, uint32_t decoration);
bool annotation_value(const Annotation *list, SpvDecoration decoration, uint32_t *value);
void annotation_add(Module *module, const Annotation **list, const Annotation *model); /* a copy */
/* Replaces any earlier one; `words` is copied. */
void annotation_set(Module *module, const Annotation **list, SpvDecoration decoration,
                    const uint32_t *words, uint32_t word_count);
const char *annotation_name(const Annotation *list); /* NULL without one */
void annotation_set_name(Module *module, const Annotation **list, const char *name);

uint16_t decoration_flag(uint32_t decoration); /* its InstFlag, or 0 */
SpvDecoration flag_decoration(uint16_t flags); /* that of the lowest one */

bool has_decoration(const Inst *inst, SpvDecoration decoration);
void decorate(Module *module, Inst *inst, SpvDecoration decoration);
void decorate_with(Module *module, Inst *inst, SpvDecoration decoration, uint32_t value);
void undecorate(Module *module, Inst *inst, SpvDecoration decoration);
/* Gives `to` the name and decorations of `from` in place of its own. */
void copy_annotations(Inst *to, const Inst *from);
/* Whether the list holds more than names. */
bool annotation_has_decorations(const Annotation *list);
bool same_annotation(const Annotation *a, const Annotation *b);
bool same_decorations(const Annotation *a, const Annotation *b); /* names apart, in order */

static inline bool decoration_value(const Inst *inst, SpvDecoration decoration, uint32_t *value)
{
    return annotation_value(inst->annotations, decoration, value);
}

static inline bool annotation_is_builtin(const Annotation *list, SpvBuiltIn builtin)
{
    uint32_t value;
    return annotation_value(list, SpvDecorationBuiltIn, &value) && value == (uint32_t)builtin;
}

static inline const char *inst_name(const Inst *inst)
{
    return annotation_name(inst->annotations);
}

static inline void inst_set_name(Module *module, Inst *inst, const char *name)
{
    annotation_set_name(module, &inst->annotations, name);
}
