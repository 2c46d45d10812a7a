#include "ir/memory_access.h"

#include "ir/builder.h"
#include "ir/type.h"

/* The bits that take one parameter each, in the order of those parameters. */
static const uint32_t bits_with_parameter[] = {
    SpvMemoryAccessAlignedMask,
    SpvMemoryAccessMakePointerAvailableMask,
    SpvMemoryAccessMakePointerVisibleMask,
    SpvMemoryAccessAliasScopeINTELMaskMask,
    SpvMemoryAccessNoAliasINTELMaskMask,
};

bool access_is_volatile(const Inst *access)
{
    uint32_t at = access->opcode == SpvOpLoad ? 1 : 2;
    return at < access->operand_count && (inst_literal(access, at) & SpvMemoryAccessVolatileMask);
}

/* Appends the memory operands of `from` that start at `at`, less one bit. Returns their end. */
static uint32_t take_operands(Module *module, Inst *to, const Inst *from, uint32_t at,
                              uint32_t dropped)
{
    if (at == from->operand_count)
        return at;
    uint32_t mask = inst_literal(from, at++);
    inst_add_operand(module, to, LIT(mask & ~dropped));
    for (uint32_t i = 0; i < COUNT_OF(bits_with_parameter); i++) {
        if (mask & bits_with_parameter[i] & ~dropped)
            inst_add_operand(module, to, operand_as_arg(&from->operands[at]));
        at += (mask & bits_with_parameter[i]) != 0;
    }
    return at;
}

Inst *split_copy_memory(Inst *copy)
{
    Builder b = builder_before(copy);
    Inst *target = inst_arg(copy, 0);
    Inst *source = inst_arg(copy, 1);
    Inst *type = type_pointee(type_pointee(source->type) ? source->type : target->type);
    Inst *load = build1(&b, SpvOpLoad, type, source);
    Inst *store = build_store(&b, target, load);
    /* A second set is the source's; a lone one serves both. */
    uint32_t end = take_operands(b.module, store, copy, 2, SpvMemoryAccessMakePointerVisibleMask);
    take_operands(b.module, load, copy, end < copy->operand_count ? end : 2,
                  SpvMemoryAccessMakePointerAvailableMask);
    inst_delete(b.module, copy);
    return load;
}
