#include "test_spv/fuzz/mutator.h"

#include "base/arena.h"
#include "base/map.h"
#include "ir/grammar.h"
#include "ir/spirv.h"
#include "plugin/library/input.h"

enum {
    MOST_INSTRUCTIONS = 8192, /* the later ones are left alone */
    LONGEST_COPY = 64,
    TRIES = 64,
};

typedef struct Editor {
    uint32_t *words;
    size_t count, capacity;
    uint64_t *random;
    uint32_t starts[MOST_INSTRUCTIONS];
    uint32_t inst_count, first_in_code;
} Editor;

uint32_t random_below(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(hash_finish(*state) % limit);
}

static uint32_t pick(const Editor *e, size_t limit)
{
    return random_below(e->random, limit);
}

static uint32_t length_of(const uint32_t *inst)
{
    return *inst >> SpvWordCountShift;
}

static uint32_t opcode_of(const uint32_t *inst)
{
    return *inst & SpvOpCodeMask;
}

/* Where the result id is, or 0. */
static uint32_t result_position(const uint32_t *inst)
{
    const GrammarEntry *entry = grammar_opcode(opcode_of(inst));
    if (!entry || !(entry->flags & OPCODE_HAS_RESULT))
        return 0;
    uint32_t position = entry->flags & OPCODE_HAS_TYPE ? 2 : 1;
    return position < length_of(inst) ? position : 0;
}

static bool find_instructions(Editor *e)
{
    e->inst_count = e->first_in_code = 0;
    for (size_t at = HEADER_WORDS; at < e->count && e->inst_count < MOST_INSTRUCTIONS;
         at += length_of(e->words + at)) {
        if (!length_of(e->words + at) || at + length_of(e->words + at) > e->count)
            return false;
        if (!e->first_in_code && opcode_of(e->words + at) == SpvOpFunction)
            e->first_in_code = e->inst_count;
        e->starts[e->inst_count++] = (uint32_t)at;
    }
    return e->inst_count > 0;
}

static uint32_t *instruction(const Editor *e, uint32_t index)
{
    return e->words + e->starts[index];
}

/* Mostly one in a function, where the passes work. */
static uint32_t pick_index(const Editor *e)
{
    uint32_t first = pick(e, 3) ? e->first_in_code : 0;
    return first + pick(e, e->inst_count - first);
}

static const uint32_t *find_definition(const Editor *e, uint32_t id)
{
    for (uint32_t i = 0; i < e->inst_count; i++) {
        const uint32_t *inst = instruction(e, i);
        if (result_position(inst) && inst[result_position(inst)] == id)
            return inst;
    }
    return NULL;
}

/* A value of the same type, or else the same sort of thing: another label, another vector type. */
static bool can_stand_for(const uint32_t *candidate, const uint32_t *model)
{
    if (result_position(candidate) != result_position(model))
        return false;
    return result_position(model) == 2 ? candidate[1] == model[1]
                                       : opcode_of(candidate) == opcode_of(model);
}

/* With no model, any id. Values come from before instruction `user`; labels from anywhere. */
static uint32_t pick_id(const Editor *e, const uint32_t *model, uint32_t user)
{
    uint32_t range = model && opcode_of(model) != SpvOpLabel && user ? user : e->inst_count;
    for (int i = 0; i < TRIES; i++) {
        const uint32_t *candidate = instruction(e, pick(e, range));
        if (result_position(candidate) && (!model || can_stand_for(candidate, model)))
            return candidate[result_position(candidate)];
    }
    return 1;
}

static uint32_t unusual_word(uint64_t *random, uint32_t old)
{
    static const uint32_t edges[] = {0,          1,          2,          3,          4,
                                     8,          16,         31,         32,         64,
                                     0xFFFF,     0x10000,    0x7FFFFFFF, 0x80000000, 0xFFFFFFFF,
                                     0x3F800000, 0x7F800000, 0x7FC00000, 0xBF800000, 0x4F800000};
    switch (random_below(random, 4)) {
    case 0:
        return edges[random_below(random, COUNT_OF(edges))];
    case 1:
        return old ^ 1U << random_below(random, 32);
    case 2:
        return old + random_below(random, 9) - 4;
    default:
        return random_below(random, random_below(random, 4) ? 128 : UINT32_MAX);
    }
}

