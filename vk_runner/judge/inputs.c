/* Seeded inputs.
 *
 * Floats are finite and, extreme trials apart, of moderate size and never zero. Integers are mostly
 * small, because shaders use them as indices and trip counts; all their bits are exercised only
 * where no loop could run long. */
#include <math.h>

#include "vk_runner/judge/rig.h"
#include "vk_runner/util.h"

enum {
    WIDE_INTEGERS = 1 << 0, /* half of them ignore the limit */
    NEGATIVE_FLOATS = 1 << 1,
    ZERO_FLOATS = 1 << 2,
};

typedef struct {
    const char *name;
    uint32_t integer_limit;
    double least_exponent, greatest_exponent; /* of a float's magnitude, to base 2 */
    uint32_t traits;
} Style;

static const Style styles[TRIAL_COUNT] = {
    [TRIAL_TAME] = {"small positive inputs", 4, -3, 0, 0},
    [TRIAL_SIGNED] = {"signed inputs", 8, -2, 1, NEGATIVE_FLOATS},
    [TRIAL_BINARY] = {"integers of 0 and 1", 2, -4, 0, NEGATIVE_FLOATS},
    [TRIAL_WIDE] = {"wide inputs", 16, -3, 4, NEGATIVE_FLOATS | WIDE_INTEGERS},
    [TRIAL_SHORT_ARRAYS] = {"short runtime arrays", 8, -2, 1, NEGATIVE_FLOATS},
    [TRIAL_SPECIALIZED_TAME] = {"other specialization constants", 4, -3, 0, 0},
    [TRIAL_SPECIALIZED_SIGNED] = {"other specialization constants and signed inputs", 8, -2, 1,
                                  NEGATIVE_FLOATS},
    [TRIAL_FLOAT_BITS] = {"floats stored as integers", 4, -3, 0, 0},
    [TRIAL_ZEROS] = {"zeros", 1, 0, 0, ZERO_FLOATS},
    [TRIAL_LARGE] = {"large inputs", 200, 4, 10, WIDE_INTEGERS},
};

enum {
    LIST_LENGTH = 8,
    LOOP_SAFE_LIMIT = 200
};

typedef struct {
    const Rig *rig;
    uint32_t trial, ceiling;
    const Resource *resource;
    const Region *region;
    uint64_t key;
    uint8_t *bytes;
} Filler;

/* SplitMix64's finalizer. */
uint64_t mix(uint64_t hash, uint64_t word)
{
    uint64_t x = hash + word + 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

uint64_t trial_key(const Rig *rig, uint32_t trial)
{
    return mix(mix(0, rig->options->seed), trial);
}

static uint64_t random_float(const Style *style, const Shape *scalar, uint64_t random)
{
    double unit = ldexp((double)(random >> 11), -53);
    if (style->traits & ZERO_FLOATS)
        return 0;
    if (scalar->unit_range)
        return float_to_bits(unit, scalar->size);
    double magnitude =
        exp2(style->least_exponent + unit * (style->greatest_exponent - style->least_exponent));
    return float_to_bits((style->traits & NEGATIVE_FLOATS) && random % 3 == 0 ? -magnitude
                                                                              : magnitude,
                         scalar->size);
}

uint64_t random_tame_float(const Shape *scalar, uint64_t random)
{
    return random_float(&styles[TRIAL_TAME], scalar, random);
}

static uint64_t random_integer(const Filler *f, const Shape *scalar, uint64_t random)
{
    const Style *style = &styles[f->trial];
    uint64_t value = mix(random, 0);
    if (f->ceiling)
        return 1 + value % f->ceiling;
    /* Lowering an external texture changes what a fetch beyond its edge returns. */
    if (has_external_textures(f->rig))
        return value % MIN(style->integer_limit, 8);
    if (!(style->traits & WIDE_INTEGERS) || random % 2)
        return value % style->integer_limit;
    if (f->rig->interfaces[ORIGINAL]->has_loops)
        return value % LOOP_SAFE_LIMIT;
    return scalar->kind == SHAPE_SINT && random % 4 ? 0 - value % style->integer_limit : value;
}

/* Between 1/8 and 2 whether it is read as one float or two halves. */
uint64_t random_float_bits(uint64_t random)
{
    return (random & 0x01FF0BFF01FF0BFFU) | 0x3E0034003E003400U;
}

/* Objects in the heap form lists, which are rings in even trials and end in null in odd ones. */
static uint64_t random_address(const Filler *f, const Shape *address, size_t offset)
{
    const Rig *rig = f->rig;
    if (!rig->has_heap)
        return 0;
    bool is_known = address->area <= rig->interfaces[ORIGINAL]->pointees.count;
    uint32_t target = rig->first_area + (is_known ? address->area : 0);
    const Shape *objects = rig->regions.items[target].shapes[ORIGINAL];
    uint64_t object = mix(f->key, offset) % 4;
    if (f->resource == &rig->resources.items[target]) {
        object = (offset / objects->stride + 1) % LIST_LENGTH;
        if (object == 0 && f->trial % 2)
            return 0;
    }
    return HOST_ADDRESS + rig->resources.items[target].offset +
           object % objects->count * objects->stride;
}

/* In a module that casts integers to pointers, each integer of the cast's type may be an address.
 */
bool may_be_cast(const Rig *rig, const Shape *scalar, size_t offset, const Path *path)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    if (scalar->size == 8)
        return original->casts_scalars;
    return original->casts_pairs && scalar->size == 4 && path &&
           path->container->kind == SHAPE_ARRAY && path->container->count == 2 &&
           offset % 8 == 4 * (size_t)path->index;
}

