/* Runs a Program (program.hpp) on the constant evaluator. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Interpretation {
    uint32_t invocations;
    const uint64_t *inputs;
    uint64_t *outputs;
    bool *known; /* for each output: whether the evaluator gave it a value */
} Interpretation;

/* False if the module cannot be read. */
bool interpret(const uint32_t *words, size_t word_count, const Interpretation *run);
