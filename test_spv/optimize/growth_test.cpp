// A loop with many exits, and many values that are used after it, would need a phi operand for
// each pair. The optimizer must leave such a loop as it is. Nor may early returns nest without end.
#include "test_spv/support/repeated.hpp"
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <spirv/unified1/spirv.h>

namespace
{

constexpr int COUNT = 1000;

Words loop_left_by(const std::string &exit, const std::string &control)
{
    return assemble(R"(OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %Main = OpTypeFunction %void %bool = OpTypeBool %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0 %true = OpConstantTrue %bool %false = OpConstantFalse %bool
        %to_uint = OpTypePointer Workgroup %uint %port = OpVariable %to_uint Workgroup
        %main = OpFunction %void None %Main %entry = OpLabel OpBranch %loop
        %loop = OpLabel %again = OpPhi %bool %true %entry %false %step
        OpLoopMerge %done %step )" +
                    control + " OpBranch %body %body = OpLabel " +
                    repeated("%value# = OpLoad %uint %port Volatile", COUNT) +
                    repeated("%ends# = OpIEqual %bool %value# %zero OpSelectionMerge %on# None\n"
                             "OpBranchConditional %ends# %exit# %on# %exit# = OpLabel " +
                                 exit + " %on# = OpLabel",
                             COUNT) +
                    "OpBranch %step %step = OpLabel OpBranchConditional %again %loop %done\n"
                    "%done = OpLabel " +
                    repeated("OpStore %port %value# Volatile", COUNT) + "OpReturn OpFunctionEnd");
}

void expect_no_blow_up(const Words &input, const std::string &flag)
{
    Rewrite done = rewrite(input, {flag});
    ASSERT_TRUE(done.ok) << done.messages;
    EXPECT_LT(done.words.size(), 3 * input.size());
}

TEST(Growth, UnrollingALoopWithManyBreaks)
{
    expect_no_blow_up(loop_left_by("OpBranch %done", "Unroll"), "--loop-unroll");
}

TEST(Growth, MergingTheManyReturnsOfALoop)
{
    expect_no_blow_up(loop_left_by("OpReturn", "None"), "--merge-return");
}

// Khronos' validator checks this too, but takes seconds on a deep nest.
size_t deepest_nesting(const Words &module)
{
    std::set<uint32_t> merges;
    size_t deepest = 0;
    for (size_t i = 5; i < module.size(); i += module[i] >> 16) {
        uint32_t opcode = module[i] & 0xFFFF;
        if (opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge)
            merges.insert(module[i + 1]);
        if (opcode == SpvOpLabel)
            merges.erase(module[i + 1]);
        deepest = std::max(deepest, merges.size());
    }
    return deepest;
}

// Each function calls the next after its 15 early returns, which as ifs would be 1,200 levels.
TEST(Growth, EarlyReturnsStayWithinTheLimitOfNesting)
{
    std::string function = "%f# = OpFunction %void None %Main %start# = OpLabel ";
    for (int i = 0; i < 15; i++) {
        std::string n = std::to_string(i) + "_#";
        function += "%in" + n + " = OpLoad %bool %port Volatile OpSelectionMerge %on" + n +
                    " None OpBranchConditional %in" + n + " %out" + n + " %on" + n + " %out" + n +
                    " = OpLabel OpReturn %on" + n + " = OpLabel ";
    }
    Words input = assemble(
        R"(OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %f0 "main" OpExecutionMode %f0 LocalSize 1 1 1
        %void = OpTypeVoid %Main = OpTypeFunction %void %bool = OpTypeBool
        %to_bool = OpTypePointer Workgroup %bool %port = OpVariable %to_bool Workgroup )" +
        repeated(function + "%call# = OpFunctionCall %void %f@ OpReturn OpFunctionEnd", 80) +
        "%f80 = OpFunction %void None %Main %last = OpLabel OpReturn OpFunctionEnd");
    Rewrite done = rewrite(input, {"-O"});
    ASSERT_TRUE(done.ok) << done.messages;
    EXPECT_GT(deepest_nesting(done.words), 500U);
    EXPECT_LE(deepest_nesting(done.words), 1023U);
}

// Only its default leaves the switch, so in a shallow function it would get a wrapper.
TEST(Growth, ASwitchAtTheLimitOfNestingGetsNoWrapper)
{
    std::string ends;
    for (int i = 1022; i-- > 0;) {
        std::string end = "%end" + std::to_string(i);
        ends += "OpBranch " + end + " " + end + " = OpLabel OpStore %port %true Volatile ";
    }
    Words input = assemble(
        R"(OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %Main = OpTypeFunction %void %bool = OpTypeBool %uint = OpTypeInt 32 0
        %true = OpConstantTrue %bool
        %to_bool = OpTypePointer Workgroup %bool %port = OpVariable %to_bool Workgroup
        %to_uint = OpTypePointer Workgroup %uint %choice = OpVariable %to_uint Workgroup
        %main = OpFunction %void None %Main %entry = OpLabel
        %selector = OpLoad %uint %choice Volatile
        OpSelectionMerge %done None OpSwitch %selector %default 0 %out %out = OpLabel OpReturn
        %default = OpLabel %breaks = OpLoad %bool %port Volatile
        OpBranchConditional %breaks %done %nest %nest = OpLabel )" +
        repeated("%in# = OpLoad %bool %port Volatile OpSelectionMerge %end# None\n"
                 "OpBranchConditional %in# %then# %end# %then# = OpLabel",
                 1022) +
        "OpStore %port %true Volatile " + ends +
        "OpBranch %done %done = OpLabel OpStore %port %true Volatile OpReturn OpFunctionEnd");
    Rewrite done = rewrite(input, {"-O"});
    ASSERT_TRUE(done.ok) << done.messages;
    EXPECT_EQ(deepest_nesting(done.words), 1023U);
}

} // namespace
