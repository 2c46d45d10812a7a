// From a difference to its cause: the step that `check` names, and the module that it reduces to.
#include "test_spv/runner/device_test.hpp"

#include <regex>

namespace
{

using Tracing = DeviceTest;

// -O may reorder the float arithmetic, and `fract` magnifies the last bit. The rest is noise.
const char *const MAGNIFIER = R"(
    layout(binding = 0) buffer B { float x[8], y[8]; uint n, mask; };
    float magnify(float v) { return fract(v / 3.0 * 1e6); }
    void main() {
        mask = n * 7 ^ 5;
        for (uint i = 0; i < (n & 3); i++)
            mask += uint(sqrt(abs(x[1])));
        y[0] = magnify(x[0]) + magnify(x[2]);
        y[1] = max(x[3], x[4]);
    })";

// Whether the two orders round differently is up to the driver.
#define SKIP_IF_SAME(process) \
    if ((process).status == SAME) \
    GTEST_SKIP() << "this driver reorders the original as -O does"

TEST_F(Tracing, ADifferenceNamesTheStepInsideThePass)
{
    std::string module = glsl("comp", MAGNIFIER);
    for (const std::string flag : {"-O", "-Os"}) {
        Process check = run("check", {flag, module});
        SKIP_IF_SAME(check);
        EXPECT_TRUE(ended(check, DIFFERENT, {"first appears after " + flag + " (pass 1 of 1)"}));
        EXPECT_TRUE(std::regex_search(
            check.out,
            std::regex("at the optimizer's step [0-9]+ of [0-9]+: simplify on 'magnify")))
            << check.out;
    }
}

TEST_F(Tracing, TheReducedModuleIsValidAndStillDiffers)
{
    std::string module = glsl("comp", MAGNIFIER), small = scratch.path("report/small.spv");
    Process check = run("check", {"-O", "--reduce", small, module});
    SKIP_IF_SAME(check);
    ASSERT_TRUE(ended(check, DIFFERENT, {small + ": different (values)", "reduced from"}));
    Words words = words_of(read_file(small));
    EXPECT_EQ(validation_error(words), "");
    std::string text = disassemble(words);
    EXPECT_TRUE(contains(text, "OpFDiv")) << text;
    for (const char *noise : {"OpBranch", "OpBitwiseXor", "Sqrt", "FMax", "OpFAdd", "OpName"})
        EXPECT_FALSE(contains(text, noise)) << noise << " in\n" << text;
    EXPECT_TRUE(ended(run("check", {"-O", small}), DIFFERENT, {": simplify on"}));
    EXPECT_TRUE(ended(run("check", {"-O", "--strict-float", small}), SAME));
}

// This pass changes results by design, so it differs on every device.
TEST_F(Tracing, APassWithoutStepsIsNamedAloneAndReduced)
{
    std::string small = scratch.path("small.spv");
    std::string module = glsl("comp", R"(
        layout(constant_id = 0) const uint K = 100;
        layout(binding = 0) buffer B { uint a, b, c; };
        void main() { b = a << 2; c = K; })");
    Process check = run("check", {"-O", "--specialize=0:300", "--reduce", small, module});
    ASSERT_TRUE(ended(check, DIFFERENT, {"after --specialize (pass 2 of 2)", "reduced from"}));
    EXPECT_FALSE(contains(check.out, "step")) << check.out;
    std::string text = disassemble(words_of(read_file(small)));
    EXPECT_TRUE(contains(text, "SpecId 0") && !contains(text, "OpShift")) << text;
}

class Reducing : public DeviceTest
{
  protected:
    Process check;

    // --specialize changes results by design, so it differs on every device.
    std::string reduced(const std::string &body, const Strings &flags = {"--specialize=0:300"})
    {
        std::string small = scratch.path("small.spv"), module = glsl("comp", R"(
            layout(constant_id = 0) const uint K = 100;
            layout(constant_id = 1) const uint L = 200;
            layout(binding = 0) buffer B { uint a, b, c, d; };
            void main() {)" + body + "}");
        check = run("check", flags + Strings{"--search=0", "--reduce", small, module});
        EXPECT_TRUE(ended(check, DIFFERENT, {"reduced from"}));
        return disassemble(words_of(read_file(small)));
    }
};

// In these, the difference that is reported comes last in the code, where the reducer starts.
TEST_F(Reducing, ItKeepsToTheOutputThatWasReported)
{
    std::string text = reduced("d = a ^ K; c = a + K;");
    EXPECT_TRUE(contains(text, "%int_2\n") && !contains(text, "%int_3\n")) << text;
}

TEST_F(Reducing, ItKeepsToThePassThatWasNamed)
{
    std::string text =
        reduced("c = (a ^ L) + (b | K);", {"--specialize=0:300", "--specialize=1:7"});
    EXPECT_TRUE(contains(text, "SpecId 0") && !contains(text, "SpecId 1")) << text;
    EXPECT_FALSE(contains(check.out, "pass 2 of 2")) << check.out;
}

TEST_F(Reducing, ItLeavesALoopItsEnd)
{
    std::string text = reduced("for (uint i = 0; i < a + 2; i++) c = c * K; d = a << 2;");
    EXPECT_TRUE(contains(text, "OpULessThan") && !contains(text, "OpShift")) << text;
}

TEST_F(Reducing, ItBringsInNoDivisionByZero)
{
    std::string text = reduced("c = K / (a + 1);");
    EXPECT_FALSE(std::regex_search(text, std::regex("OpUDiv .* %uint_0\n"))) << text;
}

TEST_F(Reducing, AnInvalidModuleIsRefused)
{
    std::string text = disassemble(words_of(read_file(glsl("comp", R"(
        layout(constant_id = 0) const uint K = 100;
        layout(binding = 0) buffer B { uint c; };
        void main() { c = K; })"))));
    text.insert(text.find("OpDecorate"), "OpDecorate %B GLSLPacked\n");
    std::string small = scratch.path("small.spv");
    EXPECT_TRUE(ended(run("check", {"--specialize=0:300", "--reduce", small, spvasm(text)}),
                      DIFFERENT, {"only a valid module can be reduced"}));
    EXPECT_FALSE(file_exists(small));
}

TEST_F(Tracing, ReduceWritesOnlyWhatItShould)
{
    std::string module = glsl("comp", MAGNIFIER), small = scratch.path("small.spv");
    EXPECT_TRUE(ended(run("check", {"-O", "--strict-float", "--reduce", small, module}), SAME));
    EXPECT_TRUE(ended(run("check", {"--reduce", small, module, module}), ERROR, {"one module"}));
    EXPECT_TRUE(ended(run("check", {"--reduce", small, scratch.path()}), ERROR, {"one module"}));
    EXPECT_FALSE(file_exists(small));
    EXPECT_TRUE(ended(run("check", {"--reduce", module, module}), ERROR, {"a file of its own"}));
    EXPECT_TRUE(ended(run("check", {"--reduce=-", module}), ERROR, {"a file of its own"}));
}

} // namespace
