/* --fix-storage-class: an access chain must have the storage class of its base. HLSL front ends
 * type every pointer that comes from a local alias as Function, whatever it points at:
 *
 *     Function* p = chain(uniform_block, 0)    =>    Uniform* p = chain(uniform_block, 0)
 *
 * Retype derives each pointer's type from its origin, so it needs no policy to mend that. */
#include "passes/legalize/pointers/pointers_passes.h"
#include "rewrite/retype.h"

void fix_storage_class(const PassRun *run)
{
    static const RetypePolicy policy = {.not_only_memory = true, .tolerant = true};
    retype_module(run->module, &policy, NULL);
}
