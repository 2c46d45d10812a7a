// Each limit of docs/limits.md from both sides, and small inputs that would expand enormously. The
// command runs under caps on memory, stack and CPU time that only a runaway reaches.
#include "test_spv/safety/shapes.hpp"

#include <gtest/gtest.h>

namespace
{

// Sanitizers reserve terabytes and enlarge frames, so only the time is capped under them.
std::string caps_for([[maybe_unused]] const Words &module)
{
#ifdef SPVKILN_SANITIZED
    return "ulimit -t 300";
#else
    // 1 GiB, or the 32 bytes for each byte of input that a large module may take.
    size_t kibibytes = std::max<size_t>(1 << 20, module.size() * sizeof(uint32_t) * 32 / 1024);
    return "ulimit -t 60 && ulimit -s 256 && ulimit -d " + std::to_string(kibibytes);
#endif
}

Process run_capped(const Words &module, const Strings &flags)
{
    return run_program(Strings{"sh", "-c", caps_for(module) + " && exec \"$@\"", "sh",
                               build_path("spvkiln"), "-", "-o", "-"} +
                           flags,
                       bytes_of(module));
}

void expect_accepted(const Words &module, const Strings &flags = {})
{
    Process run = run_capped(module, flags);
    EXPECT_EQ(run.status, 0) << run.err;
}

void expect_refused(const Words &module, const std::string &limit, const Strings &flags = {})
{
    Process run = run_capped(module, flags);
    EXPECT_EQ(run.status, 1);
    EXPECT_TRUE(contains(run.err, "limit") && contains(run.err, limit)) << run.err;
}

// The result must be readable again, unless a legalization has added to what is at its limit.
void expect_handled(const std::string &source)
{
    Words module = assemble(source);
    for (const Strings &flags : whole_pipelines()) {
        SCOPED_TRACE(testing::PrintToString(flags));
        Process run = run_capped(module, flags);
        bool may_add =
            flags == Strings{"--legalize-metal"} || flags == Strings{"--legalize-untrusted"};
        if (may_add && run.status == 1 && contains(run.err, "limit"))
            continue;
        ASSERT_EQ(run.status, 0) << run.err;
        Rewrite again = rewrite(words_of(run.out), {});
        EXPECT_TRUE(again.ok || (may_add && contains(again.messages, "limit"))) << again.messages;
    }
}

void expect_small_and_valid(const std::string &source)
{
    Words module = assemble(source);
    ASSERT_EQ(validation_error(module), "");
    for (const Strings &flags : whole_pipelines()) {
        SCOPED_TRACE(testing::PrintToString(flags));
        Process run = run_capped(module, flags);
        ASSERT_EQ(run.status, 0) << run.err;
        ASSERT_LT(run.out.size(), 4U << 20);
        Words output = words_of(run.out);
        bool too_slow = output.size() > 20000; // the validator is quadratic in the blocks
        EXPECT_EQ(too_slow ? rewrite(output, {}).messages : validation_error(output), "");
    }
}

TEST(Limits, NestingOfSelections)
{
    expect_handled(nested_selections(2048));
    expect_refused(assemble(nested_selections(2049)), "2048");
}

TEST(Limits, NestingOfLoops)
{
    expect_handled(nested_loops(2048, 1000));
    expect_refused(assemble(nested_loops(2049, 1000)), "2048");
}

TEST(Limits, NestingOfTypes)
{
    expect_handled(nested_arrays(512));
    expect_refused(assemble(nested_arrays(513)), "512");
}

TEST(Limits, CallDepth)
{
    expect_handled(nested_calls(65535, 1));
    expect_refused(assemble(nested_calls(65536, 1)), "65535");
}

TEST(Limits, StructMembers)
{
    expect_handled(wide_struct(16383));
    expect_refused(assemble(wide_struct(16384)), "16383");
}

TEST(Limits, Extensions)
{
    auto with = [](size_t count) {
        return shader("", "", "", repeat(count, "OpExtension \"e#\"\n"));
    };
    expect_accepted(assemble(with(1024)), {"-O"});
    expect_refused(assemble(with(1025)), "1024");
}

// The grammar has fewer than the limit, so these are raw instructions with other numbers.
TEST(Limits, Capabilities)
{
    auto with = [](size_t count) {
        return shader("", "", "", repeat(count - 1, "!0x00020011 !9000#\n"));
    };
    expect_accepted(assemble(with(1024)), {"-O"});
    expect_refused(assemble(with(1025)), "1024");
}

// The pass adds an input to the entry point, which has three more words besides its name.
TEST(Limits, LengthOfAnOutputInstruction)
{
    auto with = [](size_t words) {
        std::string source = shader("%to_input = OpTypePointer Input %uint\n"
                                    "%input = OpVariable %to_input Input",
                                    "%read = OpLoad %uint %input");
        return assemble(source.replace(source.find("main\""), 4, (words - 4) * 4 - 1, 'n'));
    };
    expect_accepted(with(65535), {"--remove-unused-interface-variables"});
    expect_refused(with(65536), "65,535 words", {"--remove-unused-interface-variables"});
}

// The largest `count` that the limit allows, where each adds `entries` and a fixed number of words.
size_t most_that_fit(std::string (*shape)(size_t count, size_t entries), size_t entries)
{
    size_t one = assemble(shape(1, entries)).size();
    size_t step = assemble(shape(2, entries)).size() - one;
    return (4 * (one - step) + (1 << 20)) / (entries - 4 * step);
}

TEST(Limits, ExpansionOfGroupsAndSwitches)
{
    for (auto shape : {decorated_by_group, phis_after_switch}) {
        size_t most = most_that_fit(shape, 1000);
        expect_accepted(assemble(shape(most, 1000)), {"-O"});
        expect_refused(assemble(shape(most + 1, 1000)), "expand");
    }
}

const size_t header_bound = 3;
const size_t after_execution_mode = 21;

// Strings make up the ids, since they cost the least to hold.
Words module_with_bound(uint32_t bound)
{
    const uint32_t op_string = 7;
    Words module = rewrite(assemble(shader("", "")), {}).words;
    Words strings;
    for (; module[header_bound] < bound; module[header_bound]++)
        strings.insert(strings.end(), {3 << 16 | op_string, module[header_bound], 0});
    module.insert(module.begin() + after_execution_mode, strings.begin(), strings.end());
    return module;
}

TEST(Limits, IdBound)
{
    expect_accepted(module_with_bound(4194303));
    expect_refused(module_with_bound(4194304), "4194303");
    expect_accepted(module_with_bound(100), {"--max-id-bound=100"});
    expect_refused(module_with_bound(101), "100", {"--max-id-bound=100"});
}

Words module_of_size(size_t words)
{
    const uint32_t op_source_extension = 4;
    Words module = assemble(shader("", ""));
    Words rest(module.begin() + after_execution_mode, module.end());
    module.resize(after_execution_mode);
    module.reserve(words);
    for (size_t left = words - module.size() - rest.size(); left;) {
        size_t length = left > 0xFFFF ? 0x8000 : left;
        module.push_back(static_cast<uint32_t>(length) << 16 | op_source_extension);
        module.insert(module.end(), length - 2, 0x78787878);
        module.push_back(0);
        left -= length;
    }
    module.insert(module.end(), rest.begin(), rest.end());
    return module;
}

TEST(Limits, ModuleSize)
{
    const size_t most_words = size_t{64} << 20;
    Rewrite largest = rewrite(module_of_size(most_words), {"--strip-debug"});
    EXPECT_TRUE(largest.ok) << largest.messages;
    expect_refused(module_of_size(most_words + 1), "67108864");
}

TEST(Limits, LengthOfAChainIsNone)
{
    expect_handled(long_chain(20000));
}

TEST(Budgets, DoublingCallTree)
{
    expect_small_and_valid(nested_calls(64, 2));
}

TEST(Budgets, DoublingStructs)
{
    expect_handled(doubling_structs(100)); // which the validator itself would never finish
    expect_small_and_valid(doubling_structs(14));
}

TEST(Budgets, HugeArray)
{
    expect_small_and_valid(huge_array());
}

// A search from the store for each load would take minutes.
TEST(Budgets, ManyLoadsOfAHugeArray)
{
    std::string array = "%length = OpConstant %uint 100000 %Array = OpTypeArray %uint %length\n"
                        "%to_array = OpTypePointer Function %Array %null = OpConstantNull %Array";
    std::string reader = "%reader = OpFunction %void None %fn %start = OpLabel\n"
                         "%copy = OpVariable %to_array Function OpStore %copy %null\n" +
                         repeat(300000, "%whole# = OpLoad %Array %copy\n") +
                         "OpReturn OpFunctionEnd";
    expect_accepted(assemble(shader(array, "%call = OpFunctionCall %void %reader", reader)),
                    {"-O"});
}

TEST(Budgets, LongUnroll)
{
    expect_small_and_valid(nested_loops(1, 4000000000));
}

TEST(Budgets, NestedUnrolls)
{
    expect_small_and_valid(nested_loops(40, 4));
}

} // namespace
