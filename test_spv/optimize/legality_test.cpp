// What --legalize-hlsl must do is not charged to the budget for optional growth, and has a limit of
// its own.
#include "test_spv/support/host.hpp"
#include "test_spv/support/repeated.hpp"
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

namespace
{

const std::string PRELUDE = R"(OpCapability Shader OpCapability Sampled1D
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %texture DescriptorSet 0 OpDecorate %texture Binding 0
    %void = OpTypeVoid %Main = OpTypeFunction %void %bool = OpTypeBool %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0 %uint4 = OpTypeVector %uint 4 %true = OpConstantTrue %bool
    %to_shared = OpTypePointer Workgroup %uint %port = OpVariable %to_shared Workgroup
    %to_local = OpTypePointer Function %uint
    %Image = OpTypeImage %uint 1D 0 0 0 1 Unknown %to_copy = OpTypePointer Function %Image
    %to_image = OpTypePointer UniformConstant %Image %texture = OpVariable %to_image UniformConstant
    %Reader = OpTypeFunction %void %to_copy )";

Words module_of(const std::string &functions, const std::string &main)
{
    return assemble(PRELUDE + functions + "%main = OpFunction %void None %Main %entry = OpLabel " +
                    main + "OpReturn OpFunctionEnd");
}

const std::string COPY_TEXTURE =
    "%copy = OpVariable %to_copy Function %image = OpLoad %Image %texture OpStore %copy %image ";

// %read0 fetches from its parameter, and has this many more instructions.
std::string reader(int size)
{
    return R"(%read0 = OpFunction %void None %Reader %given = OpFunctionParameter %to_copy
        %start = OpLabel %loaded = OpLoad %Image %given %texel = OpImageFetch %uint4 %loaded %zero
        %x = OpCompositeExtract %uint %texel 0 )" +
           repeated("OpStore %port %x Volatile", size) + "OpReturn OpFunctionEnd ";
}

void expect_legal(const Words &input)
{
    Rewrite done = rewrite(input, {"--legalize-hlsl"});
    ASSERT_TRUE(done.ok) << done.messages;
    EXPECT_FALSE(contains(disassemble(done.words), "OpTypePointer Function"));
}

TEST(Legality, InliningMayPassTheOptionalBudget)
{
    expect_legal(module_of(
        reader(500), COPY_TEXTURE + repeated("%call# = OpFunctionCall %void %read0 %copy", 500)));
}

TEST(Legality, OptionalInliningDoesNotStarveIt)
{
    std::string tree =
        "%plain0 = OpFunction %void None %Main %leaf = OpLabel OpStore %port %zero Volatile\n"
        "OpReturn OpFunctionEnd " +
        repeated("%plain@ = OpFunction %void None %Main %top# = OpLabel\n"
                 "%a# = OpFunctionCall %void %plain# %b# = OpFunctionCall %void %plain#\n"
                 "OpReturn OpFunctionEnd",
                 30);
    expect_legal(module_of(tree + reader(500),
                           COPY_TEXTURE +
                               repeated("%call# = OpFunctionCall %void %read0 %copy", 200) +
                               "%all = OpFunctionCall %void %plain30 "));
}

TEST(Legality, ARefusalAtTheLimitSaysSo)
{
    std::string tree =
        repeated("%read@ = OpFunction %void None %Reader %given# = OpFunctionParameter %to_copy\n"
                 "%top# = OpLabel %a# = OpFunctionCall %void %read# %given#\n"
                 "%b# = OpFunctionCall %void %read# %given# OpReturn OpFunctionEnd",
                 30);
    Rewrite done = rewrite(
        module_of(reader(20) + tree, COPY_TEXTURE + "%all = OpFunctionCall %void %read30 %copy "),
        {"--legalize-hlsl"});
    EXPECT_FALSE(done.ok);
    EXPECT_TRUE(contains(done.messages, "the limit on growth")) << done.messages;
}

size_t size_after(const std::string &strings, const std::string &functions, const std::string &main,
                  const std::string &flag)
{
    std::string text = PRELUDE;
    text.insert(text.find("OpDecorate"), strings);
    text += functions + "%main = OpFunction %void None %Main %entry = OpLabel " + main +
            "OpReturn OpFunctionEnd";
    Rewrite done = rewrite(assemble(text), {flag, "--strip-debug"});
    EXPECT_TRUE(done.ok) << done.messages;
    return done.words.size();
}

