#include "spv_io/escape.h"

#include <errno.h>
#include <stdlib.h>

void write_on_one_line(FILE *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7F)
            fprintf(out, "\\x%02x", *at);
        else
            fputc(*at, out);
    }
}

/* Such a stream that cannot grow drops text with no sign but errno. */
FILE *begin_text(char **text, size_t *size)
{
    errno = 0;
    return open_memstream(text, size);
}

bool finish_text(FILE *out, char **text)
{
    bool is_whole = errno != ENOMEM;
    if (fclose(out) != 0 || !is_whole) {
        free(*text);
        *text = NULL;
    }
    return *text != NULL;
}
