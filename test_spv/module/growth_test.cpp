// Shapes on which a legalization could do work for each pair of instructions. Each is so long that
// only such work reaches the cap on CPU time.
#include "test_spv/support/repeated.hpp"
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

namespace
{

Words shader(const std::string &decorations, const std::string &globals, const std::string &code)
{
    return assemble(R"(OpCapability Shader OpCapability VariablePointers
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1 )" +
                    decorations + R"(
        %void = OpTypeVoid %Main = OpTypeFunction %void %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0 %one = OpConstant %uint 1
        %to_shared = OpTypePointer Workgroup %uint %to_local = OpTypePointer Function %uint
        %shared = OpVariable %to_shared Workgroup )" +
                    globals + " %main = OpFunction %void None %Main %entry = OpLabel " + code +
                    " OpReturn OpFunctionEnd");
}

Process run_capped(const Words &module, const std::string &flag)
{
    return run_program({"sh", "-c", "ulimit -t 20 && exec \"$@\"", "sh", build_path("spvkiln"),
                        flag, "-", "-o", "-"},
                       bytes_of(module));
}

void expect_done(const Words &module, const Strings &passes)
{
    for (const std::string &flag : passes) {
        Process run = run_capped(module, flag);
        EXPECT_EQ(run.status, 0) << flag << ": " << run.err;
    }
}

TEST(Growth, RunOfPointerCopies)
{
    expect_done(shader("", R"(%Set = OpTypeFunction %void %to_shared
        %set = OpFunction %void None %Set %cell = OpFunctionParameter %to_shared
        %start = OpLabel OpStore %cell %one OpReturn OpFunctionEnd)",
                       "%p0 = OpCopyObject %to_shared %shared " +
                           repeated("%p@ = OpCopyObject %to_shared %p# "
                                    "%call# = OpFunctionCall %void %set %p@",
                                    150000)),
                {"--module-vars-to-params", "--pack-workgroup-vars"});
}

TEST(Growth, RunOfPointerSteps)
{
    expect_done(shader("", "",
                       "%p0 = OpCopyObject %to_shared %shared " +
                           repeated("%copy# = OpCopyObject %to_shared %p# "
                                    "%p@ = OpPtrAccessChain %to_shared %copy# %one",
                                    150000)),
                {"--module-vars-to-params"});
}

TEST(Growth, RunOfImageCopies)
{
    expect_done(shader("OpDecorate %video DescriptorSet 0 OpDecorate %video Binding 0",
                       R"(%float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4
        %corner = OpConstantNull %vec4 %level = OpConstantNull %float
        %Image = OpTypeImage %float 2D 0 0 0 1 Unknown %Pair = OpTypeSampledImage %Image
        %to_pair = OpTypePointer UniformConstant %Pair
        %video = OpVariable %to_pair UniformConstant)",
                       "%pair0 = OpLoad %Pair %video " +
                           repeated("%pair@ = OpCopyObject %Pair %pair# %color# = "
                                    "OpImageSampleExplicitLod %vec4 %pair@ %corner Lod %level",
                                    150000)),
                {"--lower-external-textures=0:0", "--split-combined-image-sampler"});
}

TEST(Growth, ManyDescriptorAccessesInOneBlock)
{
    Words module = shader(R"(OpDecorate %Cell Block OpMemberDecorate %Cell 0 Offset 0
        OpDecorate %cells DescriptorSet 0 OpDecorate %cells Binding 0)",
                          R"(%two = OpConstant %uint 2 %Cell = OpTypeStruct %uint
        %Row = OpTypeArray %Cell %two %Grid = OpTypeArray %Row %two
        %to_grid = OpTypePointer StorageBuffer %Grid %to_uint = OpTypePointer StorageBuffer %uint
        %cells = OpVariable %to_grid StorageBuffer)",
                          "%i0 = OpLoad %uint %shared " +
                              repeated("%p# = OpAccessChain %to_uint %cells %i# %one %zero "
                                       "%i@ = OpLoad %uint %p#",
                                       100000));
    expect_done(module,
                {"--replace-desc-array-access-using-var-index", "--legalize-multidim-array"});
}

TEST(Growth, ManyVariablesAtOneBinding)
{
    expect_done(
        shader(repeated("OpDecorate %map# DescriptorSet 0 OpDecorate %map# Binding 0", 60000),
               R"(%Image = OpTypeImage %uint 2D 0 0 0 1 Unknown
        %to_image = OpTypePointer UniformConstant %Image )" +
                   repeated("%map# = OpVariable %to_image UniformConstant", 60000),
               repeated("%image# = OpLoad %Image %map#", 60000)),
        {"--resolve-binding-conflicts", "--convert-to-sampled-image=0:0"});
}

TEST(Growth, RunOfFloatCopies)
{
    expect_done(
        shader("OpDecorate %x0 RelaxedPrecision",
               "%float = OpTypeFloat 32 %half_way = OpConstant %float 0.5",
               "%x0 = OpFNegate %float %half_way " + repeated("%x@ = OpCopyObject %float %x# "
                                                              "%sum# = OpFAdd %float %x@ %x0",
                                                              150000)),
        {"--convert-relaxed-to-half"});
}

