#include "ir/intern.h"

#include "base/map.h"
#include "ir/annotation.h"
#include "ir/grammar.h"
#include "ir/type.h"

enum {
    FIRST_CAPACITY = 128
};

static bool opcode_is_interned(SpvOp opcode)
{
    switch ((uint32_t)opcode) {
    case SpvOpUndef:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantComposite:
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpConstantNull:
        return true;
    case SpvOpTypeStruct:
    case SpvOpTypeOpaque:
        return false;
    default:
        return grammar_opcode(opcode) && (grammar_opcode(opcode)->flags & OPCODE_DECLARES_TYPE);
    }
}

static uint64_t hash_head(uint32_t opcode, const Inst *type, uint32_t variant)
{
    return hash_mix(opcode, (uint64_t)(type ? type->index : 0) << 32 | variant);
}

static uint64_t hash_arg(uint64_t hash, Arg arg)
{
    return hash_mix(hash, arg.def ? arg.def->index : arg.literal);
}

static inline uint32_t hash_inst(const Inst *inst)
{
    uint64_t hash = hash_head(inst->opcode, inst->type, inst->variant);
    EACH_OPERAND(operand, inst)
        hash = hash_arg(hash, operand_as_arg(operand));
    return hash_finish(hash);
}

static bool same_head(const Inst *inst, uint32_t opcode, const Inst *type, uint32_t count,
                      uint32_t variant)
{
    return inst->opcode == opcode && inst->type == type && inst->operand_count == count &&
           !inst_is_dead(inst) && inst->variant == variant;
}

static bool operand_is(const Operand *operand, Arg arg)
{
    return operand->def == arg.def && (arg.def || operand->literal == arg.literal);
}

static void grow(Module *module)
{
    InternTable *table = &module->interned;
    InternTable old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : FIRST_CAPACITY;
    table->slots = NEW_ARRAY(module->arena, Inst *, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (!old.slots[i] || inst_is_dead(old.slots[i]))
            continue;
        uint32_t at = hash_inst(old.slots[i]);
        while (table->slots[at & (table->capacity - 1)])
            at++;
        table->slots[at & (table->capacity - 1)] = old.slots[i];
    }
}

static inline void make_room(Module *module)
{
    if (module->interned.count >= module->interned.capacity / 2)
        grow(module);
}

static Inst *enter(Module *module, Inst **slot, Inst *inst)
{
    inst->flags |= INST_INTERNED;
    module->interned.count++;
    return *slot = inst;
}

/* The slot that holds such a global, or else the empty one where it belongs. */
static inline Inst **find_slot(const InternTable *table, SpvOp opcode, const Inst *type,
                               const Arg *args, uint32_t count, uint32_t variant)
{
    uint64_t hash = hash_head(opcode, type, variant);
    for (uint32_t i = 0; i < count; i++)
        hash = hash_arg(hash, args[i]);
    for (uint32_t at = hash_finish(hash);; at++) {
        Inst **slot = &table->slots[at & (table->capacity - 1)];
        if (!*slot)
            return slot;
        if (!same_head(*slot, opcode, type, count, variant))
            continue;
        uint32_t i = 0;
        while (i < count && operand_is(&(*slot)->operands[i], args[i]))
            i++;
        if (i == count)
            return slot;
    }
}

Inst *intern_find(const Module *module, SpvOp opcode, const Inst *type, const Arg *args,
                  uint32_t count, uint32_t variant)
{
    const InternTable *table = &module->interned;
    return table->slots ? *find_slot(table, opcode, type, args, count, variant) : NULL;
}

Inst *intern(Module *module, SpvOp opcode, Inst *type, const Arg *args, uint32_t count,
             uint32_t variant)
{
    make_room(module);
    Inst **slot = find_slot(&module->interned, opcode, type, args, count, variant);
    if (*slot)
        return *slot;
    Inst *inst = inst_create_with(module, opcode, type, args, count);
    inst->variant = variant;
    if (!type)
        type_summarize(module, inst);
    module_add_global(module, inst);
    return enter(module, slot, inst);
}

Inst *intern_inst(Module *module, Inst *inst)
{
    make_room(module);
    uint32_t count = inst->operand_count;
    for (uint32_t at = hash_inst(inst);; at++) {
        Inst **slot = &module->interned.slots[at & (module->interned.capacity - 1)];
        if (!*slot)
            return enter(module, slot, inst);
        if (!same_head(*slot, inst->opcode, inst->type, count, inst->variant))
            continue;
        uint32_t i = 0;
        while (i < count && operand_is(&(*slot)->operands[i], operand_as_arg(&inst->operands[i])))
            i++;
        if (i == count)
            return *slot;
    }
}

/* A decoration gives a constant, an array or a pointer an identity. Other types must be unique. */
bool inst_can_be_interned(const Inst *inst)
{
    if (!opcode_is_interned(inst->opcode))
        return false;
    bool decorated =
        (inst->flags & INST_DECORATION_FLAGS) || annotation_has_decorations(inst->annotations);
    return !decorated || !(inst->type || type_is_array(inst) || type_is_pointer(inst));
}

void intern_merge(Module *module, Inst *duplicate, Inst *kept)
{
    kept->flags |= duplicate->flags & (INST_PINNED | POINTER_DECLARED_FORWARD);
    if (!kept->annotations && !annotation_has_decorations(duplicate->annotations))
        kept->annotations = duplicate->annotations;
    inst_replace(module, duplicate, kept);
}

/* One round over the globals. It takes another when a merge or a summary reaches an earlier one. */
static bool reintern_globals(Module *module)
{
    InternTable *table = &module->interned;
    if (table->slots)
        memset(table->slots, 0, table->capacity * sizeof(Inst *));
    table->count = 0;
    bool changed = false;
    EACH_GLOBAL(inst, module) {
        inst->type = inst_resolve(inst->type);
        inst->flags &= (uint16_t)~INST_INTERNED;
        if (inst_is_type(inst)) {
            uint16_t contents = inst->contents;
            type_summarize(module, inst);
            changed |= contents != inst->contents;
        }
        Inst *kept = inst_can_be_interned(inst) ? intern_inst(module, inst) : inst;
        if (kept != inst) {
            intern_merge(module, inst, kept);
            changed = true;
        }
    }
    return changed;
}

void module_reintern(Module *module)
{
    while (reintern_globals(module)) {
    }
    EACH(Inst, inst, module->tensor_graphs)
        inst->type = inst_resolve(inst->type);
    EACH_FUNCTION(function, module) {
        function->def.type = inst_resolve(function->def.type);
        EACH(Inst, param, function->params)
            param->type = inst_resolve(param->type);
        EACH_FUNCTION_INST(inst, function)
            inst->type = inst_resolve(inst->type);
    }
}

static bool is_part_of_type_or_interned(const Inst *constant)
{
    EACH_USE(use, constant) {
        const Inst *user = use->user;
        if (!user->block && ((user->flags & INST_INTERNED) || inst_is_type(user)))
            return true;
    }
    return false;
}

void intern_new_constants(Module *module, InstList constants)
{
    EACH(Inst, constant, constants) {
        if (is_part_of_type_or_interned(constant)) {
            module_reintern(module);
            return;
        }
    }
    EACH(Inst, constant, constants) {
        Inst *kept = inst_can_be_interned(constant) ? intern_inst(module, constant) : constant;
        if (kept != constant)
            intern_merge(module, constant, kept);
    }
}
