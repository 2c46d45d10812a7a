// `spvkiln-run stats`, with Mesa's compiler for an AMD chip.
#include "test_spv/runner/device_test.hpp"

#include <regex>

namespace
{

const char *const SUMS = R"(
    layout(constant_id = 0) const uint COUNT = 2;
    layout(binding = 0) buffer B { float b[]; };
    void main() { for (uint i = 0; i < COUNT; i++) b[i] = sin(b[i + 40]); })";

class Stats : public DeviceTest
{
  protected:
    void SetUp() override
    {
        static const bool has_driver = contains(stats({glsl("comp", SUMS)}).err, "device: ");
        if (!has_driver)
            GTEST_SKIP() << "Mesa's AMD driver (mesa-vulkan-drivers) is not installed";
    }

    static Process stats(const Strings &arguments)
    {
        return run("stats", Strings{"--amd=navi21"} + arguments);
    }
};

// The figures in a row of the table.
std::vector<double> row(const Process &process, const std::string &name)
{
    std::smatch match;
    std::regex_search(process.out, match, std::regex("\n    " + name + "  +(.*)"));
    std::vector<double> figures;
    for (const std::string &word : split_words(match.str(1)))
        figures.push_back(std::stod(word));
    return figures;
}

TEST_F(Stats, ShowsTheMachineCodeBeforeAndAfter)
{
    std::string module = glsl("comp", SUMS);
    Process both = stats({"--specialize=0:8", module});
    ASSERT_TRUE(ended(both, SAME, {": compiled\n", "GLCompute entry point 'main'"}));
    std::vector<double> instructions = row(both, "Instructions");
    ASSERT_EQ(instructions.size(), 3U) << both.out;
    EXPECT_LT(instructions[0], instructions[1]);
    EXPECT_NEAR(instructions[2], instructions[1] / instructions[0], 0.001);
    EXPECT_EQ(row(stats({module}), "Instructions"), std::vector<double>{instructions[0]});
    EXPECT_EQ(row(stats({"--spec=0=8", module}), "Instructions"),
              std::vector<double>{instructions[1]});
}

TEST_F(Stats, CountsTheModulesOwnStageInADraw)
{
    const std::string varyings =
        "layout(location = 0) in vec4 a; layout(location = 0) out vec4 b; void main() { b = ";
    for (const char *stage : {"vert", "frag"}) {
        Process plain = stats({glsl(stage, varyings + "a; }")});
        Process costly = stats({glsl(stage, varyings + "atan(a); }")});
        ASSERT_TRUE(ended(plain, SAME));
        ASSERT_TRUE(ended(costly, SAME));
        EXPECT_LT(row(plain, "Instructions").at(0) + 20, row(costly, "Instructions").at(0));
    }
}

TEST_F(Stats, AModuleThatDoesNotCompileIsNamedAndTheRestGoOn)
{
    scratch.write("in/a.spv", read_file(glsl("tese", "layout(triangles) in; void main() {}")));
    scratch.write("in/b.spv", read_file(glsl("comp", SUMS)));
    EXPECT_TRUE(ended(stats({"-O", scratch.path("in")}), SAME,
                      {"a.spv: not judged (stage)", "b.spv: compiled", "1 compiled"}));
    scratch.write("in/0.spv", "not SPIR-V");
    EXPECT_TRUE(ended(stats({scratch.path("in")}), ERROR, {"0.spv: error", "1 compiled"}));
}

TEST_F(Stats, ACrashOfTheDriverLosesOnlyThatModule)
{
    std::string text = disassemble(words_of(read_file(glsl("comp", R"(
        layout(binding = 0, r32f) uniform image2D image;
        void main() { imageStore(image, ivec2(0), vec4(1)); })"))));
    std::string undefined_image =
        spvasm(std::regex_replace(text, std::regex(R"(OpLoad (%\w+) %\w+)"), "OpUndef $1"));
    Process process = stats({undefined_image, glsl("comp", SUMS)});
    if (contains(process.out, "2 compiled"))
        GTEST_SKIP() << "this version of the driver survives an undefined image";
    EXPECT_TRUE(ended(process, SAME, {"not judged (crash): the driver crashed", "1 compiled"}));
}

TEST_F(Stats, AnUnknownChipIsAnError)
{
    EXPECT_TRUE(
        ended(run("stats", {"--amd=abacus", glsl("comp", SUMS)}), ERROR, {"a chip that it knows"}));
}

// Keys may be added; none may change or go. Those under "statistics" are the driver's.
TEST_F(Stats, JsonSurface)
{
    Strings keys = json_outline(stats({"-O", "--json=-", glsl("comp", SUMS)}).out);
    std::string entry = ".modules[].entry_points[].";
    for (const std::string &key :
         {entry + "name:str", entry + "model:str", entry + "original.compile_ms:float",
          entry + "rewritten.compile_ms:float", entry + "original.statistics.VGPRs:int",
          entry + "rewritten.statistics.VGPRs:int", std::string(".summary.compiled:int")})
        EXPECT_EQ(std::count(keys.begin(), keys.end(), key), 1) << key;
}

using StatsOnAnyDevice = DeviceTest;

TEST_F(StatsOnAnyDevice, GivesStatisticsOrNamesWhatTheDeviceLacks)
{
    Process process = run("stats", {glsl("comp", SUMS)});
    if (process.status == SAME)
        EXPECT_TRUE(ended(process, SAME, {"Compile time"}));
    else
        EXPECT_TRUE(ended(process, NOT_JUDGED, {"lacks VK_KHR_pipeline_executable_properties"}));
}

TEST_F(StatsOnAnyDevice, RefusesOptionsThatWouldDoNothing)
{
    EXPECT_TRUE(ended(run("stats", {"--seed=1", "a.spv"}), ERROR, {"not an option of this"}));
    EXPECT_TRUE(ended(run("check", {"--amd=navi21", "a.spv"}), ERROR, {"not an option of this"}));
    EXPECT_TRUE(ended(run("stats", {"--amd=navi21", "--device=0", "a.spv"}), ERROR, {"give one"}));
}

} // namespace
