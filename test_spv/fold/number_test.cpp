// Our own float routines against the host's library, which the product may not use.
extern "C" {
#include "analysis/evaluate/number.h"
}

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>

TEST(Number, EveryNormalHalfSurvivesARoundTrip)
{
    for (uint64_t bits = 0; bits <= 0xFFFF; bits++) {
        uint64_t back = 0;
        bool is_ordinary = float_class(bits, 16) <= FLOAT_NORMAL;
        ASSERT_EQ(float_round(float_value(bits, 16), 16, &back), is_ordinary) << bits;
        ASSERT_TRUE(!is_ordinary || back == bits) << bits;
    }
}

TEST(Number, RoundsAsACastDoes)
{
    std::mt19937_64 random(1);
    for (int i = 0; i < 100000; i++) {
        // Twenty-six digits make a quarter of these exact ties.
        double value = std::ldexp(double(random() >> 38 | 1 << 25), int(random() % 240) - 145);
        float single = float(value);
        uint32_t wanted = 0;
        uint64_t bits = 0;
        memcpy(&wanted, &single, sizeof wanted);
        ASSERT_TRUE(float_round(value, 32, &bits));
        ASSERT_EQ(bits, wanted) << value;
    }
}

TEST(Number, RefusesWhatOverflowsOnlyByRounding)
{
    uint64_t bits = 0;
    EXPECT_TRUE(float_round(65519, 16, &bits));
    EXPECT_FALSE(float_round(65520, 16, &bits));
}

TEST(Number, ElementaryFunctionsAreFarFinerThanAFloat)
{
    for (int step = -3000; step <= 3000; step++) {
        double x = step * 0.0337, positive = std::exp(x);
        ASSERT_NEAR(real_sin(x), std::sin(x), 1e-14);
        ASSERT_NEAR(real_cos(x), std::cos(x), 1e-14);
        ASSERT_NEAR(real_exp2(x) / std::exp2(x), 1, 1e-14);
        ASSERT_NEAR(real_log2(positive), std::log2(positive), 1e-13);
        ASSERT_NEAR(real_atan2(x, 3), std::atan2(x, 3), 1e-14);
        ASSERT_NEAR(real_atan2(-2, x), std::atan2(-2, x), 1e-14);
    }
}

TEST(Number, WholeNumbersAndTheirSigns)
{
    for (double x :
         {0.0, -0.0, 0.3, -0.3, 0.5, -0.5, 1.5, 2.5, -2.5, 0x1p51 + 0.5, 0x1p52, -1e300}) {
        EXPECT_EQ(real_floor(x), std::floor(x));
        EXPECT_EQ(real_round_even(x), std::nearbyint(x));
        EXPECT_EQ(real_trunc(x), std::trunc(x));
        EXPECT_EQ(std::signbit(real_trunc(x)), std::signbit(x));
    }
}
