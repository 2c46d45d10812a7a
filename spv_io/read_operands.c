/* Ids, and the decoding of an instruction's words by the grammar. */
#include <stdarg.h>
#include <stdio.h>

#include "base/map.h"
#include "ir/allocate.h"
#include "ir/type.h"
#include "spv_io/reader_state.h"

void reader_fail(Reader *r, Failure failure, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!r->entry)
        context_fail_at(r->module->context, failure, r->at, ": %s", cause);
    context_fail_at(r->module->context, failure, r->at, " (%s): %s", grammar_name(r->entry), cause);
}

void reader_fail_opcode(Reader *r)
{
    if (r->entry)
        reader_fail(r, FAILURE_UNKNOWN_WORDS, "this instruction is not supported");
    reader_fail(r, FAILURE_UNKNOWN_WORDS, "opcode %u is not in this build's grammar",
                r->words[r->at] & SpvOpCodeMask);
}

/* Memory follows the module's size, not its bound. */
void reader_init_ids(Reader *r)
{
    if (r->bound <= r->word_count) {
        r->slots = NEW_ARRAY(r->module->scratch, IdSlot, r->bound);
        r->last_dense_id = r->bound - 1;
        return;
    }
    r->sparse_capacity = 16;
    while (r->sparse_capacity < r->word_count)
        r->sparse_capacity *= 2;
    r->slots = NEW_ARRAY(r->module->scratch, IdSlot, r->sparse_capacity);
    r->sparse_ids = NEW_ARRAY(r->module->scratch, uint32_t, r->sparse_capacity);
}

IdSlot *reader_sparse_slot(Reader *r, uint32_t id)
{
    if (id - 1 >= r->bound - 1)
        reader_fail(r, FAILURE_INPUT, "id %u is outside the module's range of 1 to %u", id,
                    r->bound - 1);
    uint32_t mask = r->sparse_capacity - 1;
    uint32_t at = hash_finish(hash_mix(0, id)) & mask;
    while (r->sparse_ids[at] && r->sparse_ids[at] != id)
        at = (at + 1) & mask;
    /* A definition takes two words at least. */
    if (!r->sparse_ids[at] && ++r->sparse_count > r->sparse_capacity / 2)
        reader_fail(r, FAILURE_INPUT, "the module uses more ids than it defines");
    r->sparse_ids[at] = id;
    return &r->slots[at];
}

void reader_expand(Reader *r, size_t count)
{
    r->expansion += count;
    if (r->expansion > (size_t)r->word_count * 4 + ((size_t)1 << 20))
        reader_fail(r, FAILURE_LIMIT,
                    "decoration groups or shared switch targets expand the module past the limit");
}

const char *read_string(Reader *r)
{
    const char *text = (const char *)r->next;
    const char *terminator = memchr(text, 0, (size_t)(r->end - r->next) * 4);
    if (!terminator)
        reader_fail(r, FAILURE_INPUT, "a string has no end");
    r->next += (terminator - text) / 4 + 1;
    return text;
}

void reader_check_visible(Reader *r, const IdSlot *slot, uint32_t id)
{
    if (!slot->def)
        reader_fail(r, FAILURE_INPUT, "id %%%u is not defined", id);
    if (slot->state == ID_HIDDEN || slot->def->opcode == SpvOpLabel)
        reader_fail(r, FAILURE_INPUT, "id %%%u (%s) cannot be an operand here", id,
                    opcode_name(slot->def->opcode));
}

void reader_check_awaited(Reader *r, const IdSlot *slot)
{
    uint32_t opcode = r->entry->value;
    bool fits = slot->def->opcode == SpvOpLabel
                    ? opcode == SpvOpLabel
                    : opcode == SpvOpTypePointer || opcode == SpvOpTypeUntypedPointerKHR;
    if (slot->state != ID_AWAITED || !fits)
        reader_fail(r, FAILURE_INPUT, "id %%%u is already a %s", r->next[-1],
                    opcode_name(slot->def->opcode));
}

static void link_rare(Reader *r, Operand *operand, uint32_t id)
{
    IdSlot *slot = reader_slot(r, id);
    if (slot->def) {
        reader_check_visible(r, slot, id);
        operand_set(operand, ID(slot->def));
        return;
    }
    /* Among the declarations, only debug information and a graph's entry point look ahead. */
    const Inst *user = operand->user;
    if (!r->function && !inst_is_ext(user) && !(user->flags & INST_WEAK) &&
        user->opcode != SpvOpGraphEntryPointARM)
        reader_fail(r, FAILURE_INPUT, "id %%%u is not defined before its use", id);
    VEC_PUSH(r->module->scratch, r->forward_uses, ((ForwardUse){operand, id, r->at}));
}

