/* Names and decorations, written as their target is. */
#include "ir/annotation.h"
#include "ir/type.h"
#include "spv_io/writer_state.h"

#define WHOLE UINT32_MAX /* in place of a member's index */

static SpvOp member_opcode(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpName:
        return SpvOpMemberName;
    case SpvOpDecorateString:
        return SpvOpMemberDecorateString;
    case SpvOpDecorateId:
        return (SpvOp)SpvOpMemberDecorateIdEXT;
    default:
        return SpvOpMemberDecorate;
    }
}

/* Writes all but the parameters, and returns the place for them. */
static inline uint32_t *begin_annotation(Writer *w, uint32_t target, uint32_t member,
                                         const Annotation *annotation, uint32_t parameter_words)
{
    bool is_name = annotation->opcode == SpvOpName;
    bool on_member = member != WHOLE;
    uint32_t *out = begin_inst(w, is_name ? SECTION_NAMES : SECTION_DECORATIONS,
                               on_member ? member_opcode(annotation->opcode) : annotation->opcode,
                               1U + on_member + !is_name + parameter_words);
    *out++ = target;
    if (on_member)
        *out++ = member;
    if (!is_name)
        *out++ = annotation->decoration;
    return out;
}

static void write_list(Writer *w, uint32_t target, uint32_t member, const Annotation *list)
{
    for (; list; list = list->next) {
        if (list->opcode == SpvOpDecorateId) {
            VEC_PUSH(w->module->scratch, w->late_decorations,
                     ((LateDecoration){target, member, list}));
            continue;
        }
        uint32_t *out = begin_annotation(w, target, member, list, list->word_count);
        for (uint32_t i = 0; i < list->word_count; i++)
            out[i] = list->words[i];
    }
}

static void write_decoration(Writer *w, uint32_t target, uint32_t member, SpvDecoration decoration,
                             const uint32_t *value)
{
    Annotation annotation = {.decoration = decoration, .opcode = SpvOpDecorate};
    uint32_t *out = begin_annotation(w, target, member, &annotation, value != NULL);
    if (value)
        *out = *value;
}

static void write_members(Writer *w, const Inst *type)
{
    uint32_t id = walk_number(w->ids, type);
    for (uint32_t i = 0; i < type->operand_count; i++) {
        const Member *member = &type->members[i];
        if (member->has_offset && (type->flags & (STRUCT_EXPLICIT_LAYOUT | STRUCT_XFB_OFFSETS)))
            write_decoration(w, id, i, SpvDecorationOffset, &member->offset);
        if (member->matrix_stride && (type->flags & STRUCT_EXPLICIT_LAYOUT))
            write_decoration(w, id, i, SpvDecorationMatrixStride, &member->matrix_stride);
        if (member->order != MATRIX_UNSPECIFIED && (type->flags & STRUCT_EXPLICIT_LAYOUT)) {
            bool by_rows = member->order == MATRIX_ROW_MAJOR;
            write_decoration(w, id, i, by_rows ? SpvDecorationRowMajor : SpvDecorationColMajor,
                             NULL);
        }
        write_list(w, id, i, member->annotations);
    }
}

void write_annotations(Writer *w, const Inst *inst)
{
    uint32_t id = walk_number(w->ids, inst);
    for (uint32_t flags = inst->flags & INST_DECORATION_FLAGS; flags; flags &= flags - 1)
        write_decoration(w, id, WHOLE, flag_decoration((uint16_t)flags), NULL);
    write_list(w, id, WHOLE, inst->annotations);
}

void write_type_layout(Writer *w, const Inst *type)
{
    if (type->opcode == SpvOpTypeStruct)
        write_members(w, type);
    else if (type->array_stride)
        write_decoration(w, walk_number(w->ids, type), WHOLE, SpvDecorationArrayStride,
                         &type->array_stride);
}

/* Writes the globals that the decoration names. False if one of its operands is gone. */
static bool require_operands(Writer *w, const Inst *ids)
{
    EACH_OPERAND(operand, ids) {
        Inst *def = inst_resolve(operand->def);
        if (!def)
            return false;
        require(w, def);
    }
    return true;
}

void write_late_decorations(Writer *w)
{
    for (uint32_t i = 0; i < w->late_decorations.count; i++) {
        LateDecoration late = w->late_decorations.items[i];
        const Inst *ids = late.annotation->ids;
        if (!require_operands(w, ids))
            continue;
        uint32_t *out =
            begin_annotation(w, late.target, late.member, late.annotation, ids->operand_count);
        EACH_OPERAND(operand, ids)
            *out++ = require(w, inst_resolve(operand->def));
    }
}
