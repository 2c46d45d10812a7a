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

/* Hexadecimal gives the bits, so 0xFFFFFFFF suits a signed type too. */
static bool integer_bits(const Setting *setting, const Inst *type, uint64_t *bits)
{
    bool negative = setting->value[0] == '-', is_signed = type_is_signed(type);
    const char *digits = setting->value + negative;
    uint64_t size = 0, most = low_bits(type_width(type));
    if (read_unsigned(digits, &size) != setting->value + setting->length)
        return false;
    if (negative)
        most = is_signed ? sign_bit(type_width(type)) : 0;
    else if (is_signed && !is_hexadecimal(digits))
        most /= 2;
    *bits = negative ? -size : size;
    return size <= most;
}

/* float_round refuses denormals, but a user may ask for one: a multiple of 2^-24 below 2^-14. */
static bool half_bits(double value, uint64_t *bits)
{
    if (!(fabs(value) < 0x1p-14))
        return float_round(value, 16, bits);
    *bits = (uint64_t)real_round_even(fabs(value) * 0x1p24) | (signbit(value) ? sign_bit(16) : 0);
    return true;
}

static bool float_bits(const Setting *setting, uint32_t width, uint64_t *bits)
{
    double value = 0;
    float single = 0;
    if (!read_float(setting->value, setting->length, &value, &single))
        return false;

    /* Without an exponent, 0x3F800000 is more likely meant as bits than as 1,065,353,216. */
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
    return width == 32 && isfinite(single);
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
        return type_width(type) <= 64 && integer_bits(setting, type, bits);
    return type->opcode == SpvOpTypeFloat && !(type->contents & CONTAINS_ENCODED_FLOAT) &&
           float_bits(setting, type_width(type), bits);
}
