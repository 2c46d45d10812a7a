// The C API and the C++ wrapper.
#include "test_spv/plugin/samples.hpp"

#include <gtest/gtest.h>
#include <spvkiln/optimizer.hpp>
#include <thread>

static std::string refusal_of(const Strings &flags)
{
    Rewrite done = rewrite(sample(), flags);
    return done.ok ? "" : done.messages;
}

TEST(Library, NullObjectsReportOutOfMemory)
{
    EXPECT_NE(spvkiln_pipeline_add_flag(nullptr, "-O"), 0);
    EXPECT_STREQ(spvkiln_pipeline_error(nullptr), "out of memory");
    EXPECT_EQ(spvkiln_run(nullptr, nullptr, 0), nullptr);
    EXPECT_NE(spvkiln_result_status(nullptr), 0);
    EXPECT_STREQ(spvkiln_result_messages(nullptr), "error: out of memory\n");
    EXPECT_EQ(spvkiln_result_report(nullptr), nullptr);
    spvkiln_result_destroy(nullptr);
    spvkiln_pipeline_destroy(nullptr);
}

TEST(Library, BadFlagsSayWhatIsWrong)
{
    EXPECT_EQ(refusal_of({"--strip-debgu"}),
              "unknown flag '--strip-debgu'; did you mean --strip-debug?");
    EXPECT_HOLDS(refusal_of({"-strict_float"}), "did you mean --strict-float?");
    EXPECT_HOLDS(refusal_of({"--zero-init"}), "did you mean --zero-init-workgroup-memory?");
    EXPECT_HOLDS(refusal_of({"-O3"}), "did you mean -O");
    EXPECT_EQ(refusal_of({"--bake"}), "unknown flag '--bake'");
    EXPECT_EQ(refusal_of({"--loop-fission=4"}), "spirv-opt's --loop-fission is not supported");
    EXPECT_EQ(refusal_of({"--strip-debug=1"}), "--strip-debug takes no argument");
    EXPECT_HOLDS(refusal_of({"--target-env"}), "--target-env needs an argument");
    EXPECT_HOLDS(refusal_of({"--target-env=vulkan9"}), "not 'vulkan9'");
    for (const char *mask : {"", "-1", "0x", "12x", "0x100000000"})
        EXPECT_HOLDS(refusal_of({std::string("--fixed-sample-mask=") + mask}), "takes MASK");
}

TEST(Library, MovesAndDepthRangesTakeBlanks)
{
    Words moved = rewrite(sample(), {"--remap-bindings=0:0=2:1,1:3=0:0"}).words;
    EXPECT_HOLDS(disassemble(moved), "DescriptorSet 2");
    for (std::string list : {"0:0=2:1, 1:3=0:0", " 0:0 = 2:1 ,\r\n\t1:3=0:0, ", "0:0=2:1,1:3=0:0,"})
        EXPECT_EQ(rewrite(sample(), {"--remap-bindings=" + list}).words, moved) << list;
    for (std::string list : {" ", "0:0=2:1 1:3=0:0", "0:0=2:1 0"})
        EXPECT_HOLDS(refusal_of({"--remap-bindings=" + list}), "takes SET:BINDING=");
    EXPECT_EQ(refusal_of({"--clamp-frag-depth= 0.25 , 1 "}), "");
    for (std::string range : {"1, 0.25", "0 1", "0, 1 2", " ,1"})
        EXPECT_HOLDS(refusal_of({"--clamp-frag-depth=" + range}), "takes MIN,MAX");
}

