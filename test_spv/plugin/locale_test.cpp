// The library reads and prints floats with a point, whatever locale its host has set.
#include "test_spv/plugin/samples.hpp"

#include <clocale>
#include <gtest/gtest.h>

TEST(Locale, ADecimalCommaChangesNothing)
{
    Words module = assemble(replaced(replaced(sample_text, "OpDecorate %Data Block",
                                              "OpDecorate %Data Block\nOpDecorate %gain SpecId 0"),
                                     "%Data = ",
                                     "%float = OpTypeFloat 32\n%gain = OpSpecConstant %float 1\n"
                                     "%Data = "));
    auto run = [&](const std::string &value) {
        return rewrite(module, {"--set-spec-const-default-value=0:" + value, "--print-ir"});
    };
    Rewrite expected = run("2.25");
    EXPECT_HOLDS(expected.log, " 2.25");

    Scratch scratch;
    run_program({"localedef", "-c", "-f",
                 scratch.write("charmap", "<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\n"
                                          "END CHARMAP\n"),
                 "-i",
                 scratch.write("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\n"
                                         "grouping -1\nEND LC_NUMERIC\n"),
                 scratch.path("comma")});
    setenv("LOCPATH", scratch.path().c_str(), 1);
    bool is_set = std::setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
    if (!is_set)
        GTEST_SKIP() << "needs glibc's localedef";
    EXPECT_EQ(std::to_string(0.5), "0,500000");
    for (const char *value : {"2.25", ".225e1", "0x1.2p1"}) {
        Rewrite actual = run(value);
        EXPECT_EQ(actual.words, expected.words) << value << actual.messages;
        EXPECT_EQ(actual.log, expected.log) << value;
    }
    std::setlocale(LC_NUMERIC, "C");
}
