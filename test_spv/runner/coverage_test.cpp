// The search for inputs, the coverage that it reaches, and inputs that are scaled to fit.
#include "test_spv/runner/device_test.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace
{

using Search = DeviceTest;

TEST_F(Search, FloatsMeetTheBoundaryOfAComparison)
{
    std::string source = R"(
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer A { float a[]; };
        void main() { uint i = gl_LocalInvocationIndex; a[i] = a[i] VARIANT 0.0 ? 1 : 2; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "<", "<="), DIFFERENT));
}

TEST_F(Search, AModuleWithALoopGetsNegativeIntegers)
{
    std::string source = R"(
        layout(binding = 0) buffer A { int a[]; };
        void main() { for (int i = 0; i < 64; i++) a[i] = VARIANT; })";
    EXPECT_TRUE(
        ended(diff_variants("comp", source, "a[i] >> 1", "int(uint(a[i]) >> 1)"), DIFFERENT));
}

TEST_F(Search, AModuleWithALoopGetsWordsWithHighBits)
{
    std::string source = R"(
        layout(binding = 0) buffer A { uint a[]; };
        void main() { for (int i = 0; i < 64; i++) a[i] = a[i] >> VARIANT & 0xFF; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "16", "17"), DIFFERENT));
}

TEST_F(Search, ItSeeksTheDirectionOfABranchThatHasNoBlock)
{
    std::string source = R"(
        layout(binding = 0) buffer A { uint a[]; };
        layout(binding = 1) buffer B { uint b; };
        void main() { uint u = VARIANT; if (a[0] != 777) u = 50; b = u; })";
    Strings modules = {glsl("comp", "#define VARIANT 1\n" + source),
                       glsl("comp", "#define VARIANT 2\n" + source)};
    for (const char *seed : {"--seed=0", "--seed=1", "--seed=2", "--seed=3"})
        EXPECT_TRUE(ended(run("diff", Strings{seed} + modules), DIFFERENT)) << seed;
}

const std::string GUARDED = R"(
    layout(binding = 0) uniform U { uint mode; int kind; float depth; };
    layout(location = 0) out vec4 color;
    void main() {
        color = vec4(depth);
        if (mode == 4711)
            switch (kind) {
            case -90:
                if (depth > 300.0) { color.g = VARIANT; return; }
                discard;
            }
    })";

TEST_F(Search, ItGetsPastNestedGuardsTheSameWayEachTime)
{
    Strings modules = {glsl("frag", "#define VARIANT 1\n" + GUARDED),
                       glsl("frag", "#define VARIANT 2\n" + GUARDED)};
    Process first = run("diff", Strings{"--search=3000"} + modules);
    EXPECT_TRUE(ended(first, DIFFERENT, {"found by the search", "6 of 6 branch directions"}));
    EXPECT_EQ(run("diff", Strings{"--search=3000"} + modules).out, first.out);
    Process unsearched = run("diff", Strings{"--search=0", "--json=-"} + modules);
    EXPECT_TRUE(ended(unsearched, SAME, {": same\n", "\"coverage\": null"}));
}

TEST_F(Search, ItTriesMixturesOfSpecializationConstants)
{
    std::string source = R"(
        layout(constant_id = 0) const bool A = false;
        layout(constant_id = 1) const bool B = false;
        layout(constant_id = 2) const bool C = false;
        layout(binding = 0) buffer D { uint d; };
        void main() { d = 77; if (A != B || B != C) d = VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "51"), DIFFERENT));
}

TEST_F(Search, SpecializationConstantsTakeTheValuesThatTheCodeTestsFor)
{
    std::string source = R"(
        layout(constant_id = 0) const int MODE = 0;
        layout(constant_id = 1) const float LIMIT = 0;
        layout(constant_id = 2) const uint FLAGS = 0;
        const ivec2 PAIR = ivec2(MODE, 3);
        layout(binding = 0) buffer D { int d; };
        int pick(ivec2 pair) { return pair.x == 4711 ? VARIANT : 0; }
        void main() { d = 77; if ((FLAGS & 0x400) != 0) if (LIMIT > 2) d = pick(PAIR); })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "51", {"--search=1500"}), DIFFERENT));
}

TEST_F(Search, AConstantThatMustStayOneStillTakesAnotherValue)
{
    std::string source = R"(
        layout(constant_id = 0) const uint DIVISOR = 9;
        layout(constant_id = 1) const uint FREE = 40;
        layout(binding = 0) buffer D { uint a, d; };
        void main() { d = 77; if (a < 2) d = (FREE + 100) / VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "DIVISOR", "9u"), DIFFERENT));
    EXPECT_TRUE(ended(diff_variants("comp", source, "DIVISOR", "(DIVISOR + 0u)"), SAME));
}

