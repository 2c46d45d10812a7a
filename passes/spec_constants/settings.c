#include "passes/spec_constants/settings.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/evaluate/number.h"
#include "base/float_text.h"
#include "ir/type.h"

static const char separators[] = ", \t\r\n";

static bool is_hexadecimal(const char *text)
{
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Decimal or hexadecimal, with no sign. Returns where it ends, or NULL. A leading zero is refused:
 * to spirv-opt it means octal. */
static const char *read_unsigned(const char *text, uint64_t *number)
{
    if (!is_digit(text[0]) || (text[0] == '0' && is_digit(text[1])))
        return NULL;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, is_hexadecimal(text) ? 16 : 10);
    return errno ? NULL : end;
}

bool setting_next(const char **text, Setting *setting)
{
    uint64_t id = 0;
    *text += strspn(*text, separators);
    const char *colon = read_unsigned(*text, &id);
    if (!colon || *colon != ':' || id > UINT32_MAX || !strcspn(colon + 1, separators))
        return false;
    *setting = (Setting){(uint32_t)id, colon + 1, (uint32_t)strcspn(colon + 1, separators)};
    *text = setting->value + setting->length;
    return true;
}

bool settings_are_well_formed(const char *text)
{
    Setting setting;
    while (setting_next(&text, &setting)) {
    }
    return *text == '\0';
}

static bool spells(const Setting *setting, const char *word)
{
    return setting->length == strlen(word) && !memcmp(setting->value, word, setting->length);
}

static bool boolean_bits(const Setting *setting, uint64_t *bits)
{
    *bits = spells(setting, "true") || spells(setting, "1");
    return *bits || spells(setting, "false") || spells(setting, "0");
}

/* A host's variable may have the other signedness, so -1 and 4294967295 are the same 32 bits. */
static bool integer_bits(const Setting *setting, uint32_t width, uint64_t *bits)
{
    bool negative = setting->value[0] == '-';
    uint64_t size = 0;
    if (read_unsigned(setting->value + negative, &size) != setting->value + setting->length)
        return false;
    *bits = (negative ? -size : size) & low_bits(width);
    return size <= (negative ? sign_bit(width) : low_bits(width));
}

/* float_round refuses denormals, but a user may ask for one: a multiple of 2^-24 below 2^-14. */
static bool half_bits(double value, uint64_t *bits)
{
    if (!(fabs(value) < 0x1p-14))
        return float_round(value, 16, bits);
    *bits = (uint64_t)real_round_even(fabs(value) * 0x1p24) | (signbit(value) ? sign_bit(16) : 0);
    return true;
}

static bool infinity_bits(const Setting *setting, uint32_t width, uint64_t *bits)
{
    uint32_t fraction_width = width == 16 ? 10 : width == 32 ? 23 : 52;
    bool negative = spells(setting, "-inf");
    *bits = (negative ? low_bits(width) : low_bits(width - 1)) & ~low_bits(fraction_width);
    return negative || spells(setting, "inf") || spells(setting, "+inf");
}

/* Hexadecimal is a float's bits only if it has every digit of them, since 0x10 could mean 16. */
static bool hexadecimal_bits(const Setting *setting, uint32_t width, uint64_t *bits)
{
    return is_hexadecimal(setting->value) && setting->length == strlen("0x") + width / 4 &&
           read_unsigned(setting->value, bits) == setting->value + setting->length;
}

static bool float_bits(const Setting *setting, uint32_t width, uint64_t *bits)
{
    if (width != 16 && width != 32 && width != 64)
        return false;
    if (infinity_bits(setting, width, bits) || hexadecimal_bits(setting, width, bits))
        return true;
    double value = 0;
    float single = 0;
    if (!read_float(setting->value, setting->length, &value, &single))
        return false;

    /* Without an exponent, other hexadecimal could be meant as bits or as a number. */
    bool is_ambiguous = strcspn(setting->value, "xX") < setting->length &&
                        strcspn(setting->value, "pP") >= setting->length;
    if (is_ambiguous || !isfinite(value))
        return false;
    if (width == 16)
        return half_bits(value, bits);
    if (width == 64) {
        memcpy(bits, &value, sizeof value);
        return true;
    }
    uint32_t word = 0;
    memcpy(&word, &single, sizeof word);
    *bits = word;
    return isfinite(single);
}

static const char bits_prefix[] = "bits=";

/* A pattern for a type of any kind, as a host holds it: a narrow one may come sign-extended. */
static bool raw_bits(const Setting *setting, const Inst *type, uint64_t *bits)
{
    uint64_t given = 0;
    const char *digits = setting->value + strlen(bits_prefix);
    if (read_unsigned(digits, &given) != setting->value + setting->length)
        return false;
    if (type->opcode == SpvOpTypeBool) {
        *bits = given != 0;
        return true;
    }
    if (!type_is_scalar(type) || type_width(type) > 64)
        return false;
    *bits = given & low_bits(type_width(type));
    return *bits == given || (given | low_bits(type_width(type) - 1)) == UINT32_MAX;
}

bool setting_bits(const Setting *setting, const Inst *type, uint64_t *bits)
{
    if (strncmp(setting->value, bits_prefix, strlen(bits_prefix)) == 0)
        return raw_bits(setting, type, bits);
    if (type->opcode == SpvOpTypeBool)
        return boolean_bits(setting, bits);
    if (type->opcode == SpvOpTypeInt)
        return type_width(type) <= 64 && integer_bits(setting, type_width(type), bits);
    return type->opcode == SpvOpTypeFloat && !(type->contents & CONTAINS_ENCODED_FLOAT) &&
           float_bits(setting, type_width(type), bits);
}
