// The optimizer on random control flow: the output must be valid and compute what the input did.
// SPVKILN_TEST_SEEDS=FIRST:COUNT tries other seeds, and SPVKILN_TEST_SHOW=1 prints each input.
#include "test_spv/optimize/flags.hpp"
#include "test_spv/optimize/interpreter.hpp"
#include "test_spv/optimize/random_flow.hpp"
#include "test_spv/optimize/random_module.hpp"

#include <gtest/gtest.h>

namespace
{

constexpr uint32_t STEPS = 3000;
constexpr uint32_t INPUTS = 6;

struct Trial {
    Words buffer;
    Execution expected;
};

// Runs that go on for long, or meet an OpUnreachable, promise nothing.
std::vector<Trial> defined_trials(const Words &module, Dice &dice)
{
    std::vector<Trial> trials;
    for (uint32_t i = 0; i < INPUTS; i++) {
        Words buffer(RANDOM_BUFFER_WORDS);
        for (uint32_t &word : buffer)
            word = dice.below(1000);
        Execution execution = interpret(module, buffer, STEPS);
        if (execution.ending == Ending::RETURNED || execution.ending == Ending::KILLED)
            trials.push_back({buffer, execution});
    }
    return trials;
}

std::string fault_of(const Words &module, const Strings &flags, const std::vector<Trial> &trials)
{
    Rewrite done = rewrite(module, flags);
    if (!done.ok)
        return done.messages;
    Rewrite watched = rewrite(module, flags + Strings{"--validate-after-all"});
    if (watched.words != done.words)
        return "--validate-after-all fails, or changes the output: " + watched.messages;
    std::string objection = validation_error(done.words);
    if (!objection.empty())
        return objection;
    for (const Trial &trial : trials) {
        Execution actual = interpret(done.words, trial.buffer, 10 * STEPS);
        if (actual.ending != trial.expected.ending || actual.buffer != trial.expected.buffer)
            return "the results differ on " + testing::PrintToString(trial.buffer);
    }
    return "";
}

void check_seeds(Strings (*choose_flags)(Dice &))
{
    if (tools_are_old())
        GTEST_SKIP() << "this older validator has other rules for structured control flow";
    uint32_t first = 0, count = 400, executed = 0;
    if (const char *seeds = getenv("SPVKILN_TEST_SEEDS")) {
        ASSERT_EQ(sscanf(seeds, "%u:%u", &first, &count), 2);
    }
    for (uint32_t seed = first; seed < first + count; seed++) {
        std::string text = random_module(seed);
        Dice dice(~seed);
        Strings flags = choose_flags(dice);
        std::string title = "seed " + std::to_string(seed) + " " + testing::PrintToString(flags);
        if (getenv("SPVKILN_TEST_SHOW"))
            fprintf(stderr, "; %s\n%s", title.c_str(), text.c_str());
        Words module = assemble(text);
        if (!validation_error(module).empty())
            continue;
        std::vector<Trial> trials = defined_trials(module, dice);
        executed += !trials.empty();
        EXPECT_EQ(fault_of(module, flags, trials), "") << title;
    }
    EXPECT_GE(executed, count / 2) << "too few modules are valid and end";
}

TEST(RandomFlow, ForSpeed)
{
    check_seeds([](Dice &) { return Strings{"-O"}; });
}

TEST(RandomFlow, ForSize)
{
    check_seeds([](Dice &) { return Strings{"-Os"}; });
}

TEST(RandomFlow, ForLegality)
{
    check_seeds([](Dice &) { return Strings{"--legalize-hlsl"}; });
}

TEST(RandomFlow, SinglePasses)
{
    check_seeds([](Dice &dice) {
        static const Strings single_passes = single_optimizer_flags();
        Strings flags(1 + dice.below(6));
        for (std::string &flag : flags)
            flag = dice.pick(single_passes);
        return flags;
    });
}

} // namespace
