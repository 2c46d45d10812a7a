#include "passes/optimize/simplify/value_table.h"

#include "base/map.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/traits.h"

enum {
    FIRST_CAPACITY = 64,
    SLOTS_PER_ENTRY = 4,
    LARGE_CAPACITY = 4096,
};

/* Equal for equal operands. An index is the same whether its constant is signed or not. */
static inline uint64_t operand_key(const Operand *operand, bool is_index)
{
    const Inst *def = operand->def;
    uint32_t index = 0;
    if (!def)
        return operand->literal;
    if (is_index && const_as_index(def, &index))
        return index;
    return (uint64_t)def->index << 32;
}

static bool is_commutative(const Inst *inst)
{
    return opcode_traits(inst->opcode) & TRAIT_COMMUTATIVE;
}

/* One multiplication for each operand, and hash_finish to stir the low bits. */
static uint32_t hash_value(const Inst *inst)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = (uint64_t)inst->opcode << 32 | inst->type->index;
    if (is_commutative(inst)) {
        uint64_t a = inst_arg(inst, 0)->index;
        uint64_t b = inst_arg(inst, 1)->index;
        hash = hash * odd + (a < b ? a << 32 | b : b << 32 | a);
    } else if (inst_is_access_chain(inst)) {
        EACH_OPERAND(operand, inst)
            hash = hash * odd + operand_key(operand, true);
    } else {
        if (inst->opcode == SpvOpPhi)
            hash = hash * odd + inst->block->label.index;
        EACH_OPERAND(operand, inst)
            hash = hash * odd + (operand->def ? operand->def->index : operand->literal);
    }
    return hash_finish(hash);
}

static bool same_value(const Inst *a, const Inst *b)
{
    if (a->opcode != b->opcode || a->type != b->type || a->operand_count != b->operand_count ||
        (a->opcode == SpvOpPhi && a->block != b->block) ||
        ((inst_is_decorated(a) || inst_is_decorated(b)) && !decorations_can_merge(a, b)))
        return false;
    if (is_commutative(a) && inst_arg(a, 0) == inst_arg(b, 1) && inst_arg(a, 1) == inst_arg(b, 0))
        return true;
    bool is_chain = inst_is_access_chain(a);
    for (uint32_t i = 0; i < a->operand_count; i++) {
        if (operand_key(&a->operands[i], is_chain) != operand_key(&b->operands[i], is_chain))
            return false;
    }
    return true;
}

static void fill_slot(ValueTable *table, uint32_t at, uint32_t entry)
{
    table->slots[at] = (table->entries[entry].hash & ~table->mask) | (entry + 1);
}

/* What a table outgrows stays allocated. So a large one takes the function's size at once, and
 * makes do with half the slots. */
static void grow(ValueTable *table, const Function *function)
{
    const ValueEntry *old = table->entries;
    uint32_t slot_count = table->mask + 1;
    if (table->capacity < LARGE_CAPACITY) {
        table->capacity = old ? table->capacity * 4 : FIRST_CAPACITY;
        slot_count = table->capacity * SLOTS_PER_ENTRY;
    } else {
        size_t size = function_size(function);
        table->capacity = size / 2 > table->capacity ? (uint32_t)size : table->capacity * 2;
        while (slot_count / 2 < table->capacity)
            slot_count *= 2;
    }
    table->entries =
        arena_alloc_uninitialized(table->arena, array_size(table->capacity, sizeof *old));
    table->slots = NEW_ARRAY(table->arena, uint32_t, slot_count);
    table->mask = slot_count - 1;
    for (uint32_t i = 0; i < table->count; i++) {
        table->entries[i] = old[i];
        uint32_t at = old[i].hash & table->mask;
        while (table->slots[at])
            at = (at + 1) & table->mask;
        fill_slot(table, at, i);
    }
}

ValueEntry *value_entry(ValueTable *table, const Inst *inst)
{
    if (table->count == table->capacity)
        grow(table, inst->block->function);
    uint32_t hash = hash_value(inst), mask = table->mask, at = hash & mask;
    for (; table->slots[at]; at = (at + 1) & mask) {
        if ((table->slots[at] ^ hash) & ~mask)
            continue;
        ValueEntry *entry = &table->entries[(table->slots[at] & mask) - 1];
        if (entry->hash != hash)
            continue;
        if (inst_is_dead(entry->inst))
            entry->inst = NULL;
        if (!entry->inst || same_value(entry->inst, inst))
            return entry;
    }
    table->entries[table->count] = (ValueEntry){NULL, hash};
    fill_slot(table, at, table->count);
    return &table->entries[table->count++];
}
