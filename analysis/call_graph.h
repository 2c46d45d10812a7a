/* Who calls whom, and which globals an entry point reaches. These begin walks. The lists live in
 * the scratch arena. */
#pragma once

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

bool function_is_exported(const Function *function);

/* Whether interfaces list such a variable: inputs and outputs, and from SPIR-V 1.4 all. */
bool variable_needs_interface(const Module *module, const Inst *variable);
/* Adds to each interface the variables that it uses and lacks; drops deleted and repeated ones. */
void module_update_interfaces(Module *module);
