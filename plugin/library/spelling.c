/* Flags that we do not have: spirv-opt's are refused by name, and misspelt ones get a suggestion.
 */
#include <ctype.h>

#include "plugin/library/options.h"

static const char *const unsupported_flags[] = {
    "--loop-fission",        "--loop-fusion",   "--loop-peeling",    "--loop-peeling-threshold",
    "--loop-unroll-partial", "--loop-unswitch", "--workaround-1209", NULL,
};

enum {
    LONGEST_FLAG = 63,
    FAR = LONGEST_FLAG,
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, without regard to case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b)
{
    size_t row[LONGEST_FLAG + 1];
    for (size_t i = 0; i <= a_length; i++)
        row[i] = i;
    for (; *b; b++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= a_length; i++) {
            size_t changed = diagonal + (tolower((unsigned char)a[i - 1]) != tolower(*b));
            diagonal = row[i];
            row[i] = least(changed, least(row[i], row[i - 1]) + 1);
        }
    }
    return row[a_length];
}

/* How far `flag` is from `name`, or FAR if it is no likely slip. Cutting a name short is one. */
static size_t slip(const char *flag, const char *name)
{
    flag += strspn(flag, "-");
    name += strspn(name, "-");
    size_t length = strcspn(flag, "=");
    if (length == 0 || length > LONGEST_FLAG)
        return FAR;
    bool is_cut_short = length >= 6 && strncmp(flag, name, length) == 0;
    size_t allowed = (length + 3) / 4, name_length = strlen(name);
    if (!is_cut_short && (length > name_length + allowed || name_length > length + allowed))
        return FAR;
    size_t distance = edit_distance(flag, length, name);
    bool is_near = distance <= allowed && distance < name_length;
    return is_near || is_cut_short ? distance : FAR;
}

bool flag_resembles(const char *flag, const char *name)
{
    return slip(flag, name) < FAR;
}

typedef struct Suggestion {
    const char *name;
    size_t distance;
} Suggestion;

static void consider(Suggestion *best, const char *flag, const char *name)
{
    size_t distance = slip(flag, name);
    if (distance < best->distance)
        *best = (Suggestion){name, distance};
}

void refuse_unknown_flag(Context *context, const char *flag)
{
    for (const char *const *name = unsupported_flags; *name; name++)
        if (flag_is(flag, *name))
            context_fail(context, FAILURE_REFUSED, "spirv-opt's %s is not supported", *name);

    Suggestion best = {NULL, FAR};
    for (uint32_t g = 0; g < pass_group_count; g++)
        for (uint32_t i = 0; i < pass_groups[g]->count; i++)
            consider(&best, flag, pass_groups[g]->passes[i].flag);
    for (uint32_t i = 0; i < option_flag_count; i++)
        consider(&best, flag, option_flags[i].flag);
    if (best.name)
        context_fail(context, FAILURE_REFUSED, "unknown flag '%s'; did you mean %s?", flag,
                     best.name);
    context_fail(context, FAILURE_UNKNOWN_FLAG, "unknown flag '%s'", flag);
}
