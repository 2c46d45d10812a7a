// Declarations, and the types of instructions.
#include "test_spv/verify/snippets.hpp"

#include <gtest/gtest.h>

// clang-format off
TEST(Verifier, Types)
{
    expect_verdicts(&Parts::globals, {
        {"%t = OpTypeStruct", ""},
        {"%t = OpTypeInt 24 0", "width is not"},
        {"%t = OpTypeInt 32 2", "signedness"},
        {"%t = OpTypeFloat 24", "width is not"},
        {"%t = OpTypeVector %vec2 2", "not a scalar"},
        {"%t = OpTypeVector %float 1", "component count"},
        {"%t = OpTypeVector %float 17", "component count"},
        {"%t = OpTypeMatrix %uvec2 2", "vector of floats"},
        {"%t = OpTypeMatrix %vec2 5", "2 to 4"},
        {"%t = OpTypeArray %void %two", "element"},
        {"%t = OpTypeArray %u %two", "element"},
        {"%t = OpTypeArray %uint %f", "integer constant"},
        {"%t = OpTypeArray %uint %uint", "integer constant"},
        {"%t = OpTypeArray %uint %i", "less than 1"},
        {"%n = OpConstantNull %uint %t = OpTypeArray %uint %n", "less than 1"},
        {"%n = OpSpecConstant %uint 3 %t = OpTypeArray %uint %n", ""},
        {"%t = OpTypeStruct %uint %void", "member 1"},
        {"%t = OpTypePointer Private %u", "pointee"},
        {"%t = OpTypeFunction %void %void", "operand 1"},
        {"%t = OpTypeImage %vec2 2D 0 0 0 1 Unknown", "sampled type"},
        {"%t = OpTypeSampledImage %float", "no image"},
        {"OpTypeForwardPointer %p Private %t = OpTypeStruct %p %p = OpTypePointer Private %t",
         "declared ahead"},
    });
}

TEST(Verifier, ConstantsAndVariables)
{
    expect_verdicts(&Parts::globals, {
        {"%c = OpConstantTrue %uint", "not a boolean"},
        {"%c = OpConstantNull %void", "type of data"},
        {"%x = OpUndef %float %c = OpConstantComposite %vec2 %f %x", ""},
        {"%c = OpConstantComposite %vec2 %f", "1 components"},
        {"%c = OpConstantComposite %vec2 %f %u", "component type"},
        {"%c = OpConstantComposite %vec3 %f2 %f", "made of scalars"},
        {"%c = OpConstantComposite %Array %f", "has 1 parts"},
        {"%c = OpConstantComposite %Mixed %f %u", "part 1"},
        {"%c = OpConstantComposite %uint %u", "not a composite"},
        {"%c = OpConstantComposite %Pair %u %uint", "not a constant"},
        {"%s = OpSpecConstant %uint 1 %c = OpConstantComposite %Pair %u %s", "known value"},
        {"%s = OpSpecConstant %uint 1 %c = OpSpecConstantComposite %Pair %u %s", ""},
        {"%c = OpSpecConstantOp %uint IAdd %u %i", ""},
        {"%c = OpSpecConstantOp %uint CompositeExtract %pair 1", ""},
        {"%p = OpTypePointer Private %uint %v = OpVariable %p Private %f", "initializer"},
        {"%p = OpTypePointer Private %uint %v = OpVariable %p Workgroup", "storage class"},
        {"%v = OpVariable %uint Private", "not a pointer"},
        {"%v = OpVariable %to_uint Function", "Function storage class"},
        {"%c = OpExtInst %float %glsl Sin %f", "outside any function"},
    });
}

