/* The types of arithmetic, image and atomic instructions and of GLSL.std.450, as tables. A
 * signature gives a rule for the result and one for each of the first operands. */
#include "ir/traits.h"
#include "validate/verifier.h"

typedef enum Rule {
    ANY,
    BOOL,
    INT,
    FLOAT,
    BOOLS, /* a scalar or a vector */
    INTS,
    FLOATS,
    INT_LANES, /* the same, with as many components as the result */
    FLOAT_LANES,
    BOOL_VECTOR,
    VECTOR,
    VEC2, /* of floats */
    VEC3,
    VEC4,
    INT_VEC2,
    SQUARE_MATRIX,
    POINTER,
    IMAGE,
    SAMPLER,
    SAMPLED_IMAGE,
    INT_PAIR,   /* a struct of two members of one integer type */
    FLOAT_PAIR, /* a struct of floats and as many numbers */
    SAME,       /* as the result */
    LIKE,       /* as the result, signedness apart */
    SAME_AS_FIRST,
    LIKE_FIRST,
    LANES_OF_FIRST, /* the same components, though one vector may be sized by an id */
    COMPONENT,      /* of the result */
    FIRST_MEMBER,   /* of the result */
    MADE_OF_RESULT, /* the result's type, or a vector of it */
    VECTOR_OF_RESULT,
    POINTER_TO_RESULT,
    POINTER_TO_INT_LANES,
    SAME_SIZE, /* in bits, as the result */
} Rule;

typedef struct Signature {
    uint8_t result, operands[4];
} Signature;

#define INT_UNARY .result = INTS, .operands = {LIKE}
#define INT_BINARY .result = INTS, .operands = {LIKE, LIKE}
#define INT_TERNARY .result = INTS, .operands = {LIKE, LIKE, LIKE}
#define FLOAT_UNARY .result = FLOATS, .operands = {SAME}
#define FLOAT_BINARY .result = FLOATS, .operands = {SAME, SAME}
#define FLOAT_TERNARY .result = FLOATS, .operands = {SAME, SAME, SAME}

/* The opcodes from `first` to `last` share a signature. */
typedef struct SignatureRun {
    uint16_t first, last;
    Signature signature;
} SignatureRun;

