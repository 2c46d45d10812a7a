// spvkiln --out-dir.
#include "test_spv/plugin/samples.hpp"

#include <filesystem>
#include <gtest/gtest.h>
#include <unistd.h>

class Batch : public testing::Test
{
  protected:
    Scratch scratch;
    std::string module = bytes_of(sample());
    std::string optimized = bytes_of(rewrite(sample(), {"-O"}).words);

    // The Windows build has no assembler, and takes a binary under any name.
    std::string assembly = drives_windows() ? module : sample_text;

    Process cook(const Strings &arguments, const Strings &launcher = {}) const
    {
        Strings in_scratch = {"env", "-C", scratch.path()};
        return run_program(in_scratch + launcher + Strings{command_path(), "-O"} + arguments);
    }
};

TEST_F(Batch, TakesFilesFoldersAndLists)
{
    for (const char *name :
         {"tree/a.spv", "tree/deep/b.spv", "loose/c.bin", "two words.spv", "far/e.spv"})
        scratch.write(name, module);
    scratch.write("tree/text.spvasm", assembly);
    scratch.write("tree/notes.txt", "not a module");
    scratch.write("list",
                  "# more\r\n\"two words.spv\"\r\n\r\n" + scratch.path("far/e.spv") + "\r\n");
    Process run = cook({"--out-dir", "out", "tree/", "./loose//c.bin", "@list"});
    EXPECT_EQ(run.status, 0);
    EXPECT_HOLDS(run.err, "6 cooked, 0 failed");
    Strings outputs = files_under(scratch.path("out"));
    EXPECT_EQ(outputs, (Strings{"a.spv", "deep/b.spv", "e.spv", "loose/c.bin", "text.spv",
                                "two words.spv"}));
    for (const std::string &name : outputs)
        EXPECT_EQ(read_file(scratch.path("out/" + name)), optimized) << name;
}

TEST_F(Batch, DoesNotWaitForAPipeInAFolder)
{
    SKIP_ON_WINDOWS("a folder holds no pipes");
    scratch.write("tree/a.spv", module);
    ASSERT_EQ(run_program({"mkfifo", scratch.path("tree/pipe.spv")}).status, 0);
    EXPECT_HOLDS(cook({"--out-dir=out", "tree"}, {"timeout", "60"}).err, "1 cooked, 0 failed");
}

TEST_F(Batch, StaysInsideTheOutputFolderAndNeverReadsIt)
{
    scratch.write("tree/a.spv", module);
    cook({"--out-dir=tree/out", "tree"});
    cook({"--out-dir=tree/out", "tree"});
    cook({"--out-dir=tree/out", "--format=c", "tree/out/../../tree/a.spv"});
    EXPECT_EQ(files_under(scratch.path()),
              (Strings{"tree/a.spv", "tree/out/a.h", "tree/out/a.spv"}));
}

TEST_F(Batch, LeavesAnOutputUntouchedIfItWouldNotChange)
{
    namespace fs = std::filesystem;
    std::string stale = optimized;
    stale.back() = 1;
    for (const char *name : {"same.spv", "stale.spv"})
        scratch.write(name, module);
    std::string same = scratch.write("out/same.spv", optimized);
    scratch.write("out/stale.spv", stale);
    fs::last_write_time(same, fs::last_write_time(same) - std::chrono::hours(1));
    auto written = fs::last_write_time(same);
    EXPECT_HOLDS(cook({"--out-dir=out", "same.spv", "stale.spv"}).err, "2 cooked");
    EXPECT_TRUE(fs::last_write_time(same) == written);
    EXPECT_EQ(read_file(scratch.path("out/stale.spv")), optimized);
}

TEST_F(Batch, TakesExtensionsInAnyCase)
{
    scratch.write("tree/A.SPV", module);
    scratch.write("tree/B.SpvAsm", assembly);
    EXPECT_EQ(cook({"--out-dir=out", "tree"}).status, 0);
    EXPECT_EQ(cook({"--out-dir=out", "--format=c", "tree"}).status, 0);
    EXPECT_EQ(files_under(scratch.path("out")), (Strings{"A.SPV", "A.h", "B.h", "B.spv"}));
}

