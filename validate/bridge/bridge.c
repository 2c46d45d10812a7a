/* The shared module that wraps SPIRV-Tools' C API. It uses nothing else of spvkiln, and nothing
 * newer than SPIRV-Tools 2023.1. */
#include "validate/bridge/bridge.h"

#include <spirv-tools/libspirv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static BridgeReply success(const void *data, size_t size)
{
    char *copy = malloc(size + 1);
    if (!copy)
        return (BridgeReply){0};
    memcpy(copy, data, size);
    copy[size] = '\0';
    return (BridgeReply){true, copy, size};
}

__attribute__((format(printf, 1, 2))) static BridgeReply failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = NULL;
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0)
        return (BridgeReply){0};
    while (length > 0 && message[length - 1] == '\n')
        message[--length] = '\0';
    return (BridgeReply){false, message, (size_t)length};
}

/* Consumes the diagnostic. */
static BridgeReply diagnosed(spv_diagnostic diagnostic)
{
    BridgeReply reply;
    if (!diagnostic)
        reply = failure("SPIRV-Tools gave no reason");
    else if (diagnostic->isTextSource)
        reply = failure("line %zu, column %zu: %s", diagnostic->position.line + 1,
                        diagnostic->position.column + 1, diagnostic->error);
    else
        reply = failure("%s", diagnostic->error);
    spvDiagnosticDestroy(diagnostic);
    return reply;
}

static spv_context context_for(const char *name)
{
    spv_target_env env;
    return spvParseTargetEnv(name, &env) ? spvContextCreate(env) : NULL;
}

static BridgeReply unknown_env(const char *name)
{
    return failure("SPIRV-Tools %s does not know %s", spvSoftwareVersionString(), name);
}

static BridgeReply assemble(const char *env, const char *text, size_t size)
{
    spv_context context = context_for(env);
    if (!context)
        return unknown_env(env);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    /* A message about %12 should mean the %12 of the text. */
    spv_result_t status = spvTextToBinaryWithOptions(
        context, text, size, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary, &diagnostic);
    BridgeReply reply = status == SPV_SUCCESS
                            ? success(binary->code, binary->wordCount * sizeof(uint32_t))
                            : diagnosed(diagnostic);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return reply;
}

static BridgeReply disassemble(const uint32_t *words, size_t count)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    uint32_t style = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT;
    spv_result_t status = spvBinaryToText(context, words, count, style, &text, &diagnostic);
    BridgeReply reply =
        status == SPV_SUCCESS ? success(text->str, text->length) : diagnosed(diagnostic);
    spvTextDestroy(text);
    spvContextDestroy(context);
    return reply;
}

static spv_validator_options validator_options(unsigned relaxed)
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
    spv_validator_options options = spvValidatorOptionsCreate();
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (relaxed & rules[i].rule)
            rules[i].relax(options, true);
    return options;
}

static BridgeReply validate(const char *env, unsigned relaxed, const uint32_t *words, size_t count)
{
    spv_context context = context_for(env);
    if (!context)
        return unknown_env(env);
    spv_validator_options options = validator_options(relaxed);
    spv_const_binary_t binary = {words, count};
    spv_diagnostic diagnostic = NULL;
    spv_result_t status = spvValidateWithOptions(context, options, &binary, &diagnostic);
    BridgeReply reply = {.ok = true};
    if (status == SPV_SUCCESS)
        spvDiagnosticDestroy(diagnostic); /* a warning */
    else
        reply = diagnosed(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return reply;
}

__attribute__((visibility("default")))
const Bridge spvkiln_bridge_v1 = {spvSoftwareVersionString, assemble, disassemble, validate};
