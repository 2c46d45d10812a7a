#include "spv_io/escape.h"

void put_on_one_line(TextOut *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7F)
            put_format(out, "\\x%02x", *at);
        else
            put_bytes(out, at, 1);
    }
}

void write_on_one_line(FILE *stream, const char *text)
{
    put_on_one_line(&(TextOut){.stream = stream}, text);
}
