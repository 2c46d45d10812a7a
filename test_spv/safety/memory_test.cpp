// Each allocation of a run fails in turn. The run must then say so, or give the right result all
// the same, and leak nothing.
#include "test_spv/safety/failing_malloc.h"
#include "test_spv/safety/samples.hpp"
#include "test_spv/safety/shapes.hpp"

#include <gtest/gtest.h>
#include <spvkiln/spvkiln.h>

#include <cstring>

namespace
{

bool says_out_of_memory(const char *message)
{
    return std::strstr(message, "out of memory") != nullptr;
}

// Allocates nothing of its own, since that would fail too.
bool is_right(spvkiln_result *result, const Rewrite &expected)
{
    if (spvkiln_result_status(result) != 0)
        return !spvkiln_result_words(result) &&
               (says_out_of_memory(spvkiln_result_messages(result)) ||
                expected.messages == spvkiln_result_messages(result));
    const char *report = spvkiln_result_report(result);
    return spvkiln_result_word_count(result) == expected.words.size() &&
           std::equal(expected.words.begin(), expected.words.end(), spvkiln_result_words(result)) &&
           expected.log == spvkiln_result_log(result) && (!report || expected.report == report);
}

bool runs_right(const std::string &file, const Strings &flags, const Rewrite &expected)
{
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    bool added = true;
    for (const std::string &flag : flags)
        added = added && spvkiln_pipeline_add_flag(pipeline, flag.c_str()) == 0;
    spvkiln_result *result =
        added ? spvkiln_run_bytes(pipeline, file.data(), file.size()) : nullptr;
    bool right =
        added ? is_right(result, expected) : says_out_of_memory(spvkiln_pipeline_error(pipeline));
    spvkiln_result_destroy(result);
    spvkiln_pipeline_destroy(pipeline);
    return right;
}

void fail_each_allocation(const std::string &file, const Strings &flags)
{
    SCOPED_TRACE(testing::PrintToString(flags));
    Rewrite expected = rewrite_bytes(file, flags);
    for (bool all_that_follow : {false, true}) {
        for (size_t successes = 0;; successes++) {
            begin_failing_allocations(successes, all_that_follow);
            bool right = runs_right(file, flags, expected);
            AllocationCounts counts = end_failing_allocations();
            ASSERT_TRUE(right) << "after " << successes << " allocations";
            ASSERT_EQ(counts.leaked, 0) << "after " << successes << " allocations";
            if (!counts.failed) {
                ASSERT_GT(successes, 2U);
                break;
            }
        }
    }
}

class OutOfMemory : public testing::Test
{
    void SetUp() override
    {
        if (!can_fail_allocations())
            GTEST_SKIP() << "needs glibc's allocator, without a sanitizer";
    }
};

TEST_F(OutOfMemory, InEachPipeline)
{
    for (const Words &module : example_modules({"-g"})) {
        for (const Strings &flags : whole_pipelines())
            fail_each_allocation(bytes_of(module), flags);
    }
}

TEST_F(OutOfMemory, WhilePrinting)
{
    fail_each_allocation(bytes_of(example_modules().front()), {"--print-ir", "--canonicalize-ids"});
}

TEST_F(OutOfMemory, WhileReadingAHexList)
{
    std::string list;
    for (uint32_t word : assemble(shader("", "")))
        list += (std::ostringstream() << "0x" << std::hex << word << ",\n").str();
    ASSERT_TRUE(rewrite_bytes(list, {}).ok);
    fail_each_allocation(list, {"--switch-descriptorset=0:1"});
}

TEST_F(OutOfMemory, WhileRefusing)
{
    Words module = assemble(shader("", "%sum = OpFAdd %uint %x %x"));
    ASSERT_FALSE(rewrite(module, {}).ok);
    fail_each_allocation(bytes_of(module), {"-O"});
}

} // namespace