TEST(Growth, RunOfVolatilePointers)
{
    expect_done(shader("OpDecorate %shared Volatile", "",
                       "%p0 = OpCopyObject %to_shared %shared " +
                           repeated("%p@ = OpCopyObject %to_shared %p# OpStore %p@ %one", 150000)),
                {"--upgrade-memory-model"});
}

TEST(Growth, ManyPhisBehindManyLocals)
{
    expect_done(shader("", "",
                       repeated("%local# = OpVariable %to_local Function", 150000) +
                           "OpBranch %next %next = OpLabel " +
                           repeated("%phi# = OpPhi %to_shared %shared %entry", 150000)),
                {"--pack-workgroup-vars"});
}

TEST(Growth, ManyLoopsInOneBlock)
{
    expect_done(shader(R"(OpDecorate %Long ArrayStride 16 OpDecorate %Buffer Block
        OpMemberDecorate %Buffer 0 Offset 0
        OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0)",
                       R"(%length = OpConstant %uint 20 %Long = OpTypeArray %uint %length
        %Buffer = OpTypeStruct %Long %to_Buffer = OpTypePointer StorageBuffer %Buffer
        %buffer = OpVariable %to_Buffer StorageBuffer)",
                       repeated("%all# = OpLoad %Buffer %buffer", 50000) +
                           repeated("OpStore %shared %one", 200000)),
                {"--pad-array-elements"});
}

TEST(Growth, ManyAccessesToVaryings)
{
    Words module = assemble(R"(OpCapability Shader OpCapability Geometry
        OpMemoryModel Logical GLSL450 OpEntryPoint Geometry %main "main" %in %out
        OpDecorate %in Location 0 OpDecorate %out Location 0
        %void = OpTypeVoid %Main = OpTypeFunction %void %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0 %length = OpConstant %uint 30
        %Row = OpTypeArray %uint %length %Rows = OpTypeArray %Row %length
        %to_Rows = OpTypePointer Input %Rows %to_Row = OpTypePointer Output %Row
        %to_in = OpTypePointer Input %uint %to_out = OpTypePointer Output %uint
        %in = OpVariable %to_Rows Input %out = OpVariable %to_Row Output
        %main = OpFunction %void None %Main %entry = OpLabel
        %p0 = OpAccessChain %to_out %out %zero )" +
                            repeated("%from# = OpAccessChain %to_in %in %zero %zero "
                                     "%value# = OpLoad %uint %from# "
                                     "%p@ = OpCopyObject %to_out %p# OpStore %p@ %value#",
                                     100000) +
                            " OpReturn OpFunctionEnd");
    expect_done(module,
                {"--analyze-live-input", "--eliminate-dead-output-stores=locations:;builtins:",
                 "--eliminate-dead-input-components=any-stage",
                 "--eliminate-dead-output-components", "--interface-variable-scalar-replacement"});
}

// These copies come to 400,000 instructions. 20,000 more of any real kind would pay for them.
TEST(Growth, DebugInstructionsDoNotCountTowardsABudget)
{
    std::string entries = repeated("OpEntryPoint GLCompute %main \"entry#\"", 400);
    std::string strings = repeated("%file# = OpString \"#\"", 20000);
    Words module = assemble("OpCapability Shader OpMemoryModel Logical GLSL450 " + entries +
                            " OpExecutionMode %main LocalSize 1 1 1 " + strings + R"(
        %void = OpTypeVoid %Main = OpTypeFunction %void %uint = OpTypeInt 32 0
        %one = OpConstant %uint 1 %to_shared = OpTypePointer Workgroup %uint
        %shared = OpVariable %to_shared Workgroup
        %main = OpFunction %void None %Main %entry = OpLabel )" +
                            repeated("OpStore %shared %one", 1000) + " OpReturn OpFunctionEnd");
    Process run = run_capped(module, "--zero-init-workgroup-memory");
    EXPECT_TRUE(contains(run.err, "would grow over 16-fold")) << run.err;
}

TEST(Growth, CopiesOfAFunctionHaveABudget)
{
    std::string entries = repeated("OpEntryPoint GLCompute %main \"entry#\"", 1000);
    Process run = run_capped(shader(entries, "", repeated("OpStore %shared %one", 1000)),
                             "--zero-init-workgroup-memory");
    EXPECT_TRUE(contains(run.err, "would grow over 16-fold")) << run.err;
}

TEST(Growth, APackedStructHasALimit)
{
    Process run = run_capped(shader("", repeated("%cell# = OpVariable %to_shared Workgroup", 16384),
                                    repeated("OpStore %cell# %one", 16384)),
                             "--pack-workgroup-vars");
    EXPECT_TRUE(contains(run.err, "a struct holds at most 16383")) << run.err;
}

} // namespace
