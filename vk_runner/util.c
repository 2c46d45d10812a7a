#include "vk_runner/util.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "spv_io/escape.h"

void text_append(char *text, size_t size, const char *format, ...)
{
    size_t length = strlen(text);
    FORMAT_ARGUMENTS(text + length, size - length, format);
}

void die(const char *format, ...)
{
    char text[2 * PATH_MAX];
    FORMAT_ARGUMENTS(text, sizeof text, format);
    fputs("spvkiln-run: error: ", stderr);
    write_on_one_line(stderr, text);
    fputc('\n', stderr);
    exit(2);
}
