/* Floats as text, always with a decimal point. The C library follows the locale, and the program
 * that hosts us may have set one with a decimal comma. */
#pragma once

#include "base/text_out.h"

/* With enough digits to tell it from every other float. */
void put_float(TextOut *out, float value);
void put_double(TextOut *out, double value);

/* Reads all `length` bytes as a decimal or hexadecimal float, or returns false. They may be up to
 * 2,047, which is twice what the longest double takes to spell exactly. `*single` is
 * rounded from the text, since rounding the double again can give another float. */
bool read_float(const char *text, size_t length, double *value, float *single);
