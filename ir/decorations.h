/* What becomes of a decoration or a memory operand when a pass edits the instruction that has it.
 * The answers are one table, in decorations.c. A pass asks `edit_is_allowed` before an edit, and
 * makes the edit with the function here that belongs to it. Whatever the table lacks forbids every
 * edit, and so pins its instruction. A clone needs no answer: it gets all that its original has. */
#pragma once

#include "ir/annotation.h"

typedef enum Edit {
    EDIT_MOVE,    /* it runs in another place, which more invocations may reach */
    EDIT_MERGE,   /* it and an equal instruction become one */
    EDIT_REPLACE, /* its users get another value in its place */
    EDIT_REMAKE,  /* a new phi, select, load or extract carries its value, or a part of it */
    EDIT_FORWARD, /* its result gets new users, such as a phi or those of a later load */
    EDIT_INLINE,  /* it is a function, a call or a parameter, and inlining removes it */
    EDIT_DELETE,  /* nothing uses it */
    EDIT_COUNT
} Edit;

typedef enum Fate {
    FATE_FORBIDS,    /* the edit must not happen */
    FATE_GOES,       /* it is dropped; in a merge, unless both instructions have it */
    FATE_STAYS,      /* on the instruction that has it */
    FATE_PASSES_ON,  /* to the instruction that takes over */
    FATE_MUST_MATCH, /* the two instructions of a merge both have it, or neither does */
} Fate;

Fate decoration_fate(uint32_t decoration, Edit edit);
Fate memory_operand_fate(uint32_t bit, Edit edit); /* of a load, a store or a copy */
Fate texel_operand_fate(uint32_t bit, Edit edit);  /* the image operands that concern memory */

bool annotations_allow(const Annotation *list, Edit edit);
bool memory_operands_allow(const Inst *access, Edit edit);

/* For an instruction that is no memory access. No decoration that is a flag forbids anything, so
 * most instructions need no look at the table. */
static inline bool decorations_allow(const Inst *inst, Edit edit)
{
    return !inst->annotations || annotations_allow(inst->annotations, edit);
}

static inline bool may_have_memory_operands(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpLoad:
        return inst->operand_count > 1 && inst_literal(inst, 1);
    case SpvOpStore:
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        return inst->operand_count > 2 && inst_literal(inst, 2);
    default:
        return false;
    }
}

static inline bool edit_is_allowed(const Inst *inst, Edit edit)
{
    return decorations_allow(inst, edit) &&
           (!may_have_memory_operands(inst) || memory_operands_allow(inst, edit));
}

static inline bool inst_is_decorated(const Inst *inst)
{
    return (inst->flags & INST_DECORATION_FLAGS) || inst->annotations;
}

/* --- Move --- */

/* A promise, such as NoSignedWrap or Uniform, may be true only because of the branch above it. */
bool has_promises(const Inst *inst);
/* For an instruction that has moved, or that computes its result from other operands. */
void drop_promises(Module *module, Inst *inst);

/* --- Merge --- */

bool decorations_can_merge(const Inst *a, const Inst *b);
/* For `kept`, before replace_value gives it the users of `gone`. */
void merge_decorations(Module *module, Inst *kept, const Inst *gone);
/* Whether `earlier`, which has done the work of `later` already, did it as exactly. */
bool is_as_exact(const Inst *earlier, const Inst *later);

/* --- Replace and remake --- */

/* inst_replace, for a value or a pointer in a function. */
void replace_value(Module *module, Inst *inst, Inst *replacement);
/* Returns `made`. */
Inst *inherit_decorations(Module *module, Inst *made, const Inst *model);
/* For a variable or a phi that takes the place of one part of an aggregate of this type. */
void inherit_part_precision(Module *module, Inst *made, const Inst *type, uint32_t index);

/* --- Inline --- */

/* A parameter's Volatile, Coherent and Aliased pass on to the variable behind the argument, so
 * there must be one. */
bool can_bind_parameter(const Inst *parameter, Inst *argument);
void bind_parameter(Module *module, const Inst *parameter, Inst *argument);
