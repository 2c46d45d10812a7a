// The optimizer's C functions. Those named spvOptimizerOptions... are in SPIRV-Tools' core library.
// No exception reaches a C caller: once memory has run out, the object fails every run.
#include "plugin/compat/request.hpp"

#include <algorithm>

using namespace spvkiln::compat;

struct spv_optimizer_t {
    Request request;
    bool is_out_of_memory = false;
};

namespace
{

using CConsumer = void (*)(spv_message_level_t, const char *, const spv_position_t *, const char *);

template <typename Action> bool attempt(spv_optimizer_t *optimizer, Action action)
{
    if (!optimizer)
        return false;
    try {
        if (!optimizer->is_out_of_memory)
            return action(optimizer->request);
    } catch (const std::bad_alloc &) {
        optimizer->is_out_of_memory = true;
    }
    spvkiln::detail::tell(optimizer->request.consumer, SPV_MSG_ERROR, "out of memory");
    return false;
}

bool add_flags(spv_optimizer_t *optimizer, const char *const *flags, size_t count,
               bool preserve_interface)
{
    return attempt(optimizer, [&](Request &request) {
        return std::all_of(flags, flags + count, [&](const char *flag) {
            return add_flag(request, flag ? flag : "", preserve_interface);
        });
    });
}

} // namespace

extern "C" {

spv_optimizer_t *spvOptimizerCreate(spv_target_env env)
{
    return new (std::nothrow) spv_optimizer_t{{env}};
}

void spvOptimizerDestroy(spv_optimizer_t *optimizer)
{
    delete optimizer;
}

void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, CConsumer consumer)
{
    attempt(optimizer, [&](Request &request) {
        request.consumer = [consumer](spv_message_level_t level, const char *source,
                                      const spv_position_t &position, const char *message) {
            if (consumer)
                consumer(level, source, &position, message);
        };
        return true;
    });
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag)
{
    return add_flags(optimizer, &flag, 1, false);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         const size_t count)
{
    return add_flags(optimizer, flags, count, false);
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    const size_t count)
{
    return add_flags(optimizer, flags, count, true);
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer)
{
    spvOptimizerRegisterPassFromFlag(optimizer, "--legalize-hlsl");
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer)
{
    spvOptimizerRegisterPassFromFlag(optimizer, "-O");
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer)
{
    spvOptimizerRegisterPassFromFlag(optimizer, "-Os");
}

spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *words, const size_t count,
                             spv_binary *output, const spv_optimizer_options options)
{
    if (!output)
        return SPV_ERROR_INVALID_POINTER;
    *output = nullptr;
    bool is_done = attempt(optimizer, [&](const Request &request) {
        std::vector<uint32_t> optimized;
        if (!run(request, words, count, &optimized, options))
            return false;
        // Allocated as spvBinaryDestroy frees.
        auto code = std::make_unique<uint32_t[]>(optimized.size());
        std::copy(optimized.begin(), optimized.end(), code.get());
        *output = new spv_binary_t{nullptr, optimized.size()};
        (*output)->code = code.release();
        return true;
    });
    return is_done ? SPV_SUCCESS : SPV_ERROR_INTERNAL;
}

} // extern "C"
