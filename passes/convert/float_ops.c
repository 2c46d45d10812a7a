#include "passes/convert/float_ops.h"

#include "ir/traits.h"

/* The rest of the set packs, unpacks, interpolates an input or has two results. */
static bool is_glsl_arithmetic(enum GLSLstd450 op)
{
    return (op >= GLSLstd450Round && op <= GLSLstd450MatrixInverse) ||
           (op >= GLSLstd450FMin && op <= GLSLstd450Fma) || op == GLSLstd450Ldexp ||
           (op >= GLSLstd450Length && op <= GLSLstd450Refract) ||
           (op >= GLSLstd450NMin && op <= GLSLstd450NClamp);
}

/* Derivatives exist only at 32 bits. Subgroup operations and OpFmaKHR need a further device
 * feature at 16. */
FloatRole float_role(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
    case SpvOpDot:
        return FLOAT_ROLE_COMPUTES;
    case SpvOpExtInst:
        return is_glsl_arithmetic(inst_glsl_op(inst)) ? FLOAT_ROLE_COMPUTES : FLOAT_ROLE_NONE;
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpCopyObject:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpVectorShuffle:
    case SpvOpTranspose:
        return FLOAT_ROLE_CARRIES;
    default:
        return FLOAT_ROLE_NONE;
    }
}
