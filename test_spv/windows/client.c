/* A Windows program on the DLL, which scripts/cross runs: a flag's file is named in UTF-8, whatever
 * the system's code page. */
#include <spvkiln/spvkiln.h>
#include <stdio.h>
#include <wchar.h>

int main(void)
{
    FILE *file = _wfopen(L"größe-影.txt", L"w");
    if (!file || fputs("--strip-debug\n", file) < 0 || fclose(file) != 0)
        return 1;
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    int status = spvkiln_pipeline_add_flag(pipeline, "-Oconfig=größe-影.txt");
    fputs(spvkiln_pipeline_error(pipeline), stderr);
    spvkiln_pipeline_destroy(pipeline);
    return status;
}
