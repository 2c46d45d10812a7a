/* A cursor that makes instructions. They take the source location of the place it was put at. */
#pragma once

#include "ir/ir.h"

typedef struct Builder {
    Module *module;
    Block *block;
    Inst *before; /* NULL: at the end of the block */
    const Location *location;
} Builder;

Builder builder_before(Inst *inst);     /* not a phi or a variable */
Builder builder_after(Inst *inst);      /* past the phis and variables too; takes a parameter */
Builder builder_at_start(Block *block); /* past the phis and variables */
Builder builder_at_end(Block *block);
/* Before the return of a new function that takes and gives nothing. */
Builder begin_procedure(Module *module);

Inst *build(Builder *b, SpvOp opcode, Inst *type, const Arg *args, uint32_t count);
Inst *build_list(Builder *b, SpvOp opcode, Inst *type, Inst *const *ids, uint32_t count);
Inst *build0(Builder *b, SpvOp opcode, Inst *type);
Inst *build1(Builder *b, SpvOp opcode, Inst *type, Inst *x);
Inst *build2(Builder *b, SpvOp opcode, Inst *type, Inst *x, Inst *y);
Inst *build3(Builder *b, SpvOp opcode, Inst *type, Inst *x, Inst *y, Inst *z);

Inst *build_load(Builder *b, Inst *pointer);
Inst *build_store(Builder *b, Inst *pointer, Inst *value);
Inst *build_chain(Builder *b, Inst *base, Inst *const *indices, uint32_t count); /* of 0: base */
Inst *build_member_chain(Builder *b, Inst *base, uint32_t index);
Inst *build_extract(Builder *b, Inst *composite, uint32_t index);
Inst *build_call(Builder *b, Function *callee, Inst *const *args, uint32_t count);
Inst *build_glsl(Builder *b, enum GLSLstd450 op, Inst *type, Inst *const *args, uint32_t count);
Inst *build_to_u32(Builder *b, Inst *integer); /* of any width and sign */

/* A phi at the top of `block`, with `initial` from every predecessor. */
Inst *build_phi(Block *block, Inst *type, Inst *initial);

/* Terminators. A branch returns the edge's place among its (first) target's predecessors. */
Inst *build_return(Builder *b, Inst *value); /* NULL: none */
uint32_t build_branch(Builder *b, Block *target);
uint32_t build_branch_if(Builder *b, Inst *condition, Block *if_true, Block *if_false);

/* Structured control flow at the cursor, which moves inside at `begin` and behind at `end`. The
 * rest of the cursor's block moves to a new block, so do not build these inside EACH_INST. */
Block *build_if_begin(Builder *b, Inst *condition);
void build_if_end(Builder *b, Block *merge);
/* for (i = start; i < limit; i += step), unsigned. Begin returns i. */
Inst *build_for_begin(Builder *b, Inst *start, Inst *limit, Inst *step);
void build_for_end(Builder *b, Inst *counter);
/* A switch with no case yet, whose default goes to its merge block. Returns its header. */
Block *build_switch(Builder *b, Inst *selector);
/* Moves the cursor into a new case, which the caller ends with a branch. */
void build_case(Builder *b, Block *header, uint32_t value);
