// Modules that the tests of the ways in share.
#pragma once

#include "test_spv/support/spirv.hpp"

#include <cstdlib>

// It adds 5 to a word of binding 0 through a local, and never uses binding 3.
inline const std::string sample_text = R"(; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %local "local"
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
OpDecorate %unused DescriptorSet 1
OpDecorate %unused Binding 3
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%five = OpConstant %uint 5
%Data = OpTypeStruct %uint
%DataPointer = OpTypePointer StorageBuffer %Data
%WordPointer = OpTypePointer StorageBuffer %uint
%LocalPointer = OpTypePointer Function %uint
%data = OpVariable %DataPointer StorageBuffer
%unused = OpVariable %DataPointer StorageBuffer
%main = OpFunction %void None %function
%entry = OpLabel
%local = OpVariable %LocalPointer Function
%word = OpAccessChain %WordPointer %data %zero
%old = OpLoad %uint %word
OpStore %local %old
%again = OpLoad %uint %local
%sum = OpIAdd %uint %again %five
OpStore %word %sum
OpReturn
OpFunctionEnd
)";

inline Words sample()
{
    return assemble(sample_text);
}

inline std::string replaced(std::string text, const std::string &old, const std::string &fresh)
{
    return text.replace(text.find(old), old.size(), fresh);
}

// scripts/cross names a folder whose `spvkiln` starts the Windows command under Wine.
inline bool drives_windows()
{
    return std::getenv("SPVKILN_TEST_WINDOWS");
}

#define SKIP_ON_WINDOWS(reason) \
    if (drives_windows()) \
    GTEST_SKIP() << "on Windows: " reason

inline std::string command_path(const std::string &name = "spvkiln")
{
    const char *folder = std::getenv("SPVKILN_TEST_WINDOWS");
    return folder ? folder + ("/" + name) : build_path(name);
}

inline Process spvkiln_command(const Strings &arguments, const std::string &input = "")
{
    return run_program(Strings{command_path()} + arguments, input);
}

#define EXPECT_HOLDS(text, part) \
    EXPECT_TRUE(contains(text, part)) << "no '" << (part) << "' in " << (text)
