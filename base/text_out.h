/* Text that is written piece by piece, to a growing block of memory or to a stream. Writing never
 * unwinds: a lack of memory shows at the end. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/compiler.h"
#include "base/heap.h"

/* Start one as `{.heap = heap}` or `{.stream = stream}`; all zeros collects text with malloc. */
typedef struct TextOut {
    Heap heap;
    FILE *stream;
    char *text;
    size_t length, capacity;
    bool is_lost;
} TextOut;

void put_bytes(TextOut *out, const void *bytes, size_t count);
void put_text(TextOut *out, const char *text);
void put_char(TextOut *out, char c);
PRINTF_LIKE(2) void put_format(TextOut *out, const char *format, ...);

/* The collected text, for the caller to free on that heap; NULL if memory ran out. */
char *take_text(TextOut *out);
