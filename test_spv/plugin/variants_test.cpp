// Prepared modules, and spvkiln --variants.
#include "test_spv/plugin/samples.hpp"

#include <gtest/gtest.h>
#include <memory>
#include <random>
#include <spvkiln/spvkiln.h>

namespace
{

using Prepared = std::unique_ptr<spvkiln_module, decltype(&spvkiln_module_destroy)>;
using Entries = std::vector<spvkiln_map_entry>;

// The pipeline is gone before the module is used.
Prepared prepare(const Words &words, const Strings &flags = {"-O", "--validate-after-all"})
{
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    for (const std::string &flag : flags)
        EXPECT_EQ(spvkiln_pipeline_add_flag(pipeline, flag.c_str()), 0) << flag;
    Prepared module(spvkiln_module_create(pipeline, words.data(), words.size()),
                    spvkiln_module_destroy);
    spvkiln_pipeline_destroy(pipeline);
    return module;
}

Rewrite take(spvkiln_result *result)
{
    const uint32_t *words = spvkiln_result_words(result);
    const char *report = spvkiln_result_report(result);
    Rewrite done = {spvkiln_result_status(result) == 0,
                    {words, words + spvkiln_result_word_count(result)},
                    spvkiln_result_messages(result),
                    spvkiln_result_log(result),
                    report ? report : ""};
    spvkiln_result_destroy(result);
    return done;
}

Rewrite variant(const Prepared &module, const Entries &entries, const Words &data)
{
    return take(spvkiln_module_specialize(module.get(), entries.data(), entries.size(), data.data(),
                                          4 * data.size()));
}

Words uber(const Strings &options = {})
{
    return compile_file(source_path("test_spv/plugin/uber.comp"), "vulkan1.1", options);
}

const Entries all_of_uber = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}};

TEST(Variants, FreezeOnlyWhatIsNamedAndDropWhatThatSwitchesOff)
{
    Words input = uber();
    Prepared module = prepare(input);
    Rewrite off = variant(module, {{0, 4, 4}, {77, 0, 3}}, {1, 0});
    ASSERT_TRUE(off.ok) << off.messages;
    EXPECT_EQ(off.messages, "");
    std::string text = disassemble(off.words);
    EXPECT_FALSE(contains(text, "SpecId 0"));
    EXPECT_HOLDS(text, "SpecId 1");
    EXPECT_FALSE(contains(text, "OpBitReverse"));
    EXPECT_HOLDS(off.report, R"("bindings_removed": [{"set": 0, "binding": 2}])");
    EXPECT_HOLDS(off.report, "\"before\": {\"bytes\": " + std::to_string(4 * input.size()));

    Rewrite on = variant(module, {{0, 0, 4}}, {0x100}); // any VkBool32 but 0 is true
    EXPECT_HOLDS(disassemble(on.words), "OpBitReverse");
    EXPECT_EQ(variant(module, {{0, 0, 4}}, {0}).words, off.words);
}

TEST(Variants, AreAboutAsSmallAsAWholeRun)
{
    for (const char *size : {"-DSMALL", "-DLARGE"}) {
        Words whole = rewrite(uber({size}), {"--specialize=0:false,1:2,2:3,3:2", "-O"}).words;
        Words made = variant(prepare(uber({size})), all_of_uber, {0, 2, 3, 2}).words;
        ASSERT_FALSE(made.empty());
        EXPECT_LE(made.size(), whole.size() * 105 / 100) << size;
        EXPECT_FALSE(contains(disassemble(made), "OpLoopMerge")) << size;
    }
}

TEST(Variants, LeaveALongLoopToTheDriver)
{
    Rewrite made = variant(prepare(uber()), all_of_uber, {0, 2, 5000, 2});
    EXPECT_HOLDS(disassemble(made.words), " Unroll");
    EXPECT_LT(made.words.size(), 1000U);
    EXPECT_EQ(made.messages, "");
}

// Each of the four choices leaves another header without an edge to its merge block or its continue
// target, or keeps a branch that the structure needs.
TEST(Variants, KeepTheStructureOfWhatTheyPrune)
{
    Words input = assemble(R"(OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %a SpecId 0 OpDecorate %b SpecId 1
        %void = OpTypeVoid %Main = OpTypeFunction %void %bool = OpTypeBool %uint = OpTypeInt 32 0
        %none = OpConstant %uint 0 %one = OpConstant %uint 1 %to_shared = OpTypePointer Workgroup %uint
        %cell = OpVariable %to_shared Workgroup
        %a = OpSpecConstantTrue %bool %b = OpSpecConstantTrue %bool
        %main = OpFunction %void None %Main %entry = OpLabel OpBranch %loop
        %loop = OpLabel %n = OpPhi %uint %one %entry %old %next
            OpLoopMerge %done %next None OpBranch %test
        %test = OpLabel %old = OpAtomicIAdd %uint %cell %one %none %n %odd = OpIEqual %bool %old %n
            OpSelectionMerge %rest None OpBranchConditional %a %early %rest
        %early = OpLabel OpBranchConditional %odd %rest %leave
        %leave = OpLabel OpReturn
        %rest = OpLabel OpBranchConditional %b %done %next
        %next = OpLabel OpBranchConditional %a %loop %done
        %done = OpLabel OpReturn OpFunctionEnd)");
    Prepared module = prepare(input, {"--validate-after-all"});
    for (uint32_t choice = 0; choice < 4; choice++) {
        Rewrite done = variant(module, {{0, 0, 4}, {1, 4, 4}}, {choice & 1, choice >> 1});
        ASSERT_TRUE(done.ok) << choice << ": " << done.messages;
        std::string text = disassemble(done.words);
        EXPECT_EQ(contains(text, "OpLoopMerge"), choice == 1) << text;
        EXPECT_HOLDS(text, "OpAtomicIAdd");
    }
}

