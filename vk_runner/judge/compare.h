/* Compares two copies of a rig's memory. */
#pragma once

#include "vk_runner/judge/rig.h"

typedef struct {
    size_t offset, size; /* in the memory */
    OutputId output;
    char place[TEXT_SIZE / 2];
    char values[2][40];
} Difference;

/* A factor for the tolerance of floats. What is lenient still tells a wrong computation from one
 * that has only magnified its last bits. */
typedef enum {
    STRICT = 1,
    LENIENT = 512
} Strictness;

/* `poisoned` is the original's result under probe_poison, or NULL. It tells which stage outputs the
 * original never wrote; those may hold anything. */
bool find_difference(const Rig *rig, const uint8_t *expected, const uint8_t *actual,
                     const uint8_t *poisoned, Strictness strictness, Difference *difference);

typedef enum {
    MOVE_ANY,
    MOVE_SMALL /* within the lenient tolerance */
} Move;

/* Makes `actual` as expected in each output that has moved beyond the tolerance in `other`. */
void overlook_moved(const Rig *rig, const uint8_t *expected, const uint8_t *other, Move move,
                    uint8_t *actual);

bool scalars_agree(const Shape *scalar, uint64_t a, uint64_t b, Strictness strictness);

/* What a run left of what the shader computed. Every NaN agrees with every other, and swallows
 * whatever it is combined with, so NaNs alone prove nothing. */
typedef enum {
    TRACE_NONE,
    TRACE_NANS,
    TRACE_VALUES
} Trace;

Trace find_trace(const Rig *rig, const uint8_t *before, const uint8_t *after,
                 const uint8_t *poisoned);

/* Whether a captured value is a mark of the runner's rather than something the shader wrote. */
bool is_cleared(const Shape *scalar, uint64_t bits);
