/* The time, for reports and progress lines. No result may depend on it. */
#pragma once

#include <time.h>

/* Only differences mean anything. */
static inline double seconds_now(void)
{
#ifdef TIME_UTC
    const time_t recently = 1700000000; /* counting from 1970 would cost a double its nanoseconds */
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)(now.tv_sec - recently) + (double)now.tv_nsec * 1e-9;
#else /* Windows' old C library, whose clock() is the wall's, and old Android */
    return (double)clock() / CLOCKS_PER_SEC;
#endif
}
