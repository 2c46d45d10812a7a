/* Builds and walks shapes. They are no deeper than the types that the reader accepts, so the walk
 * recurses. */
#include "vk_runner/reflect/shape.h"

#include <inttypes.h>

#include "analysis/evaluate/number.h"
#include "vk_runner/util.h"

/* Far past any limit of the runner, and small enough that a product with a count cannot wrap. */
static uint64_t saturate(uint64_t value)
{
    return MIN(value, (uint64_t)INT32_MAX);
}

Shape *shape_scalar(Arena *arena, ShapeKind kind, uint32_t bytes)
{
    Shape *shape = NEW(arena, Shape);
    *shape = (Shape){.kind = kind, .size = bytes, .scalars = 1, .half = bytes == 2};
    return shape;
}

Shape *shape_array(Arena *arena, const Shape *element, uint32_t count, uint32_t stride,
                   const char *axis)
{
    Shape *shape = NEW(arena, Shape);
    *shape = (Shape){
        .kind = SHAPE_ARRAY,
        .size = count ? saturate((uint64_t)(count - 1) * stride + element->size) : 0,
        .scalars = saturate(MAX(count, 1) * element->scalars),
        .runtime_stride = count ? 0 : stride,
        .element = element,
        .count = count,
        .stride = stride,
        .axis = axis,
    };
    return shape;
}

Shape *shape_struct(Arena *arena, const Field *fields, uint32_t count)
{
    Shape *shape = NEW(arena, Shape);
    *shape = (Shape){.kind = SHAPE_STRUCT, .fields = fields, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        shape->size = saturate(MAX(shape->size, fields[i].offset + fields[i].shape->size));
        shape->scalars = saturate(shape->scalars + fields[i].shape->scalars);
        shape->runtime_stride = MAX(shape->runtime_stride, fields[i].shape->runtime_stride);
    }
    return shape;
}

typedef struct {
    size_t size;
    ScalarVisitor *visit;
    void *data;
} LeafWalk;

static bool walk_at(const LeafWalk *walk, const Shape *shape, size_t offset, const Path *outer)
{
    if (shape->scalars == 0)
        return true;
    Path path = {outer, shape, 0};
    if (shape->kind == SHAPE_STRUCT) {
        for (; path.index < shape->count; path.index++) {
            const Field *field = &shape->fields[path.index];
            if (!walk_at(walk, field->shape, offset + field->offset, &path))
                return false;
        }
        return true;
    }
    if (shape->kind == SHAPE_ARRAY) {
        for (; offset < walk->size && (!shape->count || path.index < shape->count); path.index++) {
            if (!walk_at(walk, shape->element, offset, &path))
                return false;
            offset += shape->stride;
        }
        return true;
    }
    return offset + shape->size > walk->size || walk->visit(walk->data, shape, offset, outer);
}

bool shape_walk(const Shape *shape, size_t size, ScalarVisitor *visit, void *data)
{
    return walk_at(&(LeafWalk){size, visit, data}, shape, 0, NULL);
}

void path_append(const Path *path, char *text, size_t size)
{
    if (!path)
        return;
    path_append(path->outer, text, size);
    const Shape *container = path->container;
    if (container->kind == SHAPE_STRUCT && container->fields[path->index].name)
        text_append(text, size, ".%s", container->fields[path->index].name);
    else if (container->kind == SHAPE_STRUCT)
        text_append(text, size, ".%u", path->index);
    else if (container->axis)
        text_append(text, size, "[%s %u]", container->axis, path->index);
    else
        text_append(text, size, "[%u]", path->index);
}

/* Vulkan hosts and devices share a byte order, and the runner assumes that it is little-endian. */
uint64_t scalar_load(const Shape *scalar, const uint8_t *at)
{
    uint64_t bits = 0;
    memcpy(&bits, at, scalar->size);
    return bits;
}

void scalar_store(const Shape *scalar, uint8_t *at, uint64_t bits)
{
    memcpy(at, &bits, scalar->size);
}

int64_t scalar_signed(const Shape *scalar, uint64_t bits)
{
    return as_signed(bits, 8 * (uint32_t)scalar->size);
}

double float_from_bits(uint64_t bits, uint64_t bytes)
{
    return float_value(bits, 8 * (uint32_t)bytes);
}

uint64_t float_to_bits(double value, uint64_t bytes)
{
    uint64_t bits = 0;
    float_round(value, bytes == 8 ? 64 : 32, &bits);
    if (bytes != 2)
        return bits;
    /* A half is a float with 13 bits less of fraction, and 15 for 127 as the exponent's bias. */
    int64_t magnitude = (int64_t)((bits & INT32_MAX) >> 13) - ((127 - 15) << 10);
    return (bits >> 16 & 0x8000) | (magnitude < 0x400 ? 0 : MIN(magnitude, 0x7C00));
}

void scalar_append(const Shape *scalar, uint64_t bits, char *text, size_t size)
{
    if (scalar->kind == SHAPE_FLOAT)
        text_append(text, size, "%.*g", scalar->size == 8 ? 17 : 9,
                    float_from_bits(bits, scalar->size));
    else if (scalar->kind == SHAPE_SINT || scalar->kind == SHAPE_SNORM)
        text_append(text, size, "%" PRId64, scalar_signed(scalar, bits));
    else if (scalar->kind == SHAPE_UINT || scalar->kind == SHAPE_UNORM)
        text_append(text, size, "%" PRIu64, bits);
    else
        text_append(text, size, "0x%" PRIx64, bits);
}
