// The lints that hold includes to the table of folders and the library to standard C, on trees of
// one file.
#include <gtest/gtest.h>

#include "test_spv/support/host.hpp"

namespace
{

// What the lint says against the file; nothing if it passes.
std::string faults_of(const std::string &path, const std::string &text,
                      const std::string &check = "layers")
{
    Scratch tree;
    tree.write(path, text);
    Process lint = run_program(
        {"python3", "-B", source_path("scripts/lib/check_" + check + ".py"), tree.path()});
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

TEST(PortabilityLint, RefusesWhatNeedsOneSystemOrCompiler)
{
    for (const char *text : {
             "#include <unistd.h>\n",
             "#pragma GCC unroll 4\n",
             "int f(int x) { return __builtin_clz(x); }\n",
             "void *f(void) { return malloc(1); }\n",
             "void f(void) { qsort(0, 0, 0, 0); }\n",
             "double f(double x) { return sin(x); }\n",
             "long f(char *x) { return strtoul(x, 0, 10); }\n",
             "double f(char *x) { return strtod(x, 0); }\n",
         })
        EXPECT_EQ(faults_of("ir/a.c", text, "portability").substr(0, 8), "ir/a.c: ") << text;
    EXPECT_EQ(faults_of("ir/a.c", "#include <math.h>\n/* malloc(1) */\n", "portability"), "");
}

TEST(PortabilityLint, RefusesTwoArgumentsThatPlaceCode)
{
    std::string load = "static int load(int x) { inst_insert(x); }\n";
    EXPECT_EQ(
        faults_of("ir/a.c", load + "void f(void) { add(load(1), 2 * load(2)); }\n", "portability"),
        "ir/a.c: in f, two arguments place code; name one first\n");
    EXPECT_EQ(faults_of("ir/a.c",
                        load + "void f(void) { int x = load(1); add(x, load(load(2))); }\n",
                        "portability"),
              "");
}

} // namespace
