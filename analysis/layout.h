/* Where bytes lie: which storage takes explicit layout, and the sizes that the std140, std430 and
 * scalar rules give. The walks stop at pointers. rewrite/layout.h makes types that follow a rule.
 */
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

/* Measures a type that has its layout. `holder` is the member that gives a matrix, or an array of
 * them, its stride and majorness. A specialization-sized array counts at its default length. */
Extent layout_extent(Layouts *layouts, const Inst *type, const Member *holder, LayoutRule rule);
/* Also gives the matrix's stride: that of `holder`, or else the one that the rule asks for. */
Extent matrix_extent(const Inst *matrix, const Member *holder, LayoutRule rule, uint32_t *stride);
/* The alignment of an array or struct whose widest part has `alignment`. */
uint32_t aggregate_alignment(uint32_t alignment, LayoutRule rule);
/* Where the member after one at `offset` may start. */
uint64_t member_end(uint64_t offset, const Inst *type, Extent extent, LayoutRule rule);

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

/* The operands of an aggregate type that are types. */
static inline uint32_t type_part_count(const Inst *aggregate)
{
    return aggregate->opcode == SpvOpTypeStruct ? aggregate->operand_count : 1;
}
