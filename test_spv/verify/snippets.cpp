#include "test_spv/verify/snippets.hpp"

#include <gtest/gtest.h>

static const char *const declarations = R"(
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main"
OpExecutionMode %main OriginUpperLeft
%file = OpString "file"
%void = OpTypeVoid %fn = OpTypeFunction %void
%bool = OpTypeBool %bvec2 = OpTypeVector %bool 2
%uint = OpTypeInt 32 0 %int = OpTypeInt 32 1 %ulong = OpTypeInt 64 0
%uvec2 = OpTypeVector %uint 2
%float = OpTypeFloat 32 %vec2 = OpTypeVector %float 2 %vec3 = OpTypeVector %float 3
%mat2 = OpTypeMatrix %vec2 2 %mat2x3 = OpTypeMatrix %vec3 2 %mat3x2 = OpTypeMatrix %vec2 3
%b = OpConstantTrue %bool %u = OpConstant %uint 1 %two = OpConstant %uint 2
%i = OpConstant %int -1 %l = OpConstant %ulong 1 %f = OpConstant %float 1
%Array = OpTypeArray %float %two
%Pair = OpTypeStruct %uint %uint %Twin = OpTypeStruct %uint %uint
%Mixed = OpTypeStruct %float %int
%b2 = OpConstantNull %bvec2 %u2 = OpConstantNull %uvec2
%f2 = OpConstantNull %vec2 %f3 = OpConstantNull %vec3
%m2 = OpConstantNull %mat2 %m2x3 = OpConstantNull %mat2x3
%array = OpConstantNull %Array %pair = OpConstantNull %Pair
%to_uint = OpTypePointer Function %uint %to_float = OpTypePointer Function %float
%to_pair = OpTypePointer Function %Pair
%Image = OpTypeImage %float 2D 0 0 0 1 Unknown %Sampled = OpTypeSampledImage %Image
%image = OpUndef %Image %FormattedImage = OpTypeImage %float 2D 0 0 0 1 Rgba8
%of_uint = OpTypeFunction %uint %uint
)";

static const char *const main_start = R"(
%identity = OpFunction %uint None %of_uint %parameter = OpFunctionParameter %uint
%identity_entry = OpLabel %foreign = OpCopyObject %uint %parameter
OpReturnValue %foreign OpFunctionEnd
%main = OpFunction %void None %fn
%entry = OpLabel
%pu = OpVariable %to_uint Function %pf = OpVariable %to_float Function
%ppair = OpVariable %to_pair Function
)";

Words shader_of(const Parts &parts)
{
    return assemble("OpCapability Shader OpCapability Int64\n" + parts.preamble + declarations +
                        parts.globals + main_start + parts.body + "\nOpReturn OpFunctionEnd\n" +
                        parts.functions,
                    "vulkan1.2");
}

void expect_verdict(const Parts &parts, const std::string &cause)
{
    SCOPED_TRACE(parts.globals + parts.body + parts.functions);
    Words module = shader_of(parts);
    Rewrite result = rewrite(module, {});
    EXPECT_EQ(result.ok, cause.empty()) << result.messages;
    EXPECT_TRUE(contains(result.messages, cause)) << result.messages;
    if (!tools_are_old()) {
        std::string objection = validation_error(module, "vulkan1.2");
        EXPECT_EQ(objection.empty(), cause.empty()) << objection;
    }
}

void expect_verdicts(std::string Parts::*place, const std::vector<Snippet> &snippets)
{
    for (const Snippet &snippet : snippets) {
        Parts parts;
        parts.*place = snippet.code;
        expect_verdict(parts, snippet.cause);
    }
}
