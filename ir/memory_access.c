#include "ir/memory_access.h"

#include "ir/builder.h"
#include "ir/type.h"

/* A set of memory operands is a mask, then one parameter for each of these bits that it has. */
#define BITS_WITH_PARAMETER \
    (SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask | \
     SpvMemoryAccessMakePointerVisibleMask | SpvMemoryAccessAliasScopeINTELMaskMask | \
     SpvMemoryAccessNoAliasINTELMaskMask)

/* Where the set that starts at `at` has come to, after the parameters of the bits in `passed`. */
static uint32_t position_after(const Inst *access, uint32_t at, uint32_t passed)
{
    if (at == access->operand_count)
        return at;
    for (uint32_t bits = inst_literal(access, at++) & BITS_WITH_PARAMETER & passed; bits;
         bits &= bits - 1)
        at++;
    return at;
}

static void drop_operand(Inst *access, uint32_t at, uint32_t bit)
{
    if (at == access->operand_count || !(inst_literal(access, at) & bit))
        return;
    inst_remove_operand(access, position_after(access, at, bit - 1));
    access->operands[at].literal &= ~bit;
}

Inst *split_copy_memory(Inst *copy)
{
    Builder b = builder_before(copy);
    Inst *target = inst_arg(copy, 0);
    Inst *source = inst_arg(copy, 1);
    Inst *type = type_pointee(type_pointee(source->type) ? source->type : target->type);
    Inst *load = build1(&b, SpvOpLoad, type, source);
    /* A second set is the source's; a lone one serves both. */
    uint32_t second = position_after(copy, 2, UINT32_MAX);
    for (uint32_t i = second < copy->operand_count ? second : 2; i < copy->operand_count; i++)
        inst_add_operand(b.module, load, operand_as_arg(&copy->operands[i]));
    inst_truncate(copy, second);
    inst_set_arg(copy, 1, load);
    copy->opcode = SpvOpStore;
    drop_operand(load, 1, SpvMemoryAccessMakePointerAvailableMask);
    drop_operand(copy, 2, SpvMemoryAccessMakePointerVisibleMask);
    return load;
}

bool copy_is_of_one_value(const Inst *copy)
{
    const Inst *type = type_pointee(inst_arg(copy, 0)->type);
    return copy->operand_count == 2 && type && type == type_pointee(inst_arg(copy, 1)->type) &&
           !(type->contents & CONTAINS_RUNTIME_ARRAY) &&
           !type_is_storage_only(copy->block->function->module, type);
}

uint32_t strongest_order(const Inst *inst, uint32_t at)
{
    /* A comparison's second semantics apply when it fails, and then it only reads. */
    if (inst->opcode == SpvOpAtomicLoad || (inst->opcode == SpvOpAtomicCompareExchange && at == 3))
        return SpvMemorySemanticsAcquireMask;
    return inst->opcode == SpvOpAtomicStore ? SpvMemorySemanticsReleaseMask
                                            : SpvMemorySemanticsAcquireReleaseMask;
}
