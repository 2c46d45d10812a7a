// Wherever the runner excuses a difference, a real fault beside it must still be reported.
#include "test_spv/runner/device_test.hpp"

namespace
{

using Excuses = DeviceTest;

TEST_F(Excuses, AnUnstableOutputExcusesNoOther)
{
    std::string source = R"(
        layout(binding = 0) buffer A { float a, b, noise, scaled; uint mode; };
        void main() {
            noise = sin(a * 1e6);
            if (mode == 777) scaled = b * VARIANT;
        })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "2.0", "2.02"), DIFFERENT, {"scaled is"}));
}

TEST_F(Excuses, AnOutputIsNotUnstableBecauseItsInputLiesOnABoundary)
{
    for (const char *choice : {"result = 9; if (a == 37.5) result = b * VARIANT;",
                               "result = mix(9, b * VARIANT, a == 37.5);"}) {
        std::string source = "layout(binding = 0) buffer A { float a, b, result; };"
                             "void main() {" +
                             std::string(choice) + "}";
        EXPECT_TRUE(ended(diff_variants("comp", source, "2.0", "2.02"), DIFFERENT)) << choice;
    }
}

TEST_F(Excuses, ADifferenceThatIsTakenForRoundingIsMentioned)
{
    std::string source = R"(
        layout(binding = 0) buffer A { float a, result; uint mode; };
        void main() { result = 9; if (mode == 777) result = 50 + sin(a * 3e4) * VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "1.0", "1.5"), SAME,
                      {"found by the search does not count", "last bits"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, "1.0", "50.0"), DIFFERENT));
}

// The search tries a divisor of zero, for which the two forms give NaN and infinity.
TEST_F(Excuses, ADivisionByZeroExcusesOnlyWhatDependsOnIt)
{
    auto diff = [&](const std::string &qualifier, const std::string &second) {
        std::string source = R"(
            layout(binding = 0) buffer A { float a, b, w; uint sign, other; };
            void main() {
                float x = 3 + abs(a), y = 1 + fract(b);
                uint extra = 0;
                )" + qualifier +
                             R"( float q = VARIANT;
                sign = q > 0 ? 50 : 51;
                other = w == 0 ? 70 + extra : 60;
            })";
        return diff_variants("comp", source, "x / w - y / w", second);
    };
    EXPECT_TRUE(ended(diff("", "(x - y) / w"), SAME, {"divides a float by zero"}));
    EXPECT_TRUE(ended(diff("", "(x - y) / w; extra = 1"), DIFFERENT, {"other is 70, but 71"}));
    EXPECT_TRUE(ended(diff("precise", "(x - y) / w"), DIFFERENT, {"sign is 51, but 50"}));
}

TEST_F(Excuses, ALostGuardAgainstDivisionByZeroIsADifference)
{
    std::string source = R"(
        layout(binding = 0) buffer A { float a, w, q; };
        void main() { q = mix(a / w, 5, VARIANT); })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "w == 0", "false"), DIFFERENT));
}

TEST_F(Excuses, AShiftByTooMuchExcusesNothingIfItsResultIsDiscarded)
{
    std::string source = R"(
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer A { uint a[]; };
        void main() { uint i = gl_LocalInvocationIndex; a[i] = VARIANT; })";
    EXPECT_TRUE(
        ended(diff_variants("comp", source, "mix(0u, 9u << i, i < 32)", "mix(1u, 9u << i, i < 32)"),
              DIFFERENT, {"a[32] is 0, but 1"}));
    for (const char *used :
         {"(uvec2(9) << i).y & 16", "9u << i ^ 5u << i", "(9u << i) * 0 + a[~i]"})
        EXPECT_TRUE(
            ended(diff_variants("comp", source, used, "77"), NOT_JUDGED, {"(undefined behavior)"}))
            << used;
}

TEST_F(Excuses, InputsThatAreAsUndefinedAsThoseThatDifferedProveNothing)
{
    std::string source = R"(
        layout(binding = 0) buffer A { uint a, b, c, pair[2]; };
        void main() { b = 50 + pair[a % 2 + 2]; if (a == 1) c = VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "51"), NOT_JUDGED, {"out of bounds"}));
}

TEST_F(Excuses, AnAccessOutOfBoundsIsADifferenceInCodeWithNoBranch)
{
    std::string source = R"(
        layout(binding = 0) buffer A { uint n, a[]; };
        void main() { n = 77; VARIANT })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "", "a[a.length()] = 1;"), DIFFERENT,
                      {"only the rewritten module"}));
}

TEST_F(Excuses, AnOutputThatPoisonOnlyRoundsOtherwiseIsCompared)
{
    std::string source = R"(
        layout(binding = 0) buffer A { float spoiled, nudged; uint other; };
        shared float unset;
        void main() {
            spoiled = unset;
            other = 77;
            nudged = VARIANT + min(abs(unset), 1) * 1e-4;
        })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "60"), DIFFERENT, {"nudged is 50"}));
}

TEST_F(Excuses, AnOutputThatIsWrittenOnSomePathsIsComparedOnThose)
{
    std::string source = R"(
        layout(location = 0) out float value;
        void main() { VARIANT })";
    std::string some = "if (gl_VertexIndex % 2 == 0) return; value = 5;";
    EXPECT_TRUE(ended(diff_variants("vert", source, some, "value = 5;"), SAME));
    EXPECT_TRUE(ended(diff_variants("vert", source, some, "value = 6;"), DIFFERENT));
    EXPECT_TRUE(ended(diff_variants("vert", source, "value = 0;",
                                    "if (gl_VertexIndex % 2 == 0) return; value = 0;"),
                      DIFFERENT));
}

