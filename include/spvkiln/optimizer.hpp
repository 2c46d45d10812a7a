// The calls that integrators make on spvtools::Optimizer, over spvkiln's C API. To switch, include
// this file in place of <spirv-tools/optimizer.hpp> and write spvkiln:: for spvtools::.
//
// Unlike the original, it runs Khronos' validator only when asked, and one object may run any
// number of modules, from any number of threads. It needs C++11.
#ifndef SPVKILN_OPTIMIZER_HPP
#define SPVKILN_OPTIMIZER_HPP

#include <spvkiln/spvkiln.h>

#include <functional>
#include <memory>
#include <ostream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

// Callers spell these types as SPIRV-Tools does. Where its header exists they must be its own, so
// that a program can include both; nothing of it is linked.
#if __has_include(<spirv-tools/libspirv.h>)
#include <spirv-tools/libspirv.h>
#else
enum spv_target_env {
    SPV_ENV_UNIVERSAL_1_0 = 0,
    SPV_ENV_VULKAN_1_0 = 1,
    SPV_ENV_UNIVERSAL_1_1 = 2,
    SPV_ENV_OPENGL_4_5 = 9,
    SPV_ENV_UNIVERSAL_1_2 = 10,
    SPV_ENV_UNIVERSAL_1_3 = 17,
    SPV_ENV_VULKAN_1_1 = 18,
    SPV_ENV_UNIVERSAL_1_4 = 20,
    SPV_ENV_VULKAN_1_1_SPIRV_1_4 = 21,
    SPV_ENV_UNIVERSAL_1_5 = 22,
    SPV_ENV_VULKAN_1_2 = 23,
    SPV_ENV_UNIVERSAL_1_6 = 24,
    SPV_ENV_VULKAN_1_3 = 25,
    SPV_ENV_VULKAN_1_4 = 26,
};
enum spv_message_level_t {
    SPV_MSG_FATAL,
    SPV_MSG_INTERNAL_ERROR,
    SPV_MSG_ERROR,
    SPV_MSG_WARNING,
    SPV_MSG_INFO,
    SPV_MSG_DEBUG,
};
struct spv_position_t {
    size_t line, column, index;
};
#endif

namespace spvkiln
{

// The source is "", and the position is zero: a message names its own place.
using MessageConsumer = std::function<void(spv_message_level_t, const char *source,
                                           const spv_position_t &, const char *message)>;

namespace detail
{

class Switches
{
  public:
    const std::set<std::string> &flags() const
    {
        return switched_on;
    }

  protected:
    void set(const char *flag, bool on)
    {
        if (on)
            switched_on.insert(flag);
        else
            switched_on.erase(flag);
    }

  private:
    std::set<std::string> switched_on;
};

// In the order of spv_target_env.
inline std::string env_flag(spv_target_env env)
{
    std::istringstream names(
        "spv1.0 vulkan1.0 spv1.1 opencl2.1 opencl2.2 opengl4.0 opengl4.1 opengl4.2 opengl4.3 "
        "opengl4.5 spv1.2 opencl1.2 opencl1.2embedded opencl2.0 opencl2.0embedded "
        "opencl2.1embedded opencl2.2embedded spv1.3 vulkan1.1 webgpu0 spv1.4 vulkan1.1spv1.4 "
        "spv1.5 vulkan1.2 spv1.6 vulkan1.3 vulkan1.4 unknown");
    std::string name;
    for (int i = 0; i <= env; i++)
        names >> name;
    return "--target-env=" + name;
}

using Pipeline = std::unique_ptr<spvkiln_pipeline, void (*)(spvkiln_pipeline *)>;
using Result = std::unique_ptr<spvkiln_result, void (*)(spvkiln_result *)>;

inline void tell(const MessageConsumer &consumer, spv_message_level_t level, const char *text)
{
    if (consumer)
        consumer(level, "", spv_position_t(), text);
}

// Null if a flag is refused, and then the consumer hears why.
inline Pipeline make_pipeline(const std::vector<std::string> &flags,
                              const MessageConsumer &consumer)
{
    Pipeline pipeline(spvkiln_pipeline_create(), spvkiln_pipeline_destroy);
    for (const std::string &flag : flags) {
        if (spvkiln_pipeline_add_flag(pipeline.get(), flag.c_str()) != 0) {
            tell(consumer, SPV_MSG_ERROR, spvkiln_pipeline_error(pipeline.get()));
            pipeline.reset();
            break;
        }
    }
    return pipeline;
}

// Null after a failure. The consumer hears each message, and `log`, if given, gets the log.
inline Result run(const std::vector<std::string> &flags, const uint32_t *words, size_t count,
                  const MessageConsumer &consumer, std::ostream *log)
{
    Result result(nullptr, spvkiln_result_destroy);
    Pipeline pipeline = make_pipeline(flags, consumer);
    if (!pipeline)
        return result;
    result.reset(spvkiln_run(pipeline.get(), words, count));
    if (log)
        *log << spvkiln_result_log(result.get());
    std::istringstream messages(spvkiln_result_messages(result.get()));
    for (std::string level, text; messages >> level >> std::ws && std::getline(messages, text);)
        tell(consumer, level == "warning:" ? SPV_MSG_WARNING : SPV_MSG_ERROR, text.c_str());
    if (spvkiln_result_status(result.get()) != 0)
        result.reset();
    return result;
}

inline std::vector<uint32_t> words_of(const Result &result)
{
    const uint32_t *first = spvkiln_result_words(result.get());
    return std::vector<uint32_t>(first, first + spvkiln_result_word_count(result.get()));
}

} // namespace detail

// clang-format off
class ValidatorOptions : public detail::Switches
{
  public:
    void SetBeforeHlslLegalization(bool on) { set("--before-hlsl-legalization", on); }
    void SetRelaxLogicalPointer(bool on) { set("--relax-logical-pointer", on); }
    void SetRelaxStructStore(bool on) { set("--relax-struct-store", on); }
    void SetRelaxBlockLayout(bool on) { set("--relax-block-layout", on); }
    void SetUniformBufferStandardLayout(bool on) { set("--uniform-buffer-standard-layout", on); }
    void SetScalarBlockLayout(bool on) { set("--scalar-block-layout", on); }
    void SetWorkgroupScalarBlockLayout(bool on) { set("--workgroup-scalar-block-layout", on); }
    void SetSkipBlockLayout(bool on) { set("--skip-block-layout", on); }
};

class OptimizerOptions : public detail::Switches
{
  public:
    void set_run_validator(bool on) { set("--validate", on); set("--skip-validation", !on); }
    void set_validator_options(const ValidatorOptions &options) { validator = options; }
    void set_max_id_bound(uint32_t bound) { max_id_bound = bound; }
    void set_preserve_bindings(bool on) { set("--preserve-bindings", on); }
    void set_preserve_spec_constants(bool on) { set("--preserve-spec-constants", on); }

