/* The specialize move: gives the callers of a function their own copies of it, one for each way
 * in which it must change. The last caller takes the original, so nothing is left unused. */
#pragma once

#include "ir/ir.h"

typedef struct Specialization {
    /* Calls of one function with one key share a copy. NULL leaves the call as it is. */
    const void *(*key)(Inst *call, void *data);
    /* Fits a copy to the first call that gets it. The calls in the copy are visited afterwards. */
    void (*adapt)(Function *copy, Inst *call, void *data);
    void *data;
} Specialization;

/* Visits every call, callers first. Copies can multiply, so it refuses past a budget. */
void specialize_calls(Module *module, const Specialization *policy);

/* Gives each entry point a function that no other entry point names. */
void specialize_entry_points(Module *module);

/* Wherever a chosen global variable, or the handle in it, is an argument, the callee's copy names
 * the variable itself and loses that parameter. Returns those copies. */
FunctionList specialize_on_variables(Module *module, bool (*chosen)(const Inst *variable, void *),
                                     void *data);
