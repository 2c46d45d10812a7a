#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT: the system's name */
#endif

#include "base/heap.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <sys/mman.h>
#endif

void *heap_allocate(const Heap *heap, size_t size)
{
    if (size >= TOO_LARGE)
        return NULL;
    return heap->allocate ? heap->allocate(heap->user, size) : malloc(size);
}

/* On a large module, faulting in small pages and missing them in the TLB costs as much as all the
 * passes together. How a caller's allocator backs its memory is left to the caller.
 *
 * glibc keeps freed blocks for reuse up to the size of the largest that it has unmapped. It counts
 * one from aligned_alloc without its padding, so the same request would be mapped and zeroed anew
 * in every run. Hence we pad the block ourselves. */
Pages heap_allocate_pages(const Heap *heap, size_t size)
{
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    if (!heap->allocate && size >= HUGE_PAGE_SIZE && size < TOO_LARGE) {
        size = (size + HUGE_PAGE_SIZE - 1) & ~((size_t)HUGE_PAGE_SIZE - 1);
        char *padded = malloc(size + HUGE_PAGE_SIZE);
        if (!padded)
            return (Pages){0};
        char *start = padded + (0 - (uintptr_t)padded) % HUGE_PAGE_SIZE;
        madvise(start, size, MADV_HUGEPAGE);
        return (Pages){padded, start, size};
    }
#endif
    void *block = heap_allocate(heap, size);
    return (Pages){block, block, size};
}

void heap_free(const Heap *heap, void *block)
{
    if (!heap->allocate)
        free(block);
    else if (block)
        heap->release(heap->user, block);
}