static bool fill_scalar(void *data, const Shape *scalar, size_t offset, const Path *path)
{
    const Filler *f = data;
    uint64_t bits = mix(f->key, offset);
    if (scalar->kind == SHAPE_FLOAT)
        bits = random_float(&styles[f->ceiling ? TRIAL_TAME : f->trial], scalar, bits);
    else if (scalar->kind == SHAPE_ADDRESS)
        bits = random_address(f, scalar, offset);
    else if (scalar->kind == SHAPE_BITS)
        bits &= ~(uint64_t)scalar->unset_bits;
    else if (scalar->kind != SHAPE_SINT && scalar->kind != SHAPE_UINT)
        bits >>= 8;
    else if (f->trial == TRIAL_FLOAT_BITS && f->region->holds_float_bits)
        bits = random_float_bits(bits);
    else if (may_be_cast(f->rig, scalar, offset, path))
        bits = random_address(f, f->rig->interfaces[ORIGINAL]->cast_address, offset / 8 * 8) >>
               offset % 8 * 8;
    else
        bits = random_integer(f, scalar, bits);
    scalar_store(scalar, f->bytes + offset, bits);
    return true;
}

static void fill_seeded(const Rig *rig, uint32_t trial, uint32_t ceiling, uint32_t index,
                        uint8_t *bytes)
{
    const Resource *resource = &rig->resources.items[index];
    const Region *region = &rig->regions.items[index];
    uint64_t key = mix(trial_key(rig, trial), resource->role);
    if (resource->role == ROLE_HEAP)
        key = mix(key, index - rig->first_area);
    else if (region->is_binding)
        key = mix(mix(mix(key, region->place.set), region->place.binding), resource->element);
    Filler filler = {rig, trial, ceiling, resource, region, key, bytes};
    /* Padding is not zero, so that a read from the wrong offset or a store of zeros shows. */
    memset(bytes, 0x3A, resource->size);
    for (int side = REWRITTEN; side >= ORIGINAL; side--)
        if (region->shapes[side])
            shape_walk(region->shapes[side], resource->size, fill_scalar, &filler);
}

/* Two triangles, one of each winding, that meet on the diagonal from the top left. Depth and w
 * vary, so that interpolation is not affine. Nothing is clipped. */
static void place_vertices(uint8_t *records)
{
    static const float corners[VERTEX_COUNT][4] = {
        {-1, -1, 0.25F, 1}, {1, -1, 0.5F, 1.5F}, {1, 1, 0.75F, 2},
        {1, 1, 0.75F, 2},   {-1, -1, 0.25F, 1},  {-1, 1, 0.375F, 1.25F},
    };
    for (size_t i = 0; i < VERTEX_COUNT; i++) {
        const float *c = corners[i];
        const float position[4] = {c[0] * c[3], c[1] * c[3], c[2] * c[3], c[3]};
        uint8_t *record = records + i * RECORD_BYTES;
        memcpy(record + RECORD_POSITION, position, sizeof position);
        for (size_t sign = RECORD_CLIP_DISTANCES + 3; sign < RECORD_BYTES; sign += 4)
            record[sign] &= 0x7F;
    }
}

