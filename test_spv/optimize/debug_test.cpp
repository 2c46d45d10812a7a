// Debug information survives the optimizer and never changes the code: a test for each example and
// for each of the optimizer's GLSL cases.
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

namespace
{

const Strings folders = {
    "examples/glsl",         "examples/hlsl",           "test_spv/cases/inline",
    "test_spv/cases/memory", "test_spv/cases/promote",  "test_spv/cases/optimize",
    "test_spv/cases/sweep",  "test_spv/cases/simplify", "test_spv/cases/tidy",
    "test_spv/cases/unroll", "test_spv/cases/ranges",   "test_spv/cases/code-sink",
};
const Strings strip = {"--strip-debug"};

Strings sources()
{
    Strings paths;
    for (const std::string &folder : folders) {
        for (const std::string &file : files_under(source_path(folder))) {
            if (!contains(file, "/") && !contains(file, ".spvasm"))
                paths.push_back(folder + "/" + file);
        }
    }
    return paths;
}

std::string env_of(const std::string &path)
{
    Strings words = split_words(read_file(path));
    auto key = std::find(words.begin(), words.end(), "env:");
    return key == words.end() ? "vulkan1.1" : key[1];
}

// The functions, with ids numbered as they appear. Scalar types and constants keep their names.
std::string code_of(const Words &module, const Strings &flags)
{
    Rewrite done = rewrite(module, flags);
    if (!done.ok)
        return done.messages;
    std::string text = disassemble(done.words), code;
    std::map<std::string, size_t> numbers;
    for (const std::string &line : split_lines(text.substr(text.find("= OpFunction ")))) {
        for (const std::string &word : split_words(line)) {
            bool is_arbitrary = word[0] == '%' && (isdigit(word[1]) || word[1] == '_');
            code += is_arbitrary
                        ? "%" + std::to_string(numbers.emplace(word, numbers.size()).first->second)
                        : word;
            code += " ";
        }
        code += "\n";
    }
    return code;
}

// With debug information glslang declares variables in another order, and the phis follow suit.
Strings without_order(const std::string &code)
{
    Strings lines;
    for (const std::string &line : split_lines(code)) {
        lines.emplace_back();
        for (const std::string &word : split_words(line))
            lines.back() += word[0] == '%' && isdigit(word[1]) ? "% " : word + " ";
    }
    std::sort(lines.begin(), lines.end());
    return lines;
}

class DebugInfo : public testing::TestWithParam<std::string>
{
  protected:
    std::string path = source_path(GetParam());
    std::string env = env_of(path);

    // Gives the code of the module that glslang makes with `option`, optimized for speed.
    std::string check(const std::string &option, const std::string &trace)
    {
        SCOPED_TRACE(option);
        Words input = compile_file(path, env, {option});
        bool is_valid = validation_error(input, env).empty(); // glslang's HLSL is not yet legal
        Strings legalize = contains(path, ".hlsl") ? Strings{"--legalize-hlsl"} : Strings{};
        std::string code;
        for (const std::string level : {"-Os", "-O"}) {
            Strings flags = legalize + Strings{level};
            Rewrite done = rewrite(input, flags);
            EXPECT_TRUE(done.ok && contains(disassemble(done.words), trace)) << done.messages;
            if (done.ok && is_valid) {
                EXPECT_EQ(validation_error(done.words, env), "") << level;
            }
            code = code_of(input, flags + strip);
            EXPECT_EQ(code, code_of(input, strip + flags)) << level;
        }
        return code;
    }
};

TEST_P(DebugInfo, NeverChangesTheCode)
{
    if (tools_are_old())
        GTEST_SKIP() << "this older glslang writes invalid debug information";
    std::string plain = check("-g0", "OpFunction");
    EXPECT_EQ(check("-g", "OpLine"), plain);
    EXPECT_EQ(without_order(check("-gVS", "DebugScope")), without_order(plain));
}

INSTANTIATE_TEST_SUITE_P(Sources, DebugInfo, testing::ValuesIn(sources()), [](const auto &source) {
    std::string name = source.param.substr(source.param.rfind('/') + 1);
    std::replace_if(
        name.begin(), name.end(), [](char c) { return !isalnum(c); }, '_');
    return name;
});

} // namespace