TEST_F(Batch, CooksAFileThatIsNamedTwiceOnce)
{
    scratch.write("a.spv", module);
    scratch.write("list", "a.spv\n" + scratch.path("a.spv"));
    EXPECT_HOLDS(cook({"--out-dir=out", "a.spv", "./a.spv", "@list", "."}).err,
                 "1 cooked, 0 failed");
    EXPECT_EQ(read_file(scratch.path("out/a.spv")), optimized);
}

TEST_F(Batch, NamesAnUnreadableSubfolderAndCooksTheRest)
{
    Strings bound_by_modes;
    if (geteuid() == 0)
        bound_by_modes = {"setpriv", "--bounding-set=-dac_override,-dac_read_search"};
    for (const char *name : {"tree/a.spv", "tree/locked/b.spv", "tree/z/c.spv"})
        scratch.write(name, module);
    std::string locked = scratch.path("tree/locked");
    run_program({"chmod", "0", locked});
    bool is_locked = contains(run_program(bound_by_modes + Strings{"ls", locked}).err, "locked");
    Process run = cook({"--out-dir=out", "tree"}, bound_by_modes);
    run_program({"chmod", "700", locked});
    if (!is_locked)
        GTEST_SKIP() << "no folder can be made unreadable to this user";
    EXPECT_EQ(run.status, 1);
    EXPECT_HOLDS(run.err, "tree/locked: error: cannot read: Permission denied");
    EXPECT_HOLDS(run.err, "2 cooked, 1 failed");
    EXPECT_EQ(files_under(scratch.path("out")), (Strings{"a.spv", "z/c.spv"}));
}

TEST_F(Batch, RefusesTwoInputsWithOneOutput)
{
    scratch.write("one/a.spv", module);
    scratch.write("two/a.spv", module);
    Process run = cook({"--out-dir", "out", "one", "two"});
    EXPECT_EQ(run.status, 1);
    EXPECT_HOLDS(run.err, "out/a.spv: error: both 'one/a.spv' and 'two/a.spv'");
    EXPECT_FALSE(file_exists(scratch.path("out")));
}

TEST_F(Batch, NamesThatDifferInCaseNeverShareAnOutput)
{
    for (const auto &[one, two] : {std::pair{"Sky", "sky"}, {"Äther", "äther"}, {"FX/a", "fx/a"}}) {
        std::string first = scratch.write(std::string("one/") + one + ".spv", module);
        std::string second = scratch.write(std::string("two/") + two + ".spv", module);
        Process run = cook({"--out-dir", "out", "one", "two"});
        EXPECT_HOLDS(run.err, drives_windows() ? "would be written here" : "2 cooked, 0 failed");
        EXPECT_EQ(run.status, drives_windows());
        EXPECT_EQ(files_under(scratch.path()).size(), drives_windows() ? 2U : 4U);
        run_program({"rm", "-rf", first, second, scratch.path("out")});
    }
}

TEST_F(Batch, CooksInPlaceButNotOverAnotherInput)
{
    scratch.write("a.spv", module);
    scratch.write("out/a.spv", module);
    Process run = cook({"--out-dir", "out", "a.spv", "out/a.spv"});
    EXPECT_EQ(run.status, 1);
    EXPECT_HOLDS(run.err, "out/a.spv: error: the output of 'a.spv' would replace this input");
    EXPECT_EQ(files_under(scratch.path()), (Strings{"a.spv", "out/a.spv"}));
    EXPECT_EQ(cook({"--out-dir", ".", "a.spv", "out/a.spv"}).status, 0);
}

TEST_F(Batch, TheReportReplacesNoModule)
{
    scratch.write("a.bin", module);
    EXPECT_HOLDS(cook({"--out-dir=out", "a.bin", "--report=./a.bin"}).err, "replace the input");
    EXPECT_HOLDS(cook({"--out-dir=out", "a.bin", "--report=out/a.bin"}).err, "both the report and");
    EXPECT_EQ(files_under(scratch.path()), Strings{"a.bin"});
    EXPECT_EQ(read_file(scratch.path("a.bin")), module);
}

