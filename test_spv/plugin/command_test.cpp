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

    Process in_shell(const std::string &line) const
    {
        return run_program(
            {"env", "-C", scratch.path(), "sh", "-c", "PATH=$0:$PATH; " + line, command_path("")});
    }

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
    SKIP_ON_WINDOWS("Wine shows neither links nor modes");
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
    SKIP_ON_WINDOWS("there is no /dev/full, and no limit on a file's size");
    std::string report = "--report=" + scratch.path("report.json");
    expect_failure(spvkiln_command({in, "-o", "/dev/full", report}), "cannot write: No space");
    expect_failure(spvkiln_command({in, "-o", out, "--report=" + scratch.path("no/where")}),
                   "cannot write");
    Strings limited = {"prlimit", "--fsize=200", command_path(), in, "-o", out};
    expect_failure(run_program(limited), "File too large");
}

TEST_F(Command, TheReportReplacesNoModule)
{
    expect_failure(spvkiln_command({"--report", out, in}), "this is a module's name");
    std::string standard_output = drives_windows() ? "-" : "/dev/stdout";
    expect_failure(spvkiln_command({in, "-o", "-", "--report", standard_output}),
                   "both the report and");
    expect_failure(
        spvkiln_command({in, "-o", scratch.path("new"), "--report", scratch.path("./new")}),
        "both the report and");
    Scratch other;
    std::string link = other.path("link");
    ASSERT_EQ(symlink(in.c_str(), link.c_str()), 0);
    expect_failure(spvkiln_command({in, "-o", out, "--report", link}), "would replace the input");
    EXPECT_EQ(spvkiln_command({"-", "--report=-"}, read_file(in)).status, 0);
}

TEST_F(Command, AReadOnlyOutputIsKept)
{
    ASSERT_EQ(chmod(out.c_str(), 0444), 0);
    Strings mortal =
        geteuid() ? Strings{"env"} : Strings{"setpriv", "--bounding-set=-dac_override"};
    if (run_program(mortal + Strings{"test", "!", "-w", out}).status != 0)
        GTEST_SKIP() << "root cannot give up its right to write any file";
    expect_failure(run_program(mortal + Strings{command_path(), in, "-o", out}),
                   "cannot write: Permission denied");
}

TEST_F(Command, ALinkToNothingGetsAWholeFileOrNone)
{
    SKIP_ON_WINDOWS("Wine shows neither links nor modes");
    Scratch other;
    std::string link = other.path("link");
    ASSERT_EQ(symlink("-", link.c_str()), 0);
    Strings command = {"-C", other.path(), command_path(), "-O", in, "-o", "link"};
    expect_failure(run_program(Strings{"prlimit", "--fsize=200", "env"} + command), "too large");
    EXPECT_FALSE(file_exists(other.path("-")));
    EXPECT_EQ(run_program(Strings{"env"} + command).status, 0);
    EXPECT_EQ(read_file(other.path("-")), optimized);

    ASSERT_EQ(symlink("loop", other.path("loop").c_str()), 0);
    expect_failure(spvkiln_command({in, "-o", other.path("loop")}), "levels of symbolic links");
}

TEST_F(Command, AnOpenStreamIsWrittenWhereItStands)
{
    SKIP_ON_WINDOWS("there is no /dev/stdout");
    for (const char *name : {"/dev/stdout", "/dev/fd/1"}) {
        in_shell(std::string("{ printf '<'; spvkiln -O in.spv -o ") + name +
                 "; printf '>'; } > out.spv");
        EXPECT_EQ(read_file(out), "<" + optimized + ">") << name;
    }
}

TEST_F(Command, NoFileTakesThePlaceOfAClosedStream)
{
    expect_failure(in_shell("spvkiln in.spv -o - --report report.json >&-"),
                   "<stdout>: error: cannot write");
    in_shell("spvkiln --out-dir . absent.spv --report report.json 2>&-");
    EXPECT_EQ(read_file(scratch.path("report.json")).substr(0, 11), "{\"modules\":");
}

TEST_F(Command, TheOutputsNameChoosesAssembly)
{
    SKIP_ON_WINDOWS("this build has no SPIRV-Tools");
    spvkiln_command({"-O", in, "-o", scratch.path("a.spvasm")});
    EXPECT_EQ(read_file(scratch.path("a.spvasm")), disassemble(words_of(optimized)));
    spvkiln_command({"-O", in, "--format=binary", "-o", scratch.path("a.spvasm")});
    EXPECT_EQ(read_file(scratch.path("a.spvasm")), optimized);
}

TEST_F(Command, TheOutputsNameChoosesAnArray)
{
    std::string odd = scratch.path(drives_windows() ? "2 'odd' +.frag.h" : "2 \"odd\"\n*.frag.h");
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
    EXPECT_HOLDS(spvkiln_command({"--time-report", in}).out, "us  verify");
    EXPECT_EQ(spvkiln_command({"-O", "--report=-", in}).out, rewrite(sample(), {"-O"}).report);
}

TEST_F(Command, InspectsWithSpirvTools)
{
    SKIP_ON_WINDOWS("this build has no SPIRV-Tools");
    EXPECT_HOLDS(spvkiln_command({"--print-all", in}).out, "OpIAdd");
    std::string config = "-Oconfig=" + scratch.write("flags", "--validate-after-all -O");
    EXPECT_EQ(spvkiln_command({config, in}).status, 0);
}

TEST_F(Command, HelpAndVersion)
{
    EXPECT_HOLDS(spvkiln_command({"-h"}).out, "--array-length-from-uniform[=");
    EXPECT_HOLDS(spvkiln_command({"--version"}).out, "spvkiln 0.");
}

TEST_F(Command, BinariesNeedNoBridge)
{
    std::string alone = scratch.write("bin/spvkiln", read_file(command_path()));
    chmod(alone.c_str(), 0700);
    EXPECT_EQ(run_program({alone, "-O", in, "-o", "-"}).out, optimized);
    EXPECT_HOLDS(run_program({alone, "--validate", in}).err, "needs the bridge to SPIRV-Tools");
}
