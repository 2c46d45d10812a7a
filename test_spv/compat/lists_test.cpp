// The long lists of single passes that compilers register, through the stand-in.
#include "test_spv/harness/case_file.hpp"
#include "test_spv/support/spirv.hpp"

#include <spirv-tools/optimizer.hpp>

#include <filesystem>
#include <gtest/gtest.h>
#include <sstream>

namespace fs = std::filesystem;

namespace
{

Strings flags_of(const std::string &list)
{
    Strings lines = split_lines(read_file(source_path("test_spv/compat/lists/" + list + ".flags")));
    return Strings(lines.begin() + 1, lines.end());
}

// Empty if the run fails.
Words stand_in_output(const Words &input, const Strings &flags, std::ostream *times = nullptr)
{
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    optimizer.SetTimeReport(times);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    Words output;
    EXPECT_TRUE(optimizer.RegisterPassesFromFlags(flags));
    EXPECT_TRUE(optimizer.Run(input.data(), input.size(), &output, options));
    return output;
}

bool peer_legalizes(const Words &input, const Strings &flags, const std::string &env)
{
    Scratch scratch;
    std::string path = scratch.write("module.spv", bytes_of(input));
    return run_program(Strings{SPVKILN_PEER, "--skip-validation", path, "-o", path} + flags)
                   .status == 0 &&
           validation_error(words_of(read_file(path)), env).empty();
}

struct Lists : testing::TestWithParam<const char *> {
};

TEST_P(Lists, RunTheOptimizerOnce)
{
    std::ostringstream times;
    stand_in_output(compile_file(source_path("test_spv/compat/sample.frag")), flags_of(GetParam()),
                    &times);
    int runs = 0;
    for (const std::string &line : split_lines(times.str()))
        runs += contains(line, "--") && !contains(line, "-ids") && !contains(line, "--wrap-opkill");
    EXPECT_EQ(runs, 1) << times.str();
}

TEST_P(Lists, LegalizeWhatThePeerDoes)
{
    if (!fs::exists(SPVKILN_PEER) || tools_are_old())
        GTEST_SKIP() << "it needs a recent spirv-opt";
    Strings flags = flags_of(GetParam());
    int compared = 0;
    for (const fs::path &path :
         fs::directory_iterator(source_path("test_spv/cases/legalize-hlsl"))) {
        // This one stores a bool in a float, which the peer then happens to delete as dead.
        if (path.filename().string()[0] == '_' || path.stem() == "dxc-refused-float-as-bool")
            continue;
        CaseFile file = parse_case(read_file(path));
        Words input = compile_file(path, file.env, file.compile_options);
        if (!peer_legalizes(input, flags, file.env))
            continue;
        SCOPED_TRACE(path);
        EXPECT_EQ(validation_error(stand_in_output(input, flags), file.env), "");
        compared++;
    }
    EXPECT_GT(compared, 5);
}

INSTANTIATE_TEST_SUITE_P(OfCompilers, Lists,
                         testing::Values("older-glslang", "slang-default", "slang-high",
                                         "filament-speed", "filament-size"));

// The constructs that merged returns need have crashed drivers, so Filament leaves that pass out.
TEST(Inlining, LeavesEarlyReturnsUnlessTheyAreToBeMerged)
{
    Words input = compile_file(source_path("test_spv/cases/inline/keep-early-returns.frag"));
    auto keeps_the_call = [&](const Strings &flags) {
        return contains(disassemble(stand_in_output(input, flags)), "OpFunctionCall");
    };
    EXPECT_TRUE(keeps_the_call({"--inline-entry-points-exhaustive"}));
    EXPECT_TRUE(keeps_the_call(flags_of("filament-speed")));
    EXPECT_FALSE(keeps_the_call({"--merge-return", "--inline-entry-points-exhaustive"}));
    EXPECT_FALSE(
        keeps_the_call({"--merge-return", "--unify-const", "--inline-entry-points-exhaustive"}));
}

} // namespace
