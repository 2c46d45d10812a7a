/* Where the numbers lie in a run of bytes, and what they are called. Buffers, images, attachments
 * and the records of stage inputs and outputs all have a shape, so one walk fills, compares and
 * prints them all. Vectors and matrices are arrays. */
#pragma once

#include "base/arena.h"

typedef enum {
    SHAPE_FLOAT,
    SHAPE_SINT,
    SHAPE_UINT,
    SHAPE_UNORM,
    SHAPE_SNORM,
    SHAPE_BITS, /* a packed or exotic format: compared exactly */
    SHAPE_ADDRESS,
    SHAPE_ARRAY,
    SHAPE_STRUCT,
} ShapeKind;

typedef struct Shape Shape;

typedef struct {
    const char *name; /* NULL: known by its position */
    uint32_t offset;
    const Shape *shape;
} Field;

struct Shape {
    ShapeKind kind;
    uint64_t size;           /* up to the last byte, with a runtime array empty; saturates */
    uint64_t scalars;        /* how many a walk visits, likewise */
    uint32_t runtime_stride; /* of the runtime array at its end, if any */

    bool half;           /* SHAPE_FLOAT: 16 bits in the shader, whatever its size here */
    bool unit_range;     /* SHAPE_FLOAT: only 0 to 1 is valid */
    bool is_boolean;     /* SHAPE_UINT: a boolean in the shader */
    uint32_t unset_bits; /* SHAPE_BITS: clear these and the value is finite */
    uint32_t area;       /* SHAPE_ADDRESS: the part of the heap that it points into */

    const Shape *element;
    uint32_t count; /* of elements or fields; 0 for a runtime array */
    uint32_t stride;
    const char *axis; /* names an array's index: "x", "sample"; may be NULL */
    const Field *fields;
};

Shape *shape_scalar(Arena *arena, ShapeKind kind, uint32_t bytes);
Shape *shape_array(Arena *arena, const Shape *element, uint32_t count, uint32_t stride,
                   const char *axis);
Shape *shape_struct(Arena *arena, const Field *fields, uint32_t count);

/* One index on the way from a shape's root to a scalar, linked to the one before it. It lives on
 * the walk's stack. */
typedef struct Path {
    const struct Path *outer;
    const Shape *container;
    uint32_t index;
} Path;

/* Returns false to end the walk. */
typedef bool ScalarVisitor(void *data, const Shape *scalar, size_t offset, const Path *path);

/* Visits each scalar that lies wholly within `size` bytes; false if a visitor ended the walk. */
bool shape_walk(const Shape *shape, size_t size, ScalarVisitor *visit, void *data);

/* Appends a path such as ".lights[2].color[0]" to text[size]. */
void path_append(const Path *path, char *text, size_t size);

uint64_t scalar_load(const Shape *scalar, const uint8_t *at);
void scalar_store(const Shape *scalar, uint8_t *at, uint64_t bits);
int64_t scalar_signed(const Shape *scalar, uint64_t bits);
double float_from_bits(uint64_t bits, uint64_t bytes);
/* For zero or a normal number. A half is truncated, and is zero where it would be denormal. */
uint64_t float_to_bits(double value, uint64_t bytes);

/* Appends the value, with enough digits to tell it from its neighbours, to text[size]. */
void scalar_append(const Shape *scalar, uint64_t bits, char *text, size_t size);
