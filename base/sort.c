/* A merge sort from the bottom up: runs of one item become runs of two, of four, and so on. */
#include "base/sort.h"

void sort_items(Arena *scratch, void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    size_t size = count * item_size;
    char *old = arena_alloc_uninitialized(scratch, size);
    for (size_t run = item_size; run < size; run *= 2) {
        memcpy(old, items, size);
        for (size_t to = 0; to < size;) {
            size_t middle = size - to > run ? to + run : size;
            size_t end = size - middle > run ? middle + run : size;
            for (size_t left = to, right = middle; to < end; to += item_size) {
                bool takes_left =
                    right == end || (left < middle && compare(old + left, old + right) <= 0);
                size_t *from = takes_left ? &left : &right;
                memcpy((char *)items + to, old + *from, item_size);
                *from += item_size;
            }
        }
    }
}
