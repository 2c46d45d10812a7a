#include "base/text_out.h"

#include <stdarg.h>
#include <string.h>

/* Adds `count` bytes and a closing zero, and returns where the bytes go; NULL if there is no room.
 */
static char *extend_text(TextOut *out, size_t count)
{
    if (!out->is_lost && count >= out->capacity - out->length) {
        out->capacity = array_size((uint64_t)out->length + count + 256, 2);
        char *grown = heap_allocate(&out->heap, out->capacity);
        if (grown && out->length)
            memcpy(grown, out->text, out->length);
        heap_free(&out->heap, out->text);
        out->text = grown;
        out->is_lost = !grown;
    }
    if (out->is_lost)
        return NULL;
    out->length += count;
    out->text[out->length] = '\0';
    return out->text + out->length - count;
}

void put_bytes(TextOut *out, const void *bytes, size_t count)
{
    if (out->stream) {
        fwrite(bytes, 1, count, out->stream);
        return;
    }
    char *room = extend_text(out, count);
    if (room)
        memcpy(room, bytes, count);
}

void put_text(TextOut *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

void put_char(TextOut *out, char c)
{
    put_bytes(out, &c, 1);
}

void put_format(TextOut *out, const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    if (out->stream) {
        vfprintf(out->stream, format, arguments);
    } else {
        int length = vsnprintf(NULL, 0, format, arguments);
        char *room = length > 0 ? extend_text(out, (size_t)length) : NULL;
        if (room)
            vsnprintf(room, (size_t)length + 1, format, again);
    }
    va_end(again);
    va_end(arguments);
}

char *take_text(TextOut *out)
{
    extend_text(out, 0);
    return out->text;
}
