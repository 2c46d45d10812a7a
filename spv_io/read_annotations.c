/* Names and decorations. They come before their targets, so each waits in a list on its target's
 * id. Decoration groups are spread over their targets here, and exist nowhere else. */
#include "ir/annotation.h"
#include "ir/type.h"
#include "spv_io/reader_state.h"

static inline void add_pending(Reader *r, uint32_t target, uint32_t at, uint32_t member)
{
    IdSlot *slot = reader_slot(r, target);
    VEC_PUSH(r->module->scratch, r->annotations,
             ((PendingAnnotation){at, slot->annotations, target, member}));
    slot->annotations = r->annotations.count;
    if (slot->def && slot->state == ID_PLAIN)
        reader_apply_annotations(r, slot);
}

static void spread_group(Reader *r, bool to_members)
{
    uint32_t group_id = read_word(r);
    const IdSlot *group = reader_slot(r, group_id);
    if (!group->def || group->def->opcode != SpvOpDecorationGroup)
        reader_fail(r, FAILURE_INPUT, "id %%%u is not a decoration group", group_id);
    while (r->next != r->end) {
        uint32_t target = read_word(r);
        uint32_t member = to_members ? read_word(r) : NO_MEMBER;
        for (uint32_t i = group->annotations; i; i = r->annotations.items[i - 1].previous) {
            uint32_t at = r->annotations.items[i - 1].at;
            reader_expand(r, 1);
            if ((r->words[at] & SpvOpCodeMask) != SpvOpName)
                add_pending(r, target, at, member);
        }
    }
}

void read_annotation(Reader *r)
{
    switch (r->entry->value) {
    case SpvOpDecorationGroup: {
        IdSlot *slot = read_result(r);
        slot->def = inst_create(r->module, SpvOpDecorationGroup, NULL, 0);
        slot->state = ID_HIDDEN;
        break;
    }
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        spread_group(r, r->entry->value == SpvOpGroupMemberDecorate);
        break;
    default:
        add_pending(r, read_word(r), r->at, NO_MEMBER);
    }
}

/* The opcode that would annotate a whole id in the same way. */
static SpvOp plain_opcode(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpMemberName:
        return SpvOpName;
    case SpvOpMemberDecorate:
        return SpvOpDecorate;
    case SpvOpMemberDecorateString:
        return SpvOpDecorateString;
    case SpvOpMemberDecorateIdEXT:
        return SpvOpDecorateId;
    default:
        return (SpvOp)opcode;
    }
}

static Annotation read_payload(Reader *r, SpvOp opcode)
{
    Annotation annotation = {.opcode = (uint16_t)opcode, .decoration = ANNOTATION_NAME};
    if (opcode != SpvOpName)
        annotation.decoration = read_word(r);
    if (opcode == SpvOpDecorateId) {
        static const OperandSpec ids[] = {{OPERAND_ID, QUANTIFIER_ANY, 0}, {OPERAND_END, 0, 0}};
        annotation.ids = read_operands(r, NULL, ids, true);
        return annotation;
    }
    annotation.words = r->next;
    annotation.word_count = (uint16_t)(r->end - r->next);
    if (opcode == SpvOpName) {
        read_string(r);
        read_end(r);
        return annotation;
    }
    if (annotation.decoration == ANNOTATION_NAME)
        reader_fail(r, FAILURE_INPUT, "%u is not a decoration", annotation.decoration);
    /* The parameters of a decoration that we do not know are literals, so they can be carried. */
    uint8_t kind = grammar_operands(grammar_opcode(SpvOpDecorate))[1].kind;
    const GrammarEntry *known = grammar_find(kind, annotation.decoration);
    if (known && (known->id_words || !has_plain_operands(r, known)))
        reader_skip_literals(r, grammar_operands(known));
    return annotation;
}

static bool store_member_layout(Member *member, const Annotation *annotation)
{
    switch (annotation->decoration) {
    case SpvDecorationOffset:
        member->has_offset = true;
        member->offset = annotation->words[0];
        return true;
    case SpvDecorationMatrixStride:
        member->matrix_stride = annotation->words[0];
        return member->matrix_stride;
    case SpvDecorationRowMajor:
        member->order = MATRIX_ROW_MAJOR;
        return true;
    case SpvDecorationColMajor:
        member->order = MATRIX_COLUMN_MAJOR;
        return true;
    default:
        return false;
    }
}

/* Groups may repeat a decoration, which is an error only when it is spelled out. */
static void add_once(Reader *r, const Annotation **list, const Annotation *annotation)
{
    const Annotation *earlier =
        r->expansion ? annotation_find(*list, annotation->decoration) : NULL;
    if (earlier) {
        Annotation alone = *earlier;
        alone.next = NULL;
        if (annotation->opcode != SpvOpName && same_decorations(&alone, annotation))
            return;
    }
    annotation_add(r->module, list, annotation);
}

static void annotate_member(Reader *r, Inst *target, uint32_t index, const Annotation *annotation)
{
    if (target->opcode != SpvOpTypeStruct || index >= target->operand_count)
        reader_fail(r, FAILURE_INPUT, "its target has no member %u", index);
    Member *member = &target->members[index];
    if (annotation->opcode == SpvOpDecorate && store_member_layout(member, annotation))
        target->flags |= STRUCT_EXPLICIT_LAYOUT;
    else
        add_once(r, &member->annotations, annotation);
}

static void annotate(Reader *r, Inst *target, const Annotation *annotation)
{
    if (annotation->opcode == SpvOpDecorate) {
        uint16_t flag = decoration_flag(annotation->decoration);
        target->flags |= flag;
        r->module->has_relaxed_precision |= flag == INST_RELAXED_PRECISION;
        if (flag)
            return;
        if (annotation->decoration == SpvDecorationArrayStride && annotation->words[0] &&
            (type_is_array(target) || type_is_pointer(target))) {
            target->array_stride = annotation->words[0];
            return;
        }
    }
    add_once(r, &target->annotations, annotation);
}

void reader_apply_annotations(Reader *r, IdSlot *slot)
{
    uint32_t at = r->at;
    const GrammarEntry *entry = r->entry;
    const uint32_t *next = r->next, *end = r->end;
    for (uint32_t i = slot->annotations; i; i = r->annotations.items[i - 1].previous) {
        PendingAnnotation pending = r->annotations.items[i - 1];
        r->applied_count++;
        reader_seek(r, pending.at);
        read_word(r);
        SpvOp opcode = plain_opcode(r->entry->value);
        bool on_member = opcode != r->entry->value;
        uint32_t member = on_member ? read_word(r) : pending.member;
        Annotation annotation = read_payload(r, opcode);
        if (on_member || member != NO_MEMBER)
            annotate_member(r, slot->def, member, &annotation);
        else
            annotate(r, slot->def, &annotation);
    }
    slot->annotations = 0;
    r->at = at;
    r->entry = entry;
    r->next = next;
    r->end = end;
}

void reader_check_annotation_targets(Reader *r)
{
    if (r->applied_count == r->annotations.count)
        return;
    for (uint32_t i = 0; i < r->annotations.count; i++) {
        PendingAnnotation pending = r->annotations.items[i];
        if (!reader_slot(r, pending.target)->def) {
            reader_seek(r, pending.at);
            reader_fail(r, FAILURE_INPUT, "id %%%u is not defined", pending.target);
        }
    }
}
