#include "ir/traits.h"

#include "ir/image.h"

enum {
    PURE = TRAIT_LISTED,
    LANEWISE = PURE | TRAIT_LANEWISE,
    GUARDED = PURE | TRAIT_GUARDED,
    CONVERGENT = GUARDED | TRAIT_CONVERGENT,
    DERIVATIVE = CONVERGENT | TRAIT_DERIVATIVE,
    TEXELS = GUARDED | TRAIT_BY_OPERANDS,
    TEXELS_BY_QUAD = DERIVATIVE | TRAIT_BY_OPERANDS,
    READS = GUARDED | TRAIT_READS,
    WRITES = GUARDED | TRAIT_WRITES,
    TERMINATOR = GUARDED | TRAIT_TERMINATOR,
    EXIT = TERMINATOR | TRAITS_UNKNOWN,
};

/* Atomics, barriers, calls, vertex emission and demotion are absent on purpose. */
const uint16_t opcode_trait_table[TRAIT_TABLE_SIZE] = {
    [SpvOpExtInst] = TRAITS_UNKNOWN | TRAIT_BY_OPERANDS,

    /* Values that depend on their operands alone. */
    [SpvOpNop] = PURE,
    [SpvOpUndef] = PURE,
    [SpvOpCopyObject] = PURE,
    [SpvOpCopyLogical] = PURE,
    [OP_IMAGE_CAST] = PURE,
    [OP_IMAGE_ADDRESS] = GUARDED,
    [SpvOpCompositeConstruct] = PURE,
    [SpvOpCompositeConstructReplicateEXT] = PURE,
    [SpvOpCompositeExtract] = PURE,
    [SpvOpCompositeInsert] = PURE,
    [SpvOpVectorShuffle] = PURE,
    [SpvOpTranspose] = PURE,
    [SpvOpBitcast] = PURE,
    [SpvOpMatrixTimesScalar] = PURE,
    [SpvOpVectorTimesMatrix] = PURE,
    [SpvOpMatrixTimesVector] = PURE,
    [SpvOpMatrixTimesMatrix] = PURE,
    [SpvOpOuterProduct] = PURE,
    [SpvOpISubBorrow] = PURE,
    [SpvOpAny] = PURE,
    [SpvOpAll] = PURE,
    [SpvOpImage] = PURE,
    [SpvOpSampledImage] = PURE,
    [SpvOpImageSparseTexelsResident] = PURE,
    [SpvOpConvertPtrToU] = PURE,
    [SpvOpConvertUToPtr] = PURE,
    [SpvOpSUDot] = PURE,
    [SpvOpSDotAccSat] = PURE,
    [SpvOpUDotAccSat] = PURE,
    [SpvOpSUDotAccSat] = PURE,
    [SpvOpSDot] = PURE,
    [SpvOpUDot] = PURE,
    [SpvOpCooperativeMatrixLengthKHR] = PURE,
    [SpvOpCooperativeMatrixLengthNV] = PURE,
    [SpvOpConvertUToAccelerationStructureKHR] = PURE,
    [SpvOpPhi] = PURE,
    [SpvOpVariable] = PURE,
    [SpvOpUntypedVariableKHR] = PURE,
    [SpvOpDot] = PURE | TRAIT_COMMUTATIVE,
    [SpvOpIAddCarry] = PURE | TRAIT_COMMUTATIVE,
    [SpvOpUMulExtended] = PURE | TRAIT_COMMUTATIVE,
    [SpvOpSMulExtended] = PURE | TRAIT_COMMUTATIVE,
    [SpvOpPtrEqual] = PURE | TRAIT_COMMUTATIVE,
    [SpvOpPtrNotEqual] = PURE | TRAIT_COMMUTATIVE,
    [SpvOpConvertSToF] = LANEWISE,
    [SpvOpConvertUToF] = LANEWISE,
    [SpvOpUConvert] = LANEWISE,
    [SpvOpSConvert] = LANEWISE,
    [SpvOpFConvert] = LANEWISE,
    [SpvOpQuantizeToF16] = LANEWISE,
    [SpvOpSNegate] = LANEWISE,
    [SpvOpFNegate] = LANEWISE,
    [SpvOpISub] = LANEWISE,
    [SpvOpFSub] = LANEWISE,
    [SpvOpFDiv] = LANEWISE,
    [SpvOpFRem] = LANEWISE,
    [SpvOpFMod] = LANEWISE,
    [SpvOpFmaKHR] = LANEWISE,
    [SpvOpVectorTimesScalar] = LANEWISE,
    [SpvOpIsNan] = LANEWISE,
    [SpvOpIsInf] = LANEWISE,
    [SpvOpIsFinite] = LANEWISE,
    [SpvOpIsNormal] = LANEWISE,
    [SpvOpSignBitSet] = LANEWISE,
    [SpvOpLogicalNot] = LANEWISE,
    [SpvOpSelect] = LANEWISE,
    [SpvOpUGreaterThan] = LANEWISE,
    [SpvOpSGreaterThan] = LANEWISE,
    [SpvOpUGreaterThanEqual] = LANEWISE,
    [SpvOpSGreaterThanEqual] = LANEWISE,
    [SpvOpULessThan] = LANEWISE,
    [SpvOpSLessThan] = LANEWISE,
    [SpvOpULessThanEqual] = LANEWISE,
    [SpvOpSLessThanEqual] = LANEWISE,
    [SpvOpFOrdLessThan] = LANEWISE,
    [SpvOpFUnordLessThan] = LANEWISE,
    [SpvOpFOrdGreaterThan] = LANEWISE,
    [SpvOpFUnordGreaterThan] = LANEWISE,
    [SpvOpFOrdLessThanEqual] = LANEWISE,
    [SpvOpFUnordLessThanEqual] = LANEWISE,
    [SpvOpFOrdGreaterThanEqual] = LANEWISE,
    [SpvOpFUnordGreaterThanEqual] = LANEWISE,
    [SpvOpShiftRightLogical] = LANEWISE,
    [SpvOpShiftRightArithmetic] = LANEWISE,
    [SpvOpShiftLeftLogical] = LANEWISE,
    [SpvOpNot] = LANEWISE,
    [SpvOpBitFieldInsert] = LANEWISE,
    [SpvOpBitFieldSExtract] = LANEWISE,
    [SpvOpBitFieldUExtract] = LANEWISE,
    [SpvOpBitReverse] = LANEWISE,
    [SpvOpBitCount] = LANEWISE,
    [SpvOpIAdd] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpFAdd] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpIMul] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpFMul] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpLogicalEqual] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpLogicalNotEqual] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpLogicalOr] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpLogicalAnd] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpIEqual] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpINotEqual] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpFOrdEqual] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpFUnordEqual] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpFOrdNotEqual] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpFUnordNotEqual] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpBitwiseOr] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpBitwiseXor] = LANEWISE | TRAIT_COMMUTATIVE,
    [SpvOpBitwiseAnd] = LANEWISE | TRAIT_COMMUTATIVE,

    /* A zero divisor, an index out of range or a float too large for the integer is undefined
     * behaviour, not just an undefined value. */
    [SpvOpConvertFToU] = LANEWISE | TRAIT_GUARDED,
    [SpvOpConvertFToS] = LANEWISE | TRAIT_GUARDED,
    [SpvOpUDiv] = LANEWISE | TRAIT_GUARDED,
    [SpvOpSDiv] = LANEWISE | TRAIT_GUARDED,
    [SpvOpUMod] = LANEWISE | TRAIT_GUARDED,
    [SpvOpSRem] = LANEWISE | TRAIT_GUARDED,
    [SpvOpSMod] = LANEWISE | TRAIT_GUARDED,
    [SpvOpVectorExtractDynamic] = GUARDED,
    [SpvOpVectorInsertDynamic] = GUARDED,
    [SpvOpAccessChain] = GUARDED,
    [SpvOpInBoundsAccessChain] = GUARDED,
    [SpvOpPtrAccessChain] = GUARDED,
    [SpvOpInBoundsPtrAccessChain] = GUARDED,
    [SpvOpPtrDiff] = GUARDED,
    [SpvOpArrayLength] = GUARDED,
    [SpvOpImageTexelPointer] = GUARDED,
    [SpvOpUntypedAccessChainKHR] = GUARDED,
    [SpvOpUntypedInBoundsAccessChainKHR] = GUARDED,
    [SpvOpUntypedPtrAccessChainKHR] = GUARDED,
    [SpvOpUntypedInBoundsPtrAccessChainKHR] = GUARDED,
    [SpvOpUntypedArrayLengthKHR] = GUARDED,
    [SpvOpUntypedImageTexelPointerEXT] = GUARDED,
    [SpvOpBufferPointerEXT] = GUARDED,
    [SpvOpRawAccessChainNV] = GUARDED,

    /* Nothing that a shader writes becomes visible to sampling during its own draw or dispatch. */
    [SpvOpImageSampleExplicitLod] = TEXELS,
    [SpvOpImageSampleDrefExplicitLod] = TEXELS,
    [SpvOpImageSampleProjExplicitLod] = TEXELS,
    [SpvOpImageSampleProjDrefExplicitLod] = TEXELS,
    [SpvOpImageFetch] = TEXELS,
    [SpvOpImageSparseSampleExplicitLod] = TEXELS,
    [SpvOpImageSparseSampleDrefExplicitLod] = TEXELS,
    [SpvOpImageSparseFetch] = TEXELS,
    [SpvOpImageQuerySizeLod] = GUARDED,
    [SpvOpImageQuerySize] = GUARDED,
    [SpvOpImageQueryLevels] = GUARDED,
    [SpvOpImageQuerySamples] = GUARDED,
    [SpvOpFragmentMaskFetchAMD] = GUARDED,
    [SpvOpFragmentFetchAMD] = GUARDED,
    [SpvOpImageSampleImplicitLod] = TEXELS_BY_QUAD,
    [SpvOpImageSampleDrefImplicitLod] = TEXELS_BY_QUAD,
    [SpvOpImageSampleProjImplicitLod] = TEXELS_BY_QUAD,
    [SpvOpImageSampleProjDrefImplicitLod] = TEXELS_BY_QUAD,
    [SpvOpImageSparseSampleImplicitLod] = TEXELS_BY_QUAD,
    [SpvOpImageSparseSampleDrefImplicitLod] = TEXELS_BY_QUAD,
    [SpvOpImageQueryLod] = DERIVATIVE,
    [SpvOpDPdx] = DERIVATIVE,
    [SpvOpDPdy] = DERIVATIVE,
    [SpvOpFwidth] = DERIVATIVE,
    [SpvOpDPdxFine] = DERIVATIVE,
    [SpvOpDPdyFine] = DERIVATIVE,
    [SpvOpFwidthFine] = DERIVATIVE,
    [SpvOpDPdxCoarse] = DERIVATIVE,
    [SpvOpDPdyCoarse] = DERIVATIVE,
    [SpvOpFwidthCoarse] = DERIVATIVE,

    /* Under SPV_AMD_texture_gather_bias_lod, a gather takes an implicit level of detail too. */
    [SpvOpImageGather] = TEXELS_BY_QUAD,
    [SpvOpImageDrefGather] = TEXELS_BY_QUAD,
    [SpvOpImageSparseGather] = TEXELS_BY_QUAD,
    [SpvOpImageSparseDrefGather] = TEXELS_BY_QUAD,

    /* Memory and other state. */
    [SpvOpLoad] = READS,
    [SpvOpIsHelperInvocationEXT] = READS,
    [SpvOpRayQueryGetRayTMinKHR] = READS,
    [SpvOpRayQueryGetRayFlagsKHR] = READS,
    [SpvOpRayQueryGetIntersectionTypeKHR] = READS,
    [SpvOpRayQueryGetIntersectionTKHR] = READS,
    [SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR] = READS,
    [SpvOpRayQueryGetIntersectionInstanceIdKHR] = READS,
    [SpvOpRayQueryGetIntersectionGeometryIndexKHR] = READS,
    [SpvOpRayQueryGetIntersectionPrimitiveIndexKHR] = READS,
    [SpvOpRayQueryGetIntersectionBarycentricsKHR] = READS,
    [SpvOpRayQueryGetIntersectionFrontFaceKHR] = READS,
    [SpvOpRayQueryGetWorldRayDirectionKHR] = READS,
    [SpvOpRayQueryGetWorldRayOriginKHR] = READS,
    [SpvOpImageRead] = READS | TRAIT_BUFFERS_ONLY,
    [SpvOpImageSparseRead] = READS | TRAIT_BUFFERS_ONLY,
    [SpvOpStore] = WRITES,
    [SpvOpImageWrite] = WRITES | TRAIT_BUFFERS_ONLY,
    [SpvOpCopyMemory] = READS | WRITES,

    /* Subgroup operations. */
    [SpvOpGroupNonUniformElect] = CONVERGENT,
    [SpvOpGroupNonUniformAll] = CONVERGENT,
    [SpvOpGroupNonUniformAny] = CONVERGENT,
    [SpvOpGroupNonUniformAllEqual] = CONVERGENT,
    [SpvOpGroupNonUniformBroadcast] = CONVERGENT,
    [SpvOpGroupNonUniformBroadcastFirst] = CONVERGENT,
    [SpvOpGroupNonUniformBallot] = CONVERGENT,
    [SpvOpGroupNonUniformInverseBallot] = CONVERGENT,
    [SpvOpGroupNonUniformBallotBitExtract] = CONVERGENT,
    [SpvOpGroupNonUniformBallotBitCount] = CONVERGENT,
    [SpvOpGroupNonUniformBallotFindLSB] = CONVERGENT,
    [SpvOpGroupNonUniformBallotFindMSB] = CONVERGENT,
    [SpvOpGroupNonUniformShuffle] = CONVERGENT,
    [SpvOpGroupNonUniformShuffleXor] = CONVERGENT,
    [SpvOpGroupNonUniformShuffleUp] = CONVERGENT,
    [SpvOpGroupNonUniformShuffleDown] = CONVERGENT,
    [SpvOpGroupNonUniformIAdd] = CONVERGENT,
    [SpvOpGroupNonUniformFAdd] = CONVERGENT,
    [SpvOpGroupNonUniformIMul] = CONVERGENT,
    [SpvOpGroupNonUniformFMul] = CONVERGENT,
    [SpvOpGroupNonUniformSMin] = CONVERGENT,
    [SpvOpGroupNonUniformUMin] = CONVERGENT,
    [SpvOpGroupNonUniformFMin] = CONVERGENT,
    [SpvOpGroupNonUniformSMax] = CONVERGENT,
    [SpvOpGroupNonUniformUMax] = CONVERGENT,
    [SpvOpGroupNonUniformFMax] = CONVERGENT,
    [SpvOpGroupNonUniformBitwiseAnd] = CONVERGENT,
    [SpvOpGroupNonUniformBitwiseOr] = CONVERGENT,
    [SpvOpGroupNonUniformBitwiseXor] = CONVERGENT,
    [SpvOpGroupNonUniformLogicalAnd] = CONVERGENT,
    [SpvOpGroupNonUniformLogicalOr] = CONVERGENT,
    [SpvOpGroupNonUniformLogicalXor] = CONVERGENT,
    [SpvOpGroupNonUniformQuadBroadcast] = CONVERGENT,
    [SpvOpGroupNonUniformQuadSwap] = CONVERGENT,
    [SpvOpGroupNonUniformRotateKHR] = CONVERGENT,
    [SpvOpGroupNonUniformQuadAllKHR] = CONVERGENT,
    [SpvOpGroupNonUniformQuadAnyKHR] = CONVERGENT,
    [SpvOpSubgroupBallotKHR] = CONVERGENT,
    [SpvOpSubgroupFirstInvocationKHR] = CONVERGENT,
    [SpvOpSubgroupAllKHR] = CONVERGENT,
    [SpvOpSubgroupAnyKHR] = CONVERGENT,
    [SpvOpSubgroupAllEqualKHR] = CONVERGENT,
    [SpvOpSubgroupReadInvocationKHR] = CONVERGENT,
    [SpvOpCooperativeMatrixMulAddKHR] = CONVERGENT,
    [SpvOpCooperativeMatrixMulAddNV] = CONVERGENT,

    /* Terminators. */
    [SpvOpBranch] = TERMINATOR,
    [SpvOpBranchConditional] = TERMINATOR,
    [SpvOpSwitch] = TERMINATOR,
    [SpvOpReturn] = TERMINATOR,
    [SpvOpReturnValue] = TERMINATOR,
    [SpvOpUnreachable] = TERMINATOR,
    [SpvOpKill] = EXIT,
    [SpvOpTerminateInvocation] = EXIT,
    [SpvOpIgnoreIntersectionKHR] = EXIT,
    [SpvOpTerminateRayKHR] = EXIT,
    [SpvOpEmitMeshTasksEXT] = EXIT,
    [SpvOpAbortKHR] = EXIT,
};

