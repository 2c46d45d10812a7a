/* What the command asks of a system, besides files: its start, threads and a terminal.
 * system_posix.c answers on Linux and macOS, and system_windows.c on Windows. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    THREAD_STACK_SIZE =
        8 << 20 /* as Linux gives; SPIRV-Tools needs more than the others' default */
};

/* The command itself. The system's entry point calls it with the arguments in UTF-8. */
int run_command(int count, char **arguments);

size_t core_count(void);

/* Calls `work` on `count` threads at once, this one among them, and waits for all. Threads that
 * cannot be had are done without. */
typedef void ThreadWork(void *data);
void run_on_threads(size_t count, ThreadWork *work, void *data);

/* Those threads share one lock. Its holder may give it up until another announces a change. */
void lock_threads(void);
void unlock_threads(void);
void await_change(void);
void announce_change(void);

bool input_is_terminal(void);

/* Whether standard error is a terminal that can erase a line. */
bool can_show_progress(void);
