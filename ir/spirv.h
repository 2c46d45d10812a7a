/* Khronos' enumerants, plus the newer ones that we name, so that older headers build us too. */
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#define SpvOpTypeTensorARM 4163
#define SpvOpGraphConstantARM 4181
#define SpvOpGraphEntryPointARM 4182
#define SpvOpGraphARM 4183
#define SpvOpGraphInputARM 4184
#define SpvOpGraphSetOutputARM 4185
#define SpvOpGraphEndARM 4186
#define SpvOpTypeGraphARM 4190
#define SpvOpTypeUntypedPointerKHR 4417
#define SpvOpUntypedVariableKHR 4418
#define SpvOpUntypedAccessChainKHR 4419
#define SpvOpUntypedInBoundsAccessChainKHR 4420
#define SpvOpUntypedPtrAccessChainKHR 4423
#define SpvOpUntypedInBoundsPtrAccessChainKHR 4424
#define SpvOpUntypedArrayLengthKHR 4425
#define SpvOpFmaKHR 4427
#define SpvOpExtInstWithForwardRefsKHR 4433
#define SpvOpTypeCooperativeMatrixKHR 4456
#define SpvOpCooperativeMatrixLoadKHR 4457
#define SpvOpCooperativeMatrixStoreKHR 4458
#define SpvOpCooperativeMatrixMulAddKHR 4459
#define SpvOpCooperativeMatrixLengthKHR 4460
#define SpvOpConstantCompositeReplicateEXT 4461
#define SpvOpSpecConstantCompositeReplicateEXT 4462
#define SpvOpCompositeConstructReplicateEXT 4463
#define SpvOpGroupNonUniformQuadAllKHR 5110
#define SpvOpGroupNonUniformQuadAnyKHR 5111
#define SpvOpTypeNodePayloadArrayAMDX 5076
#define SpvOpAbortKHR 5121
#define SpvOpPoisonKHR 5158
#define SpvOpTypeVectorIdEXT 5288
#define SpvOpHitObjectReorderExecuteShaderEXT 5310
#define SpvOpReorderThreadWithHitObjectEXT 5315
#define SpvOpMemberDecorateIdEXT 5127
#define SpvOpBufferPointerEXT 5119
#define SpvOpUntypedImageTexelPointerEXT 5126
#define SpvOpRawAccessChainNV 5398

/* Our own opcode, with a number that SPIR-V leaves free: its operand, as an image of another
 * format. It exists only inside --legalize-hlsl, which refuses the module if one is left. */
#define OP_IMAGE_CAST 9
/* Another of that kind: a pointer to the descriptor from which its operand, an image, came. */
#define OP_IMAGE_ADDRESS 13

#define SpvStorageClassNodePayloadAMDX 5068
#define SpvStorageClassHitObjectAttributeNV 5385
#define SpvStorageClassHitObjectAttributeEXT 5411

#define SpvExecutionModeMaximallyReconvergesKHR 6023
#define SpvExecutionModeFPFastMathDefault 6028
#define SpvCapabilityUntypedPointersKHR 4473
#define SpvCapabilityGraphARM 4191
#define SpvCapabilityLongVectorEXT 5425
#define SpvCapabilityFloatControls2 6029

#define SpvDecorationSaturatedToLargestFloat8NormalConversionEXT 4216
#define SpvDecorationWeightTextureQCOM 4487
#define SpvDecorationBlockMatchTextureQCOM 4488
#define SpvDecorationBlockMatchSamplerQCOM 4499
#define SpvDecorationArrayStrideIdEXT 5124
#define SpvDecorationOffsetIdEXT 5125
#define SpvDecorationUTFEncodedKHR 5145
#define SpvDecorationMemberOffsetNV 5358
#define SpvDecorationBankNV 5397
