#include "plugin/cli/variants.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/files/files.h"
#include "plugin/library/module.h"

spvkiln_module *prepare_variants(const Command *command, WorkList *list)
{
    const char *path = command->inputs[0];
    Bytes contents = {0};
    if (!list_variants(command, list) ||
        !(load_file(path, &contents) || complain(path, "cannot read: %s", strerror(errno)))) {
        free(contents.data);
        return NULL;
    }
    spvkiln_result *shared = spvkiln_run_bytes(command->pipeline, contents.data, contents.size);
    free(contents.data);

    /* The pipeline's run speaks here, once, and not again in each variant. */
    fputs(spvkiln_result_log(shared), stderr);
    print_messages(path, spvkiln_result_messages(shared));
    if (spvkiln_result_status(shared) != 0) {
        spvkiln_result_destroy(shared);
        return NULL;
    }
    forget_messages_and_log(shared);
    spvkiln_module *module = module_from_result(command->pipeline, shared);
    if (!module)
        complain(path, "out of memory");
    return module;
}
