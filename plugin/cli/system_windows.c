/* The command's start, threads and console on Windows. */
#include "plugin/cli/system.h"

#ifdef _WIN32

#include <process.h>
#include <stdio.h>
#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#ifdef __MINGW32__
/* Windows' shells leave *.spv to the program. MSVC is asked for the same by a link option. */
int _dowildcard = -1;
#endif

static char *utf8_copy(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

int wmain(int count, wchar_t **wide_arguments);

/* A plain main would get the arguments in the user's code page, which lacks most letters. Like any
 * program's, the copies last until the process ends. */
int wmain(int count, wchar_t **wide_arguments)
{
    char **arguments = calloc((size_t)count + 1, sizeof *arguments);
    int copied = 0;
    while (arguments && copied < count && (arguments[copied] = utf8_copy(wide_arguments[copied])))
        copied++;
    if (copied < count) {
        fputs("spvkiln: error: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    /* The console belongs to the shell as well, so it gets its code page back. */
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    int status = run_command(count, arguments);
    fflush(stderr);
    SetConsoleOutputCP(code_page);
    return status;
}

size_t core_count(void)
{
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count ? count : 1;
}

typedef struct Job {
    ThreadWork *work;
    void *data;
} Job;

static unsigned __stdcall start_thread(void *data)
{
    const Job *job = data;
    job->work(job->data);
    return 0;
}

void run_on_threads(size_t count, ThreadWork *work, void *data)
{
    Job job = {work, data};
    size_t started = 0;
    uintptr_t *threads = malloc(count * sizeof *threads);
    while (threads && started + 1 < count &&
           (threads[started] = _beginthreadex(NULL, THREAD_STACK_SIZE, start_thread, &job,
                                              STACK_SIZE_PARAM_IS_A_RESERVATION, NULL)))
        started++;
    work(data);
    while (started) {
        HANDLE thread = (HANDLE)threads[--started];
        WaitForSingleObject(thread, INFINITE);
        CloseHandle(thread);
    }
    free(threads);
}

static SRWLOCK lock = SRWLOCK_INIT;
static CONDITION_VARIABLE change = CONDITION_VARIABLE_INIT;

void lock_threads(void)
{
    AcquireSRWLockExclusive(&lock);
}

void unlock_threads(void)
{
    ReleaseSRWLockExclusive(&lock);
}

void await_change(void)
{
    SleepConditionVariableSRW(&change, &lock, INFINITE, 0);
}

void announce_change(void)
{
    WakeAllConditionVariable(&change);
}

/* _isatty would take NUL for a terminal too. */
bool input_is_terminal(void)
{
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode);
}

bool can_show_progress(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

#endif
