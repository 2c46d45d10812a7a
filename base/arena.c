#include "base/arena.h"

#include <assert.h>

#include "base/context.h"

enum {
    FIRST_CHUNK_SIZE = 48 * 1024,
    FIRST_VEC_CAPACITY = 4,
    SLAB_SIZE = 32 * 1024,
    LARGEST_EXPECTED_SIZE = 13 * HUGE_PAGE_SIZE, /* glibc keeps no block over 32 MiB */
};

struct ArenaChunk {
    ArenaChunk *previous;
    void *block;  /* of the heap, which holds the chunk */
    size_t size;  /* with this header */
    size_t total; /* with the previous chunks */
    size_t start; /* the arena's level where this chunk begins */
    _Alignas(8) char bytes[];
};

/* A small shader fits the first chunk. Later ones double up to a huge page, and then grow slowly,
 * which bounds both their slack and the address space that aligning them wastes. */
static size_t next_chunk_size(const ArenaChunk *newest)
{
    if (!newest)
        return FIRST_CHUNK_SIZE;
    if (newest->size * 2 < HUGE_PAGE_SIZE)
        return newest->size * 2;
    return newest->total / 16 > HUGE_PAGE_SIZE ? newest->total / 16 : HUGE_PAGE_SIZE;
}

static size_t total_size(const ArenaChunk *newest)
{
    return newest ? newest->total : 0;
}

/* The bytes that are handed out. */
static size_t level(const Arena *arena)
{
    const ArenaChunk *newest = arena->chunks;
    return newest ? newest->start + (size_t)(arena->cursor - newest->bytes) : 0;
}

static void take_chunk(Arena *arena, size_t size)
{
    size_t usual = next_chunk_size(arena->chunks);
    size += sizeof(ArenaChunk);
    if (size < usual)
        size = usual;
    Pages pages = heap_allocate_pages(&arena->context->heap, size);
    if (!pages.block)
        context_fail(arena->context, FAILURE_MEMORY, "out of memory");
    ArenaChunk *chunk = pages.start;
    *chunk = (ArenaChunk){.previous = arena->chunks,
                          .block = pages.block,
                          .size = pages.size,
                          .total = pages.size + total_size(arena->chunks),
                          .start = level(arena)};
    arena->chunks = chunk;
    arena->cursor = chunk->bytes;
    arena->left = chunk->size - sizeof *chunk;
    ASAN_POISON_MEMORY_REGION(arena->cursor, arena->left);
}

static void borrow_slab(Arena *arena, size_t size)
{
    Arena *parent = arena->parent;
    arena->left = size < SLAB_SIZE ? SLAB_SIZE : size;
    if (arena->left >= parent->left)
        take_chunk(parent, arena->left);
    arena->cursor = parent->cursor;
    parent->cursor += arena->left;
    parent->left -= arena->left;
}

void arena_add_chunk(Arena *arena, size_t size)
{
    if (arena->parent)
        borrow_slab(arena, size);
    else
        take_chunk(arena, size);
}

Arena *arena_create_inside(Arena *parent)
{
    Arena *arena = NEW(parent, Arena);
    *arena = (Arena){.parent = parent, .context = parent->context};
    return arena;
}

/* An allocator keeps one large block for the next run, where it gives a heap of small ones back to
 * the system, to be faulted in again. What is never touched costs nothing. */
void arena_expect(Arena *arena, size_t size)
{
    if (size > FIRST_CHUNK_SIZE && size > arena->left)
        arena_add_chunk(arena, size < LARGEST_EXPECTED_SIZE ? size : LARGEST_EXPECTED_SIZE);
}

/* Frees the chunks that begin at this level or above, and returns the rest. */
static ArenaChunk *free_chunks(const Arena *arena, ArenaChunk *chunk, size_t from)
{
    while (chunk && chunk->start >= from) {
        ArenaChunk *previous = chunk->previous;
        ASAN_UNPOISON_MEMORY_REGION(chunk, chunk->size); /* a caller's allocator may use it again */
        heap_free(&arena->context->heap, chunk->block);
        chunk = previous;
    }
    return chunk;
}

ArenaScope arena_open_scope(Arena *arena)
{
    assert(!arena->parent);
    return (ArenaScope){arena, level(arena)};
}

/* The newest chunk is the largest, and stays for the next scope. */
void arena_close_scope(ArenaScope scope)
{
    Arena *arena = scope.arena;
    ArenaChunk *newest = arena->chunks;
    assert(scope.level <= level(arena)); /* or a scope around this one has closed first */
    if (!newest)
        return;
    if (newest->start > scope.level) {
        newest->previous = free_chunks(arena, newest->previous, scope.level);
        newest->total = newest->size + total_size(newest->previous);
        newest->start = scope.level;
    }
    char *cursor = newest->bytes + (scope.level - newest->start);
    size_t freed = (size_t)(arena->cursor - cursor);
    arena->cursor = cursor;
    arena->left += freed;
#ifndef NDEBUG
    ASAN_UNPOISON_MEMORY_REGION(cursor, freed);
    memset(cursor, 0xDB, freed); /* so that what outlives its scope fails at once */
    ASAN_POISON_MEMORY_REGION(cursor, freed);
#endif
}

void arena_destroy(Arena *arena)
{
    free_chunks(arena, arena->chunks, 0);
    *arena = (Arena){.context = arena->context};
}

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    uint32_t old = *capacity;
    if (old > UINT32_MAX / 2)
        context_fail(arena->context, FAILURE_MEMORY, "out of memory");
    *capacity = old ? old * 2 : FIRST_VEC_CAPACITY;
    void *grown = arena_alloc_uninitialized(arena, array_size(*capacity, item_size));
    return old ? memcpy(grown, items, old * item_size) : grown;
}
