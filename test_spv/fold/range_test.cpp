extern "C" {
#include "test_spv/fold/small_ranges.h"
}

#include <gtest/gtest.h>

#include <random>

TEST(Ranges, HoldEveryResult)
{
    std::mt19937 dice(1);
    auto members = [&] {
        uint32_t set = 0, first = dice() % 32, spread = 1 + dice() % 32;
        for (uint32_t count = 1 + dice() % 4; count > 0; count--)
            set |= 1U << (first + dice() % spread) % 32;
        return set;
    };
    for (int trial = 0; trial < 20000; trial++) {
        uint32_t x = members(), y = members();
        ASSERT_STREQ(unsound_range_operation(x, y), nullptr) << "sets " << x << " and " << y;
    }
}