/* Replaces `removed` words at `at` with `added` ones, which may be the module's own. */
static bool splice(Editor *e, size_t at, size_t removed, const uint32_t *source, size_t added)
{
    uint32_t copy[LONGEST_COPY];
    if (added > LONGEST_COPY || e->count - removed + added > e->capacity)
        return false;
    memcpy(copy, source, added * sizeof *copy);
    memmove(e->words + at + added, e->words + at + removed,
            (e->count - at - removed) * sizeof *copy);
    memcpy(e->words + at, copy, added * sizeof *copy);
    e->count = e->count - removed + added;
    return true;
}

static uint32_t *pick_operand(const Editor *e, uint32_t index)
{
    uint32_t *inst = instruction(e, index);
    uint32_t first = pick(e, 8) ? result_position(inst) + 1 : 1;
    return first < length_of(inst) ? inst + first + pick(e, length_of(inst) - first) : NULL;
}

static void swap_id(Editor *e, uint32_t index)
{
    uint32_t *operand = pick_operand(e, index);
    if (operand)
        *operand = pick_id(e, pick(e, 8) ? find_definition(e, *operand) : NULL, index);
}

static void change_literal(Editor *e, uint32_t index)
{
    uint32_t *operand = pick_operand(e, pick(e, 2) ? index : pick(e, e->inst_count));
    if (operand)
        *operand = unusual_word(e->random, *operand);
}

/* Related opcodes have neighbouring numbers. */
static void change_opcode(Editor *e, uint32_t index)
{
    uint32_t *inst = instruction(e, index);
    const GrammarEntry *old = grammar_opcode(opcode_of(inst));
    uint32_t reach = pick(e, 4) ? 24 : 512;
    for (int i = 0; old && i < TRIES; i++) {
        const GrammarEntry *entry = grammar_opcode(old->value + pick(e, reach) - reach / 2);
        if (entry && entry != old && entry->flags == old->flags && entry->least == old->least) {
            *inst = (*inst & ~(uint32_t)SpvOpCodeMask) | entry->value;
            return;
        }
    }
}

static void change_length(Editor *e, uint32_t index)
{
    uint32_t *inst = instruction(e, index);
    size_t end = e->starts[index] + length_of(inst);
    uint32_t extra = pick(e, 2) ? inst[length_of(inst) - 1] : pick(e, 4);
    if (pick(e, 2) && length_of(inst) > 1 && splice(e, end - 1, 1, inst, 0))
        *inst -= 1U << SpvWordCountShift;
    else if (splice(e, end, 0, &extra, 1))
        *inst += 1U << SpvWordCountShift;
}

static void rename_id(Editor *e, size_t from, uint32_t id, uint32_t replacement, uint32_t one_in)
{
    for (size_t at = from; at < e->count; at++) {
        if (e->words[at] == id && pick(e, one_in) == 0)
            e->words[at] = replacement;
    }
}

static void delete_instruction(Editor *e, uint32_t index)
{
    const uint32_t *inst = instruction(e, index);
    if (result_position(inst))
        rename_id(e, e->starts[index] + length_of(inst), inst[result_position(inst)],
                  pick_id(e, inst, index), 1);
    splice(e, e->starts[index], length_of(inst), inst, 0);
}

/* The copy stands a little later, and takes over some of the uses. */
static void copy_instruction(Editor *e, uint32_t index)
{
    const uint32_t *inst = instruction(e, index);
    uint32_t place = index + 1 + pick(e, pick(e, 2) ? 2 : 32);
    if (place >= e->inst_count || !splice(e, e->starts[place], 0, inst, length_of(inst)))
        return;
    uint32_t position = result_position(inst);
    if (!position)
        return;
    uint32_t id = e->words[HEADER_BOUND]++;
    instruction(e, place)[position] = id;
    rename_id(e, e->starts[place] + length_of(inst), inst[position], id, 2);
}

