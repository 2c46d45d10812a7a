// The stand-in for Khronos' optimizer library. spvtools::Optimizer and its PassToken each hold one
// opaque pointer, so their functions can be defined here against the installed header. They collect
// a Request, which runs as flags through spvkiln's public API.
#pragma once

#include <spirv-tools/optimizer.hpp>
#include <spvkiln/optimizer.hpp>

#include <list>

namespace spvkiln::compat
{

using NumberSet = std::unordered_set<uint32_t>;

// The client's own sets, which must outlive the run.
struct Liveness {
    NumberSet *locations = nullptr;
    NumberSet *builtins = nullptr;
};

// One token or flag, as the client registered it.
struct Step {
    std::string name;    // for GetPassNames
    std::string flag;    // "" for a pass that by definition does nothing
    std::string refusal; // if not "", why the run must fail
    bool preserves_interface = false;
    Liveness live_outputs; // become the flag's argument at each run: the client may fill them late
    Liveness live_inputs;  // are filled from the report
};

Step flag_step(const std::string &flag, bool preserves_interface = false);
Step refused_step(const std::string &name, const std::string &why);

struct Request {
    spv_target_env env;
    MessageConsumer consumer = nullptr;
    std::list<Step> steps = {}; // a list, since GetPassNames points into it
    std::ostream *print_all = nullptr;
    std::ostream *time_report = nullptr;
    bool validates_after_all = false;
};

// These two tell the consumer why they return false.
bool flag_has_valid_form(const Request &request, const std::string &flag);
bool add_flag(Request &request, const std::string &flag, bool preserves_interface);

// `words` may point into `*output`, which a failure leaves as it was. Null options are the default.
bool run(const Request &request, const uint32_t *words, size_t count, std::vector<uint32_t> *output,
         spv_optimizer_options options);

// "locations:1,2;builtins:1,3"
std::string liveness_argument(const Liveness &live);
// Adds a report's "live_inputs" to the sets. False if it has none.
bool read_live_inputs(const std::string &report, const Liveness &live);

} // namespace spvkiln::compat

struct spvtools::Optimizer::PassToken::Impl {
    // Beside a newer SPIRV-Tools, a preloaded stand-in is also handed the tokens that it does not
    // define. Khronos' library made those, and they start with a pointer, which is never odd.
    static constexpr uintptr_t OURS = 0x6B696C6F;
    uintptr_t mark;
    spvkiln::compat::Step step;
};

namespace spvkiln::compat
{

inline spvtools::Optimizer::PassToken make_token(Step step)
{
    using Impl = spvtools::Optimizer::PassToken::Impl;
    return std::make_unique<Impl>(Impl{Impl::OURS, std::move(step)});
}

} // namespace spvkiln::compat
