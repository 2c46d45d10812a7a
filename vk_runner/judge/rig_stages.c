/* What a draw adds to a rig: vertex attributes, the partner stage's buffer, and attachments. */
#include "passes/link/link_passes.h"
#include "vk_runner/judge/rig.h"
#include "vk_runner/util.h"

/* Enough for VERTEX_COUNT vertices from the largest first vertex that a trial uses. */
enum {
    ATTRIBUTE_RECORDS = 32
};

static const Shape *shape_of_records(const Rig *rig, const Field *fields, uint32_t field_count,
                                     uint32_t count, uint32_t stride)
{
    Arena *arena = &rig->context->arena;
    return shape_array(arena, shape_struct(arena, fields, field_count), count, stride, "vertex");
}

static Region input_region(const Rig *rig, const Interface *const interfaces[2], Contents contents,
                           uint32_t count, uint32_t stride)
{
    Region region = {.label = "in", .contents = contents};
    for (int side = ORIGINAL; side <= REWRITTEN && interfaces[side]; side++) {
        const Record *inputs = &interfaces[side]->inputs;
        region.shapes[side] =
            shape_of_records(rig, inputs->fields.items, inputs->fields.count, count, stride);
    }
    return region;
}

static Resource partner_buffer(const Rig *rig, uint32_t count)
{
    return (Resource){.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                      .binding = rig->partner_binding,
                      .element_count = 1,
                      .size = (size_t)count * RECORD_BYTES,
                      .writable = rig->job.stage == STAGE_VERTEX};
}

void rig_add_input_records(Rig *rig, Contents contents, uint32_t count)
{
    rig_add(rig, partner_buffer(rig, count),
            input_region(rig, rig->interfaces, contents, count, RECORD_BYTES));
}

static const Varying *find_varying(const Record *record, uint32_t location)
{
    for (uint32_t i = 0; i < record->varyings.count; i++)
        if (record->varyings.items[i].offset / LOCATION_BYTES == location)
            return &record->varyings.items[i];
    return NULL;
}

static bool is_listed_as_live(const char *lists, uint32_t offset)
{
    if (offset < RECORD_POSITION)
        return lists_keep_location(lists, offset / LOCATION_BYTES);
    if (offset >= RECORD_BYTES) /* fixed-function hardware reads these */
        return true;
    if (offset < RECORD_CLIP_DISTANCES)
        return offset < RECORD_POINT_SIZE || lists_keep_builtin(lists, SpvBuiltInPointSize);
    return lists_keep_builtin(lists, offset < RECORD_CULL_DISTANCES ? SpvBuiltInClipDistance
                                                                    : SpvBuiltInCullDistance);
}

bool output_is_compared(const Rig *rig, const Varying *output)
{
    const Interface *rewritten = rig->interfaces[REWRITTEN];
    if (rig->contract->prunes_outputs && output->offset < RECORD_POSITION)
        return false;
    if (rig->contract->live_outputs && rig->job.stage != STAGE_FRAGMENT &&
        !is_listed_as_live(rig->contract->live_outputs, output->offset))
        return false;
    if (!rewritten || !rig->contract->changes_interface)
        return true;
    for (uint32_t i = 0; i < rewritten->outputs.varyings.count; i++)
        if (rewritten->outputs.varyings.items[i].offset == output->offset)
            return true;
    return false;
}

static VkFormat attribute_format(const Varying *input)
{
    static const VkFormat wide[][2] = {
        [NUMERIC_FLOAT] = {VK_FORMAT_R64G64_SFLOAT, VK_FORMAT_R64G64B64A64_SFLOAT},
        [NUMERIC_SINT] = {VK_FORMAT_R64G64_SINT, VK_FORMAT_R64G64B64A64_SINT},
        [NUMERIC_UINT] = {VK_FORMAT_R64G64_UINT, VK_FORMAT_R64G64B64A64_UINT},
    };
    const Inst *scalar = type_scalar(input->type);
    return type_width(scalar) == 64 ? wide[numeric_of(scalar)][type_lanes(input->type) > 2]
                                    : widest_format(numeric_of(scalar));
}

static void add_attributes(Rig *rig, const Interface *const interfaces[2])
{
    for (int side = interfaces[REWRITTEN] ? REWRITTEN : ORIGINAL; side >= ORIGINAL; side--) {
        for (uint32_t location = 0; location < LOCATION_COUNT; location++) {
            const Varying *input = find_varying(&interfaces[side]->inputs, location);
            if (input)
                rig->job.attributes[location] = attribute_format(input);
        }
    }
    rig_add(
        rig,
        (Resource){.role = ROLE_ATTRIBUTES, .size = (size_t)ATTRIBUTE_RECORDS * ATTRIBUTE_STRIDE},
        input_region(rig, interfaces, CONTENTS_SEEDED, ATTRIBUTE_RECORDS, ATTRIBUTE_STRIDE));
}

