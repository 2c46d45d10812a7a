#include "analysis/evaluate/number.h"

#include <math.h>
#include <string.h>

enum {
    DOUBLE_FRACTION = 52,
    DOUBLE_BIAS = 1023,
};

static uint32_t fraction_width(uint32_t width)
{
    return width == 16 ? 10 : width == 32 ? 23 : DOUBLE_FRACTION;
}

static int64_t exponent_bias(uint32_t width)
{
    return width == 16 ? 15 : width == 32 ? 127 : DOUBLE_BIAS;
}

static int64_t exponent_field(uint64_t bits, uint32_t width)
{
    return (int64_t)((bits & ~sign_bit(width)) >> fraction_width(width));
}

static double double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint64_t double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

FloatClass float_class(uint64_t bits, uint32_t width)
{
    int64_t exponent = exponent_field(bits, width);
    bool has_fraction = bits & low_bits(fraction_width(width));
    if (exponent == 0)
        return has_fraction ? FLOAT_DENORMAL : FLOAT_ZERO;
    if (exponent > 2 * exponent_bias(width))
        return has_fraction ? FLOAT_NAN : FLOAT_INFINITE;
    return FLOAT_NORMAL;
}

double float_value(uint64_t bits, uint32_t width)
{
    if (width == 64)
        return double_from_bits(bits);
    if (width == 32 &&
        float_class(bits, width) != FLOAT_DENORMAL) { /* which a host may read as 0 */
        uint32_t word = (uint32_t)bits;
        float single;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    uint32_t fraction = fraction_width(width);
    uint64_t significand = bits & low_bits(fraction);
    int64_t exponent = exponent_field(bits, width), bias = exponent_bias(width);
    double size;
    if (exponent > 2 * bias)
        size = significand ? NAN : INFINITY;
    else if (exponent == 0)
        size = real_scale((double)significand, 1 - bias - fraction);
    else
        size =
            real_scale((double)(significand + low_bits(fraction) + 1), exponent - bias - fraction);
    return bits & sign_bit(width) ? -size : size;
}

bool float_round(double value, uint32_t width, uint64_t *bits)
{
    uint64_t sign = signbit(value) ? sign_bit(width) : 0, size = double_bits(fabs(value));
    if (size == 0) {
        *bits = sign;
        return true;
    }
    int64_t exponent = exponent_field(size, 64) - DOUBLE_BIAS + exponent_bias(width);
    if (exponent < 1 || exponent > 2 * exponent_bias(width))
        return false;

    uint32_t dropped = DOUBLE_FRACTION - fraction_width(width);
    size = ((uint64_t)exponent << DOUBLE_FRACTION) | (size & low_bits(DOUBLE_FRACTION));
    if (dropped) /* a carry out of the fraction raises the exponent, as it should */
        size = (size + low_bits(dropped - 1) + ((size >> dropped) & 1)) >> dropped;
    *bits = sign | size;
    return float_class(size, width) == FLOAT_NORMAL;
}

bool real_is_power_of_two(double x)
{
    return !(double_bits(x) & low_bits(DOUBLE_FRACTION));
}

double real_trunc(double x)
{
    return fabs(x) < 0x1p52 ? copysign((double)(int64_t)x, x) : x;
}

double real_floor(double x)
{
    double whole = real_trunc(x);
    return whole > x ? whole - 1 : whole;
}

double real_round_even(double x)
{
    return fabs(x) < 0x1p52 ? copysign((fabs(x) + 0x1p52) - 0x1p52, x) : x;
}

double real_scale(double x, int64_t exponent)
{
    if (exponent <= -DOUBLE_BIAS || exponent > DOUBLE_BIAS)
        return NAN;
    return x * double_from_bits((uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION);
}

double real_exp2(double x)
{
    if (!(fabs(x) < DOUBLE_BIAS - 1))
        return NAN;
    double whole = real_round_even(x), rest = (x - whole) * REAL_LN2, sum = 1;
    for (int n = 14; n > 0; n--)
        sum = 1 + sum * rest / n;
    return real_scale(sum, (int64_t)whole);
}

/* 1 + r/3 + r^2/5 + ..., for |r| < 0.05: atanh(x) / x at r = x^2, and atan(x) / x at r = -x^2. */
static double odd_series(double r)
{
    double sum = 0;
    for (int n = 25; n > 0; n -= 2)
        sum = 1.0 / n + sum * r;
    return sum;
}

double real_log2(double x)
{
    if (!(x >= 0x1p-1000 && x <= 0x1p1000))
        return NAN;
    int64_t exponent = exponent_field(double_bits(x * sqrt(2)), 64) - DOUBLE_BIAS;
    double near_one = real_scale(x, -exponent), ratio = (near_one - 1) / (near_one + 1);
    return (double)exponent + 2 * ratio * odd_series(ratio * ratio) / REAL_LN2;
}

/* sin(x + quarters * pi/2). NaN for a large x, where devices give widely different results. */
static double turned_sine(double x, uint64_t quarters)
{
    const double half_pi_high = 0x1.921fb544p0, half_pi_low = 0x1.0b4611a626331p-34;
    if (!(fabs(x) <= 1024))
        return NAN;
    double turns = real_round_even(x / (REAL_PI / 2));
    double rest = turns == 0 ? x : (x - turns * half_pi_high) - turns * half_pi_low;
    quarters += (uint64_t)(int64_t)turns;

    bool is_cosine = quarters & 1;
    double sum = 1;
    for (int n = is_cosine ? 18 : 19; n > 1; n -= 2)
        sum = 1 - sum * rest * rest / (n * (n - 1));
    double value = is_cosine ? sum : sum * rest;
    return quarters & 2 ? -value : value;
}

double real_sin(double x)
{
    return turned_sine(x, 0);
}

double real_cos(double x)
{
    return turned_sine(x, 1);
}

/* For 0 <= x <= 1. Halving the angle twice brings it into the series' range. */
static double small_atan(double x)
{
    for (int i = 0; i < 2; i++)
        x /= 1 + sqrt(1 + x * x);
    return 4 * x * odd_series(-x * x);
}

double real_atan2(double y, double x)
{
    /* At the origin there is no angle, and along the negative x axis there are two. */
    if (y == 0 && x <= 0)
        return NAN;
    double rise = fabs(y), run = fabs(x);
    double angle = rise <= run ? small_atan(rise / run) : REAL_PI / 2 - small_atan(run / rise);
    return copysign(x < 0 ? REAL_PI - angle : angle, y);
}
