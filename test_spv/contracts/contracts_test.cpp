// The rules that ir/walk.h, base/arena.h and spv_io/writer.h state are checked, or hold.
#include "test_spv/contracts/uses.h"
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

class AssertionDeathTest : public testing::Test
{
    void SetUp() override
    {
        if (!assertions_are_on())
            GTEST_SKIP() << "NDEBUG turns assertions off";
    }
};

TEST_F(AssertionDeathTest, AWalkThatLostANoteCannotBeUsed)
{
    EXPECT_TRUE(overlap_two_walks(false));
    EXPECT_DEATH(overlap_two_walks(true), "has_lost_a_note");
}

TEST_F(AssertionDeathTest, ScopesCloseFromTheInsideOut)
{
    close_two_scopes(false);
    EXPECT_DEATH(close_two_scopes(true), "scope.level");
}

static bool compiles(const std::string &statement)
{
    std::string source = "#include \"ir/walk.h\"\n"
                         "void f(InstNotes notes, Inst *inst) { " +
                         statement + "; }";
    return run_program({"env", std::string("CPATH=") + INCLUDE_PATH, C_COMPILER, "-Werror",
                        "-fsyntax-only", "-xc", "-"},
                       source)
               .status == 0;
}

TEST(Notes, OneOfTheWrongTypeDoesNotCompile)
{
    EXPECT_TRUE(compiles("NOTE_SET(notes, inst, inst->next)"));
    EXPECT_FALSE(compiles("NOTE_SET(notes, inst, inst->block)"));
    EXPECT_TRUE(compiles("inst->next = NOTE(Inst, notes, inst)"));
    EXPECT_FALSE(compiles("inst->block = NOTE(Block, notes, inst)"));
}

// The output needs an unsigned type and constant that the graph lacks.
static const char *const negative_index = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%Main = OpTypeFunction %void
%int = OpTypeInt 32 1
%two = OpConstant %int 2
%minus_one = OpConstant %int -1
%Array = OpTypeArray %int %two
%ArrayPointer = OpTypePointer Function %Array
%Pointer = OpTypePointer Function %int
%main = OpFunction %void None %Main
%entry = OpLabel
%array = OpVariable %ArrayPointer Function
%element = OpAccessChain %Pointer %array %minus_one
OpReturn
OpFunctionEnd
)";

TEST(Writer, LeavesTheGraphAsItWas)
{
    Words module = assemble(negative_index);
    ASSERT_TRUE(contains(disassemble(rewrite(module, {}).words), "4294967295"));
    TwoWrites writes = write_twice(module.data(), module.size());
    EXPECT_STREQ(writes.graph_before, writes.graph_after);
    EXPECT_EQ(writes.insts_made, 0U);
    EXPECT_TRUE(writes.outputs_agree);
}
