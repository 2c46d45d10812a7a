/* Types are DAGs, so every walk is memoized. A matrix takes its stride and majorness from the
 * nearest member that holds it, so that member travels down through arrays. */
#include "analysis/layout.h"

#include "analysis/variables.h"
#include "ir/constant.h"

Layouts layouts_new(Module *module)
{
    Map empty = {.arena = module->scratch};
    return (Layouts){module, NULL, empty, empty, empty};
}

bool storage_needs_layout(const Module *module, SpvStorageClass storage, Inst *type)
{
    switch (storage) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR:
        return true;
    case SpvStorageClassWorkgroup:
        return type_is_block(type_without_arrays(type)) && workgroup_blocks_overlap(module);
    default:
        return false;
    }
}

bool storage_is_payload(SpvStorageClass storage)
{
    switch ((uint32_t)storage) {
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassNodePayloadAMDX:
        return true;
    default:
        return false;
    }
}

bool is_buffer_array(SpvStorageClass storage, Inst *type)
{
    return storage != SpvStorageClassPhysicalStorageBuffer && type_is_array(type) &&
           type_is_block(type_without_arrays(type));
}

uint32_t aggregate_alignment(uint32_t alignment, LayoutRule rule)
{
    return rule == LAYOUT_STD140 && alignment < VEC4_BYTES ? VEC4_BYTES : alignment;
}

static Extent vector_extent(const Inst *scalar, uint32_t lanes, LayoutRule rule)
{
    uint32_t bytes = scalar->opcode == SpvOpTypeBool ? 4 : (type_width(scalar) + 7) / 8;
    uint32_t aligned_lanes = lanes > 2 ? 4 : lanes;
    return (Extent){(uint64_t)bytes * lanes, rule == LAYOUT_SCALAR ? bytes : bytes * aligned_lanes};
}

/* A matrix is an array of its columns, or of its rows. */
Extent matrix_extent(const Inst *matrix, const Member *holder, LayoutRule rule, uint32_t *stride)
{
    Inst *column = inst_arg(matrix, 0);
    bool by_rows = holder && holder->order == MATRIX_ROW_MAJOR;
    uint32_t lanes = by_rows ? inst_literal(matrix, 1) : type_lanes(column);
    uint32_t count = by_rows ? type_lanes(column) : inst_literal(matrix, 1);
    Extent line = vector_extent(type_scalar(column), lanes, rule);
    uint32_t alignment = aggregate_alignment(line.alignment, rule);
    *stride = holder && holder->matrix_stride ? holder->matrix_stride
                                              : (uint32_t)round_up(line.size, alignment);
    return (Extent){(uint64_t)*stride * count, alignment};
}

/* Saturates far beyond any offset, so that sums and products of sizes cannot wrap. */
static uint64_t capped(uint64_t size)
{
    return size > UINT32_MAX ? (uint64_t)UINT32_MAX + 1 : size;
}

static Extent array_extent(Layouts *layouts, const Inst *array, const Member *holder,
                           LayoutRule rule)
{
    Extent element = layout_extent(layouts, inst_arg(array, 0), holder, rule);
    uint32_t alignment = aggregate_alignment(element.alignment, rule);
    uint64_t stride = array->array_stride ? array->array_stride : round_up(element.size, alignment);
    uint64_t length = type_element_count(array);
    if (array->opcode == SpvOpTypeArray && inst_arg(array, 1)->opcode == SpvOpSpecConstant)
        length = (uint32_t)const_bits(inst_arg(array, 1));
    if (rule == LAYOUT_SCALAR && length)
        return (Extent){capped(capped(stride) * (length - 1) + element.size), alignment};
    return (Extent){capped(capped(stride) * length), alignment};
}

uint64_t member_end(uint64_t offset, const Inst *type, Extent extent, LayoutRule rule)
{
    bool has_tail = type->opcode == SpvOpTypeStruct && rule != LAYOUT_SCALAR;
    return offset + (has_tail ? round_up(extent.size, extent.alignment) : extent.size);
}

static Extent struct_extent(Layouts *layouts, const Inst *type, LayoutRule rule)
{
    Extent whole = {0, aggregate_alignment(1, rule)};
    uint64_t next = 0;
    for (uint32_t i = 0; i < type->operand_count; i++) {
        const Member *member = &type->members[i];
        Extent part = layout_extent(layouts, inst_arg(type, i), member, rule);
        uint64_t offset = member->has_offset ? member->offset : round_up(next, part.alignment);
        next = member_end(offset, inst_arg(type, i), part, rule);
        if (next > whole.size)
            whole.size = capped(next);
        if (part.alignment > whole.alignment)
            whole.alignment = part.alignment;
    }
    return whole;
}

Extent layout_extent(Layouts *layouts, const Inst *type, const Member *holder, LayoutRule rule)
{
    uint32_t stride = 0;
    if (type_is_scalar(type))
        return vector_extent(type, 1, rule);
    if (type->opcode == SpvOpTypeVector)
        return vector_extent(inst_arg(type, 0), type_lanes(type), rule);
    if (type->opcode == SpvOpTypeMatrix)
        return matrix_extent(type, holder, rule, &stride);
    if (type_is_array(type))
        return array_extent(layouts, type, holder, rule);
    if (type->opcode != SpvOpTypeStruct)
        return (Extent){sizeof(uint64_t), sizeof(uint64_t)}; /* an address */
    Extent *known = map_get2(&layouts->extents, type, rule);
    if (!known) {
        known = NEW(layouts->module->scratch, Extent);
        *known = struct_extent(layouts, type, rule);
        map_put2(&layouts->extents, type, rule, known);
    }
    return *known;
}
