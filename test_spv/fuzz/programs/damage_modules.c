/* damage-modules COUNT FOLDER FLAGS...
 *
 * Runs COUNT copies of the folder's modules, each with one word damaged or cut short, through the
 * lines of FLAGS in turn. Each must end in success or a clear error within 2 s of CPU time and
 * 1 GiB. A child process does the work, so one that dies is counted and its input saved. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "plugin/files/files.h"
#include "plugin/library/input.h"
#include "test_spv/fuzz/mutator.h"
#include "test_spv/fuzz/properties.h"

/* Shared with the child. */
typedef struct Progress {
    size_t next;
    double slowest;
} Progress;

typedef struct Campaign {
    Context context;
    TextList paths;
    char **flags;
    size_t flag_count, count;
    Progress *progress;
} Campaign;

static bool add_path(void *data, const char *path, const char *relative)
{
    Campaign *c = data;
    (void)relative;
    VEC_PUSH(&c->context.arena, c->paths, context_format(&c->context, "%s", path));
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *path_of(const Campaign *c, size_t number)
{
    return c->paths.items[number % c->paths.count];
}

static const char *flags_of(const Campaign *c, size_t number)
{
    return c->flags[number / c->paths.count % c->flag_count];
}

static void make_input(const Campaign *c, size_t number, Bytes *input)
{
    uint64_t random = number;
    if (!load_file(path_of(c, number), input) || input->size < sizeof(uint32_t)) {
        fprintf(stderr, "%s: cannot read it\n", path_of(c, number));
        exit(2);
    }
    input->size = damage_module((uint32_t *)input->data, input->size / sizeof(uint32_t), &random) *
                  sizeof(uint32_t);
}

static int work(const Campaign *c)
{
    const rlim_t gibibyte = (rlim_t)1 << 30;
    setrlimit(RLIMIT_DATA, &(struct rlimit){gibibyte, gibibyte});
    Bytes input = {0};
    for (Progress *p = c->progress; p->next < c->count; p->next++) {
        make_input(c, p->next, &input);
        clock_t start = clock();
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = 2}, NULL);
        const char *fault = find_unclear_outcome(input.data, input.size, flags_of(c, p->next));
        if (fault) {
            fprintf(stderr, "%s\n", fault);
            return 1;
        }
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        if (seconds > p->slowest)
            p->slowest = seconds;
    }
    return 0;
}

static void save_failure(const Campaign *c, size_t number, int status)
{
    Bytes input = {0};
    char name[64];
    make_input(c, number, &input);
    snprintf(name, sizeof name, "damaged-%zu.spv", number);
    printf("%s: %s under '%s', from %s\n", replace_file(name, input.data, input.size) ? name : "?",
           WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no clear outcome",
           flags_of(c, number), path_of(c, number));
    fflush(stdout);
    free(input.data);
}

static size_t count_failures(const Campaign *c)
{
    size_t failures = 0;
    for (; c->progress->next < c->count; c->progress->next++) {
        pid_t child = fork();
        if (child == 0)
            _exit(work(c));
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0 ||
            (WIFEXITED(status) && WEXITSTATUS(status) == 2))
            exit(2);
        if (status != 0) {
            save_failure(c, c->progress->next, status);
            failures++;
        }
    }
    return failures;
}

int main(int argc, char **argv)
{
    static Campaign c;
    context_init(&c.context);
    if (argc < 4 || !list_modules(argv[2], NULL, add_path, &c) || !c.paths.count) {
        fputs("usage: damage-modules COUNT FOLDER FLAGS...\n", stderr);
        return 2;
    }
    qsort((void *)c.paths.items, c.paths.count, sizeof *c.paths.items, compare_paths);
    c.count = strtoul(argv[1], NULL, 10);
    c.flags = argv + 3;
    c.flag_count = (size_t)argc - 3;
    c.progress =
        mmap(NULL, sizeof *c.progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (c.progress == MAP_FAILED)
        return 2;
    size_t failures = count_failures(&c);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%zu damaged copies of %u modules: %zu failed; slowest %.3f s, peak memory %ld MiB\n",
           c.count, c.paths.count, failures, c.progress->slowest, usage.ru_maxrss / 1024);
    return failures ? 1 : 0;
}
