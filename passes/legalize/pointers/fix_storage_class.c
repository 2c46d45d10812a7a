/* --fix-storage-class: front ends type every pointer to a local alias as Function, whatever it
 * points at. A retype that changes no memory derives each pointer's type from its origin again. */
#include "passes/legalize/pointers/pointers_passes.h"
#include "rewrite/retype.h"

void fix_storage_class(const PassRun *run)
{
    static const RetypePolicy policy = {.not_only_memory = true, .tolerant = true};
    retype_module(run->module, &policy, NULL);
}
