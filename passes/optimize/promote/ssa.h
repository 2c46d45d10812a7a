/* What the two halves of SSA construction share: phi_placement.c decides where phis go, and ssa.c
 * rewrites the code. */
#pragma once

#include "ir/cfg.h"
#include "passes/optimize/promote/places.h"

typedef struct Definition Definition;
typedef struct PartsInBlock PartsInBlock;

typedef struct Variable {
    Inst *inst;
    Block *home;       /* of its first access */
    bool is_temporary; /* that access is a whole store, and dominates the others */
    bool stays;        /* in memory, after all */
    uint32_t access_count;
    BlockList stores; /* the blocks that have one, but for `home` of a temporary */
    BlockList phi_blocks;
    PartsInBlock *accessed; /* phi_placement.c's */
    Definition *latest;     /* these are ssa.c's */
    Inst *declares[2]; /* its first DebugDeclare, and the one met last, as inlining adds more */
} Variable;

typedef struct Promoter {
    Optimizer *o;
    Module *module;
    Function *function;
    PlaceNotes places;
    NOTES(Variable) phi_variables; /* on the phis that this run makes */
    VEC(Variable *) variables;
    InstList pointers;
    size_t code_size; /* the function's instructions, less its phis */
} Promoter;

/* For a load or a store of a variable that is being promoted; else NULL. */
static inline const Place *accessed_place(const Promoter *p, const Inst *inst)
{
    if (inst->opcode != SpvOpLoad && inst->opcode != SpvOpStore)
        return NULL;
    const Inst *pointer = inst_arg(inst, 0);
    const Place *place = pointer->opcode == SpvOpPhi ? NULL : NOTE(Place, p->places, pointer);
    return place && place->owner && !((Variable *)place->owner)->stays ? place : NULL;
}

/* Sets each variable's phi_blocks, or else `stays`. */
void choose_phi_blocks(Promoter *p);
