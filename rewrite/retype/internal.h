/* What the parts of retype share. */
#pragma once

#include "ir/builder.h"
#include "rewrite/retype.h"

/* --- shapes.c: how a new type holds the parts of an old one --- */

Retype retype_new(Module *module, const RetypePolicy *policy, void *data);
/* Raises the limit of spend_parts from what one value may take to what the whole module may. */
void allow_parts_for_module(Retype *r);
bool is_box(const Retype *r, const Inst *type);
/* Whether `type` holds in its part 0 what `other` is. */
bool is_box_for(const Retype *r, const Inst *type, const Inst *other);
/* How many parts the old type had, and where one of them is now. */
uint32_t old_part_count(const Retype *r, const Inst *type);
uint32_t part_place(const Retype *r, const Inst *type, uint32_t old_index);
/* Whether OpCopyLogical converts between the two. */
bool can_copy_logically(Retype *r, const Inst *a, const Inst *b);
/* Refuses unless both are aggregates that came from one shape. */
void require_same_shape(Retype *r, const Inst *a, const Inst *b);
/* Counts the parts that a conversion spells out, which a type's DAG can make exponential. */
void spend_parts(Retype *r, const Inst *type, uint32_t count);

/* --- convert.c --- */

/* The same value in another type. A global gives a global, and needs no place in `b`. */
Inst *convert(Retype *r, Builder *b, Inst *value, Inst *type);
Inst *take_part(Builder *b, Inst *composite, uint32_t index);
/* A composite of `parts`, in which NULL is filler; a global if `b` is at no block. */
Inst *assemble(Builder *b, Inst *type, Inst **parts, uint32_t count);
Inst *put_in_box(Builder *b, Inst *box, Inst *contents);

/* --- access.c: loads and stores whose value has another type than the memory --- */

void mend_load(Retype *r, Inst *load);
void mend_store(Retype *r, Inst *store);
Inst *pointer_to_part(Builder *b, Inst *pointer, Inst *index);

/* --- derive.c --- */

/* Gives every variable, parameter and result its new type, and chains their new indices. */
void derive_types(Retype *r);
Inst *new_value_type(Retype *r, Inst *type);

/* NULL unless derive_types has seen to the instruction. */
static inline Inst *old_type(const Retype *r, const Inst *inst)
{
    return NOTE(Inst, r->old_types, inst);
}

static inline bool has_new_shape(const Retype *r, const Inst *type)
{
    return type->opcode == SpvOpTypeStruct && r->shapes.count && map_get(&r->shapes, type);
}

static inline bool type_is_physical(const Inst *type)
{
    return type_is_pointer(type) && type_storage(type) == SpvStorageClassPhysicalStorageBuffer;
}
