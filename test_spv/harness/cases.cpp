// Makes a test of each file under test_spv/cases. test_spv/README.md says what one asserts.
#include "test_spv/harness/device.hpp"

#include <algorithm>
#include <gtest/gtest.h>

namespace
{

bool is_set(const char *variable, const std::string &value)
{
    return getenv(variable) && getenv(variable) == value;
}

std::string without_spaces(std::string text)
{
    text.erase(std::remove_if(text.begin(), text.end(), isspace), text.end());
    return text;
}

class Case : public testing::Test
{
  public:
    explicit Case(std::string file_path) : path(std::move(file_path))
    {
    }

    void TestBody() override
    {
        file = parse_case(read_file(path));
        if (!file.older_tools.empty() && tools_are_old())
            GTEST_SKIP() << "with these older tools, " << file.older_tools;
        std::string unfit = prepare_input();
        if (!unfit.empty() && tools_are_old())
            GTEST_SKIP() << "with these older tools, " << unfit;
        ASSERT_EQ(unfit, "") << path;
        for (const Expectations &run : file.runs) {
            for (const Strings &flags : run.flag_lists) {
                SCOPED_TRACE(path + " with " + testing::PrintToString(flags));
                check_run(resolve(flags), run);
            }
        }
        if (!skipped.empty() && !HasFailure())
            GTEST_SKIP() << "its shape is right, but it was not run: " << skipped;
    }

  private:
    std::string path;
    CaseFile file;
    Words input;
    Scratch scratch;
    std::string skipped;

    std::string prepare_input()
    {
        try {
            input = compile_file(path, file.env, file.compile_options);
        } catch (const std::runtime_error &error) {
            return std::string("the input does not build: ") + error.what();
        }
        std::string objection = validation_error(input, file.env, file.runs[0].flag_lists[0]);
        if (file.input_is_valid)
            return objection.empty() ? "" : "the input is invalid: " + objection;
        bool is_missed = objection.empty() && !tools_are_old(); // They lack some of the rules.
        return is_missed ? "the input is valid, though the case says it is not" : "";
    }

    // Adds the environment, and turns "=@neighbour" into the path of that file, compiled.
    Strings resolve(Strings flags) const
    {
        for (std::string &flag : flags) {
            size_t at = flag.find("=@");
            if (at == std::string::npos)
                continue;
            std::string name = flag.substr(at + 2);
            Words module = compile_file(path.substr(0, path.rfind('/') + 1) + name, file.env);
            flag = flag.substr(0, at + 1) + scratch.write(name + ".spv", bytes_of(module));
        }
        return Strings{"--target-env=" + file.env} + flags;
    }

    void check_run(const Strings &flags, const Expectations &run)
    {
        Rewrite done = rewrite(input, flags);
        for (const std::string &text : run.refusals + run.warnings)
            EXPECT_TRUE(contains(done.messages, text))
                << "no '" << text << "' in " << done.messages;
        ASSERT_EQ(done.ok, run.refusals.empty()) << done.messages;
        if (!done.ok)
            return;

        std::string text = disassemble(done.words);
        if (is_set("SPVKILN_TEST_SHOW", "1"))
            printf("%s%s%s", text.c_str(), done.messages.c_str(), done.log.c_str());
        check_shape(done, text, run);
        ASSERT_EQ(validation_error(done.words, file.env, flags), "") << text;
        Rewrite watched = rewrite(input, flags + Strings{"--validate-after-all"});
        EXPECT_TRUE(watched.words == done.words) << "--validate-after-all: " << watched.messages;
        if (!is_set("SPVKILN_TEST_DEVICE", "0"))
            check_results(flags, done.words, run);
    }

    void check_shape(const Rewrite &done, const std::string &text, const Expectations &run) const
    {
        EXPECT_EQ(first_unmet(run.checks, text), "") << text;
        EXPECT_EQ(first_unmet(run.log_checks, done.log), "") << done.log;
        for (const std::string &part : run.report_parts)
            EXPECT_TRUE(contains(without_spaces(done.report), without_spaces(part)))
                << "no " << part << " in " << done.report;
        for (const Strings &other_flags : run.same_as) {
            Rewrite other = rewrite(input, resolve(other_flags));
            ASSERT_TRUE(other.ok) << other.messages;
            EXPECT_EQ(text, disassemble(other.words));
        }
    }

    void expect_agreement(const Judgement &judgement, const char *what)
    {
        if (judgement.kind == Judgement::NO_DEVICE)
            skipped = judgement.why;
        else if (judgement.kind != Judgement::AGREES)
            ADD_FAILURE() << what << ": " << judgement.why;
    }

    void check_results(const Strings &flags, const Words &output, const Expectations &run)
    {
        if (!run.outputs.empty())
            expect_agreement(judge_words(output, run), "WORDS");
        if (run.peer_flags)
            check_against_peer(output, run);
        if (file.input_is_valid && !run.differs)
            check_against_input(flags, run);
        else
            EXPECT_EQ(run.not_judged, "") << "NOT-JUDGED needs a valid input, and no DIFFERS";
    }

    void check_against_input(const Strings &flags, const Expectations &run)
    {
        Judgement judgement = judge_rewrite(input, flags, run);
        if (judgement.kind == Judgement::NO_DEVICE)
            skipped = judgement.why;
        else if (judgement.kind == Judgement::DISAGREES)
            ADD_FAILURE() << "against the input: " << judgement.why;
        else if (judgement.reason != run.not_judged)
            report_other_verdict(judgement, run.not_judged == "crash");
    }

    // What the runner can judge depends on the driver and on the validator.
    void report_other_verdict(const Judgement &judgement, bool is_drivers_fault)
    {
        if (judgement.kind == Judgement::AGREES && is_drivers_fault)
            return;
        if (tools_are_old())
            skipped = "with these older tools, the verdict is another: " + judgement.why;
        else if (judgement.kind == Judgement::AGREES)
            ADD_FAILURE() << "the results are the same: remove the NOT-JUDGED line";
        else
            ADD_FAILURE() << "not judged, " << judgement.why
                          << "\nMake it judgeable, or add `NOT-JUDGED: " << judgement.reason << "`";
    }

    void check_against_peer(const Words &output, const Expectations &run)
    {
        // Not its standard output, where it also prints warnings.
        std::string written = scratch.write("reference.spv", "");
        Strings command = {SPVKILN_PEER, "--skip-validation", "-", "-o", written};
        Process peer = run_program(command + *run.peer_flags, bytes_of(input));
        Words reference = words_of(read_file(written));
        std::string unfit = peer.status ? peer.err : validation_error(reference, file.env);
        if (!unfit.empty() && tools_are_old()) {
            skipped = "this older spirv-opt fails: " + unfit;
            return;
        }
        ASSERT_EQ(unfit, "") << "spirv-opt is no reference here";
        expect_agreement(judge_pair(reference, output, run), "against spirv-opt");
    }
};

const bool cases_are_registered = [] {
    for (const std::string &relative : files_under(source_path("test_spv/cases"))) {
        size_t slash = relative.rfind('/');
        std::string folder = relative.substr(0, slash), name = relative.substr(slash + 1);
        std::string path = source_path("test_spv/cases/" + relative);
        // In a filter, '-' starts the tests to leave out.
        std::replace(folder.begin(), folder.end(), '-', '_');
        std::replace(name.begin(), name.end(), '-', '_');
        if (relative[slash + 1] != '_')
            testing::RegisterTest(folder.c_str(), name.c_str(), nullptr, nullptr, path.c_str(), 1,
                                  [path]() -> Case * { return new Case(path); });
    }
    return true;
}();

} // namespace
