// What users may rely on in every later version. A name may be added here; none may change or go.
// The exit codes are those of device_test.hpp, which every other test here asserts.
#include "test_spv/runner/device_test.hpp"
#include "vk_runner/runner.h"

namespace
{

TEST(Surface, Options)
{
    EXPECT_EQ(flags_in_help(run_program({build_path("spvkiln-run"), "--help"}).out), split_words(R"(
        --device --entry --seed --buffer --spec --groups --size --timeout --dump --time
        --validation-layer --poison --json --search --min-coverage --require-defined --verbose
        --amd --reduce)"));
}

TEST(Surface, Reasons)
{
    std::string names;
    for (int reason = REASON_NONE; reason < REASON_COUNT; reason++)
        names += reason_name(Reason(reason)) + std::string(",");
    EXPECT_EQ(names,
              ",no device,no output,nothing observed,stage,missing feature,cannot bind,"
              "invalid input,refused,race,uninitialized,undefined behavior,hang,crash,values,"
              "interface,invalid output,bad input,validation layer,low coverage,driver,");
}

using JsonSurface = DeviceTest;

TEST_F(JsonSurface, Keys)
{
    std::string module =
        glsl("comp", "layout(binding = 0) buffer B { uint b; }; void main() { b = 77; }");
    EXPECT_EQ(
        json_outline(run("check", {"-O", "--time", "--json=-", module}).out),
        (Strings{".device:str", ".modules[].coverage.blocks:int",
                 ".modules[].coverage.blocks_run:int", ".modules[].coverage.directions:int",
                 ".modules[].coverage.directions_run:int", ".modules[].detail:str",
                 ".modules[].file:str", ".modules[].original.device_ms:float",
                 ".modules[].original.pipeline_ms:float", ".modules[].reason:str",
                 ".modules[].rewritten.device_ms:float", ".modules[].rewritten.pipeline_ms:float",
                 ".modules[].verdict:str", ".summary.different:int", ".summary.error:int",
                 ".summary.not judged:int", ".summary.same:int"}));
}

} // namespace
