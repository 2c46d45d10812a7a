/* The libFuzzer target for the reader, the verifier, the passes and the writer. An input is a plain
 * module whose generator word is the seed of its flags.
 *
 * With SPVKILN_FUZZ_FINDINGS=FOLDER, a broken property does not end the run: the smallest input of
 * each kind is kept there, beside a note of its flags and the fault. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/map.h"
#include "plugin/files/files.h"
#include "plugin/library/input.h"
#include "test_spv/fuzz/detours.h"
#include "test_spv/fuzz/mutator.h"
#include "test_spv/fuzz/programs/libfuzzer.h"
#include "test_spv/fuzz/properties.h"

/* Faults are of one kind if their first words agree, ids and quoted names apart. */
static uint32_t kind_of(const char *fault)
{
    uint64_t hash = 0;
    bool skipping = false;
    for (int letters = 0; *fault && *fault != '\n' && letters < 90; fault++) {
        skipping = *fault == '\'' || *fault == '%' || (skipping && *fault != ' ');
        if (!skipping && isalpha((unsigned char)*fault)) {
            hash = hash_mix(hash, (unsigned char)*fault);
            letters++;
        }
    }
    return hash_finish(hash);
}

static void keep_finding(const char *folder, const uint8_t *data, size_t size, const char *note,
                         uint32_t kind)
{
    char path[PATH_CAPACITY];
    struct stat earlier;
    snprintf(path, sizeof path, "%s/%08x.spv", folder, kind);
    if (stat(path, &earlier) == 0 && (size_t)earlier.st_size <= size)
        return;
    bool kept = replace_file(path, data, size);
    snprintf(path, sizeof path, "%s/%08x.txt", folder, kind);
    if (!kept || !replace_file(path, note, strlen(note)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint32_t *words = (const uint32_t *)data; /* libFuzzer allocates each input anew */
    size_t count = size / sizeof *words;
    const char *flags = flags_for_seed(count > HEADER_GENERATOR ? words[HEADER_GENERATOR] : 0);
    if (getenv("SPVKILN_FUZZ_SHOW"))
        fprintf(stderr, "flags: %s\n", flags);
    const char *fault = find_fault(words, count, flags);
    if (!fault)
        return 0;
    char note[4096];
    snprintf(note, sizeof note, "flags: %s\n%s\n", flags, fault);
    const char *folder = getenv("SPVKILN_FUZZ_FINDINGS");
    if (!folder) {
        fputs(note, stderr);
        abort();
    }
    keep_finding(folder, data, size, note, kind_of(fault));
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    uint64_t random = seed;
    uint32_t *words = (uint32_t *)data;
    size_t count = size / sizeof *words;
    if (count <= HEADER_WORDS || size > capacity || random_below(&random, 32) == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    if (random_below(&random, 3) == 0)
        words[HEADER_GENERATOR] = random_below(&random, 16) ? random_below(&random, UINT32_MAX) : 0;
    if (random_below(&random, 8) == 0)
        return size;
    size_t room = capacity / sizeof *words;
    count = random_below(&random, 6) == 0
                ? add_detours(words, count, room, 1 + random_below(&random, 4), &random)
                : mutate_module(words, count, room, &random);
    return count * sizeof *words;
}
