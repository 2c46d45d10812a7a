/* Keeps the first cause of a failure in errno. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

static inline bool fail_with(int cause)
{
    errno = cause;
    return false;
}

static inline bool close_after(int descriptor, bool ok)
{
    int cause = errno;
    bool closed = close(descriptor) == 0;
    return ok ? closed : fail_with(cause);
}
