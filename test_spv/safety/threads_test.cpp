// Threads with 256 KiB stacks share one pipeline. Built with -DSPVKILN_SANITIZE=thread, this is the
// test for data races too.
#include "test_spv/safety/samples.hpp"
#include "test_spv/safety/shapes.hpp"

#include <gtest/gtest.h>
#include <pthread.h>
#include <spvkiln/spvkiln.h>
#include <thread>

namespace
{

struct Job {
    const spvkiln_pipeline *pipeline;
    const std::vector<Words> *modules;
    std::vector<Words> outputs;
    pthread_t thread;
};

void *run_job(void *data)
{
    Job *job = static_cast<Job *>(data);
    for (const Words &module : *job->modules) {
        spvkiln_result *result = spvkiln_run(job->pipeline, module.data(), module.size());
        const uint32_t *words = spvkiln_result_words(result);
        job->outputs.emplace_back(words, words + spvkiln_result_word_count(result));
        spvkiln_result_destroy(result);
    }
    return nullptr;
}

void expect_same_on_threads(const std::vector<Words> &modules, const Strings &flags)
{
    SCOPED_TRACE(testing::PrintToString(flags));
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    for (const std::string &flag : flags)
        ASSERT_EQ(spvkiln_pipeline_add_flag(pipeline, flag.c_str()), 0);
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
#ifndef SPVKILN_SANITIZED // whose frames are larger
    ASSERT_EQ(pthread_attr_setstacksize(&small_stack, size_t{256} * 1024), 0);
#endif
    std::vector<Job> jobs(3, {pipeline, &modules, {}, {}});
    for (Job &job : jobs)
        ASSERT_EQ(pthread_create(&job.thread, &small_stack, run_job, &job), 0);
    for (Job &job : jobs)
        pthread_join(job.thread, nullptr);
    pthread_attr_destroy(&small_stack);
    spvkiln_pipeline_destroy(pipeline);

    for (size_t i = 0; i < modules.size(); i++) {
        Rewrite alone = rewrite(modules[i], flags);
        EXPECT_TRUE(alone.ok) << "module " << i << ": " << alone.messages;
        for (const Job &job : jobs)
            EXPECT_TRUE(job.outputs[i] == alone.words) << "module " << i;
    }
}

TEST(Threads, ShareAPipelineOnSmallStacks)
{
    std::vector<Words> modules = example_modules();
    for (const std::string &source : {nested_arrays(250), doubling_structs(250),
                                      nested_selections(1023), nested_calls(5000, 1)})
        modules.push_back(assemble(source));
    for (const Strings &flags : whole_pipelines())
        expect_same_on_threads(modules, flags);
}

Words make_variant(const spvkiln_module *module, uint32_t number)
{
    const spvkiln_map_entry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}};
    const uint32_t values[] = {number % 2, number / 2 % 4, number % 5, 1 + number % 3};
    spvkiln_result *result = spvkiln_module_specialize(module, entries, 4, values, sizeof values);
    const uint32_t *words = spvkiln_result_words(result);
    Words output(words, words + spvkiln_result_word_count(result));
    spvkiln_result_destroy(result);
    return output;
}

TEST(Threads, SixteenShareAPreparedModule)
{
    const uint32_t count = 16;
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    spvkiln_pipeline_add_flag(pipeline, "-O");
    for (const char *option : {"-gVS", "-DLARGE"}) {
        Words input = compile_file(source_path("test_spv/plugin/uber.comp"), "vulkan1.1", {option});
        spvkiln_module *module = spvkiln_module_create(pipeline, input.data(), input.size());
        std::vector<Words> outputs(count);
        std::vector<std::thread> threads(count);
        for (uint32_t i = 0; i < count; i++)
            threads[i] = std::thread([&, i] { outputs[i] = make_variant(module, i); });
        for (std::thread &thread : threads)
            thread.join();
        for (uint32_t i = 0; i < count; i++)
            EXPECT_TRUE(!outputs[i].empty() && outputs[i] == make_variant(module, i)) << i;
        spvkiln_module_destroy(module);
    }
    spvkiln_pipeline_destroy(pipeline);
}

TEST(Threads, ShareTheValidator)
{
    expect_same_on_threads({assemble(shader("", ""))}, {"-O", "--validate", "--print-ir"});
}

} // namespace
