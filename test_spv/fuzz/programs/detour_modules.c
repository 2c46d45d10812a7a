/* detour-modules SEED FROM TO
 *
 * Writes a copy of each module under the folder FROM to the folder TO, with as many detours as
 * leave it valid. `spvkiln-run check` can then judge a pipeline on shapes that no front end made.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin/files/files.h"
#include "test_spv/fuzz/detours.h"
#include "test_spv/fuzz/referee.h"

enum {
    TRIES = 12,
    DETOURS_PER_TRY = 3,
    ROOM = 1 << 16, /* in words */
};

typedef struct Job {
    const char *folder;
    uint64_t seed;
    size_t written;
} Job;

static Words with_detours(const Bytes *input, uint64_t random)
{
    size_t count = input->size / sizeof(uint32_t);
    size_t capacity = count + ROOM;
    Words kept = {malloc(capacity * sizeof(uint32_t)), count};
    Words tried = {malloc(capacity * sizeof(uint32_t)), 0};
    if (!kept.items || !tried.items)
        abort();
    memcpy(kept.items, input->data, count * sizeof(uint32_t));
    for (int i = 0; i < TRIES; i++) {
        memcpy(tried.items, kept.items, kept.count * sizeof(uint32_t));
        tried.count = add_detours(tried.items, kept.count, capacity, DETOURS_PER_TRY, &random);
        if (ask_referee(tried).validity == VALIDITY_VALID) {
            Words former = kept;
            kept = tried;
            tried = former;
        }
    }
    free(tried.items);
    return kept;
}

static bool copy_module(void *data, const char *path, const char *relative)
{
    Job *job = data;
    char target[PATH_CAPACITY];
    snprintf(target, sizeof target, "%s/%s", job->folder, relative);
    Bytes input = {0};
    bool ok = load_file(path, &input);
    if (ok) {
        Words output = with_detours(&input, job->seed << 32 | input.size);
        size_t size = output.count * sizeof(uint32_t);
        if (size > input.size) {
            ok = make_parent_folders(target) && replace_file(target, output.items, size);
            job->written++;
        }
        free(output.items);
    }
    if (!ok)
        perror(relative);
    free(input.data);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: detour-modules SEED FROM TO\n", stderr);
        return 2;
    }
    Job job = {argv[3], strtoul(argv[1], NULL, 10), 0};
    bool ok = list_modules(argv[2], argv[3], copy_module, &job);
    printf("%zu modules written\n", job.written);
    return ok && job.written ? 0 : 1;
}
