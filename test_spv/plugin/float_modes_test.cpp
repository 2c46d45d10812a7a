// The calling thread's floating-point modes change nothing, and are not changed.
#include "test_spv/plugin/samples.hpp"

#include <cfenv>
#include <gtest/gtest.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

// Stores the bits of `left / right`, where `left` is specialization constant 0.
static Words quotient(const std::string &left, const std::string &right)
{
    std::string text =
        replaced(sample_text, "OpDecorate %Data", "OpDecorate %left SpecId 0\nOpDecorate %Data");
    text = replaced(text, "%Data = ",
                    "%float = OpTypeFloat 32\n%left = OpSpecConstant %float " + left +
                        "\n%right = OpConstant %float " + right + "\n%Data = ");
    return assemble(
        replaced(text, "%sum = OpIAdd %uint %again %five",
                 "%quotient = OpFDiv %float %left %right\n%sum = OpBitcast %uint %quotient"));
}

class FloatModes : public testing::Test
{
  protected:
    // Inexact results of either sign, a denormal result, a denormal operand and an overflow.
    std::vector<Words> modules = {quotient("1", "3"), quotient("-1", "3"),
                                  quotient("1e-30", "1e10"), quotient("0x1p-140", "0x1p-30"),
                                  quotient("1e30", "1e-30")};
    std::vector<Words> expected = outputs();

    std::vector<Words> outputs() const
    {
        std::vector<Words> all;
        for (const Words &module : modules)
            all.push_back(rewrite(module, {"--freeze-spec-const", "-O"}).words);
        for (std::string value : {"0.1", "0.7", "1e-40"})
            all.push_back(rewrite(modules[0], {"--specialize=0:" + value}).words);
        all.push_back(rewrite_bytes(replaced(sample_text, "%Data = ",
                                             "%float = OpTypeFloat 32\n%a = OpConstant %float "
                                             "0.1\n%b = OpConstant %float 0.7\n%Data = "),
                                    {})
                          .words);
        return all;
    }

    void SetUp() override
    {
        for (const Words &output : expected)
            ASSERT_FALSE(output.empty());
        ASSERT_FALSE(contains(disassemble(expected[0]), "OpFDiv"));
    }

    void TearDown() override
    {
        std::fesetenv(FE_DFL_ENV);
    }
};

TEST_F(FloatModes, Rounding)
{
    for (int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        EXPECT_EQ(outputs(), expected);
        EXPECT_FALSE(rewrite_bytes("no module", {}).ok);
        EXPECT_EQ(std::fegetround(), mode);
    }
}

TEST_F(FloatModes, ExceptionFlagsStayClear)
{
    std::feclearexcept(FE_ALL_EXCEPT);
    outputs();
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
}

TEST_F(FloatModes, FlushingAndTrapping)
{
#ifdef __SSE__
    const unsigned flush_to_zero = 0x8000, denormals_are_zero = 0x40;
    const unsigned mode = (_mm_getcsr() | flush_to_zero | denormals_are_zero) &
                          ~unsigned{_MM_MASK_OVERFLOW | _MM_MASK_UNDERFLOW | _MM_EXCEPT_MASK};
    _mm_setcsr(mode);
    EXPECT_EQ(outputs(), expected);
    EXPECT_EQ(_mm_getcsr(), mode);
#else
    GTEST_SKIP() << "the test sets these modes only on x86";
#endif
}