void finish_inputs(const Rig *rig, uint32_t trial, Launch launch, uint8_t *memory)
{
    for (uint32_t i = 0; i < rig->resources.count; i++)
        if (rig->regions.items[i].contents == CONTENTS_VERTICES)
            place_vertices(memory + rig->resources.items[i].offset);
    contract_fill_inputs(rig, trial, launch, memory);
}

void fill_inputs(const Rig *rig, uint32_t trial, uint32_t ceiling, uint8_t *memory)
{
    memset(memory, 0, rig->job.memory_size);
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        const Resource *resource = &rig->resources.items[i];
        const Region *region = &rig->regions.items[i];
        uint8_t *bytes = memory + resource->offset;
        if (region_is_seeded(region))
            fill_seeded(rig, trial, ceiling, i, bytes);
        if (region->contents == CONTENTS_GIVEN)
            memcpy(bytes, region->given->data, resource->size);
        if (region->contents == CONTENTS_CAPTURED)
            memset(bytes, CLEAR_COLOR_WORD & 0xFF, resource->size);
    }
    fill_free_constants(rig, trial_setting(rig, trial), memory);
    finish_inputs(rig, trial, trial_launch(rig, trial), memory);
}

typedef struct {
    uint64_t key, last_bits;
    uint8_t *bytes;
} Jitter;

static bool jitter_scalar(void *data, const Shape *scalar, size_t offset, const Path *path)
{
    (void)path;
    const Jitter *jitter = data;
    uint64_t bits = scalar_load(scalar, jitter->bytes + offset);
    uint64_t last_bits = scalar->size == 2 ? 1 : jitter->last_bits;
    if (scalar->kind == SHAPE_FLOAT && float_from_bits(bits, scalar->size) != 0)
        scalar_store(scalar, jitter->bytes + offset, bits - (mix(jitter->key, offset) & last_bits));
    return true;
}

void jitter_floats(const Rig *rig, uint64_t seed, uint8_t *memory)
{
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        const Resource *resource = &rig->resources.items[i];
        const Region *region = &rig->regions.items[i];
        if (region_is_seeded(region) && region->shapes[ORIGINAL])
            shape_walk(region->shapes[ORIGINAL], resource->size, jitter_scalar,
                       &(Jitter){mix(seed, i), seed % 2 ? 1 : 15, memory + resource->offset});
    }
}

const char *trial_name(uint32_t trial)
{
    return styles[trial].name;
}

bool trial_applies(const Rig *rig, uint32_t trial)
{
    if (trial_is_specialized(trial))
        return has_varying_constants(rig);
    bool applies = trial != TRIAL_SHORT_ARRAYS && trial != TRIAL_FLOAT_BITS;
    for (uint32_t i = 0; i < rig->resources.count; i++)
        applies |= (trial == TRIAL_SHORT_ARRAYS && rig->resources.items[i].short_size) ||
                   (trial == TRIAL_FLOAT_BITS && rig->regions.items[i].holds_float_bits);
    return applies;
}

/* Draws start at varying vertices and instances. A fragment shader's generated partner is the
 * exception: it finds its records by VertexIndex, so it must start at 0. */
Launch trial_launch(const Rig *rig, uint32_t trial)
{
    static const uint32_t first_vertices[] = {3, 12, 0, 1};
    static const uint32_t first_instances[] = {5, 2, 1, 0};
    Launch launch = {.short_ranges = trial == TRIAL_SHORT_ARRAYS};
    if (rig->job.stage == STAGE_VERTEX || rig->feeders[ORIGINAL]) {
        launch.first_vertex = first_vertices[trial % COUNT_OF(first_vertices)];
        launch.first_instance = first_instances[trial % COUNT_OF(first_instances)];
    }
    return launch;
}

void rebase_addresses(const Rig *rig, uint8_t *memory, uint64_t from, uint64_t to)
{
    for (size_t at = 0; rig->has_heap && at < rig->job.memory_size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, memory + at, sizeof word);
        if (word - from <= rig->job.memory_size) {
            word += to - from;
            memcpy(memory + at, &word, sizeof word);
        }
    }
}
