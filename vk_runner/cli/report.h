/* Verdicts, for people and as JSON. */
#pragma once

#include "base/arena.h"
#include "vk_runner/runner.h"

typedef struct {
    const char *path;
    const char *relative; /* below the folder that it was found in; else the file's name */
    Verdict verdict;
} Entry;

typedef VEC(Entry) EntryList;

void print_verdict(FILE *out, const Entry *entry);
void print_timings(FILE *out, const Verdict *verdict, bool has_rewritten);
void print_summary(FILE *out, const EntryList *entries);
/* False, with the cause in errno, if the file cannot be written. `device` may be NULL. */
bool write_json(const char *path, const char *device, const EntryList *entries, bool with_timings);