/* Sorted by opcode. */
static const SignatureRun core_signatures[] = {
    {SpvOpImageTexelPointer, SpvOpImageTexelPointer, {POINTER, {POINTER, INTS, INT}}},
    {SpvOpCopyMemorySized, SpvOpCopyMemorySized, {ANY, {POINTER, POINTER, INT}}},
    {SpvOpVectorExtractDynamic, SpvOpVectorExtractDynamic, {ANY, {VECTOR_OF_RESULT, INT}}},
    {SpvOpVectorInsertDynamic, SpvOpVectorInsertDynamic, {VECTOR, {SAME, COMPONENT, INT}}},
    {SpvOpSampledImage, SpvOpSampledImage, {SAMPLED_IMAGE, {IMAGE, SAMPLER}}},
    {SpvOpImageSampleImplicitLod, SpvOpImageSampleProjDrefExplicitLod, {ANY, {SAMPLED_IMAGE}}},
    {SpvOpImageFetch, SpvOpImageFetch, {ANY, {IMAGE, INTS}}},
    {SpvOpImageGather, SpvOpImageDrefGather, {ANY, {SAMPLED_IMAGE}}},
    {SpvOpImageRead, SpvOpImageWrite, {ANY, {IMAGE}}},
    {SpvOpImage, SpvOpImage, {IMAGE, {SAMPLED_IMAGE}}},
    {SpvOpImageQuerySizeLod, SpvOpImageQuerySize, {INTS, {IMAGE}}},
    {SpvOpImageQueryLevels, SpvOpImageQuerySamples, {INT, {IMAGE}}},
    {SpvOpConvertFToU, SpvOpConvertFToS, {INTS, {FLOAT_LANES}}},
    {SpvOpConvertSToF, SpvOpConvertUToF, {FLOATS, {INT_LANES}}},
    {SpvOpUConvert, SpvOpSConvert, {INTS, {INT_LANES}}},
    {SpvOpFConvert, SpvOpFConvert, {FLOATS, {FLOAT_LANES}}},
    {SpvOpQuantizeToF16, SpvOpQuantizeToF16, {FLOAT_UNARY}},
    {SpvOpConvertPtrToU, SpvOpConvertPtrToU, {INT, {POINTER}}},
    {SpvOpSatConvertSToU, SpvOpSatConvertUToS, {INTS, {INT_LANES}}},
    {SpvOpConvertUToPtr, SpvOpConvertUToPtr, {POINTER, {INT}}},
    {SpvOpPtrCastToGeneric, SpvOpGenericCastToPtrExplicit, {POINTER, {POINTER}}},
    {SpvOpBitcast, SpvOpBitcast, {ANY, {SAME_SIZE}}},
    {SpvOpSNegate, SpvOpSNegate, {INT_UNARY}},
    {SpvOpFNegate, SpvOpFNegate, {FLOAT_UNARY}},
    {SpvOpIAdd, SpvOpIAdd, {INT_BINARY}},
    {SpvOpFAdd, SpvOpFAdd, {FLOAT_BINARY}},
    {SpvOpISub, SpvOpISub, {INT_BINARY}},
    {SpvOpFSub, SpvOpFSub, {FLOAT_BINARY}},
    {SpvOpIMul, SpvOpIMul, {INT_BINARY}},
    {SpvOpFMul, SpvOpFMul, {FLOAT_BINARY}},
    {SpvOpUDiv, SpvOpSDiv, {INT_BINARY}},
    {SpvOpFDiv, SpvOpFDiv, {FLOAT_BINARY}},
    {SpvOpUMod, SpvOpSMod, {INT_BINARY}},
    {SpvOpFRem, SpvOpFMod, {FLOAT_BINARY}},
    {SpvOpVectorTimesScalar, SpvOpVectorTimesScalar, {VECTOR, {SAME, COMPONENT}}},
    {SpvOpDot, SpvOpDot, {FLOAT, {VECTOR_OF_RESULT, LANES_OF_FIRST}}},
    {SpvOpIAddCarry, SpvOpSMulExtended, {INT_PAIR, {FIRST_MEMBER, FIRST_MEMBER}}},
    {SpvOpAny, SpvOpAll, {BOOL, {BOOL_VECTOR}}},
    {SpvOpIsNan, SpvOpSignBitSet, {BOOLS, {FLOAT_LANES}}},
    {SpvOpLessOrGreater, SpvOpUnordered, {BOOLS, {FLOAT_LANES, SAME_AS_FIRST}}},
    {SpvOpLogicalEqual, SpvOpLogicalNot, {BOOLS, {SAME, SAME}}},
    {SpvOpIEqual, SpvOpSLessThanEqual, {BOOLS, {INT_LANES, LIKE_FIRST}}},
    {SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual, {BOOLS, {FLOAT_LANES, SAME_AS_FIRST}}},
    {SpvOpShiftRightLogical, SpvOpShiftLeftLogical, {INTS, {LIKE, INT_LANES}}},
    {SpvOpBitwiseOr, SpvOpNot, {INT_BINARY}},
    {SpvOpBitFieldInsert, SpvOpBitFieldInsert, {INTS, {SAME, SAME, INT, INT}}},
    {SpvOpBitFieldSExtract, SpvOpBitFieldUExtract, {INTS, {SAME, INT, INT}}},
    {SpvOpBitReverse, SpvOpBitReverse, {INTS, {SAME}}},
    {SpvOpBitCount, SpvOpBitCount, {INTS, {INT_LANES}}},
    {SpvOpDPdx, SpvOpFwidthCoarse, {FLOAT_UNARY}},
    {SpvOpControlBarrier, SpvOpMemoryBarrier, {ANY, {INT, INT, INT}}},
    {SpvOpAtomicLoad, SpvOpAtomicXor, {ANY, {POINTER, INT, INT}}},
    {SpvOpBranchConditional, SpvOpBranchConditional, {ANY, {BOOL}}},
    {SpvOpSwitch, SpvOpSwitch, {ANY, {INT}}},
    {SpvOpPtrEqual, SpvOpPtrDiff, {ANY, {POINTER, POINTER}}},
    {SpvOpFmaKHR, SpvOpFmaKHR, {FLOAT_TERNARY}},
};

