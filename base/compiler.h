/* All that the library asks of a compiler beyond standard C. Each item has a form for GCC and
 * Clang, and a plain one for MSVC and the rest. C++ may include this. */
#pragma once

#include <float.h>
#include <stdint.h>

/* Folding computes with the host's floats, and must get the same bits on every host. So each
 * operation is rounded as the source spells it: none is fused, reordered or held in 80 bits. */
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || __FINITE_MATH_ONLY__ + 0
#error "compile spvkiln without -ffast-math, -ffinite-math-only or /fp:fast"
#endif
#if FLT_EVAL_METHOD == 2
#error "compile spvkiln with -msse2 -mfpmath=sse"
#endif
#if defined(__cplusplus)
#elif defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#elif defined(__GNUC__) && !defined(__STRICT_ANSI__) /* with -std=c17, it is off already */
#pragma GCC optimize("fp-contract=off")
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "spvkiln reads SPIR-V's strings in place, which takes a little-endian host"
#endif

/* PRINTF_LIKE(2) before a function: its second parameter is a format, and the rest fill it in. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index)
#endif

/* Before what a shared module offers to the program that loads it. */
#if defined(_WIN32)
#define EXPORTED __declspec(dllexport)
#elif defined(__GNUC__)
#define EXPORTED __attribute__((visibility("default")))
#else
#define EXPORTED
#endif

/* Hints. UNROLLED stands before a loop that has a few iterations, known when it is compiled. */
#if defined(__GNUC__)
#define UNROLLED _Pragma("GCC unroll 16")
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define UNROLLED
#define PREFETCH(address) ((void)(address))
#endif

/* Under AddressSanitizer, an arena marks which of its bytes may be touched. */
#if defined(__SANITIZE_ADDRESS__)
#define ADDRESSES_ARE_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESSES_ARE_SANITIZED
#endif
#endif
#ifdef ADDRESSES_ARE_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
#endif

/* The builtin would be a call into GCC's runtime, which on Windows is one more DLL. */
static inline uint32_t count_set_bits(uint64_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* The position of the highest set bit plus one; 0 for 0. */
static inline uint32_t bit_length(uint64_t bits)
{
#if defined(__GNUC__)
    return bits ? 64 - (uint32_t)__builtin_clzll(bits) : 0;
#else
    uint32_t length = 0;
    for (; bits; bits >>= 1)
        length++;
    return length;
#endif
}

/* Its position; 64 for 0. */
static inline uint32_t lowest_set_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return bits ? (uint32_t)__builtin_ctzll(bits) : 64;
#else
    return count_set_bits(~bits & (bits - 1));
#endif
}
