// The spvkiln command on one module.
#include "test_spv/plugin/samples.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

class Command : public testing::Test
{
  protected:
    Scratch scratch;
    std::string in = scratch.write("in.spv", bytes_of(sample()));
    std::string out = scratch.write("out.spv", "old");
    std::string optimized = bytes_of(rewrite(sample(), {"-O"}).words);

    void expect_failure(const Process &run, const std::string &message) const
    {
        EXPECT_EQ(run.status, 1);
        EXPECT_HOLDS(run.err, message);
        EXPECT_EQ(split_lines(run.err).size(), 1U) << run.err;
        EXPECT_EQ(read_file(out), "old");
        EXPECT_EQ(files_under(scratch.path()), (Strings{"in.spv", "out.spv"}));
    }
};

TEST_F(Command, WritesFilesAndPipesInSilence)
{
    Process run = spvkiln_command({in, "-O", "-o", out});
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.out + run.err, "");
    EXPECT_EQ(read_file(out), optimized);
    EXPECT_EQ(spvkiln_command({"-O", "-", "-o", "-"}, read_file(in)).out, optimized);
    EXPECT_EQ(spvkiln_command({"-O", "-o", "-"}, read_file(in)).out, optimized);
}

TEST_F(Command, ReplacesItsInputThroughALinkAndKeepsTheMode)
{
    std::string link = scratch.path("link.spv");
    ASSERT_EQ(symlink("in.spv", link.c_str()) + chmod(in.c_str(), 0640), 0);
    EXPECT_EQ(spvkiln_command({"-O", link, "-o", link}).status, 0);
    EXPECT_EQ(read_file(in), optimized);
    struct stat status = {};
    stat(in.c_str(), &status);
    EXPECT_EQ(status.st_mode & 0777, 0640U);
}

TEST_F(Command, AnArgumentMayBeTheNextWord)
{
    Process run = spvkiln_command(
        {"--switch-descriptorset", "0:2", "--target-env", "vulkan1.1", in, "-o", "-"});
    EXPECT_EQ(words_of(run.out), rewrite(sample(), {"--switch-descriptorset=0:2"}).words);
}

TEST_F(Command, BadUsageChangesNothing)
{
    expect_failure(spvkiln_command({}), "no input");
    expect_failure(spvkiln_command({in}), "no output");
    expect_failure(spvkiln_command({in, "-o"}), "-o needs an argument");
    expect_failure(spvkiln_command({in, "-o", "-", "-o", out}), "-o is given twice");
    expect_failure(spvkiln_command({in, in, "-o", out}), "several need --out-dir");
    expect_failure(spvkiln_command({in, "-o", out, "--bake"}), "unknown flag '--bake'");
    expect_failure(spvkiln_command({in, "-o", out, "--stat"}), "did you mean --stats?");
    expect_failure(spvkiln_command({in, "-o", out, "--format=c:a b"}), "not 'c:a b'");
    expect_failure(spvkiln_command({in, "-o", out, "--report", out}), "both");
    expect_failure(spvkiln_command({scratch.path(), "-o", out}), "need --out-dir");
}

TEST_F(Command, BadInputNamesTheFileAndChangesNothing)
{
    std::string report = "--report=" + scratch.path("report.json");
    expect_failure(spvkiln_command({scratch.path("no\nne"), "-o", out}),
                   "no\\x0ane: error: cannot read");
    write_file(in, read_file(in).substr(0, 100));
    expect_failure(spvkiln_command({in, "-o", out, report}), "spvkiln: " + in + ": error: word ");
    expect_failure(spvkiln_command({in, "-o", in}), "error: word ");
    EXPECT_EQ(read_file(in).size(), 100U);
}

TEST_F(Command, AFailedWriteChangesNothing)
{
    std::string report = "--report=" + scratch.path("report.json");
    expect_failure(spvkiln_command({in, "-o", "/dev/full", report}), "cannot write: No space");
    expect_failure(spvkiln_command({in, "-o", out, "--report=" + scratch.path("no/where")}),
                   "cannot write");
    Strings limited = {"prlimit", "--fsize=200", build_path("spvkiln"), in, "-o", out};
    expect_failure(run_program(limited), "File too large");
}

TEST_F(Command, TheOutputsNameChoosesItsForm)
{
    spvkiln_command({"-O", in, "-o", scratch.path("a.spvasm")});
    EXPECT_EQ(read_file(scratch.path("a.spvasm")), disassemble(words_of(optimized)));
    spvkiln_command({"-O", in, "--format=binary", "-o", scratch.path("a.spvasm")});
    EXPECT_EQ(read_file(scratch.path("a.spvasm")), optimized);

    std::string odd = scratch.path("2 \"odd\"\n*.frag.h");
    spvkiln_command({in, "-o", odd});
    EXPECT_HOLDS(read_file(odd),
                 "static const uint32_t shader_2__odd____frag_spv[] = {\n    0x07230203,");
    EXPECT_HOLDS(spvkiln_command({in, "--format=c:blur", "-o", "-"}).out, "uint32_t blur[]");
}

TEST_F(Command, InspectsWithoutAnOutput)
{
    std::string sizes = std::to_string(read_file(in).size()) + " -> " +
                        std::to_string(optimized.size()) + " bytes (-";
    EXPECT_HOLDS(spvkiln_command({"-O", "--stats", in}).err, in + ": " + sizes);
    EXPECT_HOLDS(spvkiln_command({"--print-ir", in}).out, "Block");
    EXPECT_EQ(spvkiln_command({"-O", "--report=-", in}).out, rewrite(sample(), {"-O"}).report);
}

TEST_F(Command, HelpAndVersion)
{
    EXPECT_HOLDS(spvkiln_command({"-h"}).out, "--array-length-from-uniform[=");
    EXPECT_HOLDS(spvkiln_command({"--version"}).out, "spvkiln 0.");
}

TEST_F(Command, BinariesNeedNoBridge)
{
    std::string alone = scratch.write("bin/spvkiln", read_file(build_path("spvkiln")));
    chmod(alone.c_str(), 0700);
    EXPECT_EQ(run_program({alone, "-O", in, "-o", "-"}).out, optimized);
    EXPECT_HOLDS(run_program({alone, "--validate", in}).err, "needs the bridge to SPIRV-Tools");
}