TEST(Verifier, Arithmetic)
{
    expect_verdicts(&Parts::body, {
        {"%x = OpIAdd %int %u %i", ""},
        {"%x = OpIAdd %uint %u %l", "wrong type"},
        {"%x = OpIAdd %uint %u %u2", "wrong type"},
        {"%x = OpIAdd %float %f %f", "result type"},
        {"%x = OpIAdd %uint %u %uint", "not a value"},
        {"%x = OpIAdd %uint %u %file", "not a value"},
        {"%x = OpIAdd %uint %u %identity", "not a value"},
        {"%x = OpFMul %vec2 %f2 %f", "wrong type"},
        {"%x = OpShiftLeftLogical %uint %u %l", ""},
        {"%x = OpShiftLeftLogical %uvec2 %u2 %u", "wrong type"},
        {"%x = OpULessThan %bool %u %l", "wrong type"},
        {"%x = OpFOrdLessThan %bool %f2 %f2", "wrong type"},
        {"%x = OpLogicalAnd %bool %b %u", "wrong type"},
        {"%x = OpAny %bool %b", "wrong type"},
        {"%x = OpConvertFToU %uvec2 %f3", "wrong type"},
        {"%x = OpBitcast %ulong %f2", ""},
        {"%x = OpBitcast %ulong %f3", "wrong type"},
        {"%x = OpBitcast %uint %b", "wrong type"},
        {"%x = OpIAddCarry %Pair %u %u", ""},
        {"%x = OpIAddCarry %Mixed %u %u", "result type"},
        {"%x = OpDot %float %f2 %f3", "wrong type"},
        {"%x = OpVectorTimesScalar %vec2 %f2 %u", "wrong type"},
        {"%x = OpVectorExtractDynamic %uint %f2 %u", "wrong type"},
        {"%x = OpMatrixTimesVector %vec3 %m2x3 %f2", ""},
        {"%x = OpMatrixTimesVector %vec2 %m2x3 %f3", "do not fit"},
        {"%x = OpVectorTimesMatrix %vec2 %f3 %m2x3", ""},
        {"%x = OpMatrixTimesMatrix %mat2x3 %m2x3 %m2", ""},
        {"%x = OpMatrixTimesMatrix %mat2x3 %m2 %m2x3", "do not fit"},
        {"%x = OpOuterProduct %mat2x3 %f3 %f2", ""},
        {"%x = OpOuterProduct %mat2x3 %f2 %f3", "do not fit"},
        {"%x = OpTranspose %mat3x2 %m2x3", ""},
        {"%x = OpTranspose %mat2x3 %m2x3", "do not fit"},
        {"%x = OpMatrixTimesScalar %mat2 %m2 %u", "do not fit"},
        {"%x = OpMatrixTimesScalar %vec2 %f2 %f", "not a matrix"},
        {"%x = OpImageSampleImplicitLod %vec2 %image %f2", "wrong type"},
        {"%s = OpUndef %Sampled %x = OpImageSampleExplicitLod %vec2 %s %f2 ConstOffset %u2",
         "neither Lod nor Grad"},
    });
}

TEST(Verifier, ExtendedInstructions)
{
    expect_verdicts(&Parts::body, {
        {"%x = OpExtInst %uint %glsl SMin %u %i", ""},
        {"%x = OpExtInst %uint %glsl FMin %u %u", "result type"},
        {"%x = OpExtInst %vec2 %glsl FMix %f2 %f2 %f", "wrong type"},
        {"%x = OpExtInst %float %glsl Length %u2", "wrong type"},
        {"%x = OpExtInst %vec2 %glsl Cross %f2 %f2", "result type"},
        {"%x = OpExtInst %float %glsl Determinant %m2x3", "wrong type"},
        {"%x = OpExtInst %float %glsl Modf %f %pf", ""},
        {"%x = OpExtInst %float %glsl Modf %f %pu", "wrong type"},
        {"%x = OpExtInst %float %glsl Frexp %f %pu", ""},
        {"%x = OpExtInst %float %glsl Frexp %f %u", "wrong type"},
        {"%x = OpExtInst %Mixed %glsl FrexpStruct %f", ""},
        {"%x = OpExtInst %Pair %glsl FrexpStruct %f", "result type"},
        {"%x = OpExtInst %uint %glsl PackHalf2x16 %f3", "wrong type"},
    });
}

TEST(Verifier, Composites)
{
    expect_verdicts(&Parts::body, {
        {"%x = OpCompositeConstruct %vec3 %f2 %f", ""},
        {"%x = OpCompositeConstruct %vec3 %f2 %f2", "4 components"},
        {"%x = OpCompositeConstruct %mat2 %f2 %f3", "part 1"},
        {"%x = OpCompositeExtract %float %m2x3 1 2", ""},
        {"%x = OpCompositeExtract %float %m2x3 2 1", "out of range"},
        {"%x = OpCompositeExtract %float %array 2", "out of range"},
        {"%x = OpCompositeExtract %float %f2 0 0", "out of range"},
        {"%x = OpCompositeExtract %float %pair 0", "selected part"},
        {"%x = OpCompositeExtract %Pair %pair", "no index"},
        {"%x = OpCompositeInsert %Pair %f %pair 0", "selected part"},
        {"%x = OpCompositeInsert %Twin %u %pair 0", "composite's"},
        {"%x = OpVectorShuffle %vec2 %f2 %f3 4 4294967295", ""},
        {"%x = OpVectorShuffle %vec2 %f2 %f3 5 0", "out of range"},
        {"%x = OpVectorShuffle %vec2 %f2 %f3 0", "selects 1"},
        {"%x = OpVectorShuffle %vec2 %f2 %u2 0 1", "one component type"},
        {"%x = OpCopyObject %int %u", "differs"},
        {"%x = OpCopyLogical %Twin %pair", ""},
        {"%x = OpCopyLogical %Mixed %pair", "logically"},
        {"%x = OpCopyLogical %FormattedImage %image", "logically"},
        {"%x = OpSelect %vec2 %b2 %f2 %f2", ""},
        {"%x = OpSelect %vec3 %b2 %f3 %f3", "condition"},
        {"%x = OpSelect %uint %b %u %i", "alternative"},
    });
}