static void move_instruction(Editor *e, uint32_t index)
{
    uint32_t place = index + pick(e, 17) - 8;
    uint32_t length = length_of(instruction(e, index));
    if (place < e->inst_count && splice(e, e->starts[place], 0, instruction(e, index), length))
        splice(e, e->starts[index] + (place <= index ? length : 0), length, e->words, 0);
}

/* Makes a conditional branch of a plain one, or a return or a plain branch of any. */
static void change_terminator(Editor *e, uint32_t index)
{
    while (index < e->inst_count && opcode_of(instruction(e, index)) != SpvOpBranch &&
           opcode_of(instruction(e, index)) != SpvOpBranchConditional)
        index++;
    if (index == e->inst_count || length_of(instruction(e, index)) < 2)
        return;
    const uint32_t *old = instruction(e, index);
    uint32_t target = old[length_of(old) - 1];
    uint32_t other = pick_id(e, find_definition(e, target), index);
    uint32_t condition = 0;
    for (uint32_t i = 0; i < index; i++) {
        const uint32_t *inst = instruction(e, i);
        if (*inst == (4U << SpvWordCountShift | SpvOpBranchConditional) &&
            (!condition || pick(e, 2)))
            condition = inst[1];
    }
    const uint32_t forms[][4] = {
        {4U << SpvWordCountShift | SpvOpBranchConditional, condition, other, target},
        {2U << SpvWordCountShift | SpvOpBranch, pick(e, 2) ? target : other},
        {1U << SpvWordCountShift | SpvOpReturn},
        {1U << SpvWordCountShift | (pick(e, 2) ? SpvOpUnreachable : SpvOpKill)},
    };
    const uint32_t *form = forms[pick(e, COUNT_OF(forms))];
    splice(e, e->starts[index], length_of(old), form, length_of(form));
}

static void add_decoration(Editor *e, uint32_t index)
{
    uint32_t place = 0;
    while (place < index && (opcode_of(instruction(e, place)) < SpvOpTypeVoid ||
                             opcode_of(instruction(e, place)) > SpvOpTypeFunction))
        place++;
    const GrammarEntry *entry = grammar_find(grammar_kind("Decoration"), pick(e, 46));
    if (!entry)
        return;
    uint32_t length = grammar_operands(entry)->operand_class == OPERAND_END ? 3 : 4;
    const uint32_t decoration[] = {length << SpvWordCountShift | SpvOpDecorate, pick_id(e, NULL, 0),
                                   entry->value, pick(e, 32)};
    splice(e, e->starts[place], 0, decoration, length);
}

static void change_version(Editor *e, uint32_t index)
{
    (void)index;
    e->words[HEADER_VERSION] = 1U << 16 | pick(e, 7) << 8;
}

size_t mutate_module(uint32_t *words, size_t count, size_t capacity, uint64_t *random)
{
    static void (*const edits[])(Editor *, uint32_t) = {
        swap_id,          swap_id,          swap_id,          swap_id,           change_literal,
        change_literal,   change_opcode,    change_opcode,    change_length,     delete_instruction,
        copy_instruction, copy_instruction, move_instruction, change_terminator, change_terminator,
        add_decoration,   change_version,
    };
    Editor e; /* its table of starts is large, and filled as needed */
    e.words = words;
    e.count = count;
    e.capacity = capacity;
    e.random = random;
    do {
        if (!find_instructions(&e))
            break;
        edits[pick(&e, COUNT_OF(edits))](&e, pick_index(&e));
    } while (pick(&e, 4) == 0);
    return e.count;
}

size_t damage_module(uint32_t *words, size_t count, uint64_t *random)
{
    size_t at = random_below(random, count);
    if (random_below(random, 10) == 0)
        return at;
    for (uint32_t old = words[at]; words[at] == old;)
        words[at] = unusual_word(random, old);
    return count;
}
