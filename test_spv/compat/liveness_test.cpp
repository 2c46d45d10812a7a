// The two texts through which a client's sets of live locations and builtins travel.
#include "plugin/compat/request.hpp"

#include <gtest/gtest.h>

using namespace spvkiln::compat;

TEST(Liveness, BecomesAnArgument)
{
    NumberSet locations = {10, 2, 1}, builtins;
    EXPECT_EQ(liveness_argument({&locations, &builtins}), "locations:1,2,10;builtins:");
}

TEST(Liveness, IsAddedFromTheReport)
{
    NumberSet locations = {7}, builtins;
    EXPECT_FALSE(read_live_inputs(R"({"name": "live_inputs", "locations": [1], "builtins": [1]})",
                                  {&locations, &builtins}));
    EXPECT_TRUE(read_live_inputs(R"({"locations": [5],
                                     "live_inputs": {"locations": [0, 12], "builtins": []},
                                     "later": [9]})",
                                 {&locations, &builtins}));
    EXPECT_EQ(locations, (NumberSet{0, 7, 12}));
    EXPECT_EQ(builtins, NumberSet{});
}
