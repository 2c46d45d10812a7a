/* Threading hands a value or pointer from the functions that have it down to those that need it,
 * as a parameter on every call path between them:
 *
 *     main() { f(); }              main() { f(x); }
 *     f() { g(); }           =>    f(x) { g(x); }
 *     g() { use(global); }         g(x) { use(x); }
 *
 * SPIR-V allows 255 parameters, which also bounds the work at 255 steps for each call. */
#pragma once

#include "analysis/call_graph.h"
#include "analysis/pointers.h"
#include "ir/builder.h"

/* What stands for `variable` in `function`, or NULL if its callers must pass that. It is asked
 * once for each pair. */
typedef Inst *(*Provider)(Function *function, Inst *variable, void *data);

typedef struct Threader {
    Module *module;
    Provider provide;
    void *data;
    Map values;      /* by function and variable */
    Map variable_of; /* by the parameter that stands for it */
    Map bodies;      /* by function: see thread_builder */
    Map is_extended;
    FunctionList extended;
} Threader;

Threader threader_new(Module *module, Provider provide, void *data);

/* What stands for `variable` in `function`: the provider's answer, or a parameter of `type`. */
Inst *thread_value(Threader *threader, Function *function, Inst *variable, Inst *type);

/* Appends a parameter on behalf of `subject`, and lists the calls, which each need an argument. */
Inst *thread_parameter(Threader *threader, Function *function, Inst *type, const Inst *subject,
                       InstList *calls);

/* The start of a function, for what stands for a variable in all of it. Unlike builder_at_start, it
 * does not walk past the local variables each time. */
Builder thread_builder(Threader *threader, Function *function);
/* Brings the types of the extended functions up to date. */
void thread_finish(Threader *threader);

/* Whether every function has room for those of `variables` that it or its callees use. */
bool thread_has_room(Module *module, const InstList *variables);