static inline void link_id(Reader *r, Operand *operand, uint32_t id)
{
    IdSlot *slot = reader_slot(r, id);
    if (slot->def && slot->state == ID_PLAIN && !(operand->user->flags & INST_WEAK))
        operand_link(operand, slot->def);
    else
        link_rare(r, operand, id);
}

void reader_link(Reader *r, Operand *operand, uint32_t id)
{
    link_id(r, operand, id);
}

void reader_resolve_forward_uses(Reader *r)
{
    for (uint32_t i = 0; i < r->forward_uses.count; i++) {
        ForwardUse use = r->forward_uses.items[i];
        reader_seek(r, use.at);
        IdSlot *slot = reader_slot(r, use.id);
        reader_check_visible(r, slot, use.id);
        operand_set(use.operand, ID(slot->def));
    }
}

/* Decodes into the operands of `inst`, or without one only checks that the words are literals. */
typedef struct Decoder {
    Reader *r;
    Inst *inst;
    const uint32_t *first;
} Decoder;

static uint32_t decode_word(const Decoder *d)
{
    uint32_t word = read_word(d->r);
    if (d->inst)
        d->inst->operands[d->r->next - 1 - d->first].literal = word;
    return word;
}

static void decode_id(const Decoder *d)
{
    uint32_t id = read_word(d->r);
    if (!d->inst)
        reader_fail(d->r, FAILURE_INPUT, "this decoration takes an id, and needs OpDecorateId");
    link_id(d->r, &d->inst->operands[d->r->next - 1 - d->first], id);
}

static void decode_rest(const Decoder *d, bool ids)
{
    while (d->r->next != d->r->end) {
        if (ids)
            decode_id(d);
        else
            decode_word(d);
    }
}

static void decode_string(const Decoder *d)
{
    const uint32_t *start = d->r->next;
    const char *text = read_string(d->r);
    if (!d->inst)
        return;
    if (d->inst->opcode == SpvOpSource) {
        d->inst->text = text;
        d->inst->operand_count = (uint32_t)(start - d->first);
        return;
    }
    for (const uint32_t *word = start; word != d->r->next; word++)
        d->inst->operands[word - d->first].literal = *word;
}

/* The grammar nests three deep at most: an opcode, a mask, a bit's parameters. */
/* NOLINTBEGIN(misc-no-recursion) */
static void decode_list(const Decoder *d, const OperandSpec *specs);

static void decode_mask(const Decoder *d, uint8_t kind)
{
    for (uint32_t mask = decode_word(d); mask; mask &= mask - 1) {
        uint32_t bit = mask & (0 - mask);
        const GrammarEntry *entry = grammar_find(kind, bit);
        if (entry)
            decode_list(d, grammar_operands(entry));
        else if (d->r->next != d->r->end)
            reader_fail(d->r, FAILURE_UNKNOWN_WORDS,
                        "bit 0x%x of %s is not in this build's grammar", bit,
                        grammar_kind_name(kind));
    }
}

/* Only execution modes and decorations have parameters, and their opcode tells of what sort. */
static void decode_enumerant(const Decoder *d, uint8_t kind)
{
    uint32_t value = decode_word(d);
    uint32_t opcode = d->r->entry->value;
    if (opcode != SpvOpExecutionMode && opcode != SpvOpExecutionModeId)
        return;
    const GrammarEntry *entry = grammar_find(kind, value);
    if (entry)
        decode_list(d, grammar_operands(entry));
    else
        decode_rest(d, opcode == SpvOpExecutionModeId);
}

static void decode_ext_inst(const Decoder *d)
{
    uint32_t op = decode_word(d);
    const Inst *import = inst_arg(d->inst, 0);
    if (import->ext_set == EXT_SHADER_DEBUG || import->ext_set == EXT_NON_SEMANTIC) {
        decode_rest(d, true);
        return;
    }
    const GrammarEntry *entry = grammar_find(import->ext_kind, op);
    if (!entry)
        reader_fail(d->r, FAILURE_UNKNOWN_WORDS,
                    "instruction %u of \"%.64s\" is not in this build's grammar", op, import->text);
    decode_list(d, grammar_operands(entry));
}

static void decode_spec_op(const Decoder *d)
{
    uint32_t opcode = decode_word(d);
    const GrammarEntry *entry = grammar_opcode(opcode);
    if (!entry)
        reader_fail(d->r, FAILURE_UNKNOWN_WORDS, "opcode %u is not in this build's grammar",
                    opcode);
    if (!(entry->flags & OPCODE_HAS_TYPE) || (entry->flags & OPCODE_DECLARES_CONSTANT) ||
        opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR)
        reader_fail(d->r, FAILURE_INPUT, "%s cannot be specialized", grammar_name(entry));
    decode_list(d, grammar_operands(entry));
}

