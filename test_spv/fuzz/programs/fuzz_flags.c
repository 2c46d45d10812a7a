/* The libFuzzer target for flags. Each line of the input is one flag; then the whole input is an
 * -Oconfig file. What was accepted runs on a small module. */
#include <spvkiln/spvkiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "plugin/files/files.h"
#include "test_spv/fuzz/programs/libfuzzer.h"

static const char source[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint GLCompute %main \"main\"\n"
                             "OpExecutionMode %main LocalSize 1 1 1\n"
                             "OpDecorate %count SpecId 0\n"
                             "OpDecorate %scale SpecId 1\n"
                             "OpDecorate %fast SpecId 2\n"
                             "%void = OpTypeVoid\n"
                             "%int = OpTypeInt 32 1\n"
                             "%float = OpTypeFloat 32\n"
                             "%bool = OpTypeBool\n"
                             "%count = OpSpecConstant %int 1\n"
                             "%scale = OpSpecConstant %float 1\n"
                             "%fast = OpSpecConstantTrue %bool\n"
                             "%array = OpTypeArray %int %count\n"
                             "%function = OpTypeFunction %void\n"
                             "%main = OpFunction %void None %function\n"
                             "%entry = OpLabel\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

static const spvkiln_result *small_module(void)
{
    static spvkiln_result *module;
    if (!module) {
        spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
        module = spvkiln_run_bytes(pipeline, source, strlen(source));
        spvkiln_pipeline_destroy(pipeline);
    }
    if (spvkiln_result_status(module) != 0)
        abort();
    return module;
}

static void add_flag(spvkiln_pipeline *pipeline, const char *flag)
{
    bool refused = spvkiln_pipeline_add_flag(pipeline, flag) != 0;
    if (refused != (*spvkiln_pipeline_error(pipeline) != '\0'))
        abort();
}

static void add_config_file(spvkiln_pipeline *pipeline, const uint8_t *data, size_t size)
{
    int file = memfd_create("config", 0);
    if (file < 0 || !write_stream(file, data, size))
        abort();
    char flag[64];
    snprintf(flag, sizeof flag, "-Oconfig=/proc/self/fd/%d", file);
    add_flag(pipeline, flag);
    close(file);
}

/* The fuzzer must not open files of its own choosing. Quotes could hide a flag's name. */
static bool may_name_a_file(const char *text)
{
    char *bare = strdup(text);
    char *end = bare;
    for (; *text; text++) {
        if (!strchr("\"'\\", *text))
            *end++ = *text;
    }
    *end = '\0';
    bool found = strstr(bare, "-Oconfig") || strstr(bare, "--next-stage");
    free(bare);
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    if (strlen(text) == size && !may_name_a_file(text)) {
        spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
        char *cursor = text;
        while (cursor)
            add_flag(pipeline, strsep(&cursor, "\n"));
        add_config_file(pipeline, data, size);
        const spvkiln_result *module = small_module();
        spvkiln_result_destroy(
            spvkiln_run(pipeline, spvkiln_result_words(module), spvkiln_result_word_count(module)));
        spvkiln_pipeline_destroy(pipeline);
    }
    free(text);
    return 0;
}
