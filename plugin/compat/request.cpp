// Runs what a client registered. Modules are validated and disassembled by the SPIRV-Tools that the
// client links, so that it gets the verdicts that it always got, and no second copy is loaded.
#include "plugin/compat/request.hpp"

#include "plugin/compat/options.hpp"

#include <algorithm>

namespace spvkiln::compat
{
namespace
{

using Flags = std::vector<std::string>;
using Words = std::vector<uint32_t>;

bool fail(const Request &request, const std::string &why)
{
    detail::tell(request.consumer, SPV_MSG_ERROR, why.c_str());
    return false;
}

// The flags for the steps before `end`.
Flags flags_until(const Request &request, std::list<Step>::const_iterator end,
                  const ClientOptions &options)
{
    // Whether the module's version suits the environment is for the client's validator to say.
    Flags flags = {detail::env_flag(request.env), "--skip-validation"};
    flags.insert(flags.end(), options.flags.begin(), options.flags.end());
    if (std::any_of(request.steps.begin(), request.steps.end(),
                    [](const Step &step) { return step.preserves_interface; }))
        flags.emplace_back("--preserve-interface");
    for (auto step = request.steps.begin(); step != end; ++step) {
        if (step->live_outputs.locations)
            flags.push_back(step->flag + "=" + liveness_argument(step->live_outputs));
        else if (!step->flag.empty())
            flags.push_back(step->flag);
    }
    return flags;
}

bool is_valid(spv_target_env env, const Words &module, const ClientOptions &options,
              const MessageConsumer &consumer)
{
    spvtools::SpirvTools tools(env);
    tools.SetMessageConsumer(consumer);
    return tools.Validate(module.data(), module.size(), options.validator);
}

void print_module(const Request &request, const std::string &heading, const Words &module)
{
    std::string text;
    if (request.print_all && spvtools::SpirvTools(request.env).Disassemble(module, &text))
        *request.print_all << "; IR " << heading << '\n' << text << '\n';
}

// For SetPrintAll and SetValidateAfterAll. The module after a step is what the steps so far make of
// the input: a run for each step is slow, but watching then cannot change the real run's result.
bool watch_each_step(const Request &request, const Words &input, const ClientOptions &options)
{
    Words module = input;
    bool was_valid = request.validates_after_all && is_valid(request.env, input, options, nullptr);
    for (auto step = request.steps.begin(); step != request.steps.end(); ++step) {
        print_module(request, "before pass " + step->name, module);
        detail::Result result = detail::run(flags_until(request, std::next(step), options),
                                            input.data(), input.size(), nullptr, nullptr);
        if (!result)
            return true; // the real run says why
        module = detail::words_of(result);
        if (!request.validates_after_all)
            continue;
        // A module that awaits a later repair is not this step's fault.
        bool must_be_valid = was_valid || std::next(step) == request.steps.end();
        was_valid =
            is_valid(request.env, module, options, must_be_valid ? request.consumer : nullptr);
        if (must_be_valid && !was_valid)
            return fail(request, "the module is invalid after pass " + step->name);
    }
    print_module(request, "after last pass", module);
    return true;
}

bool deliver_live_inputs(const Request &request, spvkiln_result *result)
{
    for (const Step &step : request.steps) {
        if (!step.live_inputs.locations)
            continue;
        const char *report = spvkiln_result_report(result);
        if (!report || !read_live_inputs(report, step.live_inputs))
            return fail(request, step.name + ": the live inputs are not known");
    }
    return true;
}

bool optimize(const Request &request, const Words &input, Words *output,
              const ClientOptions &options)
{
    for (const Step &step : request.steps)
        if (!step.refusal.empty())
            return fail(request, step.name + ": " + step.refusal);
    if (!spvtools::SpirvTools(request.env).IsValid())
        return fail(request, "SPIRV-Tools does not know this target environment");
    if (options.runs_validator && !is_valid(request.env, input, options, request.consumer))
        return false;
    bool is_watched = request.print_all || request.validates_after_all;
    if (is_watched && !watch_each_step(request, input, options))
        return false;

    Flags flags = flags_until(request, request.steps.end(), options);
    flags.push_back("--max-id-bound=" + std::to_string(options.max_id_bound));
    if (request.time_report)
        flags.emplace_back("--time-report");
    detail::Result result =
        detail::run(flags, input.data(), input.size(), request.consumer, request.time_report);
    if (!result || !deliver_live_inputs(request, result.get()))
        return false;
    *output = detail::words_of(result);
    return true;
}

} // namespace

Step flag_step(const std::string &flag, bool preserves_interface)
{
    Step step;
    step.name = flag.substr(0, flag.find('='));
    step.name.erase(0, step.name.find_first_not_of('-'));
    step.flag = flag;
    // Khronos' inliner leaves a function that returns early, and Filament relies on that.
    if (flag == "--inline-entry-points-exhaustive")
        step.flag += "=keep-early-returns";
    step.preserves_interface = preserves_interface;
    return step;
}

Step refused_step(const std::string &name, const std::string &why)
{
    Step step;
    step.name = name;
    step.refusal = why;
    return step;
}

bool flag_has_valid_form(const Request &request, const std::string &flag)
{
    return flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.compare(0, 2, "--") == 0) ||
           fail(request, "'" + flag + "' is not -O, -Os or of the form --PASS[=ARGUMENT]");
}

bool add_flag(Request &request, const std::string &flag, bool preserves_interface)
{
    if (!flag_has_valid_form(request, flag) || !detail::make_pipeline({flag}, request.consumer))
        return false;
    request.steps.push_back(flag_step(flag, preserves_interface));
    return true;
}

bool run(const Request &request, const uint32_t *words, size_t count, std::vector<uint32_t> *output,
         spv_optimizer_options options)
{
    try {
        if (!output || (!words && count))
            return fail(request, "the input or the output is null");
        spvtools::OptimizerOptions defaults;
        return optimize(request, Words(words, words + count), output,
                        read_options(options ? options : defaults));
    } catch (const std::bad_alloc &) {
        detail::tell(request.consumer, SPV_MSG_ERROR, "out of memory");
        return false;
    }
}

} // namespace spvkiln::compat
