/* spvkiln-spawn COUNT PROGRAM ARGUMENT...
 *
 * Runs a program COUNT times, and prints its mean CPU seconds, its mean wall seconds and its peak
 * bytes. A child's peak starts at its parent's size, so the parent has to be as small as this. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int count, char **arguments)
{
    long runs = count > 2 ? strtol(arguments[1], NULL, 10) : 0;
    if (runs < 1)
        return EXIT_FAILURE;
    double start = seconds_now();
    for (long i = 0; i < runs; i++) {
        pid_t child;
        int status;
        if (posix_spawn(&child, arguments[2], NULL, NULL, arguments + 2, environ) != 0 ||
            waitpid(child, &status, 0) != child || status != 0)
            return EXIT_FAILURE;
    }
    double wall = seconds_now() - start;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%.9f %.9f %ld\n",
           (seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)) / (double)runs,
           wall / (double)runs, usage.ru_maxrss * 1024);
    return EXIT_SUCCESS;
}