TEST(Verifier, MemoryAndCalls)
{
    expect_verdicts(&Parts::body, {
        {"%x = OpLoad %float %pu", "differs"},
        {"%x = OpLoad %uint %u", "not a pointer"},
        {"%x = OpLoad %void %pu", "type of data"},
        {"OpStore %pu %i", "differs"},
        {"OpCopyMemory %pu %pf", "different types"},
        {"%x = OpAccessChain %to_uint %ppair %u", ""},
        {"%x = OpAccessChain %to_uint %ppair %two", "selects no part"},
        {"%n = OpLoad %uint %pu %x = OpAccessChain %to_uint %ppair %n", "selects no part"},
        {"%x = OpAccessChain %to_uint %pu %u", "selects no part"},
        {"%x = OpAccessChain %to_uint %ppair %f", "not an integer"},
        {"%x = OpAccessChain %to_float %ppair %u", "selected part"},
        {"%x = OpAccessChain %uint %ppair %u", "typed pointers"},
        {"%x = OpArrayLength %uint %ppair 1", "runtime array"},
        {"%x = OpAtomicIIncrement %uint %u %u %u", "wrong type"},
        {"%x = OpFunctionCall %uint %identity %u", ""},
        {"%x = OpFunctionCall %uint %identity", "passes 0"},
        {"%x = OpFunctionCall %uint %identity %i", "argument 0"},
        {"%x = OpFunctionCall %int %identity %u", "function's result"},
        {"%x = OpFunctionCall %void %main", "calls an entry point"},
        {"OpReturnValue %u %next = OpLabel", "result type"},
    });
}
// clang-format on

// The validator overlooks these.
TEST(Verifier, ChecksSpecializedOperationsLikeOthers)
{
    for (const char *operation : {"IAdd %u %f", "CompositeExtract %pair 2", "Select %u %u %u"})
        EXPECT_FALSE(rewrite(shader_of({std::string("%c = OpSpecConstantOp %uint ") + operation, "",
                                        "", ""}),
                             {})
                         .ok)
            << operation;
}

TEST(Verifier, RefusesAFunctionAsAnArgument)
{
    Words module = shader_of({"", "%x = OpFunctionCall %uint %identity %identity", "", ""});
    EXPECT_TRUE(contains(rewrite(module, {}).messages, "is not a value"));
}

TEST(Verifier, RefusesAnOffsetOnAType)
{
    Words module =
        assemble("OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 "
                 "OpDecorate %float Offset 4 %float = OpTypeFloat 32");
    EXPECT_TRUE(contains(rewrite(module, {}).messages, "Offset belongs on"));
}

TEST(Verifier, RefusesAWorkgroupSizeThatIsNotThreeIntegers)
{
    auto messages_for = [](const std::string &type) {
        Words module = assemble(
            "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 "
            "OpDecorate %size BuiltIn WorkgroupSize %int = OpTypeInt 32 1 %float = OpTypeFloat 32 "
            "%int2 = OpTypeVector %int 2 %int3 = OpTypeVector %int 3 "
            "%float3 = OpTypeVector %float 3 %size = OpConstantNull " +
            type);
        return rewrite(module, {}).messages;
    };
    for (const char *type : {"%int", "%int2", "%float3"})
        EXPECT_TRUE(contains(messages_for(type), "not a vector of three integers")) << type;
    EXPECT_EQ(messages_for("%int3"), "");
}

TEST(Verifier, AcceptsWhatLegalizationRepairs)
{
    const char *globals = "%to_private = OpTypePointer Private %Twin "
                          "%private = OpVariable %to_private Private";
    for (const char *body :
         {"%x = OpAccessChain %to_uint %private %u", "%x = OpCopyObject %to_pair %private",
          "%x = OpSelect %to_pair %b %private %ppair", "OpStore %private %pair",
          "%x = OpLoad %Pair %private", "OpCopyMemory %private %ppair"}) {
        Words module = shader_of({globals, body, "", ""});
        EXPECT_NE(validation_error(module, "vulkan1.2"), "") << body;
        EXPECT_EQ(rewrite(module, {}).messages, "") << body;
    }
}

TEST(Verifier, PassesOnIntegersOfOtherWidths)
{
    Words module = shader_of({"%t = OpTypeInt 4 0", "", "", "OpExtension \"SPV_INTEL_int4\""});
    Rewrite result = rewrite(module, {"-O"});
    EXPECT_TRUE(result.words == module);
    EXPECT_TRUE(contains(result.messages, "warning: ")) << result.messages;
}