TEST_F(Batch, AFileInPlaceOfTheFolderIsOneError)
{
    scratch.write("a.spv", module);
    EXPECT_EQ(cook({"--out-dir", "a.spv", "b.spv", "c.spv"}).err,
              "spvkiln: a.spv: error: cannot make: Not a directory\n");
}

TEST_F(Batch, ABadModuleStopsNoOther)
{
    // Windows allows no quote, line end or stray byte in a name.
    scratch.write(drives_windows() ? "in/bad 'é'.spv" : "in/bad \"é\"\n\xFF.spv",
                  module.substr(0, 40));
    std::string bad =
        drives_windows() ? R"("in/bad '\xe9'.spv")" : R"('in/bad "\xe9"\n\ufffd.spv')";
    scratch.write("in/good.spv", module);
    Process run = cook({"--out-dir", "out", "in", "missing.spv", "--report", "out/report.json"});
    EXPECT_EQ(run.status, 1);
    EXPECT_HOLDS(run.err, "missing.spv: error: cannot read");
    EXPECT_HOLDS(run.err, "1 cooked, 2 failed");
    EXPECT_EQ(files_under(scratch.path("out")), (Strings{"good.spv", "report.json"}));

    const char *summary =
        "import json, sys; r = json.load(sys.stdin.buffer); "
        "print(ascii([(m['input'], m['ok']) for m in r['modules']]), r['failed'], "
        "r['modules'][1]['report']['bindings_removed'])";
    EXPECT_EQ(
        run_program({"python3", "-c", summary}, read_file(scratch.path("out/report.json"))).out,
        "[(" + bad +
            ", False), ('in/good.spv', True), ('missing.spv', False)]"
            " 2 [{'set': 1, 'binding': 3}]\n");
}

TEST_F(Batch, NothingDependsOnTheThreadCount)
{
    for (int i = 0; i < 60; i++) {
        std::string text = replaced(sample_text, "%uint 5", "%uint " + std::to_string(i));
        scratch.write("in/" + std::to_string(i) + ".spv", i % 9 ? bytes_of(assemble(text)) : "bad");
    }
    auto everything = [&](const std::string &jobs) {
        Process run = cook({jobs, "--out-dir", "out", "in", "--report=-"});
        std::string all = run.out + run.err.substr(0, run.err.rfind(", in "));
        for (const std::string &name : files_under(scratch.path("out")))
            all += name + read_file(scratch.path("out/" + name));
        run_program({"rm", "-r", scratch.path("out")});
        return all;
    };
    std::string alone = everything("-j1");
    EXPECT_HOLDS(alone, "53 cooked, 7 failed");
    EXPECT_TRUE(everything("-j7") == alone);
}

TEST_F(Batch, KillingItLeavesNoPartialOutput)
{
    for (int i = 0; i < 3000; i++)
        scratch.write("in/" + std::to_string(i) + ".spv", module);
    const char *kill_once_started =
        "\"$@\" & until [ -e out/1000.spv ] || ! kill -0 $!; do :; done; kill -9 $!; wait";
    cook({"--out-dir", "out", "in"}, {"sh", "-c", kill_once_started, "sh"});
    ASSERT_TRUE(file_exists(scratch.path("out/1000.spv")));
    for (const std::string &name : files_under(scratch.path("out")))
        EXPECT_TRUE(name[0] == '.' || read_file(scratch.path("out/" + name)) == optimized) << name;
}

TEST_F(Batch, ShowsProgressOnlyOnATerminal)
{
    scratch.write("in/a.spv", module);
    EXPECT_FALSE(contains(cook({"--out-dir", "out", "in"}).err, "1 of 1"));
    SKIP_ON_WINDOWS("Wine's console passes on only the last state of a line");
    Strings on_terminal = {"python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"};
    EXPECT_HOLDS(cook({"--out-dir", "out", "in"}, on_terminal).out, "spvkiln: 1 of 1");
}
