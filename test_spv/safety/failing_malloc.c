#include "test_spv/safety/failing_malloc.h"

#include <errno.h>
#include <stdlib.h>

static _Thread_local struct {
    bool active, all_that_follow;
    size_t successes;
    AllocationCounts counts;
} plan;

void begin_failing_allocations(size_t successes, bool all_that_follow)
{
    plan.successes = successes;
    plan.all_that_follow = all_that_follow;
    plan.counts = (AllocationCounts){0};
    plan.active = true;
}

AllocationCounts end_failing_allocations(void)
{
    plan.active = false;
    return plan.counts;
}

#if defined(__GLIBC__) && !defined(SPVKILN_SANITIZED)

bool can_fail_allocations(void)
{
    return true;
}

/* NOLINTBEGIN: these are glibc's names for its own allocator. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static bool should_fail(void)
{
    if (!plan.active || (plan.counts.failed && !plan.all_that_follow))
        return false;
    if (plan.successes) {
        plan.successes--;
        return false;
    }
    plan.counts.failed++;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block)
{
    plan.counts.leaked += block != NULL;
    return block;
}

#pragma GCC visibility push(default)

void *malloc(size_t size)
{
    return should_fail() ? NULL : counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return should_fail() ? NULL : counted(__libc_calloc(count, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return should_fail() ? NULL : counted(__libc_memalign(alignment, size));
}

void *realloc(void *block, size_t size)
{
    if (!block)
        return malloc(size);
    return should_fail() ? NULL : __libc_realloc(block, size);
}

void free(void *block)
{
    plan.counts.leaked -= block != NULL;
    __libc_free(block);
}

#pragma GCC visibility pop
/* NOLINTEND */

#else

bool can_fail_allocations(void)
{
    return false;
}

#endif