TEST(Variants, TakeEachWidth)
{
    Prepared module = prepare(compile_file(source_path("test_spv/cases/specialize/defaults.comp")),
                              {"--preserve-spec-constants", "--validate"});
    Rewrite done = variant(module, {{0, 1, 1}, {4, 2, 2}, {3, 4, 8}}, {0x3E00FD00, 0, 0x40590000});
    ASSERT_TRUE(done.ok) << done.messages;
    std::string text = disassemble(done.words);
    EXPECT_HOLDS(text, "OpConstant %double 101.5"); // the half and the double
    EXPECT_HOLDS(text, "OpConstant %double -3");
}

TEST(Variants, BadEntriesNameTheirId)
{
    Prepared module = prepare(uber());
    auto refusal = [&](const Entries &entries) {
        Rewrite done = variant(module, entries, {0, 0});
        EXPECT_FALSE(done.ok);
        return done.messages;
    };
    EXPECT_EQ(refusal({{0, 0, 1}}), "error: SpecId 0 has a size of 4, not 1\n");
    EXPECT_EQ(refusal({{1, 0, 8}}), "error: SpecId 1 has a size of 4, not 8\n");
    EXPECT_HOLDS(refusal({{2, 5, 4}}), "SpecId 2, of size 4 at offset 5, lies past the data");
    EXPECT_HOLDS(refusal({{77, UINT32_MAX, 4}}), "SpecId 77, ");
    EXPECT_HOLDS(refusal({{2, 4, SIZE_MAX}}), "SpecId 2, ");
    EXPECT_HOLDS(refusal({{1, 0, 4}, {1, 4, 4}}), "SpecId 1 is given twice");
    EXPECT_HOLDS(refusal({{3, 0, 4}}), "SpecId 3 gives an array a length that is not valid");
    EXPECT_HOLDS(take(spvkiln_module_specialize(module.get(), nullptr, 1, "", 1)).messages, "NULL");
    EXPECT_HOLDS(
        take(spvkiln_module_specialize(module.get(), all_of_uber.data(), 1, nullptr, 4)).messages,
        "SpecId 0, ");
    EXPECT_TRUE(variant(module, {}, {}).ok);
}

TEST(Variants, GiveTheErrorOfTheirModule)
{
    Words cut = sample();
    cut.pop_back();
    Rewrite failed = variant(prepare(cut, {"-O"}), {}, {});
    EXPECT_FALSE(failed.ok);
    EXPECT_EQ(failed.messages, rewrite(cut, {"-O"}).messages);

    Words unknown = sample();
    unknown.insert(unknown.end() - 2, 1U << 16 | 16000);
    EXPECT_HOLDS(variant(prepare(unknown, {"-O"}), {}, {}).messages, "error: cannot specialize: ");

    EXPECT_EQ(spvkiln_module_create(nullptr, cut.data(), cut.size()), nullptr);
    EXPECT_EQ(spvkiln_module_specialize(nullptr, nullptr, 0, nullptr, 0), nullptr);
    spvkiln_module_destroy(nullptr);
}

TEST(Variants, OutliveTheirModuleAndKeepItsReport)
{
    Prepared module =
        prepare(compile_file(source_path("examples/glsl/pbr.frag")), {"--analyze-live-input"});
    spvkiln_result *result = spvkiln_module_specialize(module.get(), nullptr, 0, nullptr, 0);
    module.reset();
    Rewrite done = take(result);
    EXPECT_HOLDS(done.report, "live_inputs");
}

TEST(Variants, KeepDebugInformation)
{
    for (const char *option : {"-g", "-gVS"}) {
        Rewrite done = variant(prepare(uber({option})), all_of_uber, {0, 1, 2, 3});
        ASSERT_TRUE(done.ok) << done.messages;
        EXPECT_HOLDS(disassemble(done.words), option[2] ? "DebugValue" : "OpLine");
    }
}

