/* The driver's statistics, as a table and as JSON. */
#pragma once

#include "base/arena.h"
#include "vk_runner/runner.h"

/* An entry point that the driver compiled. */
typedef struct {
    const char *name, *model;
    const MachineCode *original, *rewritten; /* the second is NULL if no pass was given */
} Compiled;

typedef VEC(Compiled) CompiledList;

void print_machine_code(FILE *out, const CompiledList *list);
/* Writes a JSON array. */
void write_machine_code(FILE *out, const CompiledList *list);
