/* Saves results: each writable resource as raw bytes, and each color attachment as a PNG too. */
#include <errno.h>
#include <math.h>

#include <png.h>

#include "plugin/files/files.h"
#include "vk_runner/judge/compare.h"
#include "vk_runner/judge/session.h"

typedef uint8_t Pixel[4];

typedef struct {
    const Shape *scalar;
    uint32_t components;
    const uint8_t *samples[2]; /* of one pixel, from the original and the rewritten module */
} PixelSource;

static void save(Session *session, const char *prefix, const char *stem, const char *suffix,
                 Span contents)
{
    Context *context = &session->context;
    const char *entry = session->task->entry_count > 1
                            ? context_format(context, "entry%u-", session->entry_index)
                            : "";
    const char *path = context_format(context, "%s/%s%s%s%s", session->task->options.dump_dir,
                                      entry, prefix, stem, suffix);
    if (!make_parent_folders(path) || !replace_file(path, contents.data, contents.size))
        context_fail(context, FAILURE_INPUT, "%s: %s", path, strerror(errno));
}

static uint64_t component_bits(const PixelSource *source, int side, uint32_t sample, uint32_t i)
{
    size_t offset = (size_t)sample * LOCATION_BYTES + 4 * (size_t)i;
    return scalar_load(source->scalar, source->samples[side] + offset);
}

/* The mean of the samples: floats from 0 to 1, integers from 0 to 255, and uncovered ones clear. */
static void paint_color(const PixelSource *source, Pixel pixel)
{
    for (uint32_t i = 0; i < sizeof(Pixel); i++) {
        double sum = 0;
        for (uint32_t sample = 0; sample < SAMPLE_COUNT; sample++) {
            if (is_cleared(source->scalar, component_bits(source, ORIGINAL, sample, 0)))
                continue;
            uint64_t bits = component_bits(source, ORIGINAL, sample, i);
            double value = source->scalar->kind == SHAPE_FLOAT
                               ? 255 * float_from_bits(bits, source->scalar->size)
                               : (double)scalar_signed(source->scalar, bits);
            sum += i < source->components ? fmin(fmax(value, 0), 255) : 255 * (i == 3);
        }
        pixel[i] = (uint8_t)lround(sum / SAMPLE_COUNT);
    }
}

/* Red where any sample differs, on black. */
static void paint_difference(const PixelSource *source, Pixel pixel)
{
    memcpy(pixel, (Pixel){0, 0, 0, 255}, sizeof(Pixel));
    for (uint32_t sample = 0; sample < SAMPLE_COUNT; sample++)
        for (uint32_t i = 0; i < source->components; i++)
            if (!scalars_agree(source->scalar, component_bits(source, ORIGINAL, sample, i),
                               component_bits(source, REWRITTEN, sample, i), STRICT))
                pixel[0] = 255;
}

static Span encode_png(Context *context, const Pixel *pixels, uint32_t side)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = side, .height = side, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = arena_alloc_uninitialized(&context->arena, size);
    if (!png_image_write_to_memory(&image, file, &size, false, pixels, 0, NULL))
        context_fail(context, FAILURE_INPUT, "cannot encode a PNG: %s", image.message);
    return (Span){file, size};
}

/* Given a second memory, the picture is of where the two differ. */
static void save_picture(Session *session, const char *prefix, uint32_t index,
                         const uint8_t *memory, const uint8_t *other)
{
    const Region *region = &session->rig.regions.items[index];
    PixelSource source = {.scalar = region_shape(region), .components = 1};
    for (; source.scalar->element; source.scalar = source.scalar->element)
        source.components = source.scalar->axis ? 1 : source.scalar->count;
    uint32_t side = session->rig.job.target_size;
    Pixel *pixels = NEW_ARRAY(&session->context.arena, Pixel, side * side);
    for (size_t i = 0; i < (size_t)side * side; i++) {
        size_t offset =
            session->rig.resources.items[index].offset + i * SAMPLE_COUNT * LOCATION_BYTES;
        source.samples[ORIGINAL] = memory + offset;
        source.samples[REWRITTEN] = other ? other + offset : NULL;
        (other ? paint_difference : paint_color)(&source, pixels[i]);
    }
    save(session, prefix, region->file_stem, ".png",
         encode_png(&session->context, (const Pixel *)pixels, side));
}

static void save_resource(Session *session, const char *prefix, uint32_t index,
                          const uint8_t *memory)
{
    const Resource *resource = &session->rig.resources.items[index];
    save(session, prefix, session->rig.regions.items[index].file_stem, ".bin",
         (Span){memory + resource->offset, resource->size});
    if (resource->role == ROLE_COLOR)
        save_picture(session, prefix, index, memory, NULL);
}

void dump_results(Session *session, const uint8_t *original, const uint8_t *rewritten)
{
    for (uint32_t i = 0; i < session->rig.resources.count; i++) {
        const Resource *resource = &session->rig.resources.items[i];
        if (!resource->writable)
            continue;
        save_resource(session, rewritten ? "original-" : "", i, original);
        if (rewritten)
            save_resource(session, "rewritten-", i, rewritten);
        if (rewritten && (resource->role == ROLE_COLOR || resource->role == ROLE_DEPTH))
            save_picture(session, "difference-", i, original, rewritten);
    }
}
