/* What HLSL front ends emit may need work before it passes the verifier. Doing that here, on a
 * second reading, costs other modules nothing and keeps those forms from every pass. */
#include "passes/legalize/hlsl/hlsl_passes.h"
#include "plugin/library/run.h"
#include "spv_io/reader.h"
#include "validate/verify.h"

static void verify(void *module)
{
    verify_module(module);
}

Module *read_front_end_output(Context *context, const Plan *plan, Words input)
{
    Module *module = read_module(context, input.items, input.count);
    if (count_passes_with(plan, PASS_DROPS_ILLEGAL_CODE))
        delete_unverified_dead_code(module, &plan->options);
    if (!context_try(context, verify, module))
        return module;
    const char *fault = context_format(context, "%s", context->error);
    verify_unmended_module(module);
    mend_front_end_types(module);
    verify_module(module);
    if (!count_passes_with(plan, PASS_REPAIRS))
        context_warn(context, "mended types as --legalize-hlsl does, for %s", fault);
    return module;
}
