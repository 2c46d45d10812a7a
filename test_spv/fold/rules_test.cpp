// The rules against the evaluator: random expressions must validate and give the same values after
// -O, wherever they were defined before.
#include "test_spv/fold/expressions.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace
{

bool is_close(uint64_t before, uint64_t after, Type type)
{
    if (type.kind != 'f')
        return false;
    double x = float_from_bits(before, type.width), y = float_from_bits(after, type.width);
    return std::fabs(x - y) <= 1e-4 * std::max(1.0, std::fabs(x));
}

// Returns how many values it compared.
size_t check_seed(unsigned seed, Floats floats)
{
    bool exact = floats != FAST_FLOATS;
    string env = seed % 2 ? "vulkan1.1" : "vulkan1.2";
    Expressions expressions(seed, floats, env == "vulkan1.2");
    for (unsigned i = 0; i < 4; i++)
        expressions.add_root();
    Program &program = expressions.program;
    program.input({'u', 64});
    Slots rows;
    for (unsigned row = 0; row < 24; row++)
        for (Type type : program.inputs)
            rows.push_back(expressions.edge(type));

    Words module = assemble(program.text(env == "vulkan1.2"), env);
    Rewrite optimized = rewrite(module, exact ? Strings{"-O", "--strict-float"} : Strings{"-O"});
    string fault = optimized.ok ? validation_error(optimized.words, env) : optimized.messages;
    size_t compared = 0;
    if (fault.empty()) {
        // The evaluator gives up on a whole vector if one lane, perhaps unread, has no value.
        bool may_be_unknown =
            floats != NO_FLOATS || contains(disassemble(optimized.words), "OpUndef");
        Results before = program.evaluate(module, rows),
                after = program.evaluate(optimized.words, rows);
        for (size_t i = 0; i < before.values.size() && fault.empty(); i++) {
            size_t slot = i % program.outputs.size();
            if (!before.known[i] || (!after.known[i] && may_be_unknown))
                continue;
            compared++;
            if (!after.known[i] ||
                (before.values[i] != after.values[i] &&
                 (exact || !is_close(before.values[i], after.values[i], program.outputs[slot]))))
                fault = "slot " + to_string(slot) + " was " + to_string(before.values[i]) +
                        " and is " + (after.known[i] ? to_string(after.values[i]) : "undefined");
        }
    }
    EXPECT_EQ(fault, "") << "seed " << seed << "\n"
                         << disassemble(module) << disassemble(optimized.words);
    return compared;
}

// --gtest_repeat=N goes on to new seeds.
void check_seeds(Floats floats)
{
    static unsigned seed = 0;
    size_t compared = 0;
    for (unsigned i = 0; i < 300 && !testing::Test::HasFailure(); i++)
        compared += check_seed(seed++, floats);
    EXPECT_GT(compared, 20000U);
}

TEST(Rules, KeepIntegersEqualAndDefined)
{
    check_seeds(NO_FLOATS);
}

TEST(Rules, KeepEveryBitUnderStrictFloat)
{
    check_seeds(EXACT_FLOATS);
}

TEST(Rules, KeepFloatsCloseByDefault)
{
    check_seeds(FAST_FLOATS);
}

} // namespace
