// Keeps the docs in step with the tables of passes and options.
#include "test_spv/plugin/samples.hpp"

#include <gtest/gtest.h>
#include <map>

// From the rows "| `--flag`, `--other` | status | ... |".
static std::map<std::string, std::string> documented_statuses()
{
    std::map<std::string, std::string> statuses;
    for (const std::string &line : split_lines(read_file(source_path("docs/spirv-opt.md")))) {
        if (line.compare(0, 4, "| `-") != 0)
            continue;
        size_t bar = line.find(" | ");
        std::string status = line.substr(bar + 3, line.find(" |", bar + 3) - bar - 3);
        for (const std::string &word : split_words(line.substr(1, bar)))
            statuses[word.substr(1, word.find_first_of("`=[", 1) - 1)] = status;
    }
    return statuses;
}

TEST(Docs, EachStatusOfAFlagIsTrue)
{
    Strings ours = flags_in_help(spvkiln_command({"--help"}).out) + Strings{"-h"};
    ASSERT_GT(documented_statuses().size(), 80U);
    for (const auto &[flag, status] : documented_statuses()) {
        bool is_ours = std::find(ours.begin(), ours.end(), flag) != ours.end();
        EXPECT_EQ(status, is_ours ? "works" : "refused") << flag;
        if (!is_ours) {
            EXPECT_EQ(rewrite(sample(), {flag}).messages,
                      "spirv-opt's " + flag + " is not supported");
        }
    }
}

TEST(Docs, EachFlagOfThePeerHasAStatus)
{
    auto statuses = documented_statuses();
    Strings theirs = flags_in_help(run_program({SPVKILN_PEER, "--help"}).out);
    ASSERT_GT(theirs.size(), 60U);
    for (const std::string &flag : theirs)
        EXPECT_TRUE(statuses.count(flag)) << flag;
}

TEST(Docs, EachFlagOfOursIsDescribed)
{
    std::string manual;
    for (const std::string &page : files_under(source_path("docs")))
        manual += read_file(source_path("docs/" + page));
    for (const std::string &flag : flags_in_help(spvkiln_command({"--help"}).out))
        EXPECT_TRUE(contains(manual, "`" + flag) || contains(manual, "# " + flag)) << flag;
}

// The case checks what the page's listings show.
TEST(Docs, TheWalkthroughsShaderIsItsCase)
{
    std::string source = read_file(source_path("test_spv/cases/walkthrough/shade.comp"));
    std::string shader = source.substr(source.find("#version"));
    EXPECT_TRUE(contains(read_file(source_path("docs/walkthrough.md")), shader + "```"));
}
