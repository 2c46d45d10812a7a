// The --preserve options hold under every pass, and under the optimizer before and after it.
#include "test_spv/optimize/flags.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace
{

// Freezing specialization constants is what that pass is for.
const std::string freezing_pass = "--freeze-spec-const";
// And this one gives a binding to both an image and a sampler.
const std::string splitting_pass = "--split-combined-image-sampler";

// The values of one decoration. A Location counts only on a variable that the entry point lists.
Strings values_of(const std::string &decoration, const Words &module)
{
    Strings values;
    std::string interface;
    for (const std::string &line : split_lines(disassemble(module))) {
        Strings words = split_words(line);
        if (contains(line, "OpEntryPoint"))
            interface = line + " ";
        if (words.size() == 4 && words[0] == "OpDecorate" && words[2] == decoration &&
            (decoration != "Location" || contains(interface, words[1] + " ")))
            values.push_back(words[3]);
    }
    std::sort(values.begin(), values.end());
    return values;
}

void expect_kept(const std::string &option, const std::string &decoration, const Strings &values)
{
    Strings passes = flags_under("Optimization") + flags_under("Specialization") +
                     flags_under("Legalization") + flags_under("Safety") + flags_under("Module");
    for (const std::string env : {"vulkan1.1", "vulkan1.2"}) {
        Words input = compile_file(source_path("test_spv/optimize/unused.frag"), env);
        ASSERT_NE(values_of(decoration, rewrite(input, {"-O"}).words), values);
        for (const std::string &pass : passes) {
            if (pass == freezing_pass && decoration == "SpecId")
                continue;
            for (const Strings &flags : {Strings{pass}, Strings{"-O", pass, "-Os"}}) {
                SCOPED_TRACE(env + " " + testing::PrintToString(flags));
                Rewrite done = rewrite(input, flags + Strings{option});
                ASSERT_TRUE(done.ok) << done.messages;
                EXPECT_EQ(validation_error(done.words, env), "");
                Strings found = values_of(decoration, done.words);
                if (pass == splitting_pass && decoration == "Binding")
                    found.erase(std::unique(found.begin(), found.end()), found.end());
                EXPECT_EQ(found, values);
            }
        }
    }
}

TEST(Preserve, Bindings)
{
    expect_kept("--preserve-bindings", "Binding", {"3", "4", "5", "6", "7"});
}

TEST(Preserve, Interface)
{
    expect_kept("--preserve-interface", "Location", {"0", "0", "1", "1", "2"});
}

TEST(Preserve, SpecializationConstants)
{
    expect_kept("--preserve-spec-constants", "SpecId", {"8", "9"});
}

} // namespace
