/* Tailoring gives the callers of a function their own copies of it, one for each way in which it
 * must change:
 *
 *     f(a); f(b); f(a)    =>    f_a(); f_b(); f_a()
 *
 * The last caller takes the original, so nothing is left unused. */
#pragma once

#include "base/map.h"
#include "ir/ir.h"

typedef struct Tailoring {
    /* Calls of one function with one key share a copy. NULL leaves the call as it is. */
    const void *(*key)(Inst *call, void *data);
    /* Fits a copy to the first call that gets it. The calls in the copy are visited afterwards. */
    void (*adapt)(Function *copy, Inst *call, void *data);
    void *data;
} Tailoring;

/* Visits every call, callers first. Copies can multiply, so it refuses past a budget. */
void tailor_calls(Module *module, const Tailoring *policy);

/* Gives each entry point a function that no other entry point names. */
void tailor_entry_points(Module *module);

/* For an edit that some entry points need and others must not get. `kinds` leads from an entry
 * point to a pointer that stands for its edit, or to NULL for none. Afterwards, entry points of
 * different kinds share neither their own function, nor any that leads to an instruction for which
 * `is_edited` holds; that may be NULL. The result leads from a function to the kind of all the
 * entry points that reach it. */
Map tailor_to_entry_points(Module *module, const Map *kinds, bool (*is_edited)(const Inst *inst));

/* Wherever a chosen global variable, or the handle in it, is an argument, the callee's copy names
 * the variable itself and loses that parameter. Returns those copies. */
FunctionList tailor_to_variables(Module *module, bool (*chosen)(const Inst *variable, void *),
                                 void *data);
