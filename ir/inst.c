/* Instructions: their operands, their use lists and their place in a block. */
#include "ir/allocate.h"
#include "ir/debug_info.h"
#include "ir/ir.h"

static Inst *with_literal_operands(Inst *inst)
{
    EACH_OPERAND(operand, inst)
        operand_init(operand, inst, LIT(0));
    return inst;
}

Inst *inst_create(Module *module, SpvOp opcode, Inst *type, uint32_t operand_count)
{
    return with_literal_operands(
        inst_allocate(module, inst_arena(module, opcode), opcode, type, operand_count));
}

Inst *inst_create_weak(Module *module, SpvOp opcode, Inst *type, uint32_t operand_count)
{
    Inst *inst = inst_allocate(module, module->weak_arena, opcode, type, operand_count);
    inst->flags = INST_WEAK;
    return with_literal_operands(inst);
}

Inst *inst_create_with(Module *module, SpvOp opcode, Inst *type, const Arg *args, uint32_t count)
{
    Inst *inst = inst_allocate(module, inst_arena(module, opcode), opcode, type, count);
    for (uint32_t i = 0; i < count; i++)
        operand_init(&inst->operands[i], inst, args[i]);
    return inst;
}

static inline void operand_unlink(Operand *operand)
{
    if (!operand->link)
        return;
    *operand->link = operand->next_use;
    if (operand->next_use)
        operand->next_use->link = operand->link;
    operand->link = NULL;
}

void operand_set(Operand *operand, Arg arg)
{
    operand_unlink(operand);
    if (arg.def && !(operand->user->flags & INST_WEAK)) {
        operand_link(operand, arg.def);
    } else {
        operand->def = arg.def;
        operand->literal = arg.literal;
    }
}

void inst_set_arg(Inst *inst, uint32_t i, Inst *def)
{
    assert(i < inst->operand_count && def);
    operand_set(&inst->operands[i], ID(def));
}

/* Each use keeps its place in its list, so a walk over that list may go on. */
static void move_operands(Inst *inst, Operand *to)
{
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        to[i] = inst->operands[i];
        if (to[i].link) {
            *to[i].link = &to[i];
            if (to[i].next_use)
                to[i].next_use->link = &to[i].next_use;
        }
    }
    inst->operands = to;
}

void inst_add_operand(Module *module, Inst *inst, Arg arg)
{
    uint32_t count = inst->operand_count;
    bool at_power_of_two = count >= 2 && (count & (count - 1)) == 0;
    if (!(inst->flags & INST_ROOM_TO_GROW) || at_power_of_two) {
        size_t capacity = 2;
        while (capacity <= count)
            capacity *= 2;
        move_operands(
            inst, arena_alloc_uninitialized(module->arena, array_size(capacity, sizeof(Operand))));
        inst->flags |= INST_ROOM_TO_GROW;
    }
    inst->operands[count] = (Operand){.user = inst};
    inst->operand_count++;
    operand_set(&inst->operands[count], arg);
}

void inst_truncate(Inst *inst, uint32_t operand_count)
{
    while (inst->operand_count > operand_count)
        operand_unlink(&inst->operands[--inst->operand_count]);
}

void inst_remove_operand(Inst *inst, uint32_t i)
{
    for (; i + 1 < inst->operand_count; i++)
        operand_set(&inst->operands[i], operand_as_arg(&inst->operands[i + 1]));
    inst_truncate(inst, inst->operand_count - 1);
}

void inst_rewrite(Module *module, Inst *inst, SpvOp opcode, const Arg *args, uint32_t count)
{
    inst->opcode = (uint16_t)opcode;
    inst_truncate(inst, count);
    if (count > inst->operand_count) {
        move_operands(inst,
                      arena_alloc_uninitialized(module->arena, array_size(count, sizeof(Operand))));
        inst->flags &= (uint16_t)~INST_ROOM_TO_GROW;
        while (inst->operand_count < count)
            inst->operands[inst->operand_count++] = (Operand){.user = inst};
    }
    for (uint32_t i = 0; i < count; i++)
        operand_set(&inst->operands[i], args[i]);
}

static void unlink_from(Inst *inst, Inst **first, Inst **last)
{
    *(inst->prev ? &inst->prev->next : first) = inst->next;
    *(inst->next ? &inst->next->prev : last) = inst->prev;
}

/* Debug records mark a point in the block, so they stay when their instruction leaves. */
static inline void leave_block(Inst *inst)
{
    Block *block = inst->block;
    if (inst->debug_records) {
        Inst **heir = inst->next ? &inst->next->debug_records : &block->trailing_records;
        *heir = records_join(inst->debug_records, *heir);
        inst->debug_records = NULL;
    }
    unlink_from(inst, &block->first, &block->last);
}

void inst_insert(Block *block, Inst *before, Inst *inst)
{
    assert(inst != before && (!before || before->block == block));
    if (inst->block)
        leave_block(inst);
    inst->block = block;
    inst->next = before;
    inst->prev = before ? before->prev : block->last;
    *(inst->prev ? &inst->prev->next : &block->first) = inst;
    *(before ? &before->prev : &block->last) = inst;
    if (!before && block->trailing_records && !inst_opens_block(inst)) {
        inst->debug_records = block->trailing_records;
        block->trailing_records = NULL;
    }
}

void inst_replace_uses(Inst *inst, Inst *replacement)
{
    if (inst == replacement)
        return;
    EACH_USE(use, inst)
        operand_link(use, replacement);
    inst->uses = NULL;
}

void inst_delete(Module *module, Inst *inst)
{
    assert(!inst_is_dead(inst));
    if (inst->block)
        leave_block(inst);
    else if (inst->prev || module->first_global == inst)
        unlink_from(inst, &module->first_global, &module->last_global);
    EACH_OPERAND(operand, inst)
        operand_unlink(operand);
    inst->flags |= INST_DEAD;
    inst->replacement = NULL;
}

void inst_replace(Module *module, Inst *inst, Inst *replacement)
{
    assert(inst != replacement);
    inst_replace_uses(inst, replacement);
    inst_delete(module, inst);
    inst->replacement = replacement;
}

Inst *inst_resolve(Inst *inst)
{
    Inst *live = inst;
    while (live && inst_is_dead(live))
        live = live->replacement;
    while (inst != live) { /* shorten the path for the next reference */
        Inst *next = inst->replacement;
        inst->replacement = live;
        inst = next;
    }
    return live;
}
