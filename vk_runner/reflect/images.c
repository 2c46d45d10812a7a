/* Chooses a format and an extent for each image. Extents differ from axis to axis, so that swapped
 * coordinates show, and an image whose format is left open gets 32 bits a component. */
#include "ir/annotation.h"
#include "ir/grammar.h"
#include "ir/image.h"
#include "vk_runner/reflect/interface.h"

enum {
    WIDTH = 16,
    HEIGHT = 12,
    SLICES = 4,
    LAYERS = 3,
    LEVELS = 3,
    CUBE_SIDE = 8,
    TEXELS = 256
};

typedef struct {
    VkFormat format;
    ShapeKind kind;
    uint8_t components, bytes;
} TexelFormat;

#define FAMILY(bits, suffix, vulkan, kind) \
    [SpvImageFormatR##bits##suffix] = {VK_FORMAT_R##bits##_##vulkan, kind, 1, (bits) / 8}, \
    [SpvImageFormatRg##bits## \
        suffix] = {VK_FORMAT_R##bits##G##bits##_##vulkan, kind, 2, (bits) / 8}, \
    [SpvImageFormatRgba##bits## \
        suffix] = {VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##vulkan, kind, 4, (bits) / 8}

static const TexelFormat texel_formats[] = {
    FAMILY(32, f, SFLOAT, SHAPE_FLOAT),
    FAMILY(32, i, SINT, SHAPE_SINT),
    FAMILY(32, ui, UINT, SHAPE_UINT),
    FAMILY(16, f, SFLOAT, SHAPE_FLOAT),
    FAMILY(16, i, SINT, SHAPE_SINT),
    FAMILY(16, ui, UINT, SHAPE_UINT),
    FAMILY(16, , UNORM, SHAPE_UNORM),
    FAMILY(16, Snorm, SNORM, SHAPE_SNORM),
    FAMILY(8, i, SINT, SHAPE_SINT),
    FAMILY(8, ui, UINT, SHAPE_UINT),
    FAMILY(8, , UNORM, SHAPE_UNORM),
    FAMILY(8, Snorm, SNORM, SHAPE_SNORM),
    [SpvImageFormatR11fG11fB10f] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32, SHAPE_BITS, 1, 4},
    [SpvImageFormatRgb10A2] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32, SHAPE_BITS, 1, 4},
    [SpvImageFormatRgb10a2ui] = {VK_FORMAT_A2B10G10R10_UINT_PACK32, SHAPE_BITS, 1, 4},
    [SpvImageFormatR64i] = {VK_FORMAT_R64_SINT, SHAPE_SINT, 1, 8},
    [SpvImageFormatR64ui] = {VK_FORMAT_R64_UINT, SHAPE_UINT, 1, 8},
};

static const SpvImageFormat widest[] = {SpvImageFormatRgba32f, SpvImageFormatRgba32i,
                                        SpvImageFormatRgba32ui};

Numeric numeric_of(const Inst *scalar)
{
    if (scalar->opcode == SpvOpTypeFloat)
        return NUMERIC_FLOAT;
    return type_is_signed(scalar) ? NUMERIC_SINT : NUMERIC_UINT;
}

VkFormat widest_format(Numeric numeric)
{
    return texel_formats[widest[numeric]].format;
}

static TexelFormat choose_format(const Inst *image, Usage usage)
{
    static const SpvImageFormat atomic[] = {SpvImageFormatR32f, SpvImageFormatR32i,
                                            SpvImageFormatR32ui};
    const Inst *scalar = inst_arg(image, IMAGE_COMPONENT);
    uint32_t declared = inst_literal(image, IMAGE_FORMAT);
    if (usage & USED_FOR_COMPARISON)
        return (TexelFormat){VK_FORMAT_D32_SFLOAT, SHAPE_FLOAT, 1, 4};
    if (declared != SpvImageFormatUnknown && declared < COUNT_OF(texel_formats))
        return texel_formats[declared];
    if (type_width(scalar) == 64)
        return texel_formats[type_is_signed(scalar) ? SpvImageFormatR64i : SpvImageFormatR64ui];
    return texel_formats[(usage & USED_FOR_ATOMICS ? atomic : widest)[numeric_of(scalar)]];
}

static ImageDesc choose_extent(const Inst *type, uint32_t target_size)
{
    bool arrayed = inst_literal(type, IMAGE_ARRAYED);
    bool multisampled = inst_literal(type, IMAGE_MULTISAMPLED);
    ImageDesc image = {
        .view = arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .extent = {WIDTH, HEIGHT, 1},
        .layers = arrayed ? LAYERS : 1,
        .levels = multisampled || inst_literal(type, IMAGE_SAMPLED) == 2 ? 1 : LEVELS,
        .samples = multisampled ? SAMPLE_COUNT : 1,
    };
    switch (inst_literal(type, IMAGE_DIM)) {
    case SpvDim1D:
        image.view = arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
        image.extent.height = 1;
        break;
    case SpvDim3D:
        image.view = VK_IMAGE_VIEW_TYPE_3D;
        image.extent.depth = SLICES;
        break;
    case SpvDimCube:
        image.view = arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
        image.extent = (VkExtent3D){CUBE_SIDE, CUBE_SIDE, 1};
        image.layers *= 6;
        break;
    case SpvDimBuffer:
        image.extent = (VkExtent3D){TEXELS, 1, 1};
        image.levels = 1;
        break;
    case SpvDimSubpassData:
        image.extent = (VkExtent3D){target_size, target_size, 1};
        break;
    default:
        break;
    }
    return image;
}

static const Shape *repeat(Arena *arena, const Shape *shape, uint32_t *stride, uint32_t count,
                           const char *axis)
{
    if (count > 1)
        shape = shape_array(arena, shape, count, *stride, axis);
    *stride *= count;
    return shape;
}

const Shape *shape_of_image(Arena *arena, const ImageDesc *image, const Shape *texel)
{
    Field *levels = NEW_ARRAY(arena, Field, image->levels);
    uint32_t offset = 0;
    for (uint32_t level = 0; level < image->levels; level++) {
        VkExtent3D extent = level_extent(image, level);
        uint32_t stride = image->texel_bytes;
        const Shape *shape = repeat(arena, texel, &stride, image->samples, "sample");
        shape = repeat(arena, shape, &stride, extent.width, "x");
        shape = repeat(arena, shape, &stride, extent.height, "y");
        shape = repeat(arena, shape, &stride, extent.depth, "z");
        shape = repeat(arena, shape, &stride, image->layers, "layer");
        levels[level] = (Field){NULL, offset, shape};
        offset += stride;
    }
    return image->levels == 1 ? levels[0].shape : shape_struct(arena, levels, image->levels);
}

size_t image_bytes(const ImageDesc *image)
{
    size_t size = 0;
    for (uint32_t level = 0; level < image->levels; level++)
        size += level_bytes(image, level);
    return size;
}

static void describe_texels(const Interface *interface, const Inst *type, Usage usage,
                            Descriptor *descriptor)
{
    Arena *arena = interface->module->arena;
    ImageDesc *image = &descriptor->image;
    TexelFormat format = choose_format(type, usage);
    *image = choose_extent(type, interface->options->target_size);
    image->format = format.format;
    image->numeric = numeric_of(inst_arg(type, IMAGE_COMPONENT));
    image->atomic = usage & USED_FOR_ATOMICS;
    if (image->samples > 1)
        format = texel_formats[widest[image->numeric]];
    image->texel_bytes = (uint32_t)format.components * format.bytes;

    Shape *scalar = shape_scalar(arena, format.kind, format.bytes);
    scalar->unit_range = usage & USED_FOR_COMPARISON;
    scalar->unset_bits = 1U << 10 | 1U << 21 | 1U << 31; /* the top exponent bits of R11fG11fB10f */
    uint32_t stride = format.bytes;
    descriptor->shape =
        shape_of_image(arena, image, repeat(arena, scalar, &stride, format.components, NULL));
}

void reflect_image(Interface *interface, const Inst *variable, const Inst *type,
                   Descriptor *descriptor)
{
    Usage usage = variable_usage(interface, variable);
    descriptor->sampler = (SamplerDesc){.linear = !(usage & USED_WITH_INTEGERS),
                                        .compare = usage & USED_FOR_COMPARISON};
    if (type->opcode == SpvOpTypeSampler || type->opcode == SpvOpTypeAccelerationStructureKHR)
        return;
    if (type->opcode == SpvOpTypeSampledImage)
        type = inst_arg(type, 0);
    if (type->opcode != SpvOpTypeImage || !type_is_scalar(inst_arg(type, IMAGE_COMPONENT)))
        cannot_bind(interface, variable, "is a resource of %s", opcode_name(type->opcode));
    decoration_value(variable, SpvDecorationInputAttachmentIndex, &descriptor->attachment_index);
    describe_texels(interface, type, usage, descriptor);
    descriptor->sampler.linear &= descriptor->image.numeric == NUMERIC_FLOAT;
}