// Each call folds to one store, as long as the budget for finding that out lasts.
TEST(Legality, DebugInformationRaisesNoBudget)
{
    std::string functions =
        "%Callee = OpTypeFunction %void %uint " + repeated("%n# = OpConstant %uint @", 500) +
        "%callee = OpFunction %void None %Callee %x0 = OpFunctionParameter %uint %top = OpLabel " +
        repeated("%square# = OpIMul %uint %x# %x# %x@ = OpIAdd %uint %square# %n#", 500) +
        "OpStore %port %x500 Volatile OpReturn OpFunctionEnd ";
    std::string calls = repeated("%call# = OpFunctionCall %void %callee %n#", 500);
    std::string strings = repeated("%string# = OpString \"#\"", 10000);
    for (const char *flag : {"-O", "--legalize-hlsl"})
        EXPECT_EQ(size_after(strings, functions, calls, flag),
                  size_after("", functions, calls, flag))
            << flag;
}

// DXC passes an array of textures by loading every element.
TEST(Legality, ALongArrayOfDescriptorsIsReadInPlace)
{
    const int count = 5000;
    std::string types = "%length = OpConstant %uint " + std::to_string(count) + R"(
        %Images = OpTypeArray %Image %length %to_images = OpTypePointer UniformConstant %Images
        %to_copies = OpTypePointer Function %Images %images = OpVariable %to_images UniformConstant )" +
                        repeated("%n# = OpConstant %uint #", count);
    expect_legal(module_of(
        types,
        "%copies = OpVariable %to_copies Function " +
            repeated("%at# = OpAccessChain %to_image %images %n# %image# = OpLoad %Image %at#",
                     count) +
            "%all = OpCompositeConstruct %Images " + repeated("%image#", count) +
            R"(OpStore %copies %all %which = OpLoad %uint %port Volatile
        %element = OpAccessChain %to_copy %copies %which %chosen = OpLoad %Image %element
        %texel = OpImageFetch %uint4 %chosen %zero %x = OpCompositeExtract %uint %texel 0
        OpStore %port %x Volatile )"));
}

// In SSA form, each variable would need a phi in each loop.
TEST(Legality, ManyVariablesInADeepNestStayLinear)
{
    const int depth = 200;
    std::string nest =
        repeated("%local# = OpVariable %to_local Function", depth) + "OpBranch %loop0 " +
        repeated("%loop# = OpLabel %in# = OpLoad %uint %port Volatile\n"
                 "%more# = OpINotEqual %bool %in# %zero OpLoopMerge %done# %step# None\n"
                 "OpBranchConditional %more# %loop@ %done#",
                 depth);
    nest += "%loop" + std::to_string(depth) + " = OpLabel " +
            repeated("%old# = OpLoad %uint %local# OpStore %port %old# Volatile\n"
                     "%new# = OpLoad %uint %port Volatile OpStore %local# %new#",
                     depth);
    for (int i = depth - 1; i >= 0; i--) {
        std::string n = std::to_string(i);
        nest += "OpBranch %step" + n + " %step" + n + " = OpLabel OpBranch %loop" + n + " %done" +
                n + " = OpLabel\n";
    }
    Words input = module_of("", nest);
    Rewrite done = rewrite(input, {"--legalize-hlsl"});
    ASSERT_TRUE(done.ok) << done.messages;
    EXPECT_LT(done.words.size(), 2 * input.size());
}

TEST(Legality, OtherPassesSayWhenTypesWereMended)
{
    Words input = module_of(R"(%to_bool = OpTypePointer Function %bool
        %Setter = OpTypeFunction %void %to_bool
        %set = OpFunction %void None %Setter %flag = OpFunctionParameter %to_bool
        %start = OpLabel OpStore %flag %true OpReturn OpFunctionEnd )",
                            "%call = OpFunctionCall %void %set %port ");
    Rewrite done = rewrite(input, {"--strip-debug"});
    ASSERT_TRUE(done.ok) << done.messages;
    EXPECT_TRUE(contains(done.messages, "mended types")) << done.messages;
    EXPECT_EQ(validation_error(done.words, "vulkan1.1"), "");
}

} // namespace