TEST_F(Excuses, ALoopThatIsEndlessOnSomeInputsLeavesTheOthersToJudge)
{
    std::string source = R"(
        layout(binding = 0) buffer A { float step; uint sum; };
        void main() { for (float x = 0; x < 2; x += max(step, 0)) sum = sum * 3 + VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "5", "6"), DIFFERENT));
}

// One build both poisons the original and reverses it, and here the second hides the first: the
// poisoned store no longer comes last. The rewritten module is only poisoned.
TEST_F(Excuses, PoisonThatReversalHidesIsNotBlamedOnTheRewrite)
{
    std::string source = R"(
        layout(binding = 0) buffer A { uint raced, other[]; };
        void main() {
            uint i = gl_WorkGroupID.x, flag;
            if (i == 0) flag = 0;
            raced = flag == 0x4B1D5EED ? 1 : 0;
            other[i] = VARIANT;
        })";
    EXPECT_TRUE(
        ended(diff_variants("comp", source, "50 + i", "i + 50"), SAME, {"upset the original too"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, "50 + i", "i + 51"), DIFFERENT));
}

// Tint reaches a runtime array with one chain, and its element with another.
TEST_F(Excuses, AnIndexInASecondChainIsWatched)
{
    auto check_at = [&](const std::string &index) {
        return run("check", {"-O", "--require-defined", spvasm(R"(
            OpCapability Shader
            OpExtension "SPV_KHR_storage_buffer_storage_class"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main"
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %words ArrayStride 4
            OpDecorate %block Block
            OpMemberDecorate %block 0 Offset 0
            OpDecorate %data DescriptorSet 0
            OpDecorate %data Binding 0
            %void = OpTypeVoid
            %function = OpTypeFunction %void
            %uint = OpTypeInt 32 0
            %words = OpTypeRuntimeArray %uint
            %block = OpTypeStruct %words
            %to_block = OpTypePointer StorageBuffer %block
            %to_words = OpTypePointer StorageBuffer %words
            %to_uint = OpTypePointer StorageBuffer %uint
            %data = OpVariable %to_block StorageBuffer
            %zero = OpConstant %uint 0
            %value = OpConstant %uint 777
            %index = OpConstant %uint )" + index + R"(
            %main = OpFunction %void None %function
            %entry = OpLabel
            %array = OpAccessChain %to_words %data %zero
            %first = OpAccessChain %to_uint %array %zero
            %other = OpAccessChain %to_uint %array %index
            OpStore %first %value
            OpStore %other %value
            OpReturn
            OpFunctionEnd)")});
    };
    EXPECT_TRUE(ended(check_at("1"), SAME));
    EXPECT_TRUE(ended(check_at("10000000"), NOT_JUDGED, {"indexes out of bounds"}));
}

// Were the index wrapped in only one of the two, the driver would crash on the other.
TEST_F(Excuses, AnIndexPastAnArrayOfDescriptorsWrapsInACalleeToo)
{
    std::string source = R"(
        layout(binding = 0) buffer D { uint at; vec4 color; };
        layout(binding = 1) uniform sampler2D maps[3];
        vec4 fetch(sampler2D passed[3], uint i) { return textureLod(passed[i], vec2(0.3), 0); }
        void main() { uint i = at + 100000000; color = VARIANT; })";
    std::string wrapped = "textureLod(maps[i % 2], vec2(0.3), 0)";
    EXPECT_TRUE(
        ended(diff_variants("comp", source, wrapped, "fetch(maps, i)", {"--search=0"}), SAME));
}

// The body runs once, since i + 1 then wraps to 0. lavapipe 26.2 runs it four times.
TEST_F(Excuses, ADriverThatErrsOnSomeInputsLeavesTheOthersToJudge)
{
    std::string source = R"(
        layout(binding = 0) buffer A { int mode, last, other; };
        void loop() {
            for (int i = -2, rounds = 0; 4u < uint(i + 1); i++) {
                last = i;
                if (++rounds >= 6) break;
            }
        }
        void main() {
            bool loops = false;
            int rare = 60;
            VARIANT;
            other = mode == 779 ? rare : 50;
            if (mode == 777) { if (loops) loop(); else last = -2; }
        })";
    Process right = diff_variants("comp", source, "loops = true", "");
    if (ended(right, SAME, {": same ["}))
        GTEST_SKIP() << "this driver counts the rounds rightly";
    EXPECT_TRUE(ended(right, SAME, {"does not count", "also records"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, "loops = true", "rare = 61"), DIFFERENT,
                      {"other is 60"}));
}

// To see how many rounds the driver has left, the recording build ends with a long loop.
TEST_F(Excuses, ManyInvocationsWithShortLoopsAreNoEndlessLoop)
{
    std::string source = R"(
        layout(local_size_x = 128) in;
        layout(binding = 0) buffer A { uint n, a[]; };
        void main() {
            for (uint i = 0; i <= (n & 1); i++) a[gl_GlobalInvocationID.x] = VARIANT;
        })";
    EXPECT_TRUE(ended(
        diff_variants("comp", source, "50", "51", {"--groups=2000", "--timeout=3", "--search=0"}),
        DIFFERENT));
}

} // namespace
