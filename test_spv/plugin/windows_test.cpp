// What only the Windows command does. scripts/cross runs these under Wine, whose drive Z: is the
// root folder.
#include "test_spv/plugin/samples.hpp"

#include <algorithm>
#include <gtest/gtest.h>
#include <unistd.h>

class Windows : public testing::Test
{
  protected:
    Scratch scratch;
    std::string module = bytes_of(sample());
    std::string optimized = bytes_of(rewrite(sample(), {"-O"}).words);

    void SetUp() override
    {
        if (!drives_windows())
            GTEST_SKIP() << "only scripts/cross has the Windows command";
    }

    Process run(const Strings &arguments) const
    {
        return run_program(Strings{"env", "-C", scratch.path(), command_path(), "-O"} + arguments);
    }

    std::string with_drive(const std::string &name) const
    {
        std::string path = "Z:" + scratch.path(name);
        std::replace(path.begin(), path.end(), '/', '\\');
        return path;
    }
};

// In text mode, 0x1A would end the input, and a CR would be dropped before, or added to, an LF.
TEST_F(Windows, StandardStreamsCarryBytes)
{
    std::string bytes = bytes_of(assemble(replaced(sample_text, "%uint 5", "%uint 0x0A1A0A0D")));
    std::string expected = bytes_of(rewrite(words_of(bytes), {}).words);
    ASSERT_TRUE(contains(expected, "\r\n\x1A\n"));
    EXPECT_EQ(spvkiln_command({"-", "-o", "-"}, bytes).out, expected);
}

TEST_F(Windows, TakesUtf8Names)
{
    scratch.write("größe/影🔥.spv", module);
    scratch.write("флаги", "--strip-debug");
    scratch.write("список", "größe\\影🔥.spv\r\n");
    EXPECT_EQ(run({"größe/影🔥.spv", "-Oconfig=флаги", "-o", "größe/έξοδος.bin"}).err, "");
    EXPECT_EQ(words_of(read_file(scratch.path("größe/έξοδος.bin"))),
              rewrite(sample(), {"-O", "--strip-debug"}).words);
    EXPECT_HOLDS(run({"--out-dir=出", "größe", "@список", "--report=-"}).out, "\"größe/影🔥.spv\"");
    EXPECT_EQ(files_under(scratch.path("出")), (Strings{"größe/影🔥.spv", "影🔥.spv"}));
    EXPECT_HOLDS(run({"無.spv", "-o", "-"}).err, "無.spv: error: cannot read");
}

TEST_F(Windows, TakesBackslashesAndKeepsOutputsInTheirFolder)
{
    for (const char *name : {"tree/fx/a.spv", "loose/b.spv", "c.spv", "d.spv", "e.spv", "f.spv"})
        scratch.write(name, module);
    Process cooked =
        run({"--out-dir", with_drive("out/deep"), "tree\\", ".\\loose\\\\b.spv",
             with_drive("c.spv"), with_drive("d.spv").substr(2), "Z:e.spv", "loose\\..\\f.spv"});
    EXPECT_HOLDS(cooked.err, "6 cooked, 0 failed");
    EXPECT_EQ(files_under(scratch.path("out/deep")),
              (Strings{"c.spv", "d.spv", "e.spv", "f.spv", "fx/a.spv", "loose/b.spv"}));
}

TEST_F(Windows, NamesAnArrayAfterTheFileAlone)
{
    scratch.write("a.spv", module);
    run({"a.spv", "-o", with_drive("blur.h")});
    EXPECT_HOLDS(read_file(scratch.path("blur.h")), "uint32_t blur_spv[]");
}

TEST_F(Windows, TakesPathsOfMoreThan260Characters)
{
    std::string deep = std::string(150, 'd') + "/" + std::string(150, 'e') + "/a.spv";
    scratch.write("in/" + deep, module);
    EXPECT_HOLDS(run({"--out-dir=out", "in"}).err, "1 cooked, 0 failed");
    EXPECT_EQ(read_file(scratch.path("out/" + deep)), optimized);
    EXPECT_EQ(run({"\\\\?\\" + with_drive("in/" + deep), "-o", "-"}).out, optimized);
}

TEST_F(Windows, ExpandsWildcards)
{
    for (const char *name : {"a.spv", "b.spv", "c.bin"})
        scratch.write(name, module);
    run({"--out-dir=out", "*.spv"});
    EXPECT_EQ(files_under(scratch.path("out")), (Strings{"a.spv", "b.spv"}));
}

TEST_F(Windows, OneFileInTwoSpellingsIsOneFile)
{
    scratch.write("fx/sky.bin", module);
    EXPECT_HOLDS(run({"--out-dir=out", "fx/sky.bin", "FX\\Sky.BIN"}).err, "1 cooked, 0 failed");
    EXPECT_HOLDS(run({"fx/sky.bin", "--report=FX\\SKY.bin"}).err, "would replace the input");
    EXPECT_HOLDS(run({"fx/sky.bin", "-o", "new", "--report=NEW"}).err, "both the report and");
    EXPECT_EQ(read_file(scratch.path("fx/sky.bin")), module);
}

// A folder can be made to tell case, as all of Wine's do. The output folder need not.
TEST_F(Windows, TwoFilesOfOneFolderThatDifferInCaseAreRefused)
{
    scratch.write("in/Sky.spv", module);
    scratch.write("in/sky.spv", module);
    EXPECT_HOLDS(run({"--out-dir=out", "in"}).err, "both 'in/Sky.spv' and 'in/sky.spv'");
    EXPECT_FALSE(file_exists(scratch.path("out")));
}

TEST_F(Windows, OutputsThatProveToBeOneFileAreAnError)
{
    scratch.write("in/one/a.spv", module);
    scratch.write("in/two/a.spv", module);
    scratch.write("out/one/other", "");
    ASSERT_EQ(symlink("one", scratch.path("out/two").c_str()), 0);
    Process cooked = run({"--out-dir=out", "-j1", "in"});
    EXPECT_EQ(cooked.status, 1);
    EXPECT_HOLDS(cooked.err, "were written here");
}

TEST_F(Windows, WritesToTheNullDevice)
{
    scratch.write("a.spv", module);
    Process written = run({"a.spv", "-o", "NUL"});
    EXPECT_EQ(written.status, 0) << written.err;
    EXPECT_EQ(files_under(scratch.path()), Strings{"a.spv"});
}

TEST_F(Windows, AFailedWriteChangesNothing)
{
    scratch.write("a.spv", module);
    scratch.write("out.spv", "old");
    EXPECT_HOLDS(run({"a.spv", "-o", "out.spv", "--report=no\\where"}).err, "cannot write");
    EXPECT_HOLDS(run({"a.spv", "-o", "b|ad.spv"}).err, "cannot write");
    EXPECT_HOLDS(run({"a.spv", "-o", "."}).err, "cannot write: Is a directory");
    EXPECT_EQ(read_file(scratch.path("out.spv")), "old");
    EXPECT_EQ(files_under(scratch.path()), (Strings{"a.spv", "out.spv"}));
}
