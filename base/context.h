/* One run's memory and messages. A failure unwinds to context_try, so no caller checks for one. */
#pragma once

#include <setjmp.h>

#include "base/arena.h"

typedef enum Failure {
    FAILURE_NONE,
    FAILURE_INPUT,         /* the module is malformed */
    FAILURE_UNKNOWN_WORDS, /* the module may be fine, but we cannot tell its ids from its literals
                            */
    FAILURE_REFUSED,       /* a pass cannot do its job on this module */
    FAILURE_UNKNOWN_FLAG,  /* and the library has no flag that is spelled much like it */
    FAILURE_LIMIT,
    FAILURE_MEMORY,
} Failure;

struct Context {
    Heap heap;     /* malloc, unless it is set before anything is allocated */
    Arena arena;   /* lives as long as the context */
    Arena scratch; /* for temporary data: each pass, and each step of the optimizer, runs in a scope
                    */
    TextList warnings;
    jmp_buf *unwind;
    Failure failure;
    char error[1024];
    uint32_t error_word;         /* the offset in the input that the error is about, or 0 */
    size_t error_word_at;        /* where in `error` the text names that offset */
    const uint32_t *error_input; /* the words that the offset counts in, if that is known */
};

void context_init(Context *context);
void context_destroy(Context *context);

/* Calls body(data) in the default floating-point environment, and restores the caller's. After a
 * failure, context->error says why and the module must not be used. */
Failure context_try(Context *context, void (*body)(void *), void *data);

PRINTF_LIKE(3)
_Noreturn void context_fail(Context *context, Failure failure, const char *format, ...);
/* Fails with "word 52" and then the text. */
PRINTF_LIKE(4)
_Noreturn void context_fail_at(Context *context, Failure failure, uint32_t word, const char *format,
                               ...);
/* Passes on the failure that context_try caught, with this text in front of its message. */
PRINTF_LIKE(2) _Noreturn void context_fail_again(Context *context, const char *format, ...);
/* Puts text into the message of a failure. What no longer fits is cut from its end. */
void context_insert_in_error(Context *context, size_t at, const char *text);

PRINTF_LIKE(2) void context_warn(Context *context, const char *format, ...);
PRINTF_LIKE(2) char *context_format(Context *context, const char *format, ...);
/* Moves a text from `heap` to the arena, and frees it even if there is no room. NULL stands for
 * an allocation that failed. */
char *context_adopt(Context *context, const Heap *heap, char *text);
/* A copy that outlives the context, for the caller to free on its heap; NULL if `size` is 0. */
void *context_heap_copy(Context *context, const void *data, size_t size);
