/* Uses of the core that keep its contracts or, on request, break them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Two walks each mark an instruction. Returns whether the first still has its mark. */
bool overlap_two_walks(bool on_one_instruction);
void close_two_scopes(bool outer_first);

typedef struct TwoWrites {
    const char *graph_before, *graph_after; /* as printed */
    uint32_t insts_made;                    /* by the writes */
    bool outputs_agree;
} TwoWrites;

/* The texts last until the next call. */
TwoWrites write_twice(const uint32_t *words, size_t count);

/* In the C code, whose flags are not those of the tests' C++. */
bool assertions_are_on(void);

#ifdef __cplusplus
}
#endif
