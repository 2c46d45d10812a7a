/* Hashes are compared as text, so that the first digits of one stand for all that start so. */
#include "plugin/layer/hashes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

/* FNV-1a. */
Hash hash_of(const void *bytes, size_t size)
{
    uint64_t value = 0xCBF29CE484222325;
    for (size_t i = 0; i < size; i++)
        value = (value ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3;
    Hash hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64, value);
    return hash;
}

/* Reads 1 to 16 digits and steps over them. `padding` stands for the digits that are left out. */
static bool read_prefix(const char **at, char padding, Hash *hash)
{
    size_t length = strspn(*at, "0123456789abcdefABCDEF");
    *hash = (Hash){0};
    if (length == 0 || length >= sizeof hash->text)
        return false;
    memset(hash->text, padding, sizeof hash->text - 1);
    for (size_t i = 0; i < length; i++)
        hash->text[i] = (char)tolower((unsigned char)(*at)[i]);
    *at += length;
    return true;
}

static bool read_range(const char *item, const char *end, HashRange *range)
{
    const char *at = item;
    if (!read_prefix(&at, '0', &range->first))
        return false;
    at = *at == '-' ? at + 1 : item;
    return read_prefix(&at, 'f', &range->last) && at == end &&
           strcmp(range->first.text, range->last.text) <= 0;
}

HashSet parse_hash_set(Context *context, const char *text)
{
    static const char separators[] = ", \t\r\n";
    HashSet set = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        HashRange range;
        if (!read_range(text, text + length, &range))
            context_fail(context, FAILURE_INPUT,
                         "'%.*s' is not a hash, its first digits, or a rising range such as 40-7f",
                         (int)length, text);
        VEC_PUSH(&context->arena, set, range);
        text += length;
    }
    if (set.count == 0)
        context_fail(context, FAILURE_INPUT, "it names no hash");
    return set;
}

bool hash_set_has(const HashSet *set, Hash hash)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (strcmp(set->items[i].first.text, hash.text) <= 0 &&
            strcmp(hash.text, set->items[i].last.text) <= 0)
            return true;
    return false;
}
