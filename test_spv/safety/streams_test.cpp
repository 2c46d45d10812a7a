// Hostile surroundings: a reader that goes away, little memory, and names that look like syntax.
#include "test_spv/safety/shapes.hpp"

#include <gtest/gtest.h>

namespace
{

TEST(Streams, AClosedPipeGetsAMessage)
{
    Scratch scratch;
    std::string input = scratch.write("in.spv", bytes_of(assemble(long_chain(5000))));
    Process run = run_program({"bash", "-c", R"("$0" "$1" -o - | true; exit "${PIPESTATUS[0]}")",
                               build_path("spvkiln"), input});
    EXPECT_EQ(run.status, 1);
    EXPECT_TRUE(contains(run.err, "Broken pipe")) << run.err;
}

// With little more memory than our own code needs, SPIRV-Tools throws.
TEST(Streams, ALackOfMemoryInTheValidatorGetsAMessage)
{
#ifdef SPVKILN_SANITIZED
    GTEST_SKIP() << "sanitizers reserve more memory than the cap";
#endif
    std::string module = bytes_of(assemble(shader("", repeat(100000, "%v# = OpNot %uint %x\n"))));
    auto run_within = [&](size_t mebibytes, const char *flag) {
        std::string cap = "--data=" + std::to_string(mebibytes << 20);
        return run_program({"prlimit", cap, build_path("spvkiln"), "-", flag}, module);
    };
    size_t enough = 8;
    while (enough < 256 && run_within(enough, "--stats").status != 0)
        enough += 8;
    Process run = run_within(enough + 8, "--validate");
    EXPECT_EQ(run.status, 1);
    EXPECT_TRUE(contains(run.err, "error: out of memory")) << run.err;
}

// A shader whose %x has a name with a quote, a newline, an escape character and an accent.
Words with_odd_name(const std::string &body)
{
    std::string source = shader("", body);
    source.insert(source.find("OpDecorate"), "OpName %x \"a\\\"\nerror: \x1b[2J é\"\n");
    return assemble(source);
}

TEST(Names, StayOnOneLineOfAMessage)
{
    std::string messages = rewrite(with_odd_name("%y = OpLoad %uint %x"), {}).messages;
    EXPECT_TRUE(contains(messages, "é")) << messages;
    EXPECT_EQ(split_lines(messages).size(), 1U) << messages;
    EXPECT_FALSE(contains(messages, "\x1b"));
}

TEST(Names, AreQuotedInThePrintedGraph)
{
    std::string log = rewrite(with_odd_name(""), {"--print-ir"}).log;
    EXPECT_TRUE(contains(log, R"("a\"\)") && contains(log, "[2J é\"")) << log;
    EXPECT_FALSE(contains(log, "\nerror") || contains(log, "\x1b"));
}

} // namespace