static const SignatureRun glsl_signatures[] = {
    {GLSLstd450Round, GLSLstd450FAbs, {FLOAT_UNARY}},
    {GLSLstd450SAbs, GLSLstd450SAbs, {INT_UNARY}},
    {GLSLstd450FSign, GLSLstd450FSign, {FLOAT_UNARY}},
    {GLSLstd450SSign, GLSLstd450SSign, {INT_UNARY}},
    {GLSLstd450Floor, GLSLstd450InverseSqrt, {FLOAT_BINARY}},
    {GLSLstd450Determinant, GLSLstd450Determinant, {FLOAT, {SQUARE_MATRIX}}},
    {GLSLstd450MatrixInverse, GLSLstd450MatrixInverse, {SQUARE_MATRIX, {SAME}}},
    {GLSLstd450Modf, GLSLstd450Modf, {FLOATS, {SAME, POINTER_TO_RESULT}}},
    {GLSLstd450ModfStruct, GLSLstd450ModfStruct, {FLOAT_PAIR, {FIRST_MEMBER}}},
    {GLSLstd450FMin, GLSLstd450FMin, {FLOAT_BINARY}},
    {GLSLstd450UMin, GLSLstd450SMin, {INT_BINARY}},
    {GLSLstd450FMax, GLSLstd450FMax, {FLOAT_BINARY}},
    {GLSLstd450UMax, GLSLstd450SMax, {INT_BINARY}},
    {GLSLstd450FClamp, GLSLstd450FClamp, {FLOAT_TERNARY}},
    {GLSLstd450UClamp, GLSLstd450SClamp, {INT_TERNARY}},
    {GLSLstd450FMix, GLSLstd450Fma, {FLOAT_TERNARY}},
    {GLSLstd450Frexp, GLSLstd450Frexp, {FLOATS, {SAME, POINTER_TO_INT_LANES}}},
    {GLSLstd450FrexpStruct, GLSLstd450FrexpStruct, {FLOAT_PAIR, {FIRST_MEMBER}}},
    {GLSLstd450Ldexp, GLSLstd450Ldexp, {FLOATS, {SAME, INT_LANES}}},
    {GLSLstd450PackSnorm4x8, GLSLstd450PackUnorm4x8, {INT, {VEC4}}},
    {GLSLstd450PackSnorm2x16, GLSLstd450PackHalf2x16, {INT, {VEC2}}},
    {GLSLstd450PackDouble2x32, GLSLstd450PackDouble2x32, {FLOAT, {INT_VEC2}}},
    {GLSLstd450UnpackSnorm2x16, GLSLstd450UnpackHalf2x16, {VEC2, {INT}}},
    {GLSLstd450UnpackSnorm4x8, GLSLstd450UnpackUnorm4x8, {VEC4, {INT}}},
    {GLSLstd450UnpackDouble2x32, GLSLstd450UnpackDouble2x32, {INT_VEC2, {FLOAT}}},
    {GLSLstd450Length, GLSLstd450Distance, {FLOAT, {MADE_OF_RESULT, SAME_AS_FIRST}}},
    {GLSLstd450Cross, GLSLstd450Cross, {VEC3, {SAME, SAME}}},
    {GLSLstd450Normalize, GLSLstd450Reflect, {FLOAT_TERNARY}},
    {GLSLstd450Refract, GLSLstd450Refract, {FLOATS, {SAME, SAME, FLOAT}}},
    {GLSLstd450FindILsb, GLSLstd450FindUMsb, {INT_UNARY}},
    /* The interpolant is a value before legalization and a pointer after. */
    {GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset, {FLOATS, {ANY}}},
    {GLSLstd450NMin, GLSLstd450NClamp, {FLOAT_TERNARY}},
};

