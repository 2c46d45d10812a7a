// The stand-in as a client calls it. Each setting must give what the library gives for its flag.
#include "test_spv/support/spirv.hpp"

#include <spirv-tools/optimizer.hpp>

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sstream>

using namespace spvtools;

namespace
{

// With an unused input, resource and specialization constant, and a call.
Words shader()
{
    return compile_file(source_path("test_spv/compat/sample.frag"));
}

// Only Khronos' validator objects to it: the uniform array's stride is not std140's.
Words tightly_packed()
{
    return compile_file(source_path("test_spv/compat/sample.frag"), "vulkan1.1", {"-DSCALAR"});
}

Words library_output(const Strings &flags)
{
    Rewrite result = rewrite(shader(), flags);
    EXPECT_TRUE(result.ok) << result.messages;
    return result.words;
}

struct StandIn : testing::Test {
    Optimizer optimizer{SPV_ENV_VULKAN_1_1};
    OptimizerOptions options;
    std::string heard;

    StandIn()
    {
        optimizer.SetMessageConsumer(
            [this](spv_message_level_t, const char *, const spv_position_t &, const char *message) {
                heard += std::string(message) + '\n';
            });
    }

    // In place, as most clients run it.
    Words output_for(Words module)
    {
        EXPECT_TRUE(optimizer.Run(module.data(), module.size(), &module, options)) << heard;
        return module;
    }

