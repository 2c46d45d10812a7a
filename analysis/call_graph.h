/* Who calls whom, and which globals an entry point reaches. These functions begin walks
 * (ir/walk.h), so no walk of the caller may span a call of them. The lists live in the scratch
 * arena. */
#pragma once

#include "base/map.h"
#include "ir/ir.h"

/* Every function, each after those that it calls. Recursion fails as bad input. */
FunctionList functions_callees_first(Module *module);

/* Reads each function once, when a question first reaches it, and misses later changes to it. One
 * graph for all entry points keeps the code that they share from being read for each. */
typedef struct CallGraph CallGraph;
CallGraph *call_graph_new(Module *module);
/* `root` and all that it calls, callees first. */
FunctionList call_tree(CallGraph *graph, Function *root);
/* The global variables that the call tree names, in order of first use. */
InstList call_tree_globals(CallGraph *graph, Function *root);

void collect_calls(const Function *callee, InstList *calls); /* appends those that call it */
bool function_is_exported(const Function *function);

/* Whether interfaces list such a variable: inputs and outputs, and from SPIR-V 1.4 all. */
bool variable_needs_interface(const Module *module, const Inst *variable);

/* The instruction, other than a call, that applies the function and so dictates its parameters, as
 * those on cooperative matrices do; or NULL. */
const Inst *callback_user(const Function *function);
/* The global variables that callbacks and exported functions reach. These can be given nothing. */
Map globals_beyond_threading(Module *module);