static void decode_number(const Decoder *d)
{
    const Inst *type = d->inst->type;
    if (type->opcode != SpvOpTypeInt && type->opcode != SpvOpTypeFloat)
        reader_fail(d->r, FAILURE_INPUT, "its type is not a number");
    decode_word(d);
    for (uint32_t width = type_width(type); width > 32; width -= 32)
        decode_word(d);
}

static void decode_operand(const Decoder *d, const OperandSpec *spec)
{
    switch ((OperandClass)spec->operand_class) {
    case OPERAND_ID:
        decode_id(d);
        break;
    case OPERAND_ID_ID:
        decode_id(d);
        decode_id(d);
        break;
    case OPERAND_ID_WORD:
        decode_id(d);
        decode_word(d);
        break;
    case OPERAND_STRING:
        decode_string(d);
        break;
    case OPERAND_NUMBER:
        decode_number(d);
        break;
    case OPERAND_ENUM:
        decode_enumerant(d, spec->kind);
        break;
    case OPERAND_MASK:
        decode_mask(d, spec->kind);
        break;
    case OPERAND_EXT_OPCODE:
        decode_ext_inst(d);
        read_end(d->r);
        break;
    case OPERAND_SPEC_OPCODE:
        decode_spec_op(d);
        read_end(d->r);
        break;
    default:
        decode_word(d);
    }
}

static void decode_list(const Decoder *d, const OperandSpec *specs)
{
    const Reader *r = d->r;
    for (; specs->operand_class != OPERAND_END; specs++) {
        if (specs->quantifier != QUANTIFIER_ONE && r->next == r->end)
            continue;
        do {
            decode_operand(d, specs);
        } while (specs->quantifier == QUANTIFIER_ANY && r->next != r->end);
    }
}
/* NOLINTEND(misc-no-recursion) */

void reader_skip_literals(Reader *r, const OperandSpec *specs)
{
    decode_list(&(Decoder){r, NULL, r->next}, specs);
    read_end(r);
}

Inst *read_operands(Reader *r, Inst *type, const OperandSpec *specs, bool is_weak)
{
    Inst *inst = (is_weak ? inst_create_weak : inst_create)(r->module, r->entry->value, type,
                                                            (uint32_t)(r->end - r->next));
    inst->word = r->at;
    inst->location = r->location;
    decode_list(&(Decoder){r, inst, r->next}, specs);
    read_end(r);
    return inst;
}

/* Debug information must keep nothing alive. */
static bool is_debug_inst(Reader *r)
{
    const Inst *import = read_defined(r);
    r->next--;
    if (import->opcode != SpvOpExtInstImport)
        reader_fail(r, FAILURE_INPUT, "id %%%u is not an imported instruction set", *r->next);
    return import->ext_set == EXT_SHADER_DEBUG || import->ext_set == EXT_OPENCL_DEBUG;
}

static Inst *read_plain_operands(Reader *r, Inst *type)
{
    SpvOp opcode = r->entry->value;
    const uint32_t *word = r->next;
    Inst *inst = inst_allocate(r->module, inst_arena(r->module, opcode), opcode, type,
                               (uint32_t)(r->end - word));
    inst->word = r->at;
    inst->location = r->location;
    uint32_t id_words = r->entry->id_words;
    EACH_OPERAND(operand, inst) {
        const IdSlot *slot = id_words & 1 ? reader_slot(r, *word) : NULL;
        if (!slot) {
            operand_init(operand, inst, LIT(*word));
        } else if (slot->def && slot->state == ID_PLAIN) {
            operand_init(operand, inst, ID(slot->def));
        } else {
            operand_init(operand, inst, LIT(0));
            link_rare(r, operand, *word);
        }
        word++;
        id_words = id_words >> 1 | (id_words & 1U << 31);
    }
    r->next = word;
    return inst;
}

static bool is_one_word_constant(const Reader *r, const Inst *type)
{
    return r->entry->value == SpvOpConstant && r->end - r->next == 1 &&
           (type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat) &&
           type_width(type) <= 32;
}

Inst *read_inst(Reader *r, IdSlot **slot)
{
    const GrammarEntry *entry = r->entry;
    Inst *type = entry->flags & OPCODE_HAS_TYPE ? read_type(r) : NULL;
    *slot = entry->flags & OPCODE_HAS_RESULT ? read_result(r) : NULL;
    if (has_plain_operands(r, entry) || (type && is_one_word_constant(r, type)))
        return read_plain_operands(r, type);
    bool is_ext = entry->value == SpvOpExtInst || entry->value == SpvOpExtInstWithForwardRefsKHR;
    return read_operands(r, type, grammar_operands(entry), is_ext && is_debug_inst(r));
}
