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

/* Returns what follows the number and its blanks, or NULL. */
static const char *parse_bound(const char *text, float *bound)
{
    text = skip_blanks(text);
    size_t length = strcspn(text, "," BLANKS);
    double unused;
    bool is_read = read_float(text, length, &unused, bound) && isfinite(*bound);
    return is_read ? skip_blanks(text + length) : NULL;
}

bool parse_depth_range(const char *argument, DepthRange *range)
{
    *range = (DepthRange){0, 1};
    if (!argument)
        return true;
    const char *rest = parse_bound(argument, &range->min);
    rest = rest && *rest == ',' ? parse_bound(rest + 1, &range->max) : NULL;
    return rest && !*rest && range->min <= range->max;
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
    Inst *pointer = build_part_pointer(&b, departure.output);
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
