/* optimize-c FLAG... < IN > OUT: the C API, on a module of up to 4 MiB in any form. */
#include <spvkiln/spvkiln.h>
#include <stdio.h>

static int optimize(const spvkiln_pipeline *pipeline)
{
    static char file[4 << 20];
    spvkiln_result *result = spvkiln_run_bytes(pipeline, file, fread(file, 1, sizeof file, stdin));
    int status = spvkiln_result_status(result);
    fputs(spvkiln_result_messages(result), stderr);
    if (status == 0)
        fwrite(spvkiln_result_words(result), 4, spvkiln_result_word_count(result), stdout);
    spvkiln_result_destroy(result);
    return status;
}

int main(int count, char **flags)
{
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    int status = 0;
    for (int i = 1; i < count && status == 0; i++)
        status = spvkiln_pipeline_add_flag(pipeline, flags[i]);
    if (status == 0)
        status = optimize(pipeline);
    else
        fprintf(stderr, "%s\n", spvkiln_pipeline_error(pipeline));
    spvkiln_pipeline_destroy(pipeline);
    return status;
}
