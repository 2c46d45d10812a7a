#include "base/real_text.h"

#include <locale.h>
#include <stdlib.h>

RealText read_real(const char *text)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return (RealText){0};
    char *end = NULL;
    RealText real = {strtod_l(text, &end, plain), strtof_l(text, NULL, plain), NULL};
    real.end = end;
    freelocale(plain);
    return real;
}
