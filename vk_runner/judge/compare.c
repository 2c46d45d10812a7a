/* Integers compare exactly, floats within a tolerance, and bytes between members must not change.
 */
#include "vk_runner/judge/compare.h"

#include <math.h>

#include "vk_runner/shaders/shaders.h"

/* Two floats agree when they differ by at most absolute + relative * the larger magnitude. */
typedef struct {
    double relative, absolute;
} Tolerance;

static const Tolerance half_tolerance = {4e-3, 1e-3};
static const Tolerance float_tolerance = {1e-4, 1e-6};
static const Tolerance double_tolerance = {1e-9, 1e-12};
static const Tolerance widest_tolerance = {5e-2, 1e-2};

static bool floats_agree(const Shape *scalar, double a, double b, Strictness strictness)
{
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    Tolerance tolerance = scalar->size == 8 ? double_tolerance : float_tolerance;
    if (scalar->half)
        tolerance = half_tolerance;
    double relative = fmin(strictness * tolerance.relative, widest_tolerance.relative);
    double absolute = fmin(strictness * tolerance.absolute, widest_tolerance.absolute);
    return fabs(a - b) <= absolute + relative * fmax(fabs(a), fabs(b));
}

bool scalars_agree(const Shape *scalar, uint64_t a, uint64_t b, Strictness strictness)
{
    switch (scalar->kind) {
    case SHAPE_FLOAT:
        return floats_agree(scalar, float_from_bits(a, scalar->size),
                            float_from_bits(b, scalar->size), strictness);
    /* These were floats, and the smallest change to one may round to the next step. */
    case SHAPE_UNORM:
        return a - b + 1 <= 2;
    case SHAPE_SNORM:
        return (uint64_t)(scalar_signed(scalar, a) - scalar_signed(scalar, b) + 1) <= 2;
    default:
        return a == b;
    }
}

bool is_cleared(const Shape *scalar, uint64_t bits)
{
    return (uint32_t)bits == CLEAR_COLOR_WORD ||
           (scalar->kind == SHAPE_FLOAT && float_from_bits(bits, scalar->size) == CLEAR_DEPTH);
}

/* The pointers are to one region. */
typedef struct {
    const Rig *rig;
    const Region *region;
    const uint8_t *expected, *poisoned;
    uint8_t *actual; /* a copy, in which what has been accepted is overwritten as expected */
    Strictness strictness;
    Difference *difference;
} Comparison;

static bool was_never_written(const Comparison *c, const Shape *scalar, size_t offset)
{
    /* Even the plain original shows poison, if an earlier run has left some in the device. */
    uint64_t expected = scalar_load(scalar, c->expected + offset);
    uint64_t bits = c->poisoned ? scalar_load(scalar, c->poisoned + offset) : expected;
    if (c->rig->contract->spares_uninitialized && !scalars_agree(scalar, bits, expected, STRICT))
        return true;
    /* A poisoned boolean is merely true. */
    return c->region->contents == CONTENTS_CAPTURED &&
           (scalar->is_boolean ? bits == true && expected == false : is_poison(scalar, bits));
}

static void describe(const Comparison *c, const Shape *scalar, size_t offset, const Path *path)
{
    Difference *d = c->difference;
    *d = (Difference){.offset = offset, .size = scalar->size};
    for (const Path *step = path; step; step = step->outer)
        if (step->container->kind == SHAPE_STRUCT)
            d->output.member += step->container->fields[step->index].offset;
    text_append(d->place, sizeof d->place, "%s", c->region->label);
    path_append(path, d->place, sizeof d->place);
    for (int side = ORIGINAL; side <= REWRITTEN; side++) {
        uint64_t bits = scalar_load(scalar, (side == ORIGINAL ? c->expected : c->actual) + offset);
        if (c->region->contents == CONTENTS_CAPTURED && is_cleared(scalar, bits))
            text_append(d->values[side], sizeof d->values[side], "nothing");
        else if (is_poison(scalar, bits))
            text_append(d->values[side], sizeof d->values[side], "an uninitialized value");
        else
            scalar_append(scalar, bits, d->values[side], sizeof d->values[side]);
    }
}

static bool compare_scalar(void *data, const Shape *scalar, size_t offset, const Path *path)
{
    const Comparison *c = data;
    uint64_t expected = scalar_load(scalar, c->expected + offset);
    uint64_t actual = scalar_load(scalar, c->actual + offset);
    if (expected == actual)
        return true;
    if (!scalars_agree(scalar, expected, actual, c->strictness) &&
        !was_never_written(c, scalar, offset)) {
        describe(c, scalar, offset, path);
        return false;
    }
    scalar_store(scalar, c->actual + offset, expected);
    return true;
}

static bool compare_padding(const Comparison *c, size_t size)
{
    for (size_t offset = 0; offset < size; offset++) {
        if (c->expected[offset] == c->actual[offset])
            continue;
        describe(c, &(Shape){.kind = SHAPE_BITS, .size = 1}, offset, NULL);
        text_append(c->difference->place, sizeof c->difference->place, ", padding byte %zu",
                    offset);
        return false;
    }
    return true;
}