    void expect_failure(const Words &input, const std::string &why)
    {
        Words module = input;
        heard.clear();
        EXPECT_FALSE(optimizer.Run(module.data(), module.size(), &module, options));
        EXPECT_EQ(module, input);
        EXPECT_TRUE(contains(heard, why)) << heard;
    }
};

TEST_F(StandIn, RunsTokensAndFlagsInOrder)
{
    optimizer.RegisterPass(CreateNullPass())
        .RegisterPass(CreateInlineExhaustivePass())
        .RegisterPass(CreateScalarReplacementPass(0))
        .RegisterPass(CreateReduceLoadSizePass(1.1));
    const char *first_name = optimizer.GetPassNames()[0];
    EXPECT_TRUE(optimizer.RegisterPassesFromFlags({"--ssa-rewrite", "--strip-debug"}));
    Words expected = library_output({"--inline-entry-points-exhaustive", "--scalar-replacement=0",
                                     "--reduce-load-size=1.1", "--ssa-rewrite", "--strip-debug"});
    EXPECT_EQ(output_for(shader()), expected);
    EXPECT_EQ(output_for(shader()), expected);

    std::vector<const char *> names = optimizer.GetPassNames();
    EXPECT_EQ(names[0], first_name);
    EXPECT_EQ(Strings(names.begin(), names.end()),
              split_words("null inline-entry-points-exhaustive scalar-replacement "
                          "reduce-load-size ssa-rewrite strip-debug"));
}

TEST_F(StandIn, PreservesWhatEachOptionSays)
{
    optimizer.RegisterPerformancePasses();
    Words plain = output_for(shader());
    EXPECT_EQ(plain, library_output({"-O"}));

    options.set_preserve_bindings(true);
    EXPECT_EQ(output_for(shader()), library_output({"-O", "--preserve-bindings"}));
    EXPECT_NE(output_for(shader()), plain);

    options.set_preserve_bindings(false);
    options.set_preserve_spec_constants(true);
    EXPECT_EQ(output_for(shader()), library_output({"-O", "--preserve-spec-constants"}));
    EXPECT_NE(output_for(shader()), plain);
}

TEST_F(StandIn, PreservesTheInterfaceForAToken)
{
    optimizer.RegisterPass(CreateAggressiveDCEPass(true));
    EXPECT_TRUE(contains(disassemble(output_for(shader())), "%unused_input = "));
}

#if defined(RECIPES_TAKE_PRESERVE_INTERFACE) && defined(FLAGS_TAKE_PRESERVE_INTERFACE)
TEST_F(StandIn, PreservesTheInterfaceForARecipeOrAFlag)
{
    for (bool keep : {false, true}) {
        const std::function<void(Optimizer &)> ways[] = {
            [=](Optimizer &o) { o.RegisterPerformancePasses(keep); },
            [=](Optimizer &o) { o.RegisterSizePasses(keep); },
            [=](Optimizer &o) { o.RegisterLegalizationPasses(keep); },
            [=](Optimizer &o) { o.RegisterPassFromFlag("-O", keep); },
            [=](Optimizer &o) { o.RegisterPassesFromFlags({"-O"}, keep); },
        };
        for (const auto &way : ways) {
            Optimizer fresh(SPV_ENV_VULKAN_1_1);
            way(fresh);
            Words module = shader();
            EXPECT_TRUE(fresh.Run(module.data(), module.size(), &module));
            EXPECT_EQ(contains(disassemble(module), "%unused_input = "), keep);
        }
    }
}
#endif

TEST_F(StandIn, LimitsTheIdBound)
{
    options.set_max_id_bound(5);
    expect_failure(shader(), "the limit is 5");
}

TEST_F(StandIn, ValidatesUnlessToldNotTo)
{
    Words input = tightly_packed(), output;
    EXPECT_FALSE(optimizer.Run(input.data(), input.size(), &output));
    expect_failure(input, "layout rules");
    EXPECT_TRUE(optimizer.Run(input.data(), input.size(), &output, ValidatorOptions(), true));
    EXPECT_FALSE(optimizer.Run(input.data(), input.size(), &output, ValidatorOptions(), false));
    options.set_run_validator(false);
    output_for(input);
}

TEST_F(StandIn, ValidatesByTheClientsRules)
{
    ValidatorOptions rules;
    rules.SetScalarBlockLayout(true);
    options.set_validator_options(rules);
    output_for(tightly_packed());

    rules.SetUniversalLimit(spv_validator_limit_max_global_variables, 1);
    options.set_validator_options(rules);
    expect_failure(shader(), "Global Variables");
}

TEST_F(StandIn, ValidatesForTheEnvironment)
{
    optimizer.SetTargetEnv(SPV_ENV_VULKAN_1_0);
    expect_failure(shader(), "version 1.3");
    optimizer.SetTargetEnv(SPV_ENV_MAX);
    expect_failure(shader(), "target environment");
}

TEST_F(StandIn, ValidatesAfterEachPass)
{
    options.set_run_validator(false);
    optimizer.RegisterPass(CreateStripDebugInfoPass()).SetValidateAfterAll(true);
    EXPECT_EQ(output_for(shader()), library_output({"--strip-debug"}));
    expect_failure(tightly_packed(), "invalid after pass strip-debug");
}

TEST_F(StandIn, PrintsEachPassAndItsTime)
{
    std::ostringstream modules, times;
    optimizer.RegisterPass(CreateStripDebugInfoPass()).RegisterSizePasses();
    optimizer.SetPrintAll(&modules).SetTimeReport(&times);
    EXPECT_EQ(output_for(shader()), library_output({"--strip-debug", "-Os"}));
    Strings outline;
    for (const std::string &line : split_lines(modules.str()))
        if (contains(line, "; IR") || contains(line, "OpName %main"))
            outline.push_back(line);
    EXPECT_EQ(outline, (Strings{"; IR before pass strip-debug", "OpName %main \"main\"",
                                "; IR before pass Os", "; IR after last pass"}));
    EXPECT_TRUE(contains(times.str(), "us  -Os")) << times.str();
}

TEST_F(StandIn, SetsDefaultsFromTextAndFromBits)
{
    using Texts = std::unordered_map<uint32_t, std::string>;
    using Patterns = std::unordered_map<uint32_t, Words>;
    optimizer.RegisterPass(CreateSetSpecConstantDefaultValuePass(Texts{}))
        .RegisterPass(CreateSetSpecConstantDefaultValuePass(Texts{{0, "-7"}}))
        .RegisterPass(CreateSetSpecConstantDefaultValuePass(Patterns{{1, {0x40200000}}}));
    EXPECT_EQ(output_for(shader()), library_output({"--set-spec-const-default-value=0:-7 1:2.5"}));

    optimizer.RegisterPass(CreateSetSpecConstantDefaultValuePass(Texts{{0, "1 1:2"}}));
    expect_failure(shader(), "'1 1:2' is not one value");
}

TEST_F(StandIn, RefusesATokenByName)
{
    optimizer.RegisterPerformancePasses().RegisterPass(CreateWorkaround1209Pass());
    expect_failure(shader(), "--workaround-1209 is not supported");
}

TEST_F(StandIn, RefusesATokenThatWasUsed)
{
    Optimizer::PassToken token = CreateNullPass();
    token = CreateCompactIdsPass();
    optimizer.RegisterPass(std::move(token));
    EXPECT_STREQ(optimizer.GetPassNames()[0], "compact-ids");
    optimizer.RegisterPass(std::move(token));
    expect_failure(shader(), "used already");
}

// As when the stand-in is preloaded beside a SPIRV-Tools that has a new pass.
TEST_F(StandIn, RefusesATokenOfKhronos)
{
    void *khronos = *SPVKILN_SANITIZE ? nullptr : dlopen(SPVKILN_PEER_LIBRARY, RTLD_LAZY);
    if (!khronos)
        GTEST_SKIP() << "it needs Khronos' shared library, and leaks the token";
    void *create = dlsym(khronos, "_ZN8spvtools14CreateNullPassEv");
    optimizer.RegisterPass(reinterpret_cast<Optimizer::PassToken (*)()>(create)());
    expect_failure(shader(), "newer than this spvkiln");
}

TEST_F(StandIn, RefusesFlags)
{
    for (const char *flag : {"-O", "-Os", "--anything=1"})
        EXPECT_TRUE(optimizer.FlagHasValidForm(flag)) << flag;
    for (const char *flag : {"", "--", "-Oconfig=x", "ccp"})
        EXPECT_FALSE(optimizer.FlagHasValidForm(flag)) << flag;
    EXPECT_FALSE(optimizer.RegisterPassesFromFlags({"--ccp", "--anything"}));
    EXPECT_TRUE(contains(heard, "unknown flag '--anything'")) << heard;
}

TEST_F(StandIn, RefusesWhatIsNoModule)
{
    for (bool validates : {true, false}) {
        options.set_run_validator(validates);
        expect_failure({}, "\n");
        expect_failure({1, 2, 3, 4, 5, 6}, "\n");
    }
    Words output;
    EXPECT_FALSE(Optimizer(SPV_ENV_VULKAN_1_1).Run(nullptr, 0, &output)); // with no consumer
}

#ifdef FLAGS_TAKE_PRESERVE_INTERFACE // older headers lack some of the C functions
TEST_F(StandIn, ServesC)
{
    static std::string message;
    spv_optimizer_t *c = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
    spvOptimizerSetMessageConsumer(c, [](spv_message_level_t, const char *, const spv_position_t *,
                                         const char *text) { message = text; });
    EXPECT_FALSE(spvOptimizerRegisterPassFromFlag(c, "--anything"));
    EXPECT_TRUE(contains(message, "--anything"));

    const char *flags[] = {"--strip-debug"};
    spvOptimizerRegisterSizePasses(c);
    EXPECT_TRUE(spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(c, flags, 1));
    Words input = shader();
    spv_binary output = nullptr;
    ASSERT_EQ(spvOptimizerRun(c, input.data(), input.size(), &output, options), SPV_SUCCESS);
    EXPECT_EQ(Words(output->code, output->code + output->wordCount),
              library_output({"-Os", "--strip-debug", "--preserve-interface"}));
    spvBinaryDestroy(output);

    EXPECT_NE(spvOptimizerRun(c, input.data(), 3, &output, nullptr), SPV_SUCCESS);
    EXPECT_EQ(output, nullptr);
    spvOptimizerDestroy(c);
}
#endif

TEST_F(StandIn, ServesAClientOfTheCMakeTarget)
{
    Process client = run_program({build_path("spvkiln-static-client")}, bytes_of(shader()));
    EXPECT_EQ(words_of(client.out), library_output({"-O", "--preserve-bindings"})) << client.err;
}

} // namespace
