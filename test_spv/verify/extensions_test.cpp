// Debug information, and the types and instructions that extensions add.
#include "test_spv/verify/snippets.hpp"

#include <gtest/gtest.h>

namespace
{

// The validator overlooks some of these, so it has no say.
std::string refusal_with_debug_info(const std::string &globals, const std::string &body)
{
    const char *preamble = R"(OpExtension "SPV_KHR_non_semantic_info"
        %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        %notes = OpExtInstImport "NonSemantic.Notes")";
    std::string source = "%source = OpExtInst %void %debug DebugSource %file\n"
                         "%expression = OpExtInst %void %debug DebugExpression\n";
    return rewrite(shader_of({source + globals, body, "", preamble}), {}).messages;
}

TEST(Verifier, DebugInformation)
{
    const char *const cases[][3] = {
        {"", "%x = OpExtInst %void %debug DebugScope %source %source", "wrong kind"},
        {"", "%x = OpExtInst %void %debug DebugDeclare %source %pu %expression", "wrong kind"},
        {"", "%x = OpExtInst %uint %debug DebugScope %source", "not void"},
        {"", "%x = OpExtInst %void %debug DebugLine %source %foreign %u %u %u", "local to a"},
        {"%local = OpExtInst %void %debug DebugLocalVariable %file %source %source %u %u %source "
         "%u",
         "%x = OpExtInst %void %debug DebugDeclare %local %pu %pf", "local to a"},
        {"%a = OpExtInst %void %debug DebugInlinedAt %u %source %z\n"
         "%z = OpExtInst %void %debug DebugInlinedAt %u %source %a",
         "", "inlined into itself"},
        {"", "%x = OpExtInst %uint %notes 1 %y = OpIAdd %uint %x %u", "not semantic"},
    };
    for (const auto &[globals, body, cause] : cases) {
        std::string refusal = refusal_with_debug_info(globals, body);
        EXPECT_TRUE(contains(refusal, cause)) << globals << body << "\n" << refusal;
    }
    EXPECT_EQ(refusal_with_debug_info("%a = OpExtInst %void %debug DebugInlinedAt %u %source",
                                      "%x = OpExtInst %void %debug DebugScope %source %a"),
              "");
}

TEST(Verifier, ReplicatedComposites)
{
    if (tools_are_old())
        GTEST_SKIP() << "these older tools lack SPV_EXT_replicated_composites";
    const char *preamble = R"(OpCapability ReplicatedCompositesEXT
                              OpExtension "SPV_EXT_replicated_composites")";
    expect_verdict({"%c = OpConstantCompositeReplicateEXT %Array %f",
                    "%x = OpCompositeConstructReplicateEXT %Pair %u", "", preamble},
                   "");
    expect_verdict({"%c = OpConstantCompositeReplicateEXT %vec2 %u", "", "", preamble},
                   "result's parts");
    expect_verdict({"", "%x = OpCompositeConstructReplicateEXT %Mixed %f", "", preamble},
                   "each member's type");
}

TEST(Verifier, TensorGraphs)
{
    if (tools_are_old())
        GTEST_SKIP() << "these older tools lack SPV_ARM_graph";
    const char *const damages[][3] = {
        {"OpGraphEndARM\n", "", "cut short inside a graph"},
        {"OpReturn\n", "OpGraphEndARM OpReturn\n", "cannot stand in a function"},
        {"%graph = OpGraphARM %Graph", "", "outside a graph"},
        {"%second %bias", "%second %three", "local to a function"},
        {"%place %three", "%place %sum", "belongs to a graph"},
        {"ARM %graph", "ARM %bias", "names no graph"},
        {"%inputs %output", "%inputs %buffer", "not a UniformConstant variable"},
    };
    for (const auto &[whole, damaged, cause] : damages) {
        std::string text = read_file(source_path("test_spv/cases/round-trip/tensor-graph.spvasm"));
        text.replace(text.rfind(whole), std::string(whole).size(), damaged);
        std::string refusal = rewrite(assemble(text, "vulkan1.3"), {}).messages;
        EXPECT_TRUE(contains(refusal, cause)) << cause << "\n" << refusal;
    }
}

} // namespace
