#include "base/context.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>

void context_init(Context *context)
{
    context->heap = (Heap){0};
    context->arena = context->scratch = (Arena){.context = context};
    context->warnings = (TextList){0};
    context->unwind = NULL;
    context->failure = FAILURE_NONE;
    context->error[0] = '\0';
    context->error_word = 0;
    context->error_word_at = 0;
    context->error_input = NULL;
}

void context_destroy(Context *context)
{
    arena_destroy(&context->scratch);
    arena_destroy(&context->arena);
}

static Failure call_with_unwind(Context *context, void (*body)(void *), void *data)
{
    jmp_buf here;
    jmp_buf *outer = context->unwind;
    context->unwind = &here;
    if (setjmp(here) == 0) {
        body(data);
        context->failure = FAILURE_NONE;
    }
    context->unwind = outer;
    return context->failure;
}

/* Engines set their threads to flush denormals, round otherwise or trap. Folding and the parsing of
 * floats compute with the processor, so the outermost call gives them the default environment. */
Failure context_try(Context *context, void (*body)(void *), void *data)
{
    if (context->unwind)
        return call_with_unwind(context, body, data);
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    Failure failure = call_with_unwind(context, body, data);
    fesetenv(&callers);
    return failure;
}

static _Noreturn void unwind(Context *context, Failure failure, uint32_t word)
{
    context->failure = failure;
    context->error_word = word;
    longjmp(*context->unwind, 1);
}

void context_fail(Context *context, Failure failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error, sizeof context->error, format, arguments);
    va_end(arguments);
    unwind(context, failure, 0);
}

void context_fail_at(Context *context, Failure failure, uint32_t word, const char *format, ...)
{
    size_t length = (size_t)snprintf(context->error, sizeof context->error, "word %u", word);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error + length, sizeof context->error - length, format, arguments);
    va_end(arguments);
    context->error_word_at = 0;
    unwind(context, failure, word);
}

void context_insert_in_error(Context *context, size_t at, const char *text)
{
    char message[sizeof context->error];
    if (at <= strlen(context->error) && snprintf(message, sizeof message, "%.*s%s%s", (int)at,
                                                 context->error, text, context->error + at) >= 0)
        memcpy(context->error, message, strlen(message) + 1);
}

void context_fail_again(Context *context, const char *format, ...)
{
    char prefix[sizeof context->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    context_insert_in_error(context, 0, prefix);
    context->error_word_at += strlen(prefix);
    unwind(context, context->failure, context->error_word);
}

static char *format_text(Context *context, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = arena_alloc(&context->arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

void context_warn(Context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(context, format, arguments);
    va_end(arguments);
    VEC_PUSH(&context->arena, context->warnings, text);
}

char *context_format(Context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(context, format, arguments);
    va_end(arguments);
    return text;
}

typedef struct Adoption {
    Context *context;
    const char *text;
    char *copy;
} Adoption;

static void copy_text(void *data)
{
    Adoption *adoption = data;
    adoption->copy =
        arena_copy(&adoption->context->arena, adoption->text, strlen(adoption->text) + 1);
}

char *context_adopt(Context *context, const Heap *heap, char *text)
{
    Adoption adoption = {context, text, NULL};
    if (text)
        context_try(context, copy_text, &adoption);
    heap_free(heap, text);
    if (!adoption.copy)
        context_fail(context, FAILURE_MEMORY, "out of memory");
    return adoption.copy;
}

void *context_heap_copy(Context *context, const void *data, size_t size)
{
    if (size == 0)
        return NULL;
    void *copy = heap_allocate(&context->heap, size);
    if (!copy)
        context_fail(context, FAILURE_MEMORY, "out of memory");
    return memcpy(copy, data, size);
}
