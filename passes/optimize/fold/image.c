/* Image instructions. Vulkan takes an Offset only on gathers, but HLSL front ends emit one wherever
 * the offset is not constant yet, so turning it into ConstOffset is part of legalization. */
#include "ir/image.h"
#include "passes/optimize/fold/rules.h"

/* Offset c => ConstOffset c; an offset of zero goes. The two have the same place in the list. */
Inst *fold_image_operands(Folder *f, Inst *inst)
{
    (void)f;
    const uint32_t offsets = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
    ImageOperands operands = image_operands(inst);
    if (!is_power_of_two(operands.mask & offsets))
        return NULL;
    const Inst *offset = inst_arg(inst, operands.offset_position);
    uint32_t wanted = operands.mask & ~offsets;
    if (is_integer(offset, 0))
        inst_remove_operand(inst, operands.offset_position);
    else if (inst_is_constant(offset) && (operands.mask & SpvImageOperandsOffsetMask))
        wanted |= SpvImageOperandsConstOffsetMask;
    else
        return NULL;
    if (wanted)
        operand_set(&inst->operands[operands.mask_position], LIT(wanted));
    else
        inst_truncate(inst, operands.mask_position);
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
