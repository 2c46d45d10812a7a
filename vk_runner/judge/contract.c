/* Some passes expect the host to supply data, or change the results by design. This plays that
 * host, in such a way that a correct rewrite computes what the original does.
 *
 * The size buffer holds the true sizes. An external texture gets parameters that change no color:
 * in even trials one plane, and in odd ones two, with green and blue in the second. A fixed sample
 * mask, a flip and a depth range are applied to the original's results, and the moves that the
 * report lists to its bindings. */
#include <math.h>

#include "rewrite/interface.h"
#include "vk_runner/judge/rig.h"
#include "vk_runner/shaders/shaders.h"

/* The std140 block of --lower-external-textures. */
typedef struct {
    uint32_t planes, matrix_only, size[2];
    float to_rgb[3][4];
    float decode[8], encode[8];
    float gamut[3][4];
    float sample_rows[2][4], fetch_rows[2][4];
    float clamp_rectangles[2][4];
    float chroma_scale[2];
} ExternalParams;

typedef float Texel[4];

bool has_external_textures(const Rig *rig)
{
    return rig->contract->report && rig->contract->report->external_textures.count;
}

static Resource *find_resource(const Rig *rig, Binding place)
{
    uint32_t index = rig_find(rig, place.set, place.binding);
    return index == NO_RESOURCE ? NULL : &rig->resources.items[index];
}

/* The bytes that the runner, and not the user, is to fill; NULL if there are none. */
static uint8_t *seeded_bytes(const Rig *rig, Binding place, uint8_t *memory, size_t least_size)
{
    const Resource *resource = find_resource(rig, place);
    if (!resource || resource->size < least_size ||
        rig->regions.items[resource - rig->resources.items].contents != CONTENTS_SEEDED)
        return NULL;
    return memory + resource->offset;
}

bool contract_move_bindings(const Contract *contract, Module *original)
{
    bool has_moved = false;
    EACH_GLOBAL(global, original) {
        Binding place;
        if (!contract->moves.count || !variable_binding(global, &place))
            continue;
        for (uint32_t i = 0; i < contract->moves.count; i++) {
            if (same_binding(contract->moves.items[i].from, place)) {
                set_binding(original, global, contract->moves.items[i].to);
                has_moved = true;
            }
        }
    }
    return has_moved;
}

/* The lowered code reads level 0 and clamps its coordinates, so the original must too. */
void contract_adjust_resources(Rig *rig)
{
    if (!has_external_textures(rig))
        return;
    for (uint32_t i = 0; i < rig->resources.count; i++)
        rig->resources.items[i].sampler.clamp = true;
    const Report *report = rig->contract->report;
    for (uint32_t i = 0; i < 2 * report->external_textures.count; i++) {
        const ExternalTexture *texture = &report->external_textures.items[i / 2];
        Resource *plane = find_resource(rig, i % 2 ? texture->plane1 : texture->plane0);
        if (plane && plane->image.format) {
            plane->image.levels = 1;
            plane->size = image_bytes(&plane->image);
        }
    }
}

static ExternalParams neutral_params(VkExtent3D extent, uint32_t planes)
{
    return (ExternalParams){
        .planes = planes,
        .matrix_only = true,
        .size = {extent.width, extent.height},
        .to_rgb = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
        .sample_rows = {{1, 0, 0, 0}, {0, 1, 0, 0}},
        .fetch_rows = {{1, 0, 0, 0}, {0, 1, 0, 0}},
        .clamp_rectangles = {{0, 0, 1, 1}, {0, 0, 1, 1}},
        .chroma_scale = {1, 1},
    };
}

static void fill_external_texture(const Rig *rig, const ExternalTexture *texture, uint32_t trial,
                                  uint8_t *memory)
{
    const Resource *image = find_resource(rig, texture->plane0);
    uint8_t *params = seeded_bytes(rig, texture->params, memory, sizeof(ExternalParams));
    if (!image || !params)
        return;
    Texel *first = (Texel *)seeded_bytes(rig, texture->plane0, memory, 0);
    Texel *second = (Texel *)seeded_bytes(rig, texture->plane1, memory, image->size);
    bool splits = trial % 2 && first && second && image->image.texel_bytes == sizeof(Texel);
    for (size_t i = 0; splits && i < image->size / sizeof(Texel); i++) {
        second[i][0] = first[i][1];
        second[i][1] = first[i][2];
        first[i][3] = 1;
    }
    ExternalParams values = neutral_params(image->image.extent, splits ? 2 : 1);
    memcpy(params, &values, sizeof values);
}

static void fill_sizes(const Rig *rig, const Report *report, Launch launch, uint8_t *memory)
{
    for (uint32_t i = 0; i < report->size_slots.count; i++) {
        const SizeSlot *slot = &report->size_slots.items[i];
        const Resource *buffers = find_resource(rig, slot->buffer);
        uint32_t *sizes = (uint32_t *)seeded_bytes(rig, report->size_buffer, memory,
                                                   sizeof *sizes * (slot->first + slot->count));
        for (uint32_t k = 0; sizes && buffers && k < slot->count && k < buffers->element_count; k++)
            sizes[slot->first + k] = (uint32_t)bound_size(&buffers[k], launch);
    }
}

