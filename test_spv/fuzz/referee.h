/* Khronos' validator, in a child process: some inputs crash it or take it for ever, and those are
 * not our findings. */
#pragma once

#include "plugin/library/input.h"

typedef enum Validity {
    VALIDITY_UNKNOWN,
    VALIDITY_VALID,
    VALIDITY_INVALID,
} Validity;

typedef struct Ruling {
    Validity validity;
    char objection[1024];
} Ruling;

/* By the rules of the oldest Vulkan that takes the module's version. It must have a header. */
Ruling ask_referee(Words module);