/* Minimum, maximum and median, each of floats, unsigned and signed integers. */
static const SignatureRun trinary_signatures[] = {
    {1, 1, {FLOAT_TERNARY}}, {2, 3, {INT_TERNARY}},   {4, 4, {FLOAT_TERNARY}},
    {5, 6, {INT_TERNARY}},   {7, 7, {FLOAT_TERNARY}}, {8, 9, {INT_TERNARY}},
};

static const Signature *find_signature(const SignatureRun *runs, size_t count, uint32_t opcode)
{
    while (count > 1) {
        size_t half = count / 2;
        runs += runs[half].first <= opcode ? half : 0;
        count -= half;
    }
    return opcode >= runs->first && opcode <= runs->last ? &runs->signature : NULL;
}

#define LANES_UNKNOWN 0

typedef struct Shape {
    const Inst *scalar; /* the type itself if it has no components */
    uint32_t lanes;
    bool is_scalar; /* a vector too may have one lane */
} Shape;

static Shape shape_of(const Inst *type)
{
    if (type->opcode == SpvOpTypeVector)
        return (Shape){inst_arg(type, 0), inst_literal(type, 1), false};
    return type_is_cooperative(type) ? (Shape){inst_arg(type, 0), LANES_UNKNOWN, false}
                                     : (Shape){type, 1, true};
}

static bool same_lanes(Shape a, Shape b)
{
    return a.is_scalar == b.is_scalar &&
           (a.lanes == b.lanes || a.lanes == LANES_UNKNOWN || b.lanes == LANES_UNKNOWN);
}

static bool has_lanes_of(const Inst *type, SpvOp scalar, const Inst *model)
{
    Shape shape = shape_of(type);
    return shape.scalar->opcode == scalar && same_lanes(shape, shape_of(model));
}

static bool is_vector_of(const Inst *type, SpvOp scalar, uint32_t lanes)
{
    return has_lanes_of(type, scalar, type) && same_lanes(shape_of(type), (Shape){.lanes = lanes});
}

static bool is_number(const Inst *type)
{
    return type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat;
}

static bool is_like(const Inst *type, const Inst *integers)
{
    return type == integers ||
           (has_lanes_of(type, SpvOpTypeInt, integers) &&
            type_width(shape_of(type).scalar) == type_width(shape_of(integers).scalar));
}

/* Cooperative types of one size may be spelt with different constants. */
static bool is_same(const Inst *type, const Inst *model)
{
    return type == model || (type_is_cooperative(type) && type->opcode == model->opcode &&
                             inst_arg(type, 0) == inst_arg(model, 0));
}

static bool has_same_size(const Inst *a, const Inst *b)
{
    Shape x = shape_of(a);
    Shape y = shape_of(b);
    if (type_is_pointer(a) || type_is_pointer(b))
        return (type_is_pointer(a) || x.scalar->opcode == SpvOpTypeInt) &&
               (type_is_pointer(b) || y.scalar->opcode == SpvOpTypeInt);
    return is_number(x.scalar) && is_number(y.scalar) &&
           (x.lanes == LANES_UNKNOWN || y.lanes == LANES_UNKNOWN ||
            x.lanes * type_width(x.scalar) == y.lanes * type_width(y.scalar));
}

static bool is_pair(const Inst *type, SpvOp scalar)
{
    if (type->opcode != SpvOpTypeStruct || type->operand_count != 2)
        return false;
    const Inst *first = inst_arg(type, 0);
    const Inst *second = inst_arg(type, 1);
    return has_lanes_of(first, scalar, first) &&
           (second == first ||
            (scalar == SpvOpTypeFloat && has_lanes_of(second, SpvOpTypeInt, first)));
}