TEST_F(Search, ASpecializedWorkgroupTakesAnotherSize)
{
    std::string source = R"(
        layout(local_size_x_id = 3, local_size_y = 8, local_size_y_id = 5) in;
        layout(binding = 0) buffer D { uint d[]; };
        void main() { d[gl_LocalInvocationIndex] = 77 + VARIANT; })";
    const std::string X = "gl_WorkGroupSize.x";
    EXPECT_TRUE(ended(diff_variants("comp", source, X, "1"), DIFFERENT,
                      {"is 81, but 78", "with --spec 3=4 --spec 5=4"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, "gl_WorkGroupSize.y", "8"), DIFFERENT,
                      {"is 81, but 85"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, X, "(" + X + " + 0)"), SAME));
    // A size that the user gave stays.
    EXPECT_TRUE(ended(diff_variants("comp", source, X, "1", {"--spec=3=1"}), SAME));
}

TEST_F(Search, AShaderThatIsIdleAtItsDefaultSizeIsJudgedAtTheOther)
{
    std::string source = R"(
        layout(local_size_x_id = 0) in;
        layout(binding = 0) buffer D { uint d; };
        void main() { if (gl_LocalInvocationIndex == 2) d = VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "77", "(75 + gl_LocalInvocationIndex)"), SAME,
                      {"with --spec 0=4"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, "77", "78"), DIFFERENT));
}

TEST_F(Search, ARaceAtTheOtherSizeIsNotHeldAgainstAShader)
{
    std::string source = R"(
        layout(local_size_x_id = 0) in;
        layout(binding = 0) buffer D { uint d; };
        void main() { d = 77 + VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "gl_LocalInvocationIndex", "0"), SAME));
}

TEST_F(Search, AnAccessOutOfBoundsIsADifferenceThoughNoOutputShowsIt)
{
    std::string source = R"(
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer A { uint a[]; };
        void main() { uint i = gl_LocalInvocationIndex; if (VARIANT) a[i] = 77; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "i < a.length()", "i <= a.length()"), DIFFERENT,
                      {"(undefined behavior)", "only the rewritten module"}));
    EXPECT_TRUE(
        ended(diff_variants("comp", source, "i <= a.length()", "i < a.length() + 1"), SAME));
}

TEST_F(Search, AnAccessThatOnlyPoisonLeadsOutOfBoundsIsNoDifference)
{
    std::string source = R"(
        layout(binding = 0) buffer A { uint n, a[]; };
        shared uint unset;
        void main() { if (n < 100) n = VARIANT + a[unset] * 0; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "77", "(76 + min(n, 0) + 1)"), SAME));
}

TEST_F(Search, RuntimeArraysTakeManyLengths)
{
    std::string source = R"(
        layout(binding = 0) buffer A { uint n, a[]; };
        void main() { n = a.length() VARIANT 48 ? 70 : 71; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "<", "<=", {"--search=1500"}), DIFFERENT));
}

TEST_F(Search, InputsThatRaceDoNotEndTheSearchForTheCodeThatTheyReach)
{
    std::string source = R"(
        layout(local_size_x = 4) in;
        layout(binding = 0) uniform U { uint mode, stride; };
        layout(binding = 1) buffer B { uint b[]; };
        void main() {
            uint i = gl_LocalInvocationIndex;
            if (mode < 2) b[i] = 77;
            else b[i * (stride / 32 & 1)] = i + VARIANT;
        })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "51"), DIFFERENT));
}

TEST_F(Search, FloatsThatCancelOnFoundInputsAreNoDifference)
{
    // The search makes the inputs equal, and the variance is then only what rounding leaves.
    std::string source = R"(
        layout(binding = 0) buffer A { float a[8], result; };
        void main() {
            float sum = 0, squares = 0;
            for (int i = 0; i < 7; i++) { float x = a[VARIANT]; sum += x; squares += x * x; }
            result = abs(sum) + sqrt(abs(squares * 7 - sum * sum));
        })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "i", "6 - i", {"--search=300"}), SAME));
}

TEST_F(Search, CodeThatNeverRanIsCountedAndNamed)
{
    std::string module = glsl("comp", R"(
        layout(binding = 0) buffer B { uint a, b; };
        void main() {
            b = 77;
            if (a * a == 2) { // no square ends in these bits
                b = 1;
            }
        })");
    EXPECT_TRUE(ended(run("diff", {"--verbose", module, module}), SAME,
                      {": same [ran 2 of 3 blocks, 1 of 2 branch directions]", "never ran: %"}));
    EXPECT_TRUE(ended(run("check", {"--json=-", module}), SAME,
                      {R"({"blocks": 3, "blocks_run": 2, "directions": 2, "directions_run": 1})"}));
    EXPECT_TRUE(ended(run("check", {"--min-coverage=50", module}), SAME));
    EXPECT_TRUE(ended(run("check", {"--min-coverage=51", module}), NOT_JUDGED, {"(low coverage)"}));
    EXPECT_TRUE(ended(run("check", {"--min-coverage=101", module}), ERROR, {"0..100"}));
    EXPECT_TRUE(ended(run("check", {"--min-coverage=1", "--search=0", module}), ERROR, {"needs"}));
}

