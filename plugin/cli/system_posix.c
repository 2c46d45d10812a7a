/* The command's start, threads and terminal on Linux and macOS. */
#include "plugin/cli/system.h"

#ifndef _WIN32

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int count, char **arguments)
{
#ifdef __GLIBC__
    /* Otherwise the heap is handed back after each module, and faulted in again for the next. */
    mallopt(M_TOP_PAD, 1 << 20);
#endif
    return run_command(count, arguments);
}

size_t core_count(void)
{
#ifdef __linux__
    cpu_set_t cores;
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 0 ? (size_t)count : 1;
}

typedef struct Job {
    ThreadWork *work;
    void *data;
} Job;

static void *start_thread(void *data)
{
    const Job *job = data;
    job->work(job->data);
    return NULL;
}

void run_on_threads(size_t count, ThreadWork *work, void *data)
{
    Job job = {work, data};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    size_t started = 0;
    pthread_t *threads = malloc(count * sizeof *threads);
    while (threads && started + 1 < count &&
           pthread_create(&threads[started], &attributes, start_thread, &job) == 0)
        started++;
    work(data);
    while (started)
        pthread_join(threads[--started], NULL);
    free(threads);
    pthread_attr_destroy(&attributes);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t change = PTHREAD_COND_INITIALIZER;

void lock_threads(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_threads(void)
{
    pthread_mutex_unlock(&lock);
}

void await_change(void)
{
    pthread_cond_wait(&change, &lock);
}

void announce_change(void)
{
    pthread_cond_broadcast(&change);
}

bool input_is_terminal(void)
{
    return isatty(STDIN_FILENO);
}

bool can_show_progress(void)
{
    return isatty(STDERR_FILENO);
}

#endif