TEST(Library, ARefusedFlagLeavesThePipelineAsItWas)
{
    Scratch scratch;
    std::string config = "-Oconfig=" + scratch.write("flags", "--strip-debug\n\n--bake\n");
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    EXPECT_NE(spvkiln_pipeline_add_flag(pipeline, config.c_str()), 0);
    EXPECT_HOLDS(spvkiln_pipeline_error(pipeline), "flags:3: unknown flag '--bake'");
    EXPECT_EQ(spvkiln_pipeline_add_flag(pipeline, "--strict-float"), 0);
    EXPECT_STREQ(spvkiln_pipeline_error(pipeline), "");

    Words input = sample();
    spvkiln_result *result = spvkiln_run(pipeline, input.data(), input.size());
    spvkiln_pipeline_destroy(pipeline);
    const uint32_t *words = spvkiln_result_words(result);
    EXPECT_HOLDS(disassemble({words, words + spvkiln_result_word_count(result)}), "OpName");
    spvkiln_result_destroy(result);
}

TEST(Library, ConfigFilesTakeCommentsBlankLinesAndCrlf)
{
    Scratch scratch;
    std::string text =
        "\xEF\xBB\xBF# ours\r\n\r\n  -O   --strip-debug # why\r--switch-descriptorset \"0:2\"";
    Rewrite configured = rewrite(sample(), {"-Oconfig=" + scratch.write("flags", text)});
    ASSERT_TRUE(configured.ok) << configured.messages;
    EXPECT_EQ(configured.words,
              rewrite(sample(), {"-O", "--strip-debug", "--switch-descriptorset=0:2"}).words);

    std::string loop = "-Oconfig=" + scratch.path("loop");
    scratch.write("loop", loop);
    EXPECT_HOLDS(refusal_of({loop}), "cannot name another");
    EXPECT_HOLDS(refusal_of({"-Oconfig=" + scratch.write("open", "-O\n--specialize='1:2 -Os")}),
                 "open:2: a quote is not closed");
    EXPECT_HOLDS(refusal_of({"-Oconfig=" + scratch.path("none")}), "none: No such file");
}

TEST(Library, TargetEnvBoundsTheVersion)
{
    EXPECT_HOLDS(refusal_of({"--target-env=vulkan1.0"}), "SPIR-V 1.3 is too new for vulkan1.0");
    EXPECT_EQ(refusal_of({"--target-env=vulkan1.1"}), "");
    EXPECT_EQ(refusal_of({"--target-env=vulkan1.0", "--skip-validation"}), "");
}

TEST(Library, ValidationNamesTheRepair)
{
    Words no_layout = assemble(replaced(sample_text, "OpMemberDecorate %Data 0 Offset 0\n", ""));
    EXPECT_TRUE(rewrite(no_layout, {"--target-env=vulkan1.1"}).ok);
    EXPECT_HOLDS(rewrite(no_layout, {"--target-env=vulkan1.1", "--validate"}).messages,
                 "the input is invalid, which --fork-explicit-layout repairs: ");
    EXPECT_TRUE(
        rewrite(no_layout, {"--target-env=vulkan1.1", "--validate", "--fork-explicit-layout"}).ok);

    Words no_size = assemble(replaced(sample_text, "OpExecutionMode %main LocalSize 1 1 1\n", ""));
    EXPECT_HOLDS(rewrite(no_size, {"--target-env=vulkan1.1", "--validate"}).messages,
                 "the input is invalid: ");
    EXPECT_HOLDS(
        rewrite(no_size, {"--target-env=vulkan1.1", "--validate", "--fork-explicit-layout"})
            .messages,
        "the output is invalid: ");
}

TEST(Library, LayoutOptionsReachTheValidator)
{
    std::string text = replaced(sample_text, "%Data = OpTypeStruct %uint",
                                "%v4 = OpTypeVector %uint 4\n%Data = OpTypeStruct %uint %v4");
    Words tight =
        assemble(replaced(text, "Offset 0", "Offset 0\nOpMemberDecorate %Data 1 Offset 4"));
    Strings validate = {"--target-env=vulkan1.1", "--validate"};
    EXPECT_FALSE(rewrite(tight, validate).ok);
    EXPECT_TRUE(rewrite(tight, validate + Strings{"--scalar-block-layout"}).ok);
    EXPECT_TRUE(rewrite(tight, validate + Strings{"--skip-block-layout"}).ok);
}

