// A short seeded batch of what the fuzzers do, for any compiler.
#include "test_spv/fuzz/detours.h"
#include "test_spv/fuzz/mutator.h"
#include "test_spv/fuzz/properties.h"
#include "test_spv/safety/samples.hpp"
#include "test_spv/safety/shapes.hpp"

#include <gtest/gtest.h>

namespace
{

TEST(Mutation, OftenGetsPastTheVerifierAndNeverCrashes)
{
    uint64_t random = 1;
    size_t runs = 0;
    size_t accepted = 0;
    for (const Words &original : example_modules()) {
        for (int i = 0; i < 100; i++, runs++) {
            Words module = original;
            module.resize(original.size() + 256);
            module.resize(mutate_module(module.data(), original.size(), module.size(), &random));
            accepted += module != original && rewrite(module, {}).ok;
            const char *flags = flags_for_seed(random_below(&random, UINT32_MAX));
            EXPECT_STREQ(find_unclear_outcome(module.data(), module.size() * 4, flags), nullptr)
                << "run " << runs << ": " << flags;
        }
    }
    EXPECT_GT(accepted, runs / 10);
}

TEST(Mutation, KeepsValidModulesValid)
{
    if (tools_are_old())
        GTEST_SKIP() << "these older tools accept modules that the specification forbids";
    uint64_t random = 2;
    for (const std::string &source : {nested_loops(2, 3), nested_selections(3), nested_calls(4, 2),
                                      doubling_structs(1), long_chain(3)}) {
        Words original = assemble(source);
        for (int i = 0; i < 400; i++) {
            Words module = original;
            module.resize(original.size() + 256);
            module.resize(mutate_module(module.data(), original.size(), module.size(), &random));
            ASSERT_STREQ(find_fault(module.data(), module.size(), "-O"), nullptr)
                << disassemble(module);
        }
    }
}

TEST(Detours, AreOftenValidAndStaySo)
{
    if (tools_are_old())
        GTEST_SKIP() << "these older tools accept modules that the specification forbids";
    uint64_t random = 4;
    size_t runs = 0;
    size_t valid = 0;
    for (const Words &original : example_modules()) {
        for (int i = 0; i < 4; i++, runs++) {
            Words module = original;
            module.resize(original.size() + 4096);
            module.resize(add_detours(module.data(), original.size(), module.size(), 6, &random));
            valid += module.size() > original.size() && validation_error(module).empty();
            const char *flags = i % 2 ? "-O" : i % 4 ? "--legalize-untrusted" : "--legalize-metal";
            EXPECT_STREQ(find_fault(module.data(), module.size(), flags), nullptr)
                << "run " << runs;
        }
    }
    EXPECT_GT(valid, runs / 4);
}

TEST(Damage, EndsInSuccessOrAClearError)
{
    uint64_t random = 3;
    for (const Words &original : example_modules({"-g"})) {
        for (int i = 0; i < 200; i++) {
            Words module = original;
            module.resize(damage_module(module.data(), module.size(), &random));
            ASSERT_NE(module, original);
            const char *flags = i % 2 ? "-O" : i % 4 ? "--legalize-untrusted" : "--legalize-metal";
            EXPECT_STREQ(find_unclear_outcome(module.data(), module.size() * 4, flags), nullptr);
        }
    }
}

} // namespace
