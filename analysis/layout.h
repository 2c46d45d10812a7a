/* Where bytes lie: which storage takes explicit layout, the std140, std430 and scalar rules, and
 * the forks of a type that follow them. The walks stop at pointers. */
#pragma once

#include "base/bits.h"
#include "base/map.h"
#include "ir/type.h"

#define VEC4_BYTES 16U

typedef enum LayoutRule {
    LAYOUT_NONE,      /* no offset, stride, majorness or Block */
    LAYOUT_INTERFACE, /* no member layout; Block and ArrayStride stay */
    LAYOUT_STD140,
    LAYOUT_STD430,
    LAYOUT_SCALAR,
} LayoutRule;

/* A pass's memory of the types that it has measured and forked. */
typedef struct Layouts {
    Module *module;
    const Inst *subject; /* what a refusal names */
    Map forks, variants, extents;
} Layouts;

typedef struct Extent {
    uint64_t size; /* to the end of the last member, so without a struct's rounded tail */
    uint32_t alignment;
} Extent;

Layouts layouts_new(Module *module);

/* The fork of `type` that follows `rule`: itself if it does already, and one type for all rules
 * that agree on it. What layout it has stays; nested structs lose Block. */
Inst *layout_apply(Layouts *layouts, Inst *type, LayoutRule rule);

/* Measures a type that has its layout. `holder` is the member that gives a matrix, or an array of
 * them, its stride and majorness. A specialization-sized array counts at its default length. */
Extent layout_extent(Layouts *layouts, const Inst *type, const Member *holder, LayoutRule rule);

/* Whether a variable of this type, or array of it, must have explicit layout. */
bool storage_needs_layout(const Module *module, SpvStorageClass storage, Inst *type);
/* Whether the outermost array of a variable's type counts buffers, not data. */
bool is_buffer_array(SpvStorageClass storage, Inst *type);

static inline bool storage_is_interface(SpvStorageClass storage)
{
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

/* Memory that one shader hands to another with no explicit layout, so that the two agree on it only
 * by declaring the same type: ray payloads, callable data, hit attributes, task and node payloads.
 */
bool storage_is_payload(SpvStorageClass storage);

static inline bool type_is_block(const Inst *type)
{
    return type->flags & (STRUCT_BLOCK | STRUCT_BUFFER_BLOCK);
}

/* An array as long as `array`. */
Inst *array_like(Module *module, Inst *array, Inst *element, uint32_t stride);
/* An array or struct like `type` with these element or member types; `type` if they are its own. */
Inst *type_with_parts(Module *module, Inst *type, Inst *const *parts);

/* The operands of an aggregate type that are types. */
static inline uint32_t type_part_count(const Inst *aggregate)
{
    return aggregate->opcode == SpvOpTypeStruct ? aggregate->operand_count : 1;
}

/* Puts a new struct's first member at offset 0, with the matrix layout of `holder`. */
void layout_as_first_member(Inst *wrapper, const Member *holder);
/* Clears a new struct's matrix layout where the matrix has gone into a wrapper. */
void drop_moved_matrix_layout(Inst *type);
/* Tells apart, as part of a Map's subkey, the matrix layouts that `holder` can give `type`. */
uint64_t matrix_layout_key(const Inst *type, const Member *holder);