bool find_difference(const Rig *rig, const uint8_t *expected, const uint8_t *actual,
                     const uint8_t *poisoned, Strictness strictness, Difference *difference)
{
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        const Resource *resource = &rig->resources.items[i];
        size_t at = resource->offset;
        if (!resource->writable || memcmp(expected + at, actual + at, resource->size) == 0)
            continue;
        ArenaScope scope = arena_open_scope(&rig->context->scratch);
        uint8_t *copy = arena_alloc_uninitialized(scope.arena, resource->size);
        Comparison c = {rig,
                        &rig->regions.items[i],
                        expected + at,
                        poisoned ? poisoned + at : NULL,
                        memcpy(copy, actual + at, resource->size),
                        strictness,
                        difference};
        bool agrees =
            shape_walk(region_shape(c.region), resource->size, compare_scalar, &c) &&
            (c.region->contents == CONTENTS_CAPTURED || compare_padding(&c, resource->size));
        arena_close_scope(scope);
        if (agrees)
            continue;
        difference->offset += at;
        difference->output =
            (OutputId){resource->role, c.region->place.set, c.region->place.binding,
                       resource->index, difference->output.member};
        return true;
    }
    return false;
}

/* The pointers are to one region. */
typedef struct {
    const uint8_t *expected, *other;
    uint8_t *actual;
    Move move;
} Overlooker;

static bool overlook_scalar(void *data, const Shape *scalar, size_t offset, const Path *path)
{
    (void)path;
    const Overlooker *o = data;
    uint64_t expected = scalar_load(scalar, o->expected + offset);
    uint64_t other = scalar_load(scalar, o->other + offset);
    if (!scalars_agree(scalar, expected, other, STRICT) &&
        (o->move == MOVE_ANY || scalars_agree(scalar, expected, other, LENIENT)))
        scalar_store(scalar, o->actual + offset, expected);
    return true;
}

void overlook_moved(const Rig *rig, const uint8_t *expected, const uint8_t *other, Move move,
                    uint8_t *actual)
{
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        const Resource *resource = &rig->resources.items[i];
        size_t at = resource->offset;
        if (resource->writable && memcmp(expected + at, actual + at, resource->size) != 0)
            shape_walk(region_shape(&rig->regions.items[i]), resource->size, overlook_scalar,
                       &(Overlooker){expected + at, other + at, actual + at, move});
    }
}

typedef struct {
    Comparison comparison;
    const uint8_t *before;
    size_t written, nans;
} Census;

static bool count_written(void *data, const Shape *scalar, size_t offset, const Path *path)
{
    (void)path;
    Census *census = data;
    const Comparison *c = &census->comparison;
    uint64_t bits = scalar_load(scalar, c->expected + offset);
    bool is_captured = c->region->contents == CONTENTS_CAPTURED;
    if (was_never_written(c, scalar, offset) ||
        (is_captured ? is_cleared(scalar, bits)
                     : bits == scalar_load(scalar, census->before + offset)))
        return true;
    census->written++;
    census->nans += scalar->kind == SHAPE_FLOAT && isnan(float_from_bits(bits, scalar->size));
    return is_captured || census->written == census->nans;
}

static Trace trace_in(const Rig *rig, const Resource *resource, Census census)
{
    const Region *region = census.comparison.region;
    bool is_captured = region->contents == CONTENTS_CAPTURED;
    if (!is_captured && (!resource->writable ||
                         memcmp(census.before, census.comparison.expected, resource->size) == 0))
        return TRACE_NONE;
    shape_walk(region_shape(region), resource->size, count_written, &census);
    if (!is_captured && !census.written && rig->contract->spares_uninitialized)
        return TRACE_NONE;
    /* Unless the shader writes depth, the rasterizer does so for every sample that is not
     * discarded. That depth is then a trace of the shader only if some sample is missing. */
    bool is_coverage = resource->role == ROLE_DEPTH && !rig->interfaces[ORIGINAL]->writes_depth;
    size_t shaded = rig->job.single_pixel ? SAMPLE_COUNT : region_shape(region)->scalars;
    /* With the user's vertex shader, the triangles may miss the target, so there it takes a
     * covered sample to show that the fragment shader ran. */
    if (is_captured && census.written == (is_coverage && !rig->feeders[ORIGINAL] ? shaded : 0))
        return TRACE_NONE;
    return census.nans && census.nans == census.written ? TRACE_NANS : TRACE_VALUES;
}

Trace find_trace(const Rig *rig, const uint8_t *before, const uint8_t *after,
                 const uint8_t *poisoned)
{
    Trace best = TRACE_NONE;
    for (uint32_t i = 0; i < rig->resources.count && best != TRACE_VALUES; i++) {
        size_t at = rig->resources.items[i].offset;
        Census census = {.comparison = {.rig = rig,
                                        .region = &rig->regions.items[i],
                                        .expected = after + at,
                                        .poisoned = poisoned ? poisoned + at : NULL},
                         .before = before + at};
        Trace trace = trace_in(rig, &rig->resources.items[i], census);
        best = MAX(best, trace);
    }
    return best;
}
