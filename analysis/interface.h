/* What a module shares with the pipeline around it: builtins, locations and bindings. */
#pragma once

#include "analysis/variables.h"
#include "ir/annotation.h"

/* Far above any device's limit, and small enough that sums and products cannot overflow. */
#define MAX_LOCATIONS 4096

#define WHOLE_VARIABLE UINT32_MAX

/* A variable, or one member of the block in it. */
typedef struct VariablePart {
    Inst *variable;
    uint32_t member; /* or WHOLE_VARIABLE */
} VariablePart;

/* Where a builtin is. The variable is NULL if the entry point has none. */
typedef VariablePart Builtin;

Builtin find_builtin(const EntryPoint *entry, SpvStorageClass storage, SpvBuiltIn builtin);

/* The decoration is on the variable, or on a member of the struct that it holds. */
bool interface_has_decoration(const Inst *variable, SpvDecoration decoration);
/* Whether, in that stage, the variable's outermost array runs over vertices or primitives. */
bool interface_is_arrayed(const Inst *variable, SpvExecutionModel model);
/* The locations that a value takes. False if there are too many, or if the length of an array
 * in it is not fixed. */
bool type_location_count(Inst *type, uint32_t *count);

/* False if it has no Binding. A missing DescriptorSet counts as 0. */
bool variable_binding(const Inst *variable, Binding *binding);

static inline bool same_binding(Binding a, Binding b)
{
    return a.set == b.set && a.binding == b.binding;
}

/* One number that orders bindings by set, and tells them apart as a Map's subkey. */
static inline uint64_t binding_rank(Binding binding)
{
    return (uint64_t)binding.set << 32 | binding.binding;
}
