/* Bump allocation, and arrays that grow inside an arena. Nothing is freed singly. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"
#include "base/heap.h"

/* Under AddressSanitizer, only what has been allocated may be touched, with a gap after each. */
#ifdef ADDRESSES_ARE_SANITIZED
#define ARENA_GAP 8
#else
#define ARENA_GAP 0
#endif

typedef struct Context Context;
typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *cursor;
    size_t left;
    ArenaChunk *chunks;
    struct Arena *parent; /* if set, it lends slabs in place of chunks */
    Context *context;     /* unwinds when memory runs out, so no allocation returns NULL */
} Arena;

void arena_add_chunk(Arena *arena, size_t size);
/* Says that about `size` bytes are about to be allocated. */
void arena_expect(Arena *arena, size_t size);
void arena_destroy(Arena *arena);
/* An arena that keeps its allocations together, inside `parent` and for as long as that lives. */
Arena *arena_create_inside(Arena *parent);

/* Closing a scope frees all that was allocated since it opened. Scopes nest. A list that is older
 * than the scope must not grow inside it, or its items would be freed too. */
typedef struct ArenaScope {
    Arena *arena;
    size_t level;
} ArenaScope;

ArenaScope arena_open_scope(Arena *arena);
void arena_close_scope(ArenaScope scope);

/* A size that is a product comes from array_size. */
static inline void *arena_alloc_uninitialized(Arena *arena, size_t size)
{
    size_t taken = (size + ARENA_GAP + 7) & ~(size_t)7;
    if (taken >= arena->left)
        arena_add_chunk(arena, taken);
    void *memory = arena->cursor;
    arena->cursor += taken;
    arena->left -= taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_uninitialized(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *data, size_t size)
{
    return memcpy(arena_alloc_uninitialized(arena, size), data, size);
}

/* memset for one object, whose size the compiler knows. GCC clears more than a cache line with
 * `rep stos`, which takes longer to start than a few plain stores take in all. */
static inline void *clear_object(void *object, size_t size)
{
    UNROLLED
    for (size_t line = 0; line < size / 64; line++)
        memset((char *)object + line * 64, 0, 64);
    memset((char *)object + size / 64 * 64, 0, size % 64);
    return object;
}

/* Zeroed objects. */
#define NEW(arena, T) ((T *)clear_object(arena_alloc_uninitialized(arena, sizeof(T)), sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_alloc(arena, array_size(count, sizeof(T))))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growing array; all zeros is the empty one. */
#define VEC(T) \
    struct { \
        T *items; \
        uint32_t count, capacity; \
    }

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

#define VEC_PUSH(arena, vec, item) \
    do { \
        if ((vec).count == (vec).capacity) \
            (vec).items = vec_grow(arena, (vec).items, &(vec).capacity, sizeof *(vec).items); \
        (vec).items[(vec).count] = (item); \
        (vec).count++; \
    } while (0)

#define VEC_POP(vec) ((vec).items[--(vec).count])
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])

/* Visits a VEC(T *), which must not grow meanwhile. */
#define EACH(T, name, vec) EACH_WITH(T, name, vec, (void)0)
#define EACH_WITH(T, name, vec, step) \
    for (T **name##_at = (vec).items, *name; \
         name##_at && name##_at < (vec).items + (vec).count && (step, name = *name##_at, true); \
         name##_at++)

typedef VEC(uint32_t) WordList;
typedef VEC(const char *) TextList;

static inline bool text_list_has(const TextList *list, const char *text)
{
    EACH(const char, item, *list) {
        if (strcmp(item, text) == 0)
            return true;
    }
    return false;
}

static inline bool word_list_has(const WordList *list, uint32_t word)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i] == word)
            return true;
    }
    return false;
}
