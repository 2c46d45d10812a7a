// The harness must be able to fail.
#include "test_spv/harness/case_file.hpp"

#include <gtest/gtest.h>

static bool holds(const std::string &assertions)
{
    const char *text = "%1 = OpLoad %uint %a\n"
                       "%2 = OpLoad %uint %b\n"
                       "%3 = OpIAdd %uint %2 %uint_10\n"
                       "OpStore %b %3\n";
    return first_unmet(parse_case("; flags: -O\n" + assertions).runs[0].checks, text).empty();
}

TEST(Harness, PatternsMatchWholeWords)
{
    EXPECT_TRUE(holds("; HAS: OpIAdd ... %uint_10 $"));
    EXPECT_TRUE(holds("; HAS: Op{{[FI]Add}} _ %2"));
    EXPECT_FALSE(holds("; HAS: %uint_1"));
    EXPECT_FALSE(holds("; HAS: OpStore %b $"));
}

TEST(Harness, OrderAndCountsMatter)
{
    EXPECT_TRUE(holds("; CHECK: OpLoad\n; CHECK-NEXT: OpIAdd\n; CHECK-NOT: OpLoad"));
    EXPECT_FALSE(holds("; CHECK: OpStore\n; CHECK: OpLoad"));
    EXPECT_FALSE(holds("; CHECK: %a\n; CHECK-NEXT: OpIAdd"));
    EXPECT_FALSE(holds("; CHECK: %a\n; CHECK-NOT: OpIAdd\n; CHECK: OpStore"));
    EXPECT_TRUE(holds("; COUNT-2: OpLoad\n; ABSENT: OpPhi"));
    EXPECT_FALSE(holds("; COUNT-1: OpLoad"));
    EXPECT_FALSE(holds("; ABSENT: OpStore"));
}

TEST(Harness, CapturesBacktrack)
{
    EXPECT_TRUE(holds("; CHECK: [[x]] = OpLoad\n; CHECK: OpIAdd _ [[x]]"));
    EXPECT_FALSE(holds("; CHECK: [[x]] = OpLoad\n; CHECK: OpStore _ [[x]]"));
}

TEST(Harness, NotJudgedNamesAReasonAndAssertsNothing)
{
    const std::string run = "; flags: -O\n; NOT-JUDGED: race. Both lanes write.\n";
    EXPECT_EQ(parse_case(run + "; UNCHANGED").runs[0].not_judged, "race");
    EXPECT_THROW(parse_case(run), std::runtime_error);
}

TEST(Harness, ACaseMustAssertSomethingKnown)
{
    EXPECT_THROW(parse_case("; flags: -O"), std::runtime_error);
    EXPECT_THROW(parse_case("; flags: -O\n; CHEKC: OpLoad"), std::runtime_error);
    EXPECT_THROW(parse_case("; CHECK: OpLoad"), std::runtime_error);
}
