// Each check of the graph can fail, and a check that passes leaves no trace.
#include "test_spv/support/spirv.hpp"
#include "test_spv/verify/damage.h"

#include <gtest/gtest.h>

static const char *const counting_loop = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%Main = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
%main = OpFunction %void None %Main
%entry = OpLabel
OpBranch %header
%header = OpLabel
%phi = OpPhi %uint %one %entry %sum %header
%sum = OpIAdd %uint %phi %one
%again = OpULessThan %bool %one %one
OpLoopMerge %merge %header None
OpBranchConditional %again %header %merge
%merge = OpLabel
OpReturn
OpFunctionEnd
)";

TEST(Graph, EachKindOfDamageIsFound)
{
    Words module = assemble(counting_loop);
    for (const Damage *damage = damages; damage < damages + damage_count; damage++) {
        for (bool whole : {false, true}) {
            std::string message = check_damaged(module.data(), module.size(), damage, whole);
            if (*damage->cause)
                EXPECT_TRUE(contains(message, "the step broke the ") &&
                            contains(message, damage->cause))
                    << "no '" << damage->cause << "' in '" << message << "'";
            else
                EXPECT_EQ(message, "");
        }
    }
}
