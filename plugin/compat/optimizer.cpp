// The members of spvtools::Optimizer and of its PassToken.
#include "plugin/compat/request.hpp"

#include <algorithm>

using namespace spvkiln::compat;
using spvtools::Optimizer;

struct Optimizer::Impl : Request {
};

static bool is_foreign(const Optimizer::PassToken &token)
{
    return token.impl_ && token.impl_->mark != Optimizer::PassToken::Impl::OURS;
}

Optimizer::PassToken::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl))
{
}

// The pass stays with the caller, since only Khronos' private headers say how to destroy it.
Optimizer::PassToken::PassToken(std::unique_ptr<opt::Pass> &&)
    : PassToken(make_token(refused_step("opt::Pass", "spvkiln cannot run a client's own pass")))
{
}

Optimizer::PassToken::PassToken(PassToken &&) = default;

Optimizer::PassToken &Optimizer::PassToken::operator=(PassToken &&other)
{
    PassToken taken(std::move(other));
    impl_.swap(taken.impl_); // so that only the destructor ever frees one
    return *this;
}

Optimizer::PassToken::~PassToken()
{
    if (is_foreign(*this))
        (void)impl_.release(); // its type is not known here
}

Optimizer::Optimizer(spv_target_env env) : impl_(new Impl{{env}})
{
}

Optimizer::~Optimizer() = default;

void Optimizer::SetMessageConsumer(MessageConsumer consumer)
{
    impl_->consumer = std::move(consumer);
}

const spvtools::MessageConsumer &Optimizer::consumer() const
{
    return impl_->consumer;
}

void Optimizer::SetTargetEnv(const spv_target_env env)
{
    impl_->env = env;
}

Optimizer &Optimizer::SetPrintAll(std::ostream *out)
{
    impl_->print_all = out;
    return *this;
}

Optimizer &Optimizer::SetTimeReport(std::ostream *out)
{
    impl_->time_report = out;
    return *this;
}

Optimizer &Optimizer::SetValidateAfterAll(bool validate)
{
    impl_->validates_after_all = validate;
    return *this;
}

Optimizer &Optimizer::RegisterPass(PassToken &&pass)
{
    PassToken token(std::move(pass));
    if (!token.impl_)
        impl_->steps.push_back(refused_step("PassToken", "it has been used already"));
    else if (is_foreign(token))
        impl_->steps.push_back(refused_step("PassToken", "its pass is newer than this spvkiln"));
    else
        impl_->steps.push_back(std::move(token.impl_->step));
    return *this;
}

Optimizer &Optimizer::RegisterPerformancePasses()
{
    return RegisterPass(make_token(flag_step("-O")));
}

Optimizer &Optimizer::RegisterSizePasses()
{
    return RegisterPass(make_token(flag_step("-Os")));
}

Optimizer &Optimizer::RegisterLegalizationPasses()
{
    return RegisterPass(make_token(flag_step("--legalize-hlsl")));
}

#ifdef RECIPES_TAKE_PRESERVE_INTERFACE
Optimizer &Optimizer::RegisterPerformancePasses(bool preserve_interface)
{
    return RegisterPass(make_token(flag_step("-O", preserve_interface)));
}

Optimizer &Optimizer::RegisterSizePasses(bool preserve_interface)
{
    return RegisterPass(make_token(flag_step("-Os", preserve_interface)));
}

Optimizer &Optimizer::RegisterLegalizationPasses(bool preserve_interface)
{
    return RegisterPass(make_token(flag_step("--legalize-hlsl", preserve_interface)));
}
#endif

bool Optimizer::FlagHasValidForm(const std::string &flag) const
{
    return flag_has_valid_form(*impl_, flag);
}

static bool add_flags(Request &request, const std::vector<std::string> &flags,
                      bool preserve_interface)
{
    return std::all_of(flags.begin(), flags.end(), [&](const std::string &flag) {
        return add_flag(request, flag, preserve_interface);
    });
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag)
{
    return add_flag(*impl_, flag, false);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags)
{
    return add_flags(*impl_, flags, false);
}

#ifdef FLAGS_TAKE_PRESERVE_INTERFACE
bool Optimizer::RegisterPassFromFlag(const std::string &flag, bool preserve_interface)
{
    return add_flag(*impl_, flag, preserve_interface);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags,
                                        bool preserve_interface)
{
    return add_flags(*impl_, flags, preserve_interface);
}
#endif

std::vector<const char *> Optimizer::GetPassNames() const
{
    std::vector<const char *> names;
    for (const Step &step : impl_->steps)
        names.push_back(step.name.c_str());
    return names;
}

bool Optimizer::Run(const uint32_t *words, size_t count, std::vector<uint32_t> *output) const
{
    return run(*impl_, words, count, output, nullptr);
}

bool Optimizer::Run(const uint32_t *words, const size_t count, std::vector<uint32_t> *output,
                    const ValidatorOptions &validator, bool skip_validation) const
{
    OptimizerOptions options;
    options.set_run_validator(!skip_validation);
    options.set_validator_options(validator);
    return run(*impl_, words, count, output, options);
}

bool Optimizer::Run(const uint32_t *words, const size_t count, std::vector<uint32_t> *output,
                    const spv_optimizer_options options) const
{
    return run(*impl_, words, count, output, options);
}
