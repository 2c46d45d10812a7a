// Each single pass does its own job on jobs.spvasm, and leaves the others undone.
#include "test_spv/optimize/flags.hpp"

#include <gtest/gtest.h>

#include <map>

namespace
{

// A job is done once this text has left the disassembly.
const std::map<std::string, std::string> jobs = {
    {"call", "OpFunctionCall %uint %helper"},
    {"early-return", "OpReturnValue %early"},
    {"kill", "%dying = OpLabel OpKill"},
    {"private", "%global = OpVariable %_ptr_Private_uint"},
    {"struct", "%record = OpVariable %_ptr_Function__struct"},
    {"local-chain", "OpAccessChain %_ptr_Function_uint %pair"},
    {"one-store", "%once = OpVariable"},
    {"two-stores", "%twice = OpVariable"},
    {"array-copy", "OpStore %copy "},
    {"wide-load", "%whole = OpLoad"},
    {"identity", "%identity = OpIAdd"},
    {"constant", "%product = OpIMul"},
    {"constant-phi", "%steady = OpPhi"},
    {"constant-branch", "OpBranchConditional %true"},
    {"nested-chain", "%outer = OpAccessChain %_ptr_Uniform_uint %row"},
    {"repeat-in-block", "%again = OpUDiv"},
    {"repeat", "%later = OpUDiv"},
    {"invariant", "%step = OpLabel %invariant"},
    {"dead-value", "%unused = OpUMod"},
    {"dead-insert", "%overwritten = OpCompositeInsert"},
    {"dead-store", "OpAccessChain %_ptr_Function_uint %unread"},
    {"dead-function", "%uncalled = OpFunction"},
    {"dead-variable", "%unnamed = OpVariable"},
    {"dead-constant", "OpConstant %uint 777"},
    {"straight-branch", "OpBranch %follower"},
    {"diamond", "%chosen = OpPhi"},
    {"hinted-loop", " Unroll "},
    {"one-arm", "%sunk = OpBitCount %uint %seed OpSelectionMerge"},
};

const std::map<std::string, std::string> jobs_of_flag = {
    {"--inline-entry-points-exhaustive", "call"},
    {"--inline-entry-points-opaque", ""},
    {"--merge-return", "early-return"},
    {"--wrap-opkill", "kill"},
    {"--private-to-local", "private"},
    {"--scalar-replacement", "struct"},
    {"--convert-local-access-chains", "local-chain"},
    {"--eliminate-local-single-block", "local-chain one-store"},
    {"--eliminate-local-single-store", "local-chain one-store"},
    {"--ssa-rewrite", "local-chain one-store two-stores"},
    {"--eliminate-local-multi-store", "local-chain one-store two-stores"},
    {"--copy-propagate-arrays", "array-copy"},
    {"--reduce-load-size=1", "wide-load"},
    {"--reduce-load-size=1.1", "wide-load"},
    {"--reduce-load-size=0.1", ""},
    {"--reduce-load-size=1e-1", ""},
    {"--reduce-load-size=-1", ""},
    {"--simplify-instructions", "constant dead-insert identity"},
    {"--eliminate-insert-extract", "constant dead-insert identity"},
    {"--ccp", "constant constant-phi"},
    {"--eliminate-dead-branches", "constant-branch"},
    {"--combine-access-chains", "nested-chain"},
    {"--redundancy-elimination", "repeat repeat-in-block"},
    {"--local-redundancy-elimination", "repeat-in-block"},
    {"--loop-invariant-code-motion", "invariant"},
    {"--eliminate-dead-code-aggressive",
     "dead-constant dead-function dead-insert dead-store dead-value dead-variable"},
    {"--vector-dce", "dead-insert dead-value"},
    {"--eliminate-dead-inserts", "dead-insert dead-value"},
    {"--eliminate-dead-functions", "dead-function"},
    {"--eliminate-dead-variables", "dead-variable"},
    {"--eliminate-dead-const", "dead-constant"},
    {"--cfg-cleanup", ""},
    {"--merge-blocks", "straight-branch"},
    {"--if-conversion", "diamond"},
    {"--loop-unroll", "hinted-loop"},
    {"--code-sink", "one-arm"},
};

Strings jobs_done_by(const Strings &flags)
{
    static const Words input = compile_file(source_path("test_spv/optimize/jobs.spvasm"));
    Rewrite done = rewrite(input, flags);
    EXPECT_TRUE(done.ok) << done.messages;
    EXPECT_EQ(validation_error(done.words), "");
    std::string text;
    for (const std::string &word : split_words(disassemble(done.words)))
        text += word + " ";
    Strings names;
    for (const auto &[name, sign] : jobs) {
        if (!contains(text, sign))
            names.push_back(name);
    }
    return names;
}

TEST(Flags, NoneDoesNoJob)
{
    EXPECT_EQ(jobs_done_by({}), Strings{});
}

TEST(Flags, EachDoesItsOwnJobsAlone)
{
    for (const auto &[flag, names] : jobs_of_flag) {
        SCOPED_TRACE(flag);
        EXPECT_EQ(jobs_done_by({flag}), split_words(names));
    }
}

TEST(Flags, LogsNameARowOfThemAsOneStep)
{
    Words input = compile_file(source_path("test_spv/optimize/jobs.spvasm"));
    Rewrite done = rewrite(input, {"--print-all", "--ccp", "--compact-ids", "-O", "--merge-return",
                                   "-O", "--vector-dce", "--reduce-load-size"});
    Strings headings;
    for (const std::string &line : split_lines(done.log)) {
        if (line.rfind("; IR before ", 0) == 0)
            headings.push_back(line.substr(12));
    }
    EXPECT_EQ(headings, (Strings{"--compact-ids", "--ccp to --merge-return (3 flags)",
                                 "-O --vector-dce", "--reduce-load-size"}));
}

TEST(Flags, EachHasARow)
{
    for (const std::string &flag : single_optimizer_flags()) {
        auto row = jobs_of_flag.lower_bound(flag);
        EXPECT_TRUE(row != jobs_of_flag.end() && row->first.substr(0, row->first.find('=')) == flag)
            << flag;
    }
}

TEST(Flags, RefuseArgumentsOutOfRange)
{
    Words input = compile_file(source_path("test_spv/optimize/jobs.spvasm"));
    for (const char *flag : {"--scalar-replacement=-1", "--scalar-replacement=+3",
                             "--reduce-load-size=nan", "--reduce-load-size=.", "--ccp=1"})
        EXPECT_FALSE(rewrite(input, {flag}).ok) << flag;
}

} // namespace
