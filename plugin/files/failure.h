/* Keeps the first cause of a failure in errno. */
#pragma once

#include <errno.h>

#include "plugin/files/system.h"

static inline bool fail_with(int cause)
{
    errno = cause;
    return false;
}

static inline bool close_after(int descriptor, bool ok)
{
    int cause = errno;
    bool closed = close_descriptor(descriptor);
    return ok ? closed : fail_with(cause);
}
