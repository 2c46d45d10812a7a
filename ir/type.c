#include "ir/type.h"

#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/grammar.h"
#include "ir/intern.h"

Inst *type_void(Module *module)
{
    return intern(module, SpvOpTypeVoid, NULL, NULL, 0, 0);
}

Inst *type_bool(Module *module)
{
    return intern(module, SpvOpTypeBool, NULL, NULL, 0, 0);
}

Inst *type_int(Module *module, uint32_t width, bool is_signed)
{
    return intern(module, SpvOpTypeInt, NULL, ARGS(LIT(width), LIT(is_signed)), 0);
}

Inst *type_u32(Module *module)
{
    return type_int(module, 32, false);
}

Inst *type_float(Module *module, uint32_t width)
{
    return intern(module, SpvOpTypeFloat, NULL, ARGS(LIT(width)), 0);
}

Inst *type_vector(Module *module, Inst *component, uint32_t count)
{
    if (count == 1)
        return component;
    return intern(module, SpvOpTypeVector, NULL, ARGS(ID(component), LIT(count)), 0);
}

Inst *type_matrix(Module *module, Inst *column, uint32_t count)
{
    return intern(module, SpvOpTypeMatrix, NULL, ARGS(ID(column), LIT(count)), 0);
}

Inst *type_array(Module *module, Inst *element, Inst *length, uint32_t stride)
{
    if (!length)
        return intern(module, SpvOpTypeRuntimeArray, NULL, ARGS(ID(element)), stride);
    return intern(module, SpvOpTypeArray, NULL, ARGS(ID(element), ID(length)), stride);
}

Inst *type_pointer_with_stride(Module *module, SpvStorageClass storage, Inst *pointee,
                               uint32_t stride)
{
    return intern(module, SpvOpTypePointer, NULL, ARGS(LIT(storage), ID(pointee)), stride);
}

Inst *type_pointer(Module *module, SpvStorageClass storage, Inst *pointee)
{
    return type_pointer_with_stride(module, storage, pointee, 0);
}

Inst *type_function(Module *module, Inst *result, Inst *const *params, uint32_t count)
{
    Arg *args = NEW_ARRAY(module->scratch, Arg, count + 1);
    args[0] = ID(result);
    for (uint32_t i = 0; i < count; i++)
        args[i + 1] = ID(params[i]);
    return intern(module, SpvOpTypeFunction, NULL, args, count + 1, 0);
}

uint32_t memory_qualifiers(const Annotation *list)
{
    uint32_t qualifiers = 0;
    for (; list; list = list->next) {
        if (list->decoration == SpvDecorationVolatile)
            qualifiers |= CONTAINS_VOLATILE;
        else if (list->decoration == SpvDecorationCoherent)
            qualifiers |= CONTAINS_COHERENT;
    }
    return qualifiers;
}

static uint32_t member_qualifiers(const Inst *type)
{
    uint32_t qualifiers = 0;
    for (uint32_t i = 0; i < type->operand_count; i++)
        qualifiers |= memory_qualifiers(type->members[i].annotations);
    return qualifiers;
}

Inst *type_struct(Module *module, Inst *const *members, uint32_t count)
{
    Inst *type = inst_create(module, SpvOpTypeStruct, NULL, count);
    for (uint32_t i = 0; i < count; i++)
        inst_set_arg(type, i, members[i]);
    type->members = NEW_ARRAY(module->arena, Member, count);
    type_summarize(module, type);
    module_add_global(module, type);
    return type;
}

Inst *type_struct_like(Module *module, const Inst *model, Inst *const *members)
{
    return type_struct_like_first(module, model, members, model->operand_count);
}

Inst *type_struct_like_first(Module *module, const Inst *model, Inst *const *members,
                             uint32_t count)
{
    Inst *type = type_struct(module, members, count);
    copy_annotations(type, model);
    type->flags |= model->flags & (STRUCT_EXPLICIT_LAYOUT | STRUCT_XFB_OFFSETS);
    memcpy(type->members, model->members, count * sizeof(Member));
    type->contents |= (uint16_t)member_qualifiers(type);
    return type;
}

