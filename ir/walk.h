/* What a walk over the graph remembers about each instruction, with no table to allocate or clear.
 *
 * Every instruction has room for one note, and a stamp that says which walk left it. A walk starts
 * with a new stamp, so at first it has no notes. It then keeps marks, numbers or pointers:
 *
 *     Walk seen = walk_begin(module);             NOTES(Place) places = {walk_begin(module)};
 *     if (walk_visit(seen, inst))                 NOTE_SET(places, inst, place);
 *         ...the first visit...                   Place *place = NOTE(Place, places, inst);
 *
 * Two walks may overlap in time only if they keep to different instructions, since one would
 * overwrite the other's notes. A debug build asserts that a walk which has lost a note in that way
 * is never used again. The writer, the verifier, cloning and the call graph all begin walks;
 * edits, folding and cfg.h do not. Where walks must share instructions, use a Map. */
#pragma once

#include "ir/ir.h"

typedef struct Walk {
    uint32_t stamp; /* its own; the next three stand for its states */
#ifndef NDEBUG
    bool *has_lost_a_note;
#endif
} Walk;

#define WALK_STAMPS 4U

static inline Walk walk_begin(Module *module)
{
    Walk walk = {.stamp = module->last_stamp += WALK_STAMPS};
#ifndef NDEBUG
    walk.has_lost_a_note = NEW(module->arena, bool);
#endif
    return walk;
}

/* --- Marks: an instruction is unmarked (0), or in one of three states of the walk's choosing ---
 */

static inline bool walk_has(Walk walk, const Inst *inst)
{
    assert(!*walk.has_lost_a_note);
    return inst->walk_stamp - walk.stamp < WALK_STAMPS;
}

static inline uint32_t walk_state(Walk walk, const Inst *inst)
{
    return walk_has(walk, inst) ? inst->walk_stamp - walk.stamp : 0;
}

static inline bool walk_is_in_state(Walk walk, const Inst *inst, uint32_t state)
{
    assert(!*walk.has_lost_a_note && state && state < WALK_STAMPS);
    return inst->walk_stamp == walk.stamp + state;
}

static inline void walk_set_state(Walk walk, Inst *inst, uint32_t state)
{
    assert(state && state < WALK_STAMPS);
#ifndef NDEBUG
    if (!walk_has(walk, inst) && inst->walk_loses_note)
        *inst->walk_loses_note = true;
    inst->walk_loses_note = walk.has_lost_a_note;
#endif
    inst->walk_stamp = walk.stamp + state;
}

static inline void walk_mark(Walk walk, Inst *inst)
{
    walk_set_state(walk, inst, 1);
}

/* Marks the instruction, and returns whether it was unmarked. */
static inline bool walk_visit(Walk walk, Inst *inst)
{
    bool is_new = !walk_has(walk, inst);
    if (is_new)
        walk_mark(walk, inst);
    return is_new;
}

/* --- Numbers: setting one marks the instruction, and an unmarked one has 0 --- */

static inline uint32_t walk_number(Walk walk, const Inst *inst)
{
    return walk_has(walk, inst) ? inst->walk_note.number : 0;
}

static inline void walk_set_number(Walk walk, Inst *inst, uint32_t number)
{
    walk_visit(walk, inst);
    inst->walk_note.number = number;
}

/* --- Pointers to T: an unmarked instruction has NULL. The compiler checks T at each use. --- */

#define NOTES(T) \
    union { \
        Walk walk; \
        T *type_check; \
    }

#define NOTE(T, notes, inst) \
    ((void)sizeof((notes).type_check == (T *)&(notes)), (T *)walk_pointer((notes).walk, inst))
#define NOTE_SET(notes, inst, pointer) \
    ((void)sizeof((notes).type_check == (pointer)), walk_set_pointer((notes).walk, inst, pointer))

typedef NOTES(Inst) InstNotes;

static inline void *walk_pointer(Walk walk, const Inst *inst)
{
    return walk_has(walk, inst) ? inst->walk_note.pointer : NULL;
}

static inline void walk_set_pointer(Walk walk, Inst *inst, void *pointer)
{
    walk_mark(walk, inst);
    inst->walk_note.pointer = pointer;
}
