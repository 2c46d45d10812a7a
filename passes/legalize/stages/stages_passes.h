/* The passes that do in a shader what its pipeline or device does not. Each file says what its pass
 * does. */
#pragma once

#include "passes/pass.h"

void flip_y(const PassRun *run);
void lower_demote(const PassRun *run);

typedef struct DepthRange {
    float min, max;
} DepthRange;

void clamp_frag_depth(const PassRun *run);
/* Reads "MIN,MAX", or NULL for the default. False unless both are finite, and in that order. */
bool parse_depth_range(const char *argument, DepthRange *range);
