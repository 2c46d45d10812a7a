/* IEEE 754 floats of any width, held as their bits, and elementary functions that
 * give the same result on every host: they use only +, -, *, / and sqrt on doubles. */
#pragma once

#include "base/bits.h"

typedef enum FloatClass {
    FLOAT_ZERO,
    FLOAT_NORMAL,
    FLOAT_DENORMAL,
    FLOAT_INFINITE,
    FLOAT_NAN
} FloatClass;

/* Widths are 16, 32 and 64. */
FloatClass float_class(uint64_t bits, uint32_t width);
double float_value(uint64_t bits, uint32_t width);
/* Rounds to nearest even. Fails unless `value` is zero or becomes a normal number: devices differ
 * on denormals, and need not make infinities or NaNs. */
bool float_round(double value, uint32_t width, uint64_t *bits);

bool real_is_power_of_two(double x); /* or the negative of one; x is normal */

#define REAL_PI 3.14159265358979323846
#define REAL_LN2 0.69314718055994530942

/* These take finite numbers and give NaN outside their domain. They are good to about 1e-15. */
double real_trunc(double x);
double real_floor(double x);
double real_round_even(double x);
double real_scale(double x, int64_t exponent); /* x * 2^exponent */
double real_exp2(double x);
double real_log2(double x);
double real_sin(double x);
double real_cos(double x);
double real_atan2(double y, double x);
