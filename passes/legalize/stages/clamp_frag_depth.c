/* --clamp-frag-depth: clamps FragDepth where a fragment shader that writes it returns.
 *
 *     depth = d; ...; return    =>    depth = d; ...; depth = clamp(depth, min, max); return
 *
 * Vulkan wants such a shader to write the depth on every path that keeps the fragment, so the
 * load has a value wherever the result matters. NClamp makes a NaN the minimum. */
#include <math.h>

#include "base/float_text.h"
#include "ir/constant.h"
#include "passes/legalize/stages/departures.h"
#include "passes/legalize/stages/stages_passes.h"

static bool parse_bound(const char *text, size_t length, float *bound)
{
    double unused;
    return read_float(text, length, &unused, bound) && isfinite(*bound);
}

bool parse_depth_range(const char *argument, DepthRange *range)
{
    *range = (DepthRange){0, 1};
    if (!argument)
        return true;
    const char *comma = strchr(argument, ',');
    return comma && parse_bound(argument, (size_t)(comma - argument), &range->min) &&
           parse_bound(comma + 1, strlen(comma + 1), &range->max) && range->min <= range->max;
}

static bool is_fragment(SpvExecutionModel model)
{
    return model == SpvExecutionModelFragment;
}

/* These modes promise on which side of the fragment's own depth the written one lies. A clamp can
 * take it to the other, and a driver that trusts them would then test it wrongly. */
static void drop_depth_promises(Function *function)
{
    uint32_t kept = 0;
    EACH(Inst, mode, function->modes) {
        uint32_t which = inst_literal(mode, 0);
        if (which != SpvExecutionModeDepthGreater && which != SpvExecutionModeDepthLess &&
            which != SpvExecutionModeDepthUnchanged)
            function->modes.items[kept++] = mode;
    }
    function->modes.count = kept;
}

static void clamp_at(Departure departure, DepthRange range)
{
    Builder b = builder_before(departure.inst);
    Module *module = b.module;
    Inst *pointer = build_builtin_pointer(&b, departure.output);
    Inst *depth = build_load(&b, pointer);
    if (depth->type != type_float(module, 32))
        context_fail(module->context, FAILURE_REFUSED, "%s must be a 32-bit float",
                     inst_describe(module, departure.output.variable));
    Inst *min = const_f32(module, range.min);
    Inst *max = const_f32(module, range.max);
    Inst *clamped = build_glsl(&b, GLSLstd450NClamp, depth->type, (Inst *[]){depth, min, max}, 3);
    build_store(&b, pointer, clamped);
    drop_depth_promises(b.block->function);
}

void clamp_frag_depth(const PassRun *run)
{
    DepthRange range;
    parse_depth_range(run->argument, &range);
    Ports ports = ports_survey(run->module);
    DepartureList departures = find_departures(&ports, SpvBuiltInFragDepth, is_fragment);
    for (uint32_t i = 0; i < departures.count; i++)
        clamp_at(departures.items[i], range);
}
