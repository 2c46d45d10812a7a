/* Types. All but structs are interned, ArrayStride included, so equal types are one pointer. A
 * type is a DAG that may unfold exponentially: walk it with a memo, or ask `contents`. */
#pragma once

#include "ir/grammar.h"
#include "ir/ir.h"

/* Deep enough for the specification's 255 nested structs, each inside an array. */
#define MAX_TYPE_DEPTH 512

typedef enum MatrixOrder {
    MATRIX_UNSPECIFIED,
    MATRIX_COLUMN_MAJOR,
    MATRIX_ROW_MAJOR
} MatrixOrder;

struct Member {
    const Annotation *annotations;
    uint32_t offset, matrix_stride; /* a stride of 0 is none */
    bool has_offset;
    bool is_filler; /* a pass added it to take up room; the binary does not record this */
    MatrixOrder order;
};

/* What a type is or holds by value, as bits of Inst.contents. */
typedef enum TypeContents {
    CONTAINS_BOOL = 1 << 0,
    CONTAINS_INT8 = 1 << 1,
    CONTAINS_INT16 = 1 << 2,
    CONTAINS_FLOAT16 = 1 << 3,
    CONTAINS_ENCODED_FLOAT = 1 << 4, /* not IEEE 754 binary: bfloat16, 8-bit floats */
    CONTAINS_MATRIX = 1 << 5,
    CONTAINS_ARRAY = 1 << 6,
    CONTAINS_RUNTIME_ARRAY = 1 << 7,
    CONTAINS_SPEC_ARRAY = 1 << 8, /* its length is a specialization constant */
    CONTAINS_LOGICAL_POINTER = 1 << 9,
    CONTAINS_PHYSICAL_POINTER = 1 << 10,
    CONTAINS_HANDLE = 1 << 11,   /* image, sampler or acceleration structure */
    CONTAINS_OTHER = 1 << 12,    /* ray queries, cooperative matrices and all else */
    CONTAINS_VOLATILE = 1 << 13, /* a member so decorated */
    CONTAINS_COHERENT = 1 << 14,
    CONTAINS_OBJECT = 1 << 15, /* CONTAINS_OTHER, but for what can be copied as a value */
} TypeContents;

Inst *type_void(Module *module);
Inst *type_bool(Module *module);
Inst *type_int(Module *module, uint32_t width, bool is_signed);
Inst *type_u32(Module *module);
Inst *type_float(Module *module, uint32_t width);
Inst *type_vector(Module *module, Inst *component, uint32_t count); /* of 1: the component */
Inst *type_matrix(Module *module, Inst *column, uint32_t count);
Inst *type_array(Module *module, Inst *element, Inst *length, uint32_t stride); /* NULL: runtime */
Inst *type_pointer(Module *module, SpvStorageClass storage, Inst *pointee);
Inst *type_pointer_with_stride(Module *module, SpvStorageClass storage, Inst *pointee,
                               uint32_t stride);
Inst *type_function(Module *module, Inst *result, Inst *const *params, uint32_t count);
Inst *type_struct(Module *module, Inst *const *members, uint32_t count); /* always a new one */
/* A new struct with the flags, names, decorations and layout of `model`, and these member types. */
Inst *type_struct_like(Module *module, const Inst *model, Inst *const *members);
/* The same with only the first `count` members. */
Inst *type_struct_like_first(Module *module, const Inst *model, Inst *const *members,
                             uint32_t count);
/* Derives depth and contents from the operands, which must have theirs. */
void type_summarize(Module *module, Inst *type);

/* CONTAINS_VOLATILE and CONTAINS_COHERENT, for the decorations of a member or a variable. */
uint32_t memory_qualifiers(const Annotation *list);

static inline bool inst_is_type(const Inst *inst)
{
    if (inst->opcode >= SpvOpTypeVoid && inst->opcode <= SpvOpTypePipe)
        return true;
    const GrammarEntry *entry = grammar_opcode(inst->opcode);
    return entry && (entry->flags & OPCODE_DECLARES_TYPE);
}

