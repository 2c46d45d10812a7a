#include "base/map.h"

#include <assert.h>

struct MapEntry {
    const void *key;
    uint64_t subkey;
    void *value;
};

static MapEntry *find_entry(const Map *map, const void *key, uint64_t subkey)
{
    uint32_t at = hash_finish(hash_mix(hash_mix(0, (uintptr_t)key), subkey));
    for (;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->key == key && entry->subkey == subkey))
            return entry;
    }
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = NEW_ARRAY(map->arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key, old.entries[i].subkey) = old.entries[i];
    }
}

void *map_get2(const Map *map, const void *key, uint64_t subkey)
{
    return map->count ? find_entry(map, key, subkey)->value : NULL;
}

void map_put2(Map *map, const void *key, uint64_t subkey, void *value)
{
    assert(key);
    if (map->count >= map->capacity / 2)
        grow(map);
    MapEntry *entry = find_entry(map, key, subkey);
    map->count += !entry->key;
    *entry = (MapEntry){key, subkey, value};
}

void *map_record(Map *map, const void *key, uint64_t subkey, size_t size)
{
    void *record = map_get2(map, key, subkey);
    if (!record) {
        record = arena_alloc(map->arena, size);
        map_put2(map, key, subkey, record);
    }
    return record;
}
