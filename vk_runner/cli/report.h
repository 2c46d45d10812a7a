/* Verdicts, for people and as JSON. */
#pragma once

#include "base/arena.h"
#include "vk_runner/cli/machine_code.h"

typedef struct {
    const char *path;
    const char *relative; /* below the folder that it was found in; else the file's name */
    Verdict verdict;
    CompiledList compiled; /* by `stats` */
} Entry;

typedef VEC(Entry) EntryList;

/* With `is_stats`, success is called "compiled": nothing ran, so "same" would claim too much. */
void print_verdict(FILE *out, const Entry *entry, bool is_stats);
void print_never_ran(FILE *out, const Coverage *coverage);
void print_timings(FILE *out, const Verdict *verdict, bool has_rewritten);
void print_summary(FILE *out, const EntryList *entries, bool is_stats);
/* False, with the cause in errno, if the file cannot be written. `device` may be NULL. */
bool write_json(const char *path, const char *device, const EntryList *entries, bool with_timings,
                bool is_stats);
