// The library as two files, compiled as its users would: alone in a folder, with no flags.
#include "test_spv/plugin/samples.hpp"

#include <algorithm>
#include <gtest/gtest.h>

namespace
{

class Amalgamation : public testing::TestWithParam<const char *>
{
  protected:
    void SetUp() override
    {
        if (run_program({"sh", "-c", "command -v $0", GetParam()}).status != 0)
            GTEST_SKIP() << "needs " << GetParam();
        folder.write("spvkiln.h", read_file(build_path("amalgamation/spvkiln.h")));
        source = folder.write("spvkiln.c", read_file(build_path("amalgamation/spvkiln.c")));
    }

    std::string compile(const Strings &arguments)
    {
        Process compiler = run_program(Strings{GetParam()} + arguments);
        EXPECT_EQ(compiler.status, 0);
        EXPECT_EQ(compiler.err, "");
        return compiler.out;
    }

    Scratch folder;
    std::string source;
};

TEST_P(Amalgamation, IsStandardC)
{
    compile({"-std=c17", "-pedantic-errors", "-Wall", "-Wextra", "-fsyntax-only", source});
}

TEST_P(Amalgamation, ExportsOnlyTheApiAndGivesTheSameBytes)
{
    std::string object = folder.path("spvkiln.o"), archive = folder.path("spvkiln.a");
    compile({"-c", source, "-o", object});
    run_program({"ar", "rc", archive, object});
    Strings names = exported_symbols(archive);
    names.erase(std::remove_if(names.begin(), names.end(),
                               [](const std::string &name) { return name[0] == '.'; }),
                names.end()); // MinGW's pointers to the C library's data
    EXPECT_EQ(names, exported_symbols(build_path("libspvkiln.so.0")));
    if (contains(GetParam(), "mingw"))
        return; // scripts/cross runs what it builds

    std::string client = folder.path("client");
    compile({source_path("examples/client/optimize.c"), "-I" + source_path("include"), object,
             "-lm", "-o", client});
    for (const char *name : {"pbr.frag", "raymarch.frag", "culling.comp", "skinning.vert"}) {
        Words module = compile_file(source_path("examples/glsl/") + name);
        for (const char *flag : {"-O", "-Os", "--legalize-vulkan", "--legalize-metal"})
            EXPECT_EQ(words_of(run_program({client, flag}, bytes_of(module)).out),
                      rewrite(module, {flag}).words)
                << name << " " << flag;
    }
}

// Optimizing all of it would take long, so a function stands in for what follows its pragmas.
TEST_P(Amalgamation, FusesNoMultiplicationWithAnAddition)
{
    std::string all = read_file(source);
    size_t end = all.find("/* ---- ", all.find("/* ---- base/compiler.h") + 1);
    auto fuses = [&](const std::string &before) {
        std::string probe = folder.write(
            "probe.c", before + "double f(double a, double b) { return a * a + b; }\n");
        Strings options = {"-O2", "-S", "-o", "-", probe};
#ifdef __x86_64__
        options.push_back("-mfma");
#endif
        return contains(compile(options), "fmadd");
    };
    if (!fuses(""))
        GTEST_SKIP() << "this compiler does not fuse unasked";
    EXPECT_FALSE(fuses(all.substr(0, end)));
}

INSTANTIATE_TEST_SUITE_P(With, Amalgamation,
                         testing::Values("gcc", "clang", "x86_64-w64-mingw32-gcc"));

} // namespace
