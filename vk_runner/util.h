/* Small helpers that the runner's parts share. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "base/bits.h"
#include "base/context.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* In a function whose last parameters are `format, ...`: prints them to text[size]. */
#define FORMAT_ARGUMENTS(text, size, format) \
    do { \
        va_list arguments; \
        va_start(arguments, format); \
        vsnprintf(text, size, format, arguments); \
        va_end(arguments); \
    } while (0)

/* Adds to the string in text[size], as far as it fits. */
PRINTF_LIKE(3) void text_append(char *text, size_t size, const char *format, ...);

/* For what no module caused, such as a failed fork: prints the message and exits with 2. */
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);
