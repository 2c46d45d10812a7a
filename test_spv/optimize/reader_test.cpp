// Modules that the reader refuses. Each message must give the place and the cause.
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>
#include <spirv/unified1/spirv.h>

namespace
{

constexpr size_t VERSION_WORD = 1, BOUND_WORD = 3, HEADER_WORDS = 5;

const std::string shader = R"(OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "file"
OpMemberName %Pair 1 "second"
%void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0
%Pair = OpTypeStruct %uint %uint %to_uint = OpTypePointer Function %uint
%true = OpConstantTrue %bool %one = OpConstant %uint 1
%Main = OpTypeFunction %void %Unary = OpTypeFunction %uint %uint
%helper = OpFunction %uint None %Unary %given = OpFunctionParameter %uint
%start = OpLabel OpReturnValue %given OpFunctionEnd
%main = OpFunction %void None %Main
%entry = OpLabel
OpLine %file 1 1
%called = OpFunctionCall %uint %helper %one
OpSelectionMerge %merge None OpBranchConditional %true %then %merge
%then = OpLabel %least = OpExtInst %uint %glsl UMin %called %one OpBranch %merge
%merge = OpLabel %chosen = OpPhi %uint %least %then %one %entry
OpReturn OpFunctionEnd
)";

void expect_refusal(const Words &module, const std::string &cause)
{
    Rewrite result = rewrite(module, {});
    EXPECT_FALSE(result.ok) << cause;
    EXPECT_TRUE(contains(result.messages, "word ") && contains(result.messages, cause))
        << "no '" << cause << "' in " << result.messages;
}

struct Edit {
    std::string from, to, cause;
};

void expect_refusals(const std::vector<Edit> &edits)
{
    for (const Edit &edit : edits) {
        SCOPED_TRACE(edit.from + " => " + edit.to);
        std::string text = shader;
        Words module = assemble(text.replace(text.find(edit.from), edit.from.size(), edit.to));
        expect_refusal(module, edit.cause);
        EXPECT_TRUE(tools_are_old() || !validation_error(module).empty());
    }
}

size_t find_instruction(const Words &module, SpvOp opcode)
{
    size_t at = HEADER_WORDS;
    while ((module.at(at) & SpvOpCodeMask) != opcode)
        at += module[at] >> SpvWordCountShift;
    return at;
}

Words with_word(Words module, size_t at, uint32_t word)
{
    module.at(at) = word;
    return module;
}

TEST(Reader, TakesTheUneditedShader)
{
    EXPECT_TRUE(rewrite(assemble(shader), {}).ok);
    EXPECT_EQ(validation_error(assemble(shader)), "");
}

TEST(Reader, RefusesDamagedWords)
{
    Words good = assemble(shader);
    size_t string = find_instruction(good, SpvOpString);
    size_t type = find_instruction(good, SpvOpTypeBool);
    expect_refusal(with_word(good, VERSION_WORD, 0x20000), "not a SPIR-V version");
    expect_refusal(with_word(good, BOUND_WORD, 0), "the id bound is 0");
    expect_refusal(with_word(good, BOUND_WORD, 4), "outside the module's range");
    expect_refusal(with_word(good, type, SpvOpTypeBool), "a word count of 0");
    expect_refusal(with_word(good, type, 0xFFFF0000 | SpvOpTypeBool), "cut short");
    expect_refusal(with_word(good, type + 1, good[string + 1]), "is already a");
    expect_refusal(with_word(good, string + 3, 0x41414141), "a string has no end");
}

TEST(Reader, RefusesEveryTruncation)
{
    for (Words module = assemble(shader); !module.empty();) {
        module.pop_back();
        Rewrite result = rewrite(module, {"-O"});
        EXPECT_FALSE(result.ok || result.messages.empty()) << module.size();
    }
}

TEST(Reader, NeedsNoMemoryForUnusedIds)
{
    Words good = assemble(shader);
    EXPECT_EQ(rewrite(with_word(good, BOUND_WORD, UINT32_MAX), {}).words, rewrite(good, {}).words);
}

// clang-format off
TEST(Reader, RefusesWrongIds)
{
    expect_refusals({
        {"%helper %one", "%helper %missing", "is not defined"},
        {"OpMemberName %Pair 1", "OpName %missing", "is not defined"},
        {"OpMemberName %Pair 1", "OpMemberName %Pair 2", "has no member 2"},
        {"OpPhi %uint", "OpPhi %one", "is not a type"},
        {"OpFunctionCall %uint %helper", "OpFunctionCall %uint %one", "is not a function"},
        {"GLCompute %main", "GLCompute %one", "is not a function with a body"},
        {"\"main\"", "\"main\" %one", "is not a global variable"},
        {"OpLine %file", "OpLine %one", "not an OpString"},
        {"OpBranch %merge", "OpBranch %start", "not a label of this function"},
        {"OpBranch %merge", "OpBranch %missing", "a label that the function does not define"},
    });
}

TEST(Reader, RefusesMisplacedInstructions)
{
    expect_refusals({
        {"OpMemoryModel Logical GLSL450", "", "without an OpMemoryModel"},
        {"OpEntryPoint GLCompute %main \"main\"", "", "no entry point"},
        {"%Main =", "OpName %one \"one\" %Main =", "must come before the types"},
        {"%Main =", "%sum = OpIAdd %uint %one %one %Main =", "outside a function"},
        {"%main =", "%two = OpConstant %uint 2 %main =", "must come before the functions"},
        {"%called =", "%two = OpConstant %uint 2 %called =", "inside a function"},
        {"%least =", "%late = OpVariable %to_uint Function %least =", "in its first block"},
        {"%chosen =", "%copy = OpCopyObject %uint %one %chosen =", "must open its block"},
        {"OpReturn OpFunctionEnd", "OpFunctionEnd", "no terminator"},
        {"OpReturn OpFunctionEnd", "%l = OpCopyObject %void %entry OpReturn OpFunctionEnd", "cannot be an operand here"},
        {"OpReturn OpFunctionEnd", "OpReturn OpReturn OpFunctionEnd", "outside any block"},
        {"%merge None", "%merge None OpNop", "must be followed by a branch"},
    });
}

TEST(Reader, RefusesMismatchedPhisAndFunctions)
{
    expect_refusals({
        {"%then %one %entry", "%then", "no value for the predecessor"},
        {"%then %one %entry", "%then %one %entry %one %merge", "not a predecessor"},
        {"OpFunction %uint None", "OpFunction %bool None", "does not return its result type"},
        {"OpFunctionParameter %uint", "OpFunctionParameter %bool", "no such parameter"},
        {"OpBranch %merge", "OpSelectionMerge %merge None OpSwitch %one %merge", "same merge block"},
    });
}
// clang-format on

} // namespace
