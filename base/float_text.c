/* Standard C can neither change one thread's locale nor safely ask for it. So the locale's decimal
 * mark is learnt by printing a number, and is swapped for the point, or the point for it. */
#include "base/float_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_TEXT = 2047,
    MARK_SIZE = 16, /* it may be a character of several bytes */
};

static void find_decimal_mark(char mark[MARK_SIZE])
{
    char half[MARK_SIZE + 2];
    snprintf(half, sizeof half, "%.1f", 0.5);
    size_t length = strlen(half) - strlen("05");
    memcpy(mark, half + 1, length);
    mark[length] = '\0';
}

static void put_real(TextOut *out, double value, int digits)
{
    if (!isfinite(value)) { /* which C libraries spell in several ways */
        put_format(out, "%s%s", signbit(value) ? "-" : "", isnan(value) ? "nan" : "inf");
        return;
    }
    char text[32 + MARK_SIZE], mark[MARK_SIZE];
    snprintf(text, sizeof text, "%.*g", digits, value);
    find_decimal_mark(mark);
    const char *at = strstr(text, mark);
    if (at)
        put_format(out, "%.*s.%s", (int)(at - text), text, at + strlen(mark));
    else
        put_text(out, text);
}

void put_float(TextOut *out, float value)
{
    put_real(out, value, 9);
}

void put_double(TextOut *out, double value)
{
    put_real(out, value, 17);
}

bool read_float(const char *text, size_t length, double *value, float *single)
{
    char local[LONGEST_TEXT + MARK_SIZE];
    if (length == 0 || length > LONGEST_TEXT ||
        strspn(text, "0123456789abcdefABCDEFxXpP+-.") < length)
        return false;
    char mark[MARK_SIZE];
    find_decimal_mark(mark);
    memcpy(local, text, length);
    local[length] = '\0';
    char *point = strchr(local, '.');
    if (point) {
        size_t mark_length = strlen(mark);
        memmove(point + mark_length, point + 1, strlen(point));
        memcpy(point, mark, mark_length);
    }
    char *end = NULL;
    *single = strtof(local, NULL);
    *value = strtod(local, &end);
    return *end == '\0';
}
