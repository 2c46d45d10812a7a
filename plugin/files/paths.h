/* Paths as text. They are UTF-8 on every system. On Windows either slash separates folders, and a
 * path may start with a drive or a network share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    PATH_CAPACITY = 4096 /* in bytes, with the closing zero */
};

#ifdef _WIN32
#define PATH_SEPARATORS "/\\"
#else
#define PATH_SEPARATORS "/"
#endif

bool is_separator(char c);

/* The length of a leading "/", "C:", "C:\" or "\\server\share\". A relative path has none. */
size_t root_length(const char *path);

/* What follows the last folder, or the root. */
const char *file_name(const char *path);

/* Whether the path has a root or climbs with "..", and so may lead out of the current folder. */
bool may_leave_folder(const char *path);

/* Gives a relative path one spelling: single forward slashes, and no "./". */
void tidy_path(char *path);

/* `extension` is in lower case, with its dot; the name's may be in any case. */
bool has_extension(const char *name, const char *extension);

bool is_module_name(const char *name); /* *.spv or *.spvasm */
