/* A hash map from a pointer and a number to a pointer. It cannot be iterated, so addresses never
 * decide an order. Hot paths use an instruction's note (ir/walk.h) instead. */
#pragma once

#include "base/arena.h"

typedef struct MapEntry MapEntry;

/* Start one as `Map map = {.arena = arena}`. */
typedef struct Map {
    Arena *arena;
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

void *map_get2(const Map *map, const void *key, uint64_t subkey); /* NULL when absent */
void map_put2(Map *map, const void *key, uint64_t subkey, void *value);

static inline void *map_get(const Map *map, const void *key)
{
    return map_get2(map, key, 0);
}

static inline void map_put(Map *map, const void *key, void *value)
{
    map_put2(map, key, 0, value);
}

/* For a map that serves as a set: puts the key in, and returns whether it is new. */
static inline bool map_add(Map *set, void *key)
{
    uint32_t count = set->count;
    map_put(set, key, key);
    return set->count != count;
}

/* The T under a key, which the first use makes in the map's arena, with all zeros. */
#define MAP_RECORD(T, map, key, subkey) ((T *)map_record(map, key, subkey, sizeof(T)))
void *map_record(Map *map, const void *key, uint64_t subkey, size_t size);

/* Adds a word to a hash. Take table positions from hash_finish. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    return (((hash << 23) | (hash >> 41)) ^ word) * 0x9E3779B97F4A7C15U;
}

static inline uint32_t hash_finish(uint64_t hash)
{
    return (uint32_t)(((hash ^ (hash >> 29)) * 0xBF58476D1CE4E5B9U) >> 32);
}
