/* What a module shares with the pipeline around it: builtins, locations and bindings. */
#pragma once

#include "ir/annotation.h"
#include "ir/builder.h"

/* Far above any device's limit, and small enough that sums and products cannot overflow. */
#define MAX_LOCATIONS 4096

#define WHOLE_VARIABLE UINT32_MAX

/* A builtin is a variable, or a member of the block in one. */
typedef struct Builtin {
    Inst *variable; /* NULL: the entry point has none */
    uint32_t member;
} Builtin;

Builtin find_builtin(const EntryPoint *entry, SpvStorageClass storage, SpvBuiltIn builtin);
/* Vulkan forbids a second declaration in one interface, so this adds one only if there is none. */
Builtin require_builtin(EntryPoint *entry, SpvStorageClass storage, SpvBuiltIn builtin, Inst *type);
Inst *build_builtin_pointer(Builder *b, Builtin builtin);

/* What a variable holds, typed or untyped; NULL for an untyped one that does not say. */
Inst *variable_data_type(const Inst *variable);
bool inst_is_variable_in(const Inst *inst, SpvStorageClass storage);

/* The decoration is on the variable, or on a member of the struct that it holds. */
bool interface_has_decoration(const Inst *variable, SpvDecoration decoration);
/* Whether, in that stage, the variable's outermost array runs over vertices or primitives. */
bool interface_is_arrayed(const Inst *variable, SpvExecutionModel model);
/* The locations that a value takes. False if specialization decides that, or there are too many. */
bool type_location_count(Inst *type, uint32_t *count);

/* Reads "SET:BINDING" and returns what follows it, or NULL. */
const char *parse_binding(const char *text, Binding *binding);
const char *parse_decimal(const char *text, uint32_t *value);
bool accepts_binding(const char *argument); /* "SET:BINDING" and no more */
bool variable_binding(const Inst *variable, Binding *binding);
/* Refuses if the binding is taken, which Khronos' validator would not notice. */
Inst *add_resource(Module *module, SpvStorageClass storage, Inst *type, Binding binding,
                   const char *name);

static inline bool same_binding(Binding a, Binding b)
{
    return a.set == b.set && a.binding == b.binding;
}

/* Lets a pointer's type, and the aggregate behind it, go unwritten if nothing else uses them. */
void unpin_type_of(const Inst *pointer);

/* An integer of any width and sign as a 32-bit unsigned one. */
Inst *build_to_u32(Builder *b, Inst *integer);
