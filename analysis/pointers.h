/* Where a pointer leads, and what is done with it. */
#pragma once

#include "ir/ir.h"

/* Whether every index of an access chain is a constant within the bounds of its type. */
bool chain_is_static(const Inst *chain);

/* Memory that nothing writes while the shader runs. NonWritable is not enough: another descriptor
 * may lead to the same buffer. */
bool memory_is_constant(const Inst *root, SpvStorageClass storage);

/* For two pointers into memory of one kind. `shared`: distinct variables may overlap. */
bool may_alias(const Inst *a, const Inst *b, bool shared);

/* Whether a user of a pointer gives another pointer into the same memory, with no other input. */
static inline bool inst_derives_pointer(const Inst *user)
{
    return inst_is_access_chain(user) || user->opcode == SpvOpCopyObject;
}

static inline bool use_reads_memory(const Operand *use)
{
    return use->user->opcode == SpvOpLoad ||
           (use->user->opcode == SpvOpCopyMemory && use_index(use) == 1);
}

bool is_only_loaded(const Inst *pointer); /* whole: a chain from it is another use */

/* In the scratch arena. An entry is good until its user gains or loses an operand. */
typedef VEC(Operand *) AccessList;

/* Appends the uses of a pointer and of all that are derived from it. The use that derives a pointer
 * comes before that pointer's own uses. */
void collect_pointer_uses(Module *module, Inst *pointer, AccessList *uses);
/* The same without the uses that derive one: what is left loads, stores, or passes it on. */
void collect_accesses(Module *module, Inst *pointer, AccessList *accesses);

/* A place where an id is used. Unlike an Operand, it outlasts a call's gaining arguments. */
typedef struct Use {
    Inst *user;
    uint32_t index;
} Use;

typedef VEC(Use) UseList;

/* The uses inside functions as they are now, in the scratch arena. */
UseList uses_in_code(Module *module, const Inst *def);