static inline bool type_is_scalar(const Inst *type)
{
    return type->opcode == SpvOpTypeBool || type->opcode == SpvOpTypeInt ||
           type->opcode == SpvOpTypeFloat;
}

static inline bool type_is_array(const Inst *type)
{
    return type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray;
}

static inline bool type_is_aggregate(const Inst *type)
{
    return type->opcode == SpvOpTypeStruct || type_is_array(type);
}

static inline bool type_is_pointer(const Inst *type)
{
    return type && (type->opcode == SpvOpTypePointer || type->opcode == SpvOpTypeUntypedPointerKHR);
}

/* A physical pointer, or one that OpTypeForwardPointer declared. Its pointee may hold it again, or
 * start a chain of any length, so its depth does not count the pointee and no walk may follow it.
 */
static inline bool type_may_lead_back(const Inst *type)
{
    return type->opcode == SpvOpTypePointer && type->depth <= 1;
}

static inline SpvStorageClass type_storage(const Inst *pointer)
{
    return (SpvStorageClass)inst_literal(pointer, 0);
}

static inline Inst *type_pointee(const Inst *pointer) /* NULL for an untyped pointer */
{
    return pointer->opcode == SpvOpTypePointer ? inst_arg(pointer, 1) : NULL;
}

static inline Inst *type_scalar(Inst *type) /* a vector's component, or the type itself */
{
    return type->opcode == SpvOpTypeVector ? inst_arg(type, 0) : type;
}

/* The float type of a float, or of a vector or matrix of them; else NULL, also for NULL. */
static inline const Inst *type_float_of(const Inst *type)
{
    while (type && (type->opcode == SpvOpTypeMatrix || type->opcode == SpvOpTypeVector))
        type = inst_arg(type, 0);
    return type && type->opcode == SpvOpTypeFloat ? type : NULL;
}

static inline uint32_t type_lanes(const Inst *type) /* a vector's size, or 1 */
{
    return type->opcode == SpvOpTypeVector ? inst_literal(type, 1) : 1;
}

/* The most components that a vector has without SPV_EXT_long_vector. */
#define MAX_LANES 16

/* A vector of one component, of more than MAX_LANES, or of a number that a constant gives. Rules
 * that count lanes leave these alone: type_lanes is 1 for two of the kinds, as for a scalar. */
static inline bool type_is_unusual_vector(const Inst *type)
{
    if (type->opcode == SpvOpTypeVector)
        return type_lanes(type) == 1 || type_lanes(type) > MAX_LANES;
    return type->opcode == SpvOpTypeVectorIdEXT;
}

bool inst_has_unusual_vector(const Inst *inst); /* as its result or an operand */

static inline uint32_t type_width(const Inst *number)
{
    return inst_literal(number, 0);
}

static inline bool type_is_signed(const Inst *scalar)
{
    return scalar->opcode == SpvOpTypeInt && inst_literal(scalar, 1);
}

/* Of a number, or of all the lanes of a vector of numbers. */
static inline uint32_t type_total_width(Inst *type)
{
    return type_lanes(type) * type_width(type_scalar(type));
}

/* The members, elements, columns or components; 0 if that is not known or it has none. */
uint32_t type_element_count(const Inst *type);
Inst *type_element(const Inst *type, uint32_t index); /* NULL if it has no such part */
/* The part that an access chain's index selects; NULL if it selects none. */
Inst *type_element_at(const Inst *type, const Inst *index);
/* The composite that an access chain's last index selects from; NULL if its indices do not fit. */
Inst *chain_container(const Inst *chain);
Inst *type_without_arrays(Inst *type);

/* 8- and 16-bit types without their arithmetic capability are only loaded, stored and converted:
 * no constant, undef, phi, local variable or composite operation may have them. */
bool type_is_storage_only(const Module *module, const Inst *type);