  private:
    friend class Optimizer;
    ValidatorOptions validator;
    uint32_t max_id_bound = 0; // the library's default
};
// clang-format on

class Optimizer
{
  public:
    explicit Optimizer(spv_target_env target) : env(target)
    {
    }

    void SetTargetEnv(spv_target_env target)
    {
        env = target;
    }

    void SetMessageConsumer(MessageConsumer new_consumer)
    {
        listener = std::move(new_consumer);
    }

    const MessageConsumer &consumer() const
    {
        return listener;
    }

    Optimizer &RegisterPerformancePasses(bool preserve_interface = false)
    {
        return add("-O", preserve_interface);
    }

    Optimizer &RegisterSizePasses(bool preserve_interface = false)
    {
        return add("-Os", preserve_interface);
    }

    Optimizer &RegisterLegalizationPasses(bool preserve_interface = false)
    {
        return add("--legalize-hlsl", preserve_interface);
    }

    // Takes any flag of spvkiln_pipeline_add_flag. If it is refused, the consumer hears why.
    bool RegisterPassFromFlag(const std::string &flag, bool preserve_interface = false)
    {
        if (!detail::make_pipeline({flag}, listener))
            return false;
        add(flag, preserve_interface);
        return true;
    }

    bool RegisterPassesFromFlags(const std::vector<std::string> &list,
                                 bool preserve_interface = false)
    {
        for (const std::string &flag : list)
            if (!RegisterPassFromFlag(flag, preserve_interface))
                return false;
        return true;
    }

    Optimizer &SetValidateAfterAll(bool on)
    {
        validates_after_all = on;
        return *this;
    }

    Optimizer &SetPrintAll(std::ostream *out)
    {
        print_all = out;
        return *this;
    }

    // `words` may point into `*output`, which a failure leaves as it was.
    bool Run(const uint32_t *words, size_t count, std::vector<uint32_t> *output,
             const OptimizerOptions &options = OptimizerOptions()) const
    {
        detail::Result result = detail::run(flags_with(options), words, count, listener, print_all);
        if (result)
            *output = detail::words_of(result);
        return result != nullptr;
    }

    bool Run(const uint32_t *words, size_t count, std::vector<uint32_t> *output,
             const ValidatorOptions &validator, bool skip_validation) const
    {
        OptimizerOptions options;
        options.set_run_validator(!skip_validation);
        options.set_validator_options(validator);
        return Run(words, count, output, options);
    }

  private:
    spv_target_env env;
    MessageConsumer listener;
    std::vector<std::string> flags;
    bool validates_after_all = false;
    std::ostream *print_all = nullptr;

    Optimizer &add(const std::string &flag, bool preserve_interface)
    {
        flags.push_back(flag);
        if (preserve_interface)
            flags.emplace_back("--preserve-interface");
        return *this;
    }

    std::vector<std::string> flags_with(const OptimizerOptions &options) const
    {
        std::vector<std::string> all = {detail::env_flag(env)};
        all.insert(all.end(), flags.begin(), flags.end());
        all.insert(all.end(), options.flags().begin(), options.flags().end());
        all.insert(all.end(), options.validator.flags().begin(), options.validator.flags().end());
        if (options.max_id_bound)
            all.push_back("--max-id-bound=" + std::to_string(options.max_id_bound));
        if (validates_after_all)
            all.emplace_back("--validate-after-all");
        if (print_all)
            all.emplace_back("--print-all");
        return all;
    }
};

} // namespace spvkiln

#endif