TEST(Library, UnknownWordsPassThroughOnlyWhatIsOptional)
{
    Words module = sample();
    module.insert(module.end() - 2, 1U << 16 | 16000);
    Rewrite optimized = rewrite(module, {"-O"});
    EXPECT_EQ(optimized.words, module);
    EXPECT_HOLDS(optimized.messages, "warning: the module is left unchanged");
    EXPECT_HOLDS(optimized.report, "\"bindings_removed\": []");
    EXPECT_FALSE(rewrite(module, {"-O", "--legalize-vulkan"}).ok);
}

TEST(Library, TheReportGivesSizesAndBindings)
{
    Rewrite done = rewrite(sample(), {"-O", "--switch-descriptorset=0:4"});
    EXPECT_HOLDS(done.report, "\"before\": {\"bytes\": " + std::to_string(4 * sample().size()) +
                                  ", \"instructions\": 33}");
    EXPECT_HOLDS(done.report, "\"after\": {\"bytes\": " + std::to_string(4 * done.words.size()));
    EXPECT_HOLDS(done.report, R"("bindings_added": [{"set": 4, "binding": 0}])");
    EXPECT_HOLDS(done.report,
                 R"("bindings_removed": [{"set": 0, "binding": 0}, {"set": 1, "binding": 3}])");
    EXPECT_HOLDS(done.report, R"("needs_storage_buffer_sizes": false)");
}

TEST(Library, TheReportSeesBindingsThroughGroups)
{
    Words grouped = assemble(replaced(sample_text, "OpDecorate %unused DescriptorSet 1",
                                      "OpDecorate %group DescriptorSet 6\n"
                                      "%group = OpDecorationGroup\n"
                                      "OpGroupDecorate %group %unused"));
    EXPECT_HOLDS(rewrite(grouped, {}).report, R"("bindings_removed": [])");
    EXPECT_HOLDS(rewrite(grouped, {"-O"}).report,
                 R"("bindings_removed": [{"set": 6, "binding": 3}])");
}

TEST(Library, ANewerVersionHasAReportWhateverItHolds)
{
    for (uint32_t last : {9U << 16 | 71, 71U}) { // OpDecorate, too long and with no length
        Words module = sample();
        module[1] = 0x00010900;
        module.push_back(last);
        EXPECT_HOLDS(rewrite(module, {"-O"}).report, R"("bindings_removed": [])");
    }
}

TEST(Library, TheLogHoldsWhatWasAskedFor)
{
    EXPECT_EQ(rewrite(sample(), {"-O"}).log, "");
    EXPECT_HOLDS(rewrite(sample(), {"--print-ir"}).log, "ExplicitLayout");
    std::string all = rewrite(sample(), {"--strip-debug", "--print-all"}).log;
    size_t after = all.find("; IR after the last pass");
    EXPECT_HOLDS(all.substr(0, after), "; IR before --strip-debug");
    EXPECT_HOLDS(all.substr(0, after), "OpName");
    EXPECT_FALSE(contains(all.substr(after), "OpName"));
    std::string times = rewrite(sample(), {"--legalize-vulkan", "--time-report"}).log;
    for (const char *stage :
         {"us  read\n", "us  verify\n", "us  --fork-explicit-layout\n", "us  write\n"})
        EXPECT_HOLDS(times, stage);
}

TEST(Library, TheNextStageMayComeFromMemory)
{
    Scratch scratch;
    Words input = compile_file(source_path("examples/glsl/skinning.vert"));
    Words next = compile_file(scratch.write("blind.frag", "#version 450\nvoid main() {}"));
    Words expected =
        rewrite(input, {"--next-stage=" + scratch.write("next", bytes_of(next))}).words;
    ASSERT_NE(expected, rewrite(input, {}).words);

    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    EXPECT_NE(spvkiln_pipeline_add_next_stage(pipeline, nullptr, 9), 0);
    EXPECT_STREQ(spvkiln_pipeline_error(pipeline), "the next stage: the input is empty");
    EXPECT_EQ(spvkiln_pipeline_add_next_stage(pipeline, next.data(), next.size()), 0);
    EXPECT_NE(spvkiln_pipeline_add_next_stage(pipeline, next.data(), next.size()), 0);
    EXPECT_HOLDS(spvkiln_pipeline_error(pipeline), "already given");
    next.assign(next.size(), 0);
    spvkiln_result *result = spvkiln_run(pipeline, input.data(), input.size());
    const uint32_t *words = spvkiln_result_words(result);
    EXPECT_EQ(Words(words, words + spvkiln_result_word_count(result)), expected);
    spvkiln_result_destroy(result);
    spvkiln_pipeline_destroy(pipeline);
    EXPECT_NE(spvkiln_pipeline_add_next_stage(nullptr, nullptr, 0), 0);
}

