/* The making of an instruction, inline for the loops that make most of them: the reader's and the
 * cloner's. All else uses inst_create. */
#pragma once

#include "ir/ir.h"

/* Starts an instruction whose memory has been cleared. */
static inline void inst_init(Module *module, Inst *inst, SpvOp opcode)
{
    inst->opcode = (uint16_t)opcode;
    inst->operands = (Operand *)(inst + 1);
    inst->index = ++module->inst_count;
}

static inline Arena *inst_arena(const Module *module, SpvOp opcode)
{
    bool is_access = opcode >= SpvOpVariable && opcode <= SpvOpInBoundsAccessChain;
    return is_access ? module->access_arena : module->arena;
}

/* The operands are not initialized: the caller must assign each. */
static inline Inst *inst_allocate(Module *module, Arena *arena, SpvOp opcode, Inst *type,
                                  uint32_t operand_count)
{
    size_t size = sizeof(Inst) + array_size(operand_count, sizeof(Operand));
    Inst *inst = clear_object(arena_alloc_uninitialized(arena, size), sizeof(Inst));
    inst_init(module, inst, opcode);
    inst->type = type;
    inst->operand_count = operand_count;
    return inst;
}

static inline void operand_init(Operand *operand, Inst *user, Arg arg)
{
    operand->user = user;
    if (arg.def)
        operand_link(operand, arg.def);
    else
        *operand = (Operand){.user = user, .literal = arg.literal};
}

/* inst_insert, for a new instruction and a block that is being filled. */
static inline void inst_append(Block *block, Inst *inst)
{
    assert(!inst->block && !block->trailing_records);
    inst->block = block;
    inst->prev = block->last;
    *(block->last ? &block->last->next : &block->first) = inst;
    block->last = inst;
}
