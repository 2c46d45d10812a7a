/* The parts of a local variable that pointers select, for variables that are only loaded and
 * stored. */
#pragma once

#include "passes/optimize/optimizer.h"

typedef struct Place {
    void *owner; /* the caller's data about the variable; NULL if it is used in other ways */
    const uint32_t *path;
    uint32_t length;
    Inst *lane; /* after the path: a dynamic index into a vector, or NULL; weak */
} Place;

typedef NOTES(Place) PlaceNotes; /* on a variable, and on each pointer into it */

/* Notes the places of `variable` and appends the pointers derived from it, each after its base.
 * Returns false, and appends nothing, if its value could not stand in for it. */
bool find_places(const Optimizer *o, Inst *variable, void *owner, PlaceNotes places,
                 InstList *pointers);

static inline bool place_is_whole(const Place *place)
{
    return !place->length && !place->lane;
}

/* The part of a variable's value that a load of the place gives. */
Inst *read_place(Builder *b, const Place *place, Inst *whole, const Inst *load);
/* The variable's value after a store to the place. */
Inst *write_place(Builder *b, const Place *place, Inst *whole, Inst *part);
