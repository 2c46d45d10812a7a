/* Images: where their types and instructions keep operands, and where they may be used. */
#pragma once

#include "ir/ir.h"

/* The operands of OpTypeImage. */
enum {
    IMAGE_COMPONENT,
    IMAGE_DIM,
    IMAGE_DEPTH,
    IMAGE_ARRAYED,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT,
};

/* The sampling, fetching and gathering instructions, sparse or not. */
static inline bool opcode_takes_image_offset(SpvOp opcode)
{
    return (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageDrefGather) ||
           (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseDrefGather);
}

typedef struct ImageOperands {
    uint32_t mask; /* 0 if the instruction has none */
    uint32_t mask_position;
    uint32_t offset_position; /* of the Offset or ConstOffset, if the mask has one */
} ImageOperands;

/* The mask is the first literal, and its bits' operands follow from the lowest bit up. */
static inline ImageOperands image_operands(const Inst *inst)
{
    uint32_t at = 0;
    while (at < inst->operand_count && inst_arg(inst, at))
        at++;
    uint32_t mask = at < inst->operand_count ? inst_literal(inst, at) : 0;
    uint32_t before_offset = !!(mask & SpvImageOperandsBiasMask) +
                             !!(mask & SpvImageOperandsLodMask) +
                             2 * !!(mask & SpvImageOperandsGradMask);
    return (ImageOperands){mask, at, at + 1 + before_offset};
}

/* OpSampledImage, and the load of an image or a sampler, must stand in the block of each of its
 * users; Khronos' validator checks only the first. Passes that split blocks or reuse values restore
 * that with this, which makes one copy for each other block. It does the same for a texel
 * pointer, which SPIRV-Cross cannot carry between blocks. It begins a walk. */
void keep_handles_local(Function *function);