void rig_add_vertex_stage(Rig *rig)
{
    add_attributes(rig, rig->interfaces);

    const Record *outputs = &rig->interfaces[ORIGINAL]->outputs;
    VEC(Field) fields = {0};
    for (uint32_t i = 0; i < outputs->fields.count; i++)
        if (output_is_compared(rig, &outputs->varyings.items[i]))
            VEC_PUSH(&rig->context->arena, fields, outputs->fields.items[i]);
    Region region = {.label = "out",
                     .file_stem = "vertices",
                     .contents = CONTENTS_CAPTURED,
                     .shapes[ORIGINAL] = shape_of_records(rig, fields.items, fields.count,
                                                          VERTEX_COUNT, RECORD_BYTES)};
    rig_add(rig, partner_buffer(rig, VERTEX_COUNT), region);
}

/* The first `components` of each sample are results; what the rest hold is undefined. */
static void add_attachment(Rig *rig, Resource resource, const char *label, const Shape *scalar,
                           uint32_t components)
{
    Arena *arena = &rig->context->arena;
    ImageDesc *image = &resource.image;
    image->texel_bytes = LOCATION_BYTES;
    image->view = VK_IMAGE_VIEW_TYPE_2D;
    image->extent = (VkExtent3D){rig->job.target_size, rig->job.target_size, 1};
    image->layers = image->levels = 1;
    image->samples = SAMPLE_COUNT;
    resource.size = image_bytes(image);
    resource.writable = true;
    const Shape *texel = components > 1 ? shape_array(arena, scalar, components, 4, NULL) : scalar;
    rig_add(rig, resource,
            (Region){.label = label,
                     .file_stem = label,
                     .contents = CONTENTS_CAPTURED,
                     .shapes[ORIGINAL] = shape_of_image(arena, image, texel)});
}

static void add_color_attachment(Rig *rig, uint32_t location, const Varying *first)
{
    const Record *outputs = &rig->interfaces[ORIGINAL]->outputs;
    uint32_t components = 0;
    for (const Varying *v = first; v < outputs->varyings.items + outputs->varyings.count; v++)
        if (v->offset / LOCATION_BYTES == location)
            components = MAX(components, v->offset % LOCATION_BYTES / 4 + type_lanes(v->type));
    const Shape *shape = outputs->fields.items[first - outputs->varyings.items].shape;
    Numeric numeric = numeric_of(type_scalar(first->type));
    if (type_width(type_scalar(first->type)) == 64)
        cannot_bind(rig->interfaces[ORIGINAL], first->variable, "is a 64-bit color");
    add_attachment(rig,
                   (Resource){.role = ROLE_COLOR,
                              .index = location,
                              .image = {.format = widest_format(numeric), .numeric = numeric}},
                   context_format(rig->context, "location%u", location),
                   shape->element ? shape->element : shape, MIN(components, 4));
}

void rig_add_fragment_stage(Rig *rig)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    const Interface *rewritten = rig->interfaces[REWRITTEN];
    /* If the shader writes memory and never reads its position, all fragments would write the same
     * places and race, so only one is shaded. */
    rig->job.single_pixel =
        original->writes_memory && !original->knows_position && !rig->feeders[ORIGINAL];
    if (rig->feeders[ORIGINAL])
        add_attributes(rig, rig->feeders);
    else
        rig_add_input_records(rig, CONTENTS_VERTICES, VERTEX_COUNT);
    for (uint32_t location = 0; location < LOCATION_COUNT; location++) {
        const Varying *output = find_varying(&original->outputs, location);
        if (!output || !output_is_compared(rig, output))
            continue;
        const Varying *other = rewritten ? find_varying(&rewritten->outputs, location) : NULL;
        if (other && numeric_of(type_scalar(other->type)) != numeric_of(type_scalar(output->type)))
            rig_mismatch(rig,
                         context_format(rig->context, "the output at location %u has another type",
                                        location));
        add_color_attachment(rig, location, output);
    }
    add_attachment(rig, (Resource){.role = ROLE_DEPTH, .image.format = VK_FORMAT_D32_SFLOAT},
                   "depth", shape_scalar(&rig->context->arena, SHAPE_FLOAT, 4), 1);
}
