#include "base/context.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>

void context_init(Context *context)
{
    context->arena = context->scratch = (Arena){.context = context};
    context->warnings = (TextList){0};
    context->unwind = NULL;
    context->failure = FAILURE_NONE;
    context->error[0] = '\0';
    context->error_input = NULL;
}

void context_destroy(Context *context)
{
    arena_destroy(&context->scratch);
    arena_destroy(&context->arena);
}

static Failure call_with_unwind(Context *context, void (*body)(void *), void *data)
{
    jmp_buf unwind;
    jmp_buf *outer = context->unwind;
    context->unwind = &unwind;
    if (setjmp(unwind) == 0) {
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

void context_fail(Context *context, Failure failure, const char *format, ...)
{
    char message[sizeof context->error]; /* an argument may be the previous error */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->error, message, strlen(message) + 1);
    context->failure = failure;
    longjmp(*context->unwind, 1);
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