static bool is_of_kind(Rule rule, const Inst *type)
{
    switch (rule) {
    case BOOL:
        return type->opcode == SpvOpTypeBool;
    case INT:
        return type->opcode == SpvOpTypeInt;
    case FLOAT:
        return type->opcode == SpvOpTypeFloat;
    case BOOLS:
        return shape_of(type).scalar->opcode == SpvOpTypeBool;
    case INTS:
        return shape_of(type).scalar->opcode == SpvOpTypeInt;
    case FLOATS:
        return shape_of(type).scalar->opcode == SpvOpTypeFloat;
    case BOOL_VECTOR:
        return is_vector_of(type, SpvOpTypeBool, LANES_UNKNOWN);
    case VECTOR:
        return !shape_of(type).is_scalar;
    case VEC2:
    case VEC3:
    case VEC4:
        return is_vector_of(type, SpvOpTypeFloat, 2 + rule - VEC2);
    case INT_VEC2:
        return is_vector_of(type, SpvOpTypeInt, 2);
    case SQUARE_MATRIX:
        return type->opcode == SpvOpTypeMatrix &&
               type_lanes(inst_arg(type, 0)) == inst_literal(type, 1);
    case POINTER:
        return type_is_pointer(type);
    case IMAGE:
        return type->opcode == SpvOpTypeImage;
    case SAMPLER:
        return type->opcode == SpvOpTypeSampler;
    case SAMPLED_IMAGE:
        return type->opcode == SpvOpTypeSampledImage;
    case INT_PAIR:
        return is_pair(type, SpvOpTypeInt);
    case FLOAT_PAIR:
        return is_pair(type, SpvOpTypeFloat);
    default:
        return true;
    }
}

static bool points_to(const Inst *type, Rule rule, const Inst *result)
{
    if (!type_is_pointer(type))
        return false;
    const Inst *pointee = type_pointee(type);
    return !pointee || (rule == POINTER_TO_RESULT ? pointee == result
                                                  : has_lanes_of(pointee, SpvOpTypeInt, result));
}

/* `result` and `first` have passed their own rules. */
static bool operand_fits(Rule rule, const Inst *type, const Inst *result, const Inst *first)
{
    switch (rule) {
    case SAME:
        return is_same(type, result);
    case LIKE:
        return is_like(type, result);
    case SAME_AS_FIRST:
        return is_same(type, first);
    case LIKE_FIRST:
        return is_like(type, first);
    case LANES_OF_FIRST:
        return shape_of(type).scalar == shape_of(first).scalar &&
               same_lanes(shape_of(type), shape_of(first));
    case INT_LANES:
        return has_lanes_of(type, SpvOpTypeInt, result);
    case FLOAT_LANES:
        return has_lanes_of(type, SpvOpTypeFloat, result);
    case COMPONENT:
        return type == shape_of(result).scalar;
    case FIRST_MEMBER:
        return type == inst_arg(result, 0);
    case MADE_OF_RESULT:
        return shape_of(type).scalar == result;
    case VECTOR_OF_RESULT:
        return shape_of(type).scalar == result && type != result;
    case POINTER_TO_RESULT:
    case POINTER_TO_INT_LANES:
        return points_to(type, rule, result);
    case SAME_SIZE:
        return has_same_size(type, result);
    default:
        return is_of_kind(rule, type);
    }
}

static void apply(Verifier *v, const Inst *inst, const Signature *signature, uint32_t first)
{
    if (!signature)
        return;
    REQUIRE(v, inst, signature->result == ANY || is_of_kind(signature->result, inst->type),
            "it cannot have this result type");
    for (uint32_t i = 0; i < COUNT_OF(signature->operands) && first + i < inst->operand_count;
         i++) {
        Rule rule = signature->operands[i];
        const Inst *def = inst_arg(inst, first + i);
        if ((rule == SAME || rule == LIKE) && def->type == inst->type) /* most are */
            continue;
        REQUIRE_OF(v, inst, def,
                   rule == ANY ||
                       operand_fits(rule, def->type, inst->type, operand_type(inst, first)),
                   "%s has the wrong type");
    }
}

void verify_signature(Verifier *v, const Inst *inst)
{
    apply(v, inst, find_signature(core_signatures, COUNT_OF(core_signatures), inst->opcode), 0);
}

void verify_glsl_signature(Verifier *v, const Inst *inst)
{
    uint32_t number = inst_literal(inst, 1);
    apply(v, inst,
          inst_ext_set(inst) == EXT_GLSL
              ? find_signature(glsl_signatures, COUNT_OF(glsl_signatures), number)
              : find_signature(trinary_signatures, COUNT_OF(trinary_signatures), number),
          2);
}
