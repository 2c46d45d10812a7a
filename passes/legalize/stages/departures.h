/* Finds where the value of an output leaves its stage, so that a pass can change what the pipeline
 * gets. The code goes on seeing what it wrote, in whatever parts and functions it did that. */
#pragma once

#include "rewrite/ports.h"

typedef struct Departure {
    Inst *inst; /* a return of an entry point or, in a geometry shader, an emit */
    Builtin output;
} Departure;

typedef VEC(Departure) DepartureList;

/* For the entry points of the chosen stages that write the builtin. A function that they share with
 * others is copied if a departure is in it, which outdates `ports`. */
DepartureList find_departures(const Ports *ports, SpvBuiltIn builtin,
                              bool (*is_chosen)(SpvExecutionModel model));
