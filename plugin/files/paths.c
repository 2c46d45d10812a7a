#include "plugin/files/paths.h"

#include <ctype.h>
#include <string.h>

bool is_separator(char c)
{
    return c && strchr(PATH_SEPARATORS, c);
}

/* Steps over one name and the separator after it. */
static const char *next_name(const char *path)
{
    path += strcspn(path, PATH_SEPARATORS);
    return path + (*path != '\0');
}

size_t root_length(const char *path)
{
    const char *rest = path;
#ifdef _WIN32
    /* In the long forms, \\?\C:\ is spelled like a share, and \\?\UNC\ stands before one. */
    if (strncmp(path, "\\\\?\\UNC\\", 8) == 0)
        rest = next_name(next_name(path + 8));
    else if (is_separator(path[0]) && is_separator(path[1]))
        rest = next_name(next_name(path + 2));
    else if (isalpha((unsigned char)path[0]) && path[1] == ':')
        rest = path + 2;
#endif
    return (size_t)(rest - path) + strspn(rest, PATH_SEPARATORS);
}

const char *file_name(const char *path)
{
    const char *name = path + root_length(path);
    while (strpbrk(name, PATH_SEPARATORS))
        name = next_name(name);
    return name;
}

bool may_leave_folder(const char *path)
{
    for (const char *name = path; *name; name = next_name(name))
        if (name[0] == '.' && name[1] == '.' && is_separator(name[2]))
            return true;
    return root_length(path) > 0;
}

void tidy_path(char *path)
{
    char *to = path;
    for (const char *from = path, *next; *from; from = next) {
        next = next_name(from);
        size_t length = strcspn(from, PATH_SEPARATORS);
        bool is_folder = from[length] != '\0';
        if (is_folder && (length == 0 || (length == 1 && *from == '.')))
            continue;
        to = (char *)memmove(to, from, length) + length;
        if (is_folder)
            *to++ = '/';
    }
    *to = '\0';
}

bool has_extension(const char *name, const char *extension)
{
    const char *at = strrchr(name, '.');
    for (; at && tolower((unsigned char)*at) == *extension; at++, extension++)
        if (!*at)
            return true;
    return false;
}

bool is_module_name(const char *name)
{
    return has_extension(name, ".spv") || has_extension(name, ".spvasm");
}
