// --compact-ids and --canonicalize-ids, whose work a disassembly with friendly names hides.
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace
{

const size_t bound = 3;

// Without names, so that each line of the disassembly shows its ids.
Words shader(const std::string &more_globals, const std::string &more_code)
{
    return assemble(R"(
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1)" +
                    ("\n" + more_globals) + R"(
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %one = OpConstant %uint 1
        %main = OpFunction %void None %fn
        %entry = OpLabel
        )" + more_code +
                    R"(
        %a = OpIAdd %uint %one %one
        %b = OpISub %uint %one %one
        %c = OpIMul %uint %one %one
        %d = OpUDiv %uint %one %one
        %e = OpUMod %uint %d %one
        OpReturn
        OpFunctionEnd)");
}

std::string line_with(const Words &module, const std::string &opcode)
{
    Strings lines = split_lines(disassemble(module));
    auto found = std::find_if(lines.begin(), lines.end(),
                              [&](const std::string &line) { return contains(line, opcode); });
    return found == lines.end() ? "" : *found;
}

TEST(Ids, CompactingLeavesNoGaps)
{
    Words sparse = rewrite(shader("", ""), {"--canonicalize-ids"}).words;
    ASSERT_GT(sparse.at(bound), 1000U);
    EXPECT_EQ(rewrite(sparse, {"--compact-ids"}).words.at(bound), 12U);
    EXPECT_EQ(rewrite(sparse, {"--canonicalize-ids", "--compact-ids"}).words.at(bound), 12U);
}

TEST(Ids, CanonicalOnesSurviveAnEditElsewhere)
{
    Words plain = shader("", "");
    Words edited = shader("%float = OpTypeFloat 32 %half = OpConstant %float 0.5",
                          "%sum = OpFAdd %float %half %half");
    ASSERT_NE(line_with(rewrite(plain, {}).words, "OpUMod"),
              line_with(rewrite(edited, {}).words, "OpUMod"));
    Words before = rewrite(plain, {"--canonicalize-ids"}).words;
    Words after = rewrite(edited, {"--canonicalize-ids"}).words;
    EXPECT_EQ(validation_error(after), "");
    for (const char *opcode : {"OpUMod", "OpFunction ", "OpEntryPoint"})
        EXPECT_EQ(line_with(before, opcode), line_with(after, opcode));
}

TEST(Ids, CanonicalOnesAreAFixedPoint)
{
    Words once = rewrite(shader("", ""), {"--canonicalize-ids"}).words;
    EXPECT_EQ(rewrite(once, {"--canonicalize-ids"}).words, once);
}

} // namespace
