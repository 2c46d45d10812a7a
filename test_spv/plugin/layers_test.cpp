// The lint that holds includes to the table of folders, on trees of one file.
#include <gtest/gtest.h>

#include "test_spv/support/host.hpp"

namespace
{

// What the lint says against the file; nothing if it passes.
std::string faults_of(const std::string &path, const std::string &text)
{
    Scratch tree;
    tree.write(path, text);
    Process lint =
        run_program({"python3", source_path("scripts/lib/check_layers.py"), tree.path()});
    return lint.status ? lint.out + lint.err : "";
}

TEST(FolderLint, TakesWhatTheTableAllows)
{
    EXPECT_EQ(faults_of("passes/legalize/hlsl/a.c", R"(
        #include "ir/ir.h"
        #include "passes/pass.h"
        #include "passes/legalize/hlsl/hlsl.h"
        #include "passes/legalize/layout/layout_passes.h"
        #include "passes/optimize/optimize.h")"),
              "");
}

TEST(FolderLint, RefusesAnIncludeAgainstTheTable)
{
    EXPECT_EQ(faults_of("analysis/a.c", R"(#include "rewrite/retype.h")"),
              "analysis/a.c: analysis/ may not use rewrite/\n");
    EXPECT_EQ(faults_of("passes/module/a.c", R"(#include "passes/optimize/optimize.h")"),
              "passes/module/a.c: passes/module/ may not use passes/optimize/\n");
    EXPECT_EQ(faults_of("passes/legalize/io/a.c", R"(#include "passes/legalize/hlsl/a_passes.h")"),
              "passes/legalize/io/a.c: passes/legalize/io/ may not use passes/legalize/hlsl/\n");
}

TEST(FolderLint, RefusesAPrivateHeader)
{
    EXPECT_EQ(faults_of("passes/link/a.c", R"(#include "passes/optimize/optimizer.h")"),
              "passes/link/a.c: passes/optimize/optimizer.h is private to passes/optimize/\n");
    EXPECT_EQ(faults_of("rewrite/a.c", R"(#include "rewrite/retype/internal.h")"),
              "rewrite/a.c: rewrite/retype/internal.h is private to rewrite/retype/\n");
}

TEST(FolderLint, RefusesANoteReadByHand)
{
    EXPECT_EQ(faults_of("ir/a.c", "return inst->walk_note.number;"),
              "ir/a.c: only ir/walk.h may touch an instruction's stamp and note\n");
}

TEST(FolderLint, RefusesATableWithACycle)
{
    const char *program = "import runpy, sys; check = runpy.run_path(sys.argv[1])['table_faults']\n"
                          "print(*check({'p/a': 'b', 'p/b': 'c', 'p/c': 'a'}))";
    Process lint =
        run_program({"python3", "-c", program, source_path("scripts/lib/check_layers.py")});
    EXPECT_TRUE(contains(lint.out, "the table allows a cycle: p/")) << lint.out << lint.err;
}

} // namespace
