/* The hashes that name modules, and the sets of them that a user selects. */
#pragma once

#include "base/context.h"

/* Sixteen hex digits. A module has the same in every run, whichever thread meets it first. */
typedef struct Hash {
    char text[17];
} Hash;

Hash hash_of(const void *bytes, size_t size);

/* The hashes from those that start with `first` to those that start with `last`. */
typedef struct HashRange {
    Hash first, last;
} HashRange;

typedef VEC(HashRange) HashSet;

/* Reads a list such as "3fa2,40-7f", or fails. */
HashSet parse_hash_set(Context *context, const char *text);
bool hash_set_has(const HashSet *set, Hash hash);
