/* Where all of the library's memory comes from: the caller's allocator, or else malloc. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* All zeros stands for malloc and free. */
typedef struct Heap {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *block);
    void *user;
} Heap;

/* No heap gives this much, and a header or padding can be added to it without overflow. */
#define TOO_LARGE (SIZE_MAX / 2)

/* The bytes in an array. If a size_t cannot hold that, it is TOO_LARGE, and allocating it fails. */
static inline size_t array_size(uint64_t count, size_t item_size)
{
    return count < TOO_LARGE / item_size ? (size_t)count * item_size : TOO_LARGE;
}

/* NULL if memory runs out. `size` is not 0. */
void *heap_allocate(const Heap *heap, size_t size);

enum {
    HUGE_PAGE_SIZE = 2 * 1024 * 1024
};

typedef struct Pages {
    void *block; /* for heap_free; NULL if memory ran out */
    void *start; /* inside the block */
    size_t size; /* from there; at least what was asked for */
} Pages;

/* Like heap_allocate, but in huge pages where the size is large enough and the system has them. */
Pages heap_allocate_pages(const Heap *heap, size_t size);

/* `block` may be NULL. */
void heap_free(const Heap *heap, void *block);
