// Tokens as their clients use them, from end to end.
#include "test_spv/support/spirv.hpp"

#include <spirv-tools/optimizer.hpp>

#include <gtest/gtest.h>
#include <regex>
#include <set>

using namespace spvtools;

// The public header only declares it, and DXC defines it for itself.
struct spvtools::opt::DescriptorSetAndBinding {
    uint32_t descriptor_set, binding;
};

namespace
{

Words output_of(Optimizer &optimizer, Words module)
{
    std::string heard;
    optimizer.SetMessageConsumer([&](auto, auto, auto, const char *message) { heard += message; });
    OptimizerOptions options;
    options.set_run_validator(false);
    EXPECT_TRUE(optimizer.Run(module.data(), module.size(), &module, options)) << heard;
    optimizer.SetMessageConsumer(nullptr);
    EXPECT_EQ(validation_error(module), "");
    return module;
}

Words sample(const std::string &name)
{
    return compile_file(source_path("test_spv/compat/" + name));
}

// A slip in the table would otherwise show only when some client registered that token.
TEST(Tokens, HaveAFlagThatWorksOrIsRefusedByName)
{
    std::string table = read_file(source_path("plugin/compat/tokens.cpp"));
    std::regex flag("\"(--[-a-z0-9]+(=[-a-z]+)?)");
    std::set<std::string> refused;
    int count = 0;
    for (std::sregex_iterator match(table.begin(), table.end(), flag), end; match != end; ++match) {
        std::string name = (*match)[1];
        Rewrite done = rewrite(sample("sample.frag"), {name});
        if (contains(done.messages, "is not supported"))
            refused.insert(name);
        else if (done.ok)
            EXPECT_EQ(validation_error(done.words), "") << name;
        else
            EXPECT_TRUE(contains(done.messages, "needs an argument")) << done.messages;
        count++;
    }
    EXPECT_GT(count, 80);
    EXPECT_EQ(Strings(refused.begin(), refused.end()),
              split_words("--loop-fission --loop-fusion --loop-peeling "
                          "--loop-unroll-partial --loop-unswitch --workaround-1209"));
}

TEST(Glslang, RemovesTheOutputsThatTheNextStageDoesNotRead)
{
    std::unordered_set<uint32_t> locations, builtins;
    Optimizer analysis(SPV_ENV_VULKAN_1_1);
    analysis.RegisterPass(CreateAnalyzeLiveInputPass(&locations, &builtins));
    output_of(analysis, sample("sample.frag"));
    EXPECT_EQ(locations, std::unordered_set<uint32_t>{0});

    Optimizer removal(SPV_ENV_VULKAN_1_1);
    removal.RegisterPass(CreateEliminateDeadOutputStoresPass(&locations, &builtins))
        .RegisterPass(CreateAggressiveDCEPass(false, true))
        .RegisterPass(CreateEliminateDeadInputComponentsPass())
        .RegisterPass(CreateEliminateDeadOutputComponentsPass())
        .RegisterPass(CreateAggressiveDCEPass(false, true));
    std::string text = disassemble(output_of(removal, sample("sample.vert")));
    EXPECT_TRUE(contains(text, "OpStore %shade")) << text;
    EXPECT_FALSE(contains(text, "%unread")) << text;
}

// With all the options that add passes.
TEST(Dxc, LegalizesAndOptimizes)
{
    Optimizer legalizer(SPV_ENV_VULKAN_1_1);
    legalizer.RegisterPass(CreateInterfaceVariableScalarReplacementPass())
        .RegisterLegalizationPasses()
        .RegisterPass(CreateReplaceDescArrayAccessUsingVarIndexPass())
        .RegisterPass(CreateAggressiveDCEPass(false));
    ASSERT_TRUE(legalizer.RegisterPassesFromFlags(
        {"--descriptor-array-scalar-replacement", "--descriptor-composite-scalar-replacement"}));
    legalizer.RegisterPass(CreateConvertToSampledImagePass({{0, 1}}))
        .RegisterPass(CreateAggressiveDCEPass(false))
        .RegisterPass(CreateReduceLoadSizePass(1.1))
        .RegisterPass(CreateAggressiveDCEPass(false))
        .RegisterPass(CreateReplaceInvalidOpcodePass())
        .RegisterPass(CreateCompactIdsPass())
        .RegisterPass(CreateSpreadVolatileSemanticsPass())
        .RegisterPass(CreateFixFuncCallArgumentsPass());
    Words legal = output_of(legalizer, sample("sample.frag.hlsl"));
    std::string text = disassemble(legal);
    EXPECT_TRUE(contains(text, "OpSwitch")) << text;
    EXPECT_FALSE(contains(text, "OpTypeArray")) << text;
    EXPECT_FALSE(contains(text, "%own_sampler = OpVariable")) << text;

    Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.RegisterPerformancePasses()
        .RegisterPass(CreateSpreadVolatileSemanticsPass())
        .RegisterPass(CreateCompactIdsPass());
    EXPECT_LE(output_of(optimizer, legal).size(), legal.size());
}

} // namespace
