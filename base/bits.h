/* Integers of 1 to 64 bits, held in the low bits of a word. C++ may include this. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

static inline uint64_t low_bits(uint32_t count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static inline uint64_t sign_bit(uint32_t width)
{
    return low_bits(width) ^ (low_bits(width) >> 1);
}

static inline int64_t as_signed(uint64_t bits, uint32_t width)
{
    return bits & sign_bit(width) ? -(int64_t)(~bits & low_bits(width)) - 1 : (int64_t)bits;
}

static inline uint32_t swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

static inline bool is_power_of_two(uint64_t bits)
{
    return bits && !(bits & (bits - 1));
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}