void contract_fill_inputs(const Rig *rig, uint32_t trial, Launch launch, uint8_t *memory)
{
    const Report *report = rig->contract->report;
    if (!report)
        return;
    if (report->needs_storage_buffer_sizes)
        fill_sizes(rig, report, launch, memory);
    for (uint32_t i = 0; i < report->external_textures.count; i++)
        fill_external_texture(rig, &report->external_textures.items[i], trial, memory);
}

static void apply_sample_mask(const Rig *rig, uint8_t *memory)
{
    /* Early tests have written the depth before the shader gives its mask. */
    bool keeps_depth = function_find_mode(rig->interfaces[ORIGINAL]->entry->function,
                                          SpvExecutionModeEarlyFragmentTests);
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        const Resource *resource = &rig->resources.items[i];
        if (resource->role != ROLE_COLOR && (resource->role != ROLE_DEPTH || keeps_depth))
            continue;
        Texel *samples = (Texel *)(memory + resource->offset);
        for (size_t s = 0; s < resource->size / sizeof(Texel); s++) {
            if (rig->contract->sample_mask >> s % SAMPLE_COUNT & 1)
                continue;
            memset(samples[s], CLEAR_COLOR_WORD & 0xFF, sizeof(Texel));
            if (resource->role == ROLE_DEPTH)
                samples[s][0] = CLEAR_DEPTH;
        }
    }
}

/* --emit-vertex-point-size treats a PointSize that is initialized to 0 as unwritten, and writes 1.
 * So here 0 counts as 1 in both modules' results. */
static void raise_zero_point_sizes(const Rig *rig, uint8_t *memory)
{
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        if (rig->regions.items[i].contents != CONTENTS_CAPTURED)
            continue;
        for (size_t vertex = 0; vertex < VERTEX_COUNT; vertex++) {
            float *size = (float *)(memory + rig->resources.items[i].offset +
                                    vertex * RECORD_BYTES + RECORD_POINT_SIZE);
            *size = *size == 0 ? 1 : *size;
        }
    }
}

/* What the shader never wrote keeps the runner's mark. */
static void flip_records(uint8_t *records, size_t size, size_t stride)
{
    for (size_t at = 0; at + stride <= size; at += stride) {
        uint32_t *y = (uint32_t *)(records + at + RECORD_POSITION) + 1;
        if (*y != CLEAR_COLOR_WORD && *y != POISON_WORD)
            *y ^= 1U << 31;
    }
}

static void flip_positions(const Rig *rig, uint8_t *memory)
{
    Stage stage = rig->job.stage;
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        if (rig->regions.items[i].contents != CONTENTS_CAPTURED)
            continue;
        uint8_t *records = memory + rig->resources.items[i].offset;
        size_t size = rig->resources.items[i].size;
        if (stage == STAGE_VERTEX)
            flip_records(records, size, RECORD_BYTES);
        if (stage == STAGE_GEOMETRY || stage == STAGE_EVALUATION)
            flip_records(records, size, LONG_RECORD_BYTES);
        for (size_t at = 0; rig->has_mesh_records && at < size; at += rig->mesh_stride)
            flip_records(records + at + MESH_HEADER_BYTES, rig->mesh_stride - MESH_HEADER_BYTES,
                         LONG_RECORD_BYTES);
    }
}

static void clamp_depths(const Rig *rig, uint8_t *memory)
{
    const EntryPoint *entry = rig->interfaces[ORIGINAL]->entry;
    const Inst *depth = find_builtin(entry, SpvStorageClassOutput, SpvBuiltInFragDepth).variable;
    if (!depth || !(depth->uses || variable_initializer(depth)) ||
        function_find_mode(entry->function, SpvExecutionModeEarlyFragmentTests))
        return;
    DepthRange range = rig->contract->depth_range;
    range = (DepthRange){fminf(range.min, 1), fmaxf(range.max, 0)}; /* the viewport clamps last */
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        const Resource *resource = &rig->resources.items[i];
        Texel *samples = (Texel *)(memory + resource->offset);
        for (size_t s = 0; resource->role == ROLE_DEPTH && s < resource->size / sizeof(Texel);
             s++) {
            if (samples[s][0] != CLEAR_DEPTH)
                samples[s][0] = fminf(fmaxf(samples[s][0], range.min), range.max);
        }
    }
}

void contract_adjust_results(const Rig *rig, int side, uint8_t *memory)
{
    if (rig->contract->flips_y && side == ORIGINAL)
        flip_positions(rig, memory);
    if (rig->contract->clamps_depth && side == ORIGINAL)
        clamp_depths(rig, memory);
    if (rig->contract->has_sample_mask && side == ORIGINAL)
        apply_sample_mask(rig, memory);
    if (rig->contract->emits_point_size && rig->job.stage == STAGE_VERTEX)
        raise_zero_point_sizes(rig, memory);
}
