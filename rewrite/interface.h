/* Adds builtins and resources to what a module shares with the pipeline around it. */
#pragma once

#include "analysis/interface.h"
#include "ir/builder.h"

/* Vulkan forbids a second declaration in one interface, so this adds one only if there is none. */
Builtin require_builtin(EntryPoint *entry, SpvStorageClass storage, SpvBuiltIn builtin, Inst *type);
Inst *build_part_pointer(Builder *b, VariablePart part);

void set_binding(Module *module, Inst *variable, Binding binding);
/* Refuses if the binding is taken, which Khronos' validator would not notice. */
Inst *add_resource(Module *module, SpvStorageClass storage, Inst *type, Binding binding,
                   const char *name);

/* Adds to each entry point's interface the variables that it uses and lacks, and drops deleted and
 * repeated ones. */
void module_update_interfaces(Module *module);

/* Declares the capabilities and extensions that the module's builtins need and lack, and returns
 * whether there were any (builtin_capabilities.c). */
bool declare_builtin_capabilities(Module *module);
