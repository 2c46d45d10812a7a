// A module that no pass can make valid, and that so cannot be a case.
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

TEST(SharedBuiltin, GainsNoFlatWhereAVertexShaderForbidsIt)
{
    Rewrite fixed = rewrite(assemble(R"(OpCapability Shader OpCapability GroupNonUniform
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "fragment" %size OpEntryPoint Vertex %other "vertex" %size
        OpExecutionMode %main OriginUpperLeft OpDecorate %size BuiltIn SubgroupSize
        %void = OpTypeVoid %Main = OpTypeFunction %void %uint = OpTypeInt 32 0
        %to_input = OpTypePointer Input %uint %size = OpVariable %to_input Input
        %main = OpFunction %void None %Main %entry = OpLabel OpReturn OpFunctionEnd
        %other = OpFunction %void None %Main %start = OpLabel OpReturn OpFunctionEnd)"),
                            {"--fix-builtin-types"});
    ASSERT_TRUE(fixed.ok) << fixed.messages;
    EXPECT_TRUE(contains(fixed.messages, "lacks Flat")) << fixed.messages;
    EXPECT_FALSE(contains(disassemble(fixed.words), "Flat"));
}