static uint32_t glsl_traits(uint32_t op)
{
    switch (op) {
    case GLSLstd450Modf: /* these two store through a pointer */
    case GLSLstd450Frexp:
        return WRITES;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset:
        return DERIVATIVE;
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
    case GLSLstd450ModfStruct:
    case GLSLstd450FrexpStruct:
        return PURE;
    default:
        if (op >= GLSLstd450PackSnorm4x8 && op <= GLSLstd450Refract)
            return PURE;
        return op < GLSLstd450Count ? LANEWISE : TRAITS_UNKNOWN;
    }
}

static uint32_t ext_inst_traits(const Inst *inst)
{
    switch (inst_ext_set(inst)) {
    case EXT_GLSL:
        return glsl_traits(inst_literal(inst, 1));
    case EXT_TRINARY_MINMAX:
        return LANEWISE;
    default:
        return TRAITS_UNKNOWN;
    }
}

uint32_t traits_by_operands(const Inst *inst)
{
    if (inst->opcode == SpvOpExtInst)
        return ext_inst_traits(inst);
    /* A volatile read happens exactly once, even that of a sampled image. */
    bool is_volatile = image_operands(inst).mask & SpvImageOperandsVolatileTexelMask;
    return is_volatile ? TRAITS_UNKNOWN : opcode_traits(inst->opcode);
}
