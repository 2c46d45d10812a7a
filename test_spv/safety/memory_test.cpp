// Each allocation of a run fails in turn. The run must then say so, or give the right result all
// the same, and leak nothing: with malloc, and with an allocator that the caller supplies.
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

// It destroys the pipeline, and does so before the result.
bool runs_right(spvkiln_pipeline *pipeline, const std::string &file, const Strings &flags,
                const Rewrite &expected)
{
    bool added = true;
    for (const std::string &flag : flags)
        added = added && spvkiln_pipeline_add_flag(pipeline, flag.c_str()) == 0;
    spvkiln_result *result =
        added ? spvkiln_run_bytes(pipeline, file.data(), file.size()) : nullptr;
    bool right = added || says_out_of_memory(spvkiln_pipeline_error(pipeline));
    spvkiln_pipeline_destroy(pipeline);
    right = added ? is_right(result, expected) : right;
    spvkiln_result_destroy(result);
    return right;
}

void fail_each_allocation(const std::string &file, const Strings &flags)
{
    SCOPED_TRACE(testing::PrintToString(flags));
    Rewrite expected = rewrite_bytes(file, flags);
    for (bool all_that_follow : {false, true}) {
        for (size_t successes = 0;; successes++) {
            begin_failing_allocations(successes, all_that_follow);
            bool right = runs_right(spvkiln_pipeline_create(), file, flags, expected);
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

TEST_F(OutOfMemory, WhileMakingAVariant)
{
    Words input = compile_file(source_path("test_spv/plugin/uber.comp"));
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    spvkiln_pipeline_add_flag(pipeline, "-O");
    const spvkiln_map_entry entry = {0, 0, 4};
    const uint32_t value = 0;
    for (size_t successes = 0;; successes++) {
        begin_failing_allocations(successes, false);
        spvkiln_module *module = spvkiln_module_create(pipeline, input.data(), input.size());
        spvkiln_result *result = spvkiln_module_specialize(module, &entry, 1, &value, sizeof value);
        bool is_made = spvkiln_result_status(result) == 0;
        bool says_why = says_out_of_memory(spvkiln_result_messages(result));
        spvkiln_result_destroy(result);
        spvkiln_module_destroy(module);
        AllocationCounts counts = end_failing_allocations();
        ASSERT_TRUE(counts.failed ? says_why : is_made) << "after " << successes << " allocations";
        ASSERT_EQ(counts.leaked, 0) << "after " << successes << " allocations";
        if (!counts.failed)
            break;
    }
    spvkiln_pipeline_destroy(pipeline);
}

TEST_F(OutOfMemory, WhileRefusing)
{
    Words module = assemble(shader("", "%sum = OpFAdd %uint %x %x"));
    ASSERT_FALSE(rewrite(module, {}).ok);
    fail_each_allocation(bytes_of(module), {"-O"});
}

// A caller's allocator that counts, fails on request, and owes nothing to malloc. Its blocks have
// no more alignment than the header asks for.
struct Pool {
    std::vector<uint64_t> room = std::vector<uint64_t>(4 << 20);
    size_t used = 0, calls = 0, failing_call = 0;
    ptrdiff_t live = 0;

    spvkiln_pipeline *create_pipeline()
    {
        used = calls = 0;
        return spvkiln_pipeline_create_with_allocator(allocate, release, this);
    }

    static void *allocate(void *user, size_t size)
    {
        Pool &pool = *static_cast<Pool *>(user);
        EXPECT_GT(size, 0U);
        size_t at = pool.used | 1, end = at + (size + 7) / 8;
        if (++pool.calls == pool.failing_call || end > pool.room.size())
            return nullptr;
        pool.used = end;
        pool.live++;
        return std::memset(&pool.room[at], 0xA5, size);
    }

    static void release(void *user, void *block)
    {
        Pool &pool = *static_cast<Pool *>(user);
        EXPECT_TRUE(block >= pool.room.data() && block < pool.room.data() + pool.used);
        pool.live--;
    }
};

TEST_F(OutOfMemory, NeverTouchesMallocWithAnAllocator)
{
    Pool pool;
    for (const Words &module : example_modules({"-g"})) {
        std::string file = bytes_of(module);
        for (Strings flags : whole_pipelines()) {
            flags.push_back("--print-ir");
            Rewrite expected = rewrite_bytes(file, flags);
            begin_failing_allocations(0, true);
            bool right = runs_right(pool.create_pipeline(), file, flags, expected);
            AllocationCounts counts = end_failing_allocations();
            EXPECT_TRUE(right);
            EXPECT_EQ(counts.failed, 0U);
            EXPECT_EQ(counts.leaked, 0);
            EXPECT_GT(pool.calls, 5U);
            EXPECT_LT(pool.used, pool.room.size() / 2); // so no run ended for lack of room
            EXPECT_EQ(pool.live, 0);
        }
    }
}

void fail_each_call_of_an_allocator(const std::string &file, const Strings &flags)
{
    SCOPED_TRACE(testing::PrintToString(flags));
    Rewrite expected = rewrite_bytes(file, flags);
    Pool pool;
    do {
        pool.failing_call++;
        ASSERT_TRUE(runs_right(pool.create_pipeline(), file, flags, expected)) << pool.failing_call;
        ASSERT_EQ(pool.live, 0) << pool.failing_call;
    } while (pool.calls >= pool.failing_call);
    EXPECT_GT(pool.calls, 2U);
}

TEST(Allocator, MayFailAtEachCall)
{
    std::string file = bytes_of(example_modules().front());
    fail_each_call_of_an_allocator(file, {"-O"});
    fail_each_call_of_an_allocator(file, {"--legalize-metal"});
    fail_each_call_of_an_allocator(file, {"--print-ir"});
    fail_each_call_of_an_allocator("no module", {});
}

TEST(Allocator, HoldsFilesAndWhatTheBridgeReturns)
{
    Scratch scratch;
    std::string config = "-Oconfig=" + scratch.write("flags", "-O --print-all");
    fail_each_call_of_an_allocator(shader("", ""), {config});
    fail_each_call_of_an_allocator(shader("", "%sum = OpFAdd %uint %x %x"), {"--validate"});
    fail_each_call_of_an_allocator(shader("", ""), {"--validate"});
}

TEST(Allocator, TakesBothFunctionsOrNeither)
{
    EXPECT_EQ(spvkiln_pipeline_create_with_allocator(Pool::allocate, nullptr, nullptr), nullptr);
    EXPECT_EQ(spvkiln_pipeline_create_with_allocator(nullptr, Pool::release, nullptr), nullptr);
}

} // namespace
