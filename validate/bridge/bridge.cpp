// The shared module that wraps SPIRV-Tools' C API. It uses nothing else of spvkiln, and nothing
// newer than SPIRV-Tools 2023.1. It is C++ because that API lets exceptions out, as when memory
// runs short, and none may reach our C.
#include "validate/bridge/bridge.h"

#include "base/compiler.h"

#include <spirv-tools/libspirv.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>

namespace
{

// Owns what SPIRV-Tools makes, through a result or an output parameter.
template <typename Handle, void (*destroy)(Handle)> struct Owned {
    Handle handle;

    explicit Owned(Handle made = nullptr) : handle(made)
    {
    }
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned()
    {
        destroy(handle);
    }
};

using ToolsContext = Owned<spv_context, spvContextDestroy>;
using Diagnostic = Owned<spv_diagnostic, spvDiagnosticDestroy>;

BridgeReply reply_with(bool ok, const void *data, size_t size)
{
    auto *copy = static_cast<char *>(malloc(size + 1));
    if (!copy)
        return {};
    memcpy(copy, data, size);
    copy[size] = '\0';
    return {ok, copy, size};
}

BridgeReply failure(const std::string &message)
{
    return reply_with(false, message.data(), message.find_last_not_of('\n') + 1);
}

BridgeReply diagnosed(const Diagnostic &diagnostic)
{
    const spv_diagnostic_t *found = diagnostic.handle;
    if (!found)
        return failure("SPIRV-Tools gave no reason");
    if (!found->isTextSource)
        return failure(found->error);
    return failure("line " + std::to_string(found->position.line + 1) + ", column " +
                   std::to_string(found->position.column + 1) + ": " + found->error);
}

spv_context context_for(const char *name)
{
    spv_target_env env;
    return spvParseTargetEnv(name, &env) ? spvContextCreate(env) : nullptr;
}

BridgeReply unknown_env(const char *name)
{
    return failure(std::string("SPIRV-Tools ") + spvSoftwareVersionString() + " does not know " +
                   name);
}

BridgeReply assemble(const char *env, const char *text, size_t size)
{
    ToolsContext context(context_for(env));
    if (!context.handle)
        return unknown_env(env);
    Owned<spv_binary, spvBinaryDestroy> binary;
    Diagnostic diagnostic;
    // A message about %12 should mean the %12 of the text.
    if (spvTextToBinaryWithOptions(context.handle, text, size,
                                   SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary.handle,
                                   &diagnostic.handle) != SPV_SUCCESS)
        return diagnosed(diagnostic);
    return reply_with(true, binary.handle->code, binary.handle->wordCount * sizeof(uint32_t));
}

BridgeReply disassemble(const uint32_t *words, size_t count)
{
    ToolsContext context(spvContextCreate(SPV_ENV_UNIVERSAL_1_6));
    Owned<spv_text, spvTextDestroy> text;
    Diagnostic diagnostic;
    uint32_t style = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT;
    if (spvBinaryToText(context.handle, words, count, style, &text.handle, &diagnostic.handle) !=
        SPV_SUCCESS)
        return diagnosed(diagnostic);
    return reply_with(true, text.handle->str, text.handle->length);
}

void relax_rules(spv_validator_options options, unsigned relaxed)
{
    static const struct {
        unsigned rule;
        void (*relax)(spv_validator_options, bool);
    } rules[] = {
        {BRIDGE_BEFORE_HLSL_LEGALIZATION, spvValidatorOptionsSetBeforeHlslLegalization},
        {BRIDGE_RELAX_LOGICAL_POINTER, spvValidatorOptionsSetRelaxLogicalPointer},
        {BRIDGE_RELAX_STRUCT_STORE, spvValidatorOptionsSetRelaxStoreStruct},
        {BRIDGE_RELAX_BLOCK_LAYOUT, spvValidatorOptionsSetRelaxBlockLayout},
        {BRIDGE_UNIFORM_BUFFER_STANDARD_LAYOUT, spvValidatorOptionsSetUniformBufferStandardLayout},
        {BRIDGE_SCALAR_BLOCK_LAYOUT, spvValidatorOptionsSetScalarBlockLayout},
        {BRIDGE_WORKGROUP_SCALAR_BLOCK_LAYOUT, spvValidatorOptionsSetWorkgroupScalarBlockLayout},
        {BRIDGE_SKIP_BLOCK_LAYOUT, spvValidatorOptionsSetSkipBlockLayout},
    };
    for (const auto &row : rules)
        if (relaxed & row.rule)
            row.relax(options, true);
}

BridgeReply validate(const char *env, unsigned relaxed, const uint32_t *words, size_t count)
{
    ToolsContext context(context_for(env));
    if (!context.handle)
        return unknown_env(env);
    Owned<spv_validator_options, spvValidatorOptionsDestroy> options(spvValidatorOptionsCreate());
    relax_rules(options.handle, relaxed);
    spv_const_binary_t binary = {words, count};
    Diagnostic diagnostic;
    if (spvValidateWithOptions(context.handle, options.handle, &binary, &diagnostic.handle) !=
        SPV_SUCCESS)
        return diagnosed(diagnostic);
    return {true, nullptr, 0};
}

template <auto call, typename... Arguments> BridgeReply guarded(Arguments... arguments) noexcept
{
    try {
        return call(arguments...);
    } catch (const std::bad_alloc &) {
        return {};
    } catch (const std::exception &error) {
        char message[256];
        snprintf(message, sizeof message, "SPIRV-Tools gave up: %s", error.what());
        return reply_with(false, message, strlen(message));
    }
}

} // namespace

extern "C" EXPORTED const Bridge spvkiln_bridge_v1 = {spvSoftwareVersionString, guarded<assemble>,
                                                      guarded<disassemble>, guarded<validate>};
