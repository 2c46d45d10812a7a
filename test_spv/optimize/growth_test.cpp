// A loop with many exits, and many values that are used after it, would need a phi operand for
// each pair. The optimizer must leave such a loop as it is.
#include "test_spv/support/repeated.hpp"
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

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

} // namespace
