// Fills random control flow with code: phis, values that outlive their construct, counted loops,
// calls, and accesses to locals, Private variables and two buffers that may alias.
#pragma once

#include <cstdint>
#include <string>

constexpr uint32_t RANDOM_BUFFER_WORDS = 8;

// Assembly for Vulkan 1.1. It reads nothing undefined, but may not end. A few are invalid.
std::string random_module(uint32_t seed);
