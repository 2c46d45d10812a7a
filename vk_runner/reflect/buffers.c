/* The shapes of explicitly laid out types. A buffer address gets an area of the heap for each type
 * that it can point at; pointees are shaped afterwards, from a list, since they may form cycles. */
#include "ir/annotation.h"
#include "vk_runner/reflect/interface.h"

enum {
    MAX_POINTEES = 256
};

static const Shape *shape_of(Interface *interface, const Inst *type, const Member *member);

Shape *shape_of_number(Arena *arena, const Inst *type)
{
    ShapeKind kind = type_is_signed(type) ? SHAPE_SINT : SHAPE_UINT;
    if (type->opcode == SpvOpTypeFloat)
        kind = type->contents & CONTAINS_ENCODED_FLOAT ? SHAPE_BITS : SHAPE_FLOAT;
    Shape *shape = shape_scalar(arena, kind, (type_width(type) + 7) / 8);
    shape->unset_bits = 0x4040; /* the top bit of the exponent, in 8 or 16 bits */
    return shape;
}

static const Shape *shape_of_address(Interface *interface, const Inst *type)
{
    Arena *arena = interface->module->arena;
    Shape *shape = map_get(&interface->areas, type);
    if (shape)
        return shape;
    shape = shape_scalar(arena, SHAPE_ADDRESS, sizeof(VkDeviceAddress));
    map_put(&interface->areas, type, shape);
    if (type_pointee(type) && interface->address_types.count < MAX_POINTEES) {
        VEC_PUSH(arena, interface->address_types, (Inst *)type);
        shape->area = interface->address_types.count;
    }
    return shape;
}

static const Shape *shape_of_matrix(Interface *interface, const Inst *type, const Member *member)
{
    Arena *arena = interface->module->arena;
    if (!member || !member->matrix_stride)
        cannot_bind(interface, type, "has no MatrixStride");
    Inst *column = inst_arg(type, 0);
    const Shape *scalar = shape_of_number(arena, type_scalar(column));
    bool by_rows = member->order == MATRIX_ROW_MAJOR;
    uint32_t row_step = by_rows ? member->matrix_stride : (uint32_t)scalar->size;
    uint32_t column_step = by_rows ? (uint32_t)scalar->size : member->matrix_stride;
    return shape_array(arena, shape_array(arena, scalar, type_lanes(column), row_step, NULL),
                       type_element_count(type), column_step, NULL);
}

static const Shape *shape_of_array(Interface *interface, const Inst *type, const Member *member)
{
    const Shape *element = shape_of(interface, inst_arg(type, 0), member);
    if (!type->array_stride || type->array_stride < element->scalars)
        cannot_bind(interface, type, "has no usable ArrayStride");
    uint32_t count = element_count(interface, type);
    return shape_array(interface->module->arena, element, count, type->array_stride, NULL);
}

static const Shape *shape_of_struct(Interface *interface, const Inst *type)
{
    Arena *arena = interface->module->arena;
    Shape *shape = map_get(&interface->shapes, type);
    if (shape)
        return shape;
    Field *fields = NEW_ARRAY(arena, Field, type->operand_count);
    for (uint32_t i = 0; i < type->operand_count; i++) {
        const Member *member = &type->members[i];
        if (!member->has_offset)
            cannot_bind(interface, type, "has a member with no Offset");
        const char *name = annotation_name(member->annotations);
        fields[i] = (Field){name && *name ? name : NULL, member->offset,
                            shape_of(interface, inst_arg(type, i), member)};
    }
    shape = shape_struct(arena, fields, type->operand_count);
    if (shape->scalars > shape->size + shape->runtime_stride)
        cannot_bind(interface, type, "has members that overlap");
    map_put(&interface->shapes, type, shape);
    return shape;
}

/* `member` holds the layout of any matrix in `type`. */
static const Shape *shape_of(Interface *interface, const Inst *type, const Member *member)
{
    Arena *arena = interface->module->arena;
    switch (type->opcode) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return shape_of_number(arena, type);
    case SpvOpTypeVector: {
        const Shape *scalar = shape_of(interface, inst_arg(type, 0), NULL);
        return shape_array(arena, scalar, type_lanes(type), (uint32_t)scalar->size, NULL);
    }
    case SpvOpTypeMatrix:
        return shape_of_matrix(interface, type, member);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return shape_of_array(interface, type, member);
    case SpvOpTypeStruct:
        return shape_of_struct(interface, type);
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        return shape_of_address(interface, type);
    default:
        cannot_bind(interface, type, "cannot lie in a buffer");
    }
}

const Shape *shape_of_memory(Interface *interface, const Inst *type)
{
    return shape_of(interface, type, NULL);
}

void reflect_pointees(Interface *interface)
{
    /* A matrix that is pointed at has no member to take a layout from; drivers pack it. */
    const Member packed = {.matrix_stride = 16};
    if (interface->address_cast)
        interface->cast_address = shape_of_address(interface, interface->address_cast->type);
    for (uint32_t i = 0; i < interface->address_types.count; i++) {
        const Inst *pointee = type_pointee(interface->address_types.items[i]);
        const Shape *shape = shape_of(interface, pointee, &packed);
        VEC_PUSH(interface->module->arena, interface->pointees, shape);
    }
}
