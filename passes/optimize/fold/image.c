/* Image instructions. Vulkan takes an Offset only on gathers, but HLSL front ends emit one wherever
 * the offset is not constant yet, so turning it into ConstOffset is part of legalization. */
#include "passes/optimize/fold/rules.h"

/* Offset c => ConstOffset c; an offset of zero goes. The two have the same place in the list. */
Inst *fold_image_operands(Folder *f, Inst *inst)
{
    (void)f;
    const uint32_t offsets = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
    uint32_t at = 0;
    while (at < inst->operand_count && inst_arg(inst, at))
        at++;
    uint32_t mask = at < inst->operand_count ? inst_literal(inst, at) : 0;
    if (!is_power_of_two(mask & offsets))
        return NULL;
    uint32_t place = at + 1 + !!(mask & SpvImageOperandsBiasMask) +
                     !!(mask & SpvImageOperandsLodMask) + 2 * !!(mask & SpvImageOperandsGradMask);
    const Inst *offset = inst_arg(inst, place);
    uint32_t wanted = mask & ~offsets;
    if (is_integer(offset, 0))
        inst_remove_operand(inst, place);
    else if (inst_is_constant(offset) && (mask & SpvImageOperandsOffsetMask))
        wanted |= SpvImageOperandsConstOffsetMask;
    else
        return NULL;
    if (wanted)
        operand_set(&inst->operands[at], LIT(wanted));
    else
        inst_truncate(inst, at);
    return inst;
}

/* image(sampled(i, s)) => i. */
Inst *fold_image(Folder *f, Inst *inst)
{
    (void)f;
    const Inst *sampled = inst_arg(inst, 0);
    if (sampled->opcode != SpvOpSampledImage || inst_arg(sampled, 0)->type != inst->type)
        return NULL;
    return inst_arg(sampled, 0);
}