static uint32_t own_contents(const Inst *type)
{
    switch (type->opcode) {
    case SpvOpTypeVoid:
    case SpvOpTypeVector:
        return 0;
    case SpvOpTypeStruct:
        return member_qualifiers(type);
    case SpvOpTypeBool:
        return CONTAINS_BOOL;
    case SpvOpTypeInt:
        return (type_width(type) == 8 ? CONTAINS_INT8 : 0) |
               (type_width(type) == 16 ? CONTAINS_INT16 : 0);
    case SpvOpTypeFloat:
        if (type->operand_count > 1)
            return CONTAINS_ENCODED_FLOAT;
        return type_width(type) == 16 ? CONTAINS_FLOAT16 : 0;
    case SpvOpTypeMatrix:
        return CONTAINS_MATRIX;
    case SpvOpTypeArray:
        return CONTAINS_ARRAY | (inst_is_constant(inst_arg(type, 1)) ? 0 : CONTAINS_SPEC_ARRAY);
    case SpvOpTypeRuntimeArray:
        return CONTAINS_RUNTIME_ARRAY;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        return type_storage(type) == SpvStorageClassPhysicalStorageBuffer
                   ? CONTAINS_PHYSICAL_POINTER
                   : CONTAINS_LOGICAL_POINTER;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeAccelerationStructureKHR:
        return CONTAINS_HANDLE;
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
    case SpvOpTypeVectorIdEXT:
        return CONTAINS_OTHER;
    default:
        return CONTAINS_OTHER | CONTAINS_OBJECT;
    }
}

void type_summarize(Module *module, Inst *type)
{
    uint32_t contents = own_contents(type);
    uint32_t depth = 0;
    bool holds_operands = !(contents & (CONTAINS_LOGICAL_POINTER | CONTAINS_PHYSICAL_POINTER |
                                        CONTAINS_HANDLE | CONTAINS_OTHER));
    if (!(contents & CONTAINS_PHYSICAL_POINTER)) { /* which may lead back here */
        EACH_OPERAND(operand, type) {
            if (!operand->def || operand->def->type || !inst_is_type(operand->def))
                continue;
            if (operand->def->depth > depth)
                depth = operand->def->depth;
            if (holds_operands)
                contents |= operand->def->contents;
        }
    }
    if (depth >= MAX_TYPE_DEPTH)
        inst_fail(module, FAILURE_LIMIT, type, "types are nested more than %d deep, the limit",
                  MAX_TYPE_DEPTH);
    type->depth = (uint16_t)(depth + 1);
    type->contents = (uint16_t)contents;
}

bool inst_has_unusual_vector(const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        if (operand->def && operand->def->type && type_is_unusual_vector(operand->def->type))
            return true;
    }
    return inst->type && type_is_unusual_vector(inst->type);
}

uint32_t type_element_count(const Inst *type)
{
    uint32_t length = 0;
    switch (type->opcode) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return inst_literal(type, 1);
    case SpvOpTypeStruct:
        return type->operand_count;
    case SpvOpTypeArray:
        return const_as_index(inst_arg(type, 1), &length) ? length : 0;
    default:
        return 0;
    }
}

/* The element of a type whose elements are all alike. */
static Inst *uniform_element(const Inst *type)
{
    switch (type->opcode) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
    case SpvOpTypeVectorIdEXT:
    case SpvOpTypeNodePayloadArrayAMDX:
        return inst_arg(type, 0);
    default:
        return NULL;
    }
}

Inst *type_element(const Inst *type, uint32_t index)
{
    if (type->opcode == SpvOpTypeStruct)
        return index < type->operand_count ? inst_arg(type, index) : NULL;
    uint32_t count = type_element_count(type);
    return count && index >= count ? NULL : uniform_element(type);
}

Inst *type_element_at(const Inst *type, const Inst *index)
{
    uint32_t member = 0;
    if (type->opcode == SpvOpTypeStruct)
        return const_as_index(index, &member) ? type_element(type, member) : NULL;
    return uniform_element(type);
}

Inst *chain_container(const Inst *chain)
{
    Inst *type = type_pointee(inst_arg(chain, 0)->type);
    for (uint32_t i = 1; type && i + 1 < chain->operand_count; i++)
        type = type_element_at(type, inst_arg(chain, i));
    return type;
}

Inst *type_without_arrays(Inst *type)
{
    while (type_is_array(type))
        type = inst_arg(type, 0);
    return type;
}

bool type_is_storage_only(const Module *module, const Inst *type)
{
    uint32_t contents = type->contents;
    return ((contents & CONTAINS_INT8) && !module_has_capability(module, SpvCapabilityInt8)) ||
           ((contents & CONTAINS_INT16) && !module_has_capability(module, SpvCapabilityInt16)) ||
           ((contents & CONTAINS_FLOAT16) && !module_has_capability(module, SpvCapabilityFloat16));
}