TEST_F(Search, LinesThatNeverRanComeFromEitherKindOfDebugInformation)
{
    std::string source = scratch.write("lines.comp", R"(#version 460
        layout(binding = 0) buffer B { uint a, b, c; };
        void main() {
            b = 77;
            if (a * a == 2) {
                b = 1;
                c = 2;
            }
        })");
    for (const char *option : {"-g", "-gV"}) {
        std::string module =
            scratch.write("lines.spv", bytes_of(compile_file(source, "vulkan1.1", {option})));
        EXPECT_TRUE(ended(run("check", {"--verbose", module}), SAME, {"lines.comp:6-"})) << option;
    }
}

TEST_F(Search, LoopCountsFromInputsAreScaledDown)
{
    // A step of 0 never ends, and the wide trial's counts would take minutes.
    std::string source = R"(
        layout(binding = 0) buffer B { uint n[6], step, sum; };
        void main() {
            for (uint i = 0; i <= n[0] * n[1] * n[2] * n[3] * n[4] * n[5]; i += step - 2)
                sum = sum * 3 + VARIANT;
        })";
    Process same = diff_variants("comp", source, "i + i", "2 * i");
    EXPECT_TRUE(ended(same, SAME, {"2 of 2 branch directions"}));
    EXPECT_FALSE(contains(same.out, "no result within")) << same.out;

    std::string stuck = R"(
        layout(binding = 0) buffer B { uint step[40], sum; };
        void main() {
            for (uint k = 0; k < 40; k++)
                for (uint i = 0; i < 9; i += step[k])
                    sum = sum * 3 + VARIANT;
        })";
    EXPECT_TRUE(ended(diff_variants("comp", stuck, "i", "i + 1"), DIFFERENT, {"scaled down"}));
}

TEST_F(Search, RuntimeArraysGrowToWhatTheShaderAlwaysIndexes)
{
    std::string source = R"(
        layout(binding = 0) buffer B { uint b[]; };
        void main() { for (uint i = 0; i < 4; i++) b[5000 + i] = VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "77", "78"), DIFFERENT, {"b[5000]"}));
}

TEST_F(Search, ARaceOnSomeInputsLeavesTheOthersToJudge)
{
    std::string source = R"(
        layout(local_size_x = 4) in;
        layout(binding = 0) uniform U { uint stride; };
        layout(binding = 1) buffer B { uint b[]; };
        void main() { b[gl_LocalInvocationIndex * (stride & 1)] = gl_LocalInvocationIndex + VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "50u"), SAME, {"run in reverse"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "51"), DIFFERENT));
}

TEST_F(Search, BuffersOfMegabytesLeaveRoomForManyInputs)
{
    std::string source = R"(
        layout(binding = 0) buffer D { uint mode, d; };
        layout(binding = 1) buffer Table { uint table[]; };
        void main() { switch (mode) {)";
    for (int mode = 0; mode < 24; mode++)
        source += "case " + std::to_string(100 + 7 * mode) + ": d = 77 + table[" +
                  std::to_string(mode) + "]; break;";
    std::string module = glsl("comp", source + "} }");
    std::string table = buffer("0:1", std::vector<uint8_t>(2 << 20));
    EXPECT_TRUE(
        ended(run("check", {"-O", "--search=1500", "--min-coverage=100", table, module}), SAME));
}

TEST_F(Search, ALargeBufferIsHeldOnlyAFewTimes)
{
    const long MEGABYTES = 72;
    std::string module = glsl("comp", R"(
        layout(binding = 0) buffer B { uint b[]; };
        void main() { uint x = 77; if (b[1] == 0) b[0] = x; })");
    std::string given = buffer("0:0", std::vector<uint8_t>(MEGABYTES << 20));
    // The system keeps one peak for all of a process's children, so this takes a process of its
    // own.
    pid_t child = fork();
    if (child == 0) {
        bool is_same = run("check", {"-O", given, module}).status == SAME;
        rusage usage;
        getrusage(RUSAGE_CHILDREN, &usage);
        _exit(is_same ? int(std::min(usage.ru_maxrss / 1024 / MEGABYTES, 99L)) : 100);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_LE(WEXITSTATUS(status), 8) << "copies of the buffer, or 100 if it was not the same";
}

} // namespace
