#include "test_spv/harness/device.hpp"

#ifdef SPVKILN_HAS_RUNNER

#include "vk_runner/runner.h"

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>

namespace
{

Runner *runner()
{
    static const RunnerConfig config = {nullptr, true};
    static std::unique_ptr<Runner, void (*)(Runner *)> shared(runner_create(&config),
                                                              runner_destroy);
    return shared.get();
}

Spirv view(const Words &words)
{
    return {words.data(), words.size()};
}

Judgement judgement(const Verdict &verdict)
{
    std::string why = std::string(reason_name(verdict.reason)) + ": " + verdict.detail;
    if (verdict.outcome == OUTCOME_SAME)
        return {Judgement::AGREES, ""};
    if (verdict.outcome != OUTCOME_NOT_JUDGED)
        return {Judgement::DISAGREES, why};
    bool is_lacking = verdict.reason == REASON_NO_DEVICE || verdict.reason == REASON_FEATURE;
    return {is_lacking ? Judgement::NO_DEVICE : Judgement::NOT_JUDGED, why,
            reason_name(verdict.reason)};
}

// The runner's options, and the memory that they point into.
class Setup
{
  public:
    RunOptions options = {};

    Setup(const Expectations &run, bool with_defaults)
    {
        if (with_defaults) {
            Words &counting = contents[{0, 0}] = contents[{0, 1}] = Words(1024);
            std::iota(counting.begin(), counting.end(), 0);
            contents[{0, 2}] = counting;
        }
        for (const BufferWords &input : run.inputs) {
            Words &words = contents[{input.set, input.binding}] = Words(input.first);
            for (const Value &value : input.values)
                words.push_back(value.bits);
        }
        for (const auto &[place, words] : contents)
            buffers.push_back({place.first, place.second, words.data(), 4 * words.size()});
        options.buffers = buffers.data();
        options.buffer_count = buffers.size();
        if (with_defaults || run.groups > 1) {
            options.groups[0] = run.groups;
            options.groups[1] = options.groups[2] = 1;
        }
        options.poison = with_defaults;
        // The search takes one more pipeline, which would slow every case.
        options.skips_search = !getenv("SPVKILN_TEST_SEARCH");
    }

  private:
    std::map<std::pair<uint32_t, uint32_t>, Words> contents;
    std::vector<BufferData> buffers;
};

float as_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool agrees(Value wanted, uint32_t bits)
{
    if (wanted.kind == Value::FLOAT)
        return std::fabs(as_float(bits) - as_float(wanted.bits)) <=
               1e-5F * std::fabs(as_float(wanted.bits));
    return wanted.kind == Value::ANY || wanted.bits == bits;
}

std::string compare_buffer(const Outputs *outputs, const BufferWords &wanted)
{
    bool is_binding = wanted.name.empty();
    std::string name = is_binding
                           ? std::to_string(wanted.set) + ":" + std::to_string(wanted.binding)
                           : wanted.name;
    size_t size = 0;
    auto *words = static_cast<const uint32_t *>(
        is_binding ? outputs_buffer(outputs, wanted.set, wanted.binding, &size)
                   : outputs_named(outputs, name.c_str(), &size));
    if (!words || size / 4 < wanted.first + wanted.values.size())
        return "buffer " + name + " is unused or too short\n";
    bool is_right = true;
    std::string found;
    for (size_t i = 0; i < wanted.values.size(); i++) {
        uint32_t bits = words[wanted.first + i];
        bool is_float = wanted.values[i].kind == Value::FLOAT;
        found += ' ' + (is_float ? std::to_string(as_float(bits)) : std::to_string(bits));
        if (!agrees(wanted.values[i], bits)) {
            is_right = false;
            found += "(wrong)";
        }
    }
    return is_right ? "" : "buffer " + name + " holds" + found + "\n";
}

} // namespace

Judgement judge_rewrite(const Words &input, const Strings &flags, const Expectations &run)
{
    Setup setup(run, false);
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    for (const std::string &flag : flags)
        spvkiln_pipeline_add_flag(pipeline, flag.c_str());
    Verdict verdict = runner_check(runner(), view(input), pipeline, &setup.options);
    spvkiln_pipeline_destroy(pipeline);
    return judgement(verdict);
}

Judgement judge_pair(const Words &reference, const Words &output, const Expectations &run)
{
    Setup setup(run, false);
    return judgement(runner_diff(runner(), view(reference), view(output), &setup.options));
}

Judgement judge_words(const Words &module, const Expectations &run)
{
    Setup setup(run, true);
    Outputs *outputs = nullptr;
    Judgement ran = judgement(runner_exec(runner(), view(module), &setup.options, &outputs));
    if (ran.kind != Judgement::AGREES)
        return ran;
    std::string wrong;
    for (const BufferWords &wanted : run.outputs)
        wrong += compare_buffer(outputs, wanted);
    outputs_destroy(outputs);
    return {wrong.empty() ? Judgement::AGREES : Judgement::DISAGREES, wrong};
}

#else

static const Judgement no_runner = {Judgement::NO_DEVICE, "this build has no Vulkan"};

Judgement judge_rewrite(const Words &, const Strings &, const Expectations &)
{
    return no_runner;
}

Judgement judge_pair(const Words &, const Words &, const Expectations &)
{
    return no_runner;
}

Judgement judge_words(const Words &, const Expectations &)
{
    return no_runner;
}

#endif
