/* Sorting, in place of qsort, which orders equal items differently in each C library, and in some
 * takes memory from malloc. */
#pragma once

#include "base/arena.h"

/* Equal items keep their order. It leaves a copy of the array in `scratch`. */
void sort_items(Arena *scratch, void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *));
