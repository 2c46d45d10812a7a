/* Files, for the commands and the layer. A function that returns false leaves the cause in errno.
 */
#pragma once

#include "plugin/files/system.h"

#include "plugin/files/lists.h"

/* Reused from one read to the next; start it at zero and free `data` at the end. */
typedef struct {
    char *data; /* a zero byte follows the contents */
    size_t size;
    size_t capacity;
} Bytes;

/* Refuses a file of more than 1 GiB. */
bool load_file(const char *path, Bytes *contents);
bool load_stream(int descriptor, Bytes *contents);

bool write_stream(int descriptor, const void *data, size_t size);

/* The file at `path` is replaced whole or not at all, unless it is read-only. A device or a pipe is
 * written in place, as is an open stream: "-", /dev/stdout or /dev/fd/N. */
bool replace_file(const char *path, const void *data, size_t size);

/* The same in steps: write to `descriptor`, then end with whether all went well. */
typedef struct {
    int descriptor;
    Target target;
    char temporary[PATH_CAPACITY]; /* "" when writing in place */
} Replacement;
bool begin_replacement(Replacement *replacement, const char *path);
bool end_replacement(Replacement *replacement, bool ok);

bool is_same_file(FileStatus a, FileStatus b);

/* Whether writing to one path would replace what the other names, which need not exist yet. */
bool is_same_place(const char *path, const char *other);

/* Makes the folders that lead to `path`. */
bool make_parent_folders(const char *path);

/* Calls `visit` for each .spv and .spvasm file under `folder`, in no set order, until it returns
 * false. A link to a file counts; a link to a folder is not followed, and the folder `skipped`,
 * which may be NULL, is not entered. `relative` is the part of `path` below `folder`.
 * A subfolder that cannot be read is visited like a file, so that it fails by name when read. */
typedef bool ModuleVisitor(void *context, const char *path, const char *relative);
bool list_modules(const char *folder, const char *skipped, ModuleVisitor *visit, void *context);
