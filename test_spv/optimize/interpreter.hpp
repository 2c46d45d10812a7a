// Runs a module of 32-bit integer code on the host. Unlike a driver it takes any valid control
// flow, survives an endless loop, and notices an OpUnreachable.
#pragma once

#include "test_spv/support/spirv.hpp"

enum class Ending {
    RETURNED,
    KILLED,
    UNREACHABLE,
    OUT_OF_STEPS,
};

struct Execution {
    Ending ending;
    Words buffer;
};

// Runs the first entry point. All storage buffers are `buffer`, tightly packed, so they all alias.
// Throws on an instruction that it does not know.
Execution interpret(const Words &module, const Words &buffer, uint32_t steps);