// Between them, these cases hold every kind of thing that a copy of the graph must carry.
TEST(Variants, CopyAllThatAModuleMayHold)
{
    size_t copied = 0;
    for (const char *name : {"round-trip", "decorations", "debug-info", "specialize"}) {
        std::string folder = source_path("test_spv/cases/") + name + "/";
        for (const std::string &file : files_under(folder)) {
            Strings flags = {"--validate-after-all"};
            Rewrite plain = rewrite_bytes(read_file(folder + file), flags);
            if (!plain.ok || !plain.messages.empty())
                continue;
            Rewrite done = variant(prepare(plain.words, flags), {}, {});
            EXPECT_TRUE(done.ok) << file << ": " << done.messages;
            copied++;
        }
    }
    EXPECT_GT(copied, 20U);
}

TEST(Variants, ComputeWhatTheDriversSpecializationDoes)
{
    const char *wanted = getenv("SPVKILN_TEST_DEVICE");
    if (!file_exists(build_path("spvkiln-run")) || (wanted && *wanted == '0'))
        GTEST_SKIP() << "needs the runner and a device";
    Scratch scratch;
    std::mt19937 dice(1);
    for (const char *size : {"-DSMALL", "-DLARGE"}) {
        std::string original = scratch.write("original.spv", bytes_of(uber({size})));
        Prepared module = prepare(uber({size}));
        for (uint32_t flag = 0; flag < 2; flag++) {
            auto below = [&](uint32_t limit) { return static_cast<uint32_t>(dice() % limit); };
            Words values = {flag, below(4), below(5), 1 + below(4)};
            Strings command = {
                build_path("spvkiln-run"), "diff", original,
                scratch.write("variant.spv", bytes_of(variant(module, all_of_uber, values).words))};
            for (size_t id = 0; id < values.size(); id++)
                command.push_back("--spec=" + std::to_string(id) + "=" +
                                  std::to_string(values[id]));
            Process run = run_program(command);
            if (run.status == 77 && contains(run.out + run.err, "no device"))
                GTEST_SKIP() << "needs a device";
            EXPECT_EQ(run.status, 0) << testing::PrintToString(command) << run.out << run.err;
        }
    }
}

class VariantsCommand : public testing::Test
{
  protected:
    Scratch scratch;

    Process make(const std::string &list, const Strings &more = {}) const
    {
        scratch.write("uber.spv", bytes_of(uber()));
        scratch.write("list", list);
        return run_program(Strings{"env", "-C", scratch.path(), command_path(), "-O", "uber.spv",
                                   "--variants=list", "--out-dir=out"} +
                           more);
    }
};

TEST_F(VariantsCommand, WritesWhatTheLibraryMakes)
{
    Process run = make("\xEF\xBB\xBF# ours\r\nplain\r\n\r\nfx/lit.spv\t0:true, 1:2\r\n");
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(files_under(scratch.path("out")), (Strings{"fx/lit.spv", "plain.spv"}));
    EXPECT_EQ(words_of(read_file(scratch.path("out/fx/lit.spv"))),
              variant(prepare(uber()), {{0, 0, 4}, {1, 4, 4}}, {1, 2}).words);
}

TEST_F(VariantsCommand, ABadValueFailsOnlyItsVariant)
{
    Process run = make("bad 0:maybe\ngood 0:true,77:1\n", {"--report=-"});
    EXPECT_EQ(run.status, 1);
    EXPECT_HOLDS(run.err, "bad.spv: error: SpecId 0 takes true or false");
    EXPECT_HOLDS(run.err, "good.spv: warning: the module has no SpecId 77");
    EXPECT_HOLDS(run.out, R"("cooked": 1, "failed": 1)");
    EXPECT_EQ(files_under(scratch.path("out")), Strings{"good.spv"});
}

TEST_F(VariantsCommand, WarnsOfAFrozenConstantButNotOfAnUnusedOne)
{
    Process run = make("a 0:true,9:2\n", {"--specialize=0:false"});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_HOLDS(run.err, "no SpecId 0");
    EXPECT_FALSE(contains(run.err, "no SpecId 9")) << run.err;
}

TEST_F(VariantsCommand, RefusesABadListBeforeWriting)
{
    EXPECT_HOLDS(make("a 0:1\n0:1\n").err, "list: error: line 2: '0:1' is no name");
    EXPECT_HOLDS(make("../a 0:1\n").err, "line 1: '../a' is no name");
    EXPECT_HOLDS(make("a 0=1\n").err, "line 1: expected ID:VALUE");
    EXPECT_HOLDS(make("a 0:1\na.spv 0:0\n").err, "two variants would be written here");
    EXPECT_HOLDS(make("# none\n").err, "it names no variant");
    EXPECT_HOLDS(make("uber 0:1\n", {"--out-dir=."}).err, "would replace an input");
    EXPECT_HOLDS(make("a\n", {"--report=list"}).err, "the report would replace");
    EXPECT_HOLDS(make("a\n", {"uber.spv"}).err, "--variants needs --out-dir, and one input");
    EXPECT_HOLDS(make("a\n", {"--target-env=vulkan1.0"}).err, "uber.spv: error: ");
    EXPECT_EQ(files_under(scratch.path()), (Strings{"list", "uber.spv"}));
}

} // namespace