TEST(Library, ThreadsShareAPipeline)
{
    Words input = compile_file(source_path("examples/glsl/culling.comp"));
    Words expected = rewrite(input, {"-O"}).words;
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    spvkiln_pipeline_add_flag(pipeline, "-O");
    auto work = [&] {
        for (int i = 0; i < 20; i++) {
            spvkiln_result *result = spvkiln_run(pipeline, input.data(), input.size());
            const uint32_t *words = spvkiln_result_words(result);
            EXPECT_EQ(Words(words, words + spvkiln_result_word_count(result)), expected);
            spvkiln_result_destroy(result);
        }
    };
    std::thread threads[] = {std::thread(work), std::thread(work), std::thread(work)};
    for (std::thread &thread : threads)
        thread.join();
    spvkiln_pipeline_destroy(pipeline);
}

TEST(Wrapper, RegistersWhatTheFlagsDo)
{
    Words input = sample(), output;
    spvkiln::OptimizerOptions preserving;
    preserving.set_preserve_bindings(true);
    spvkiln::Optimizer fast(SPV_ENV_VULKAN_1_1), small(SPV_ENV_VULKAN_1_2),
        legal(SPV_ENV_UNIVERSAL_1_3);
    ASSERT_TRUE(
        fast.RegisterPerformancePasses().Run(input.data(), input.size(), &output, preserving));
    EXPECT_EQ(output, rewrite(input, {"-O", "--preserve-bindings"}).words);
    ASSERT_TRUE(legal.RegisterLegalizationPasses(true).Run(input.data(), input.size(), &output));
    EXPECT_EQ(output, rewrite(input, {"--legalize-hlsl", "--preserve-interface"}).words);
    ASSERT_TRUE(small.RegisterSizePasses().RegisterPassesFromFlags({"--strip-debug"}));
    ASSERT_TRUE(small.Run(input.data(), input.size(), &input));
    EXPECT_EQ(input, rewrite(sample(), {"-Os", "--strip-debug"}).words);
}

TEST(Wrapper, FailuresReachTheConsumerAndKeepTheOutput)
{
    Strings errors;
    spvkiln::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
    optimizer.SetMessageConsumer([&](spv_message_level_t level, auto, auto, const char *text) {
        EXPECT_EQ(level, SPV_MSG_ERROR);
        errors.emplace_back(text);
    });
    Words input = sample(), output = {7};
    EXPECT_FALSE(optimizer.RegisterPassFromFlag("--bake"));
    EXPECT_FALSE(optimizer.Run(input.data(), input.size(), &output));
    EXPECT_EQ(output, Words{7});
    EXPECT_EQ(errors,
              (Strings{"unknown flag '--bake'", "word 1: SPIR-V 1.3 is too new for vulkan1.0"}));
    EXPECT_TRUE(optimizer.Run(input.data(), input.size(), &output, {}, true));

    optimizer.SetTargetEnv(SPV_ENV_VULKAN_1_1);
    input = assemble(replaced(sample_text, "OpExecutionMode %main LocalSize 1 1 1\n", ""));
    EXPECT_TRUE(optimizer.Run(input.data(), input.size(), &output, {}, true));
    EXPECT_FALSE(optimizer.Run(input.data(), input.size(), &output, {}, false));
}
