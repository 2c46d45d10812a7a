/* Replaces the process's allocator with one that fails on request, also inside the C library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct AllocationCounts {
    size_t failed;
    ptrdiff_t leaked;
} AllocationCounts;

/* False under a sanitizer, which has its own allocator. */
bool can_fail_allocations(void);

/* Lets `successes` allocations of this thread through, then fails one, or all that follow. */
void begin_failing_allocations(size_t successes, bool all_that_follow);
AllocationCounts end_failing_allocations(void);

#ifdef __cplusplus
}
#endif
