/* Writes files whole or not at all: to a temporary file, which then takes the old one's name. */
#include <stdio.h>
#include <string.h>

#include "plugin/files/failure.h"
#include "plugin/files/files.h"

bool write_stream(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ptrdiff_t put = write_some(descriptor, (const char *)data + done, size - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static int folder_length(const char *path)
{
    return (int)(file_name(path) - path);
}

/* Beside the target, since a rename does not cross file systems. The replacement's address keeps
 * apart the names that threads use at one time. */
static int create_temporary(Replacement *replacement)
{
    const Target *target = &replacement->target;
    for (uintptr_t serial = (uintptr_t)replacement;; serial++) {
        if (snprintf(replacement->temporary, PATH_CAPACITY, "%.*s.spvkiln-%u-%u.tmp",
                     folder_length(target->path), target->path, process_number(),
                     (unsigned)serial) >= PATH_CAPACITY) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = create_file(replacement->temporary, &target->old);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static FileStatus status_of_folder(const Target *target)
{
    char folder[PATH_CAPACITY + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(target->path), target->path);
    return status_of(folder);
}

bool is_same_place(const char *path, const char *other)
{
    Target a, b;
    if (!find_target(path, &a) || !find_target(other, &b))
        return false;
    if (a.stream >= 0 || b.stream >= 0)
        return a.stream == b.stream;
    /* Files that exist settle it whatever their spelling, unless they are hard links to one. */
    bool is_one_file = is_same_file(a.old, b.old);
    if (a.old.kind == KIND_REGULAR && b.old.kind == KIND_REGULAR &&
        (!is_one_file || a.old.has_one_name))
        return is_one_file;
    return compare_names(file_name(a.path), file_name(b.path)) == 0 &&
           is_same_file(status_of_folder(&a), status_of_folder(&b));
}

bool begin_replacement(Replacement *replacement, const char *path)
{
    const Target *target = &replacement->target;
    if (!find_target(path, &replacement->target))
        return false;
    replacement->temporary[0] = '\0';
    if (target->stream >= 0) {
        replacement->descriptor = duplicate_descriptor(target->stream);
    } else if (target->old.kind != KIND_NONE && target->old.kind != KIND_REGULAR) {
        replacement->descriptor = open_device_to_write(path);
    } else {
        /* A rename would ask only the folder's leave. */
        if (target->old.kind == KIND_REGULAR && !may_write(path))
            return false;
        replacement->descriptor = create_temporary(replacement);
    }
    return replacement->descriptor >= 0;
}

bool end_replacement(Replacement *replacement, bool ok)
{
    ok = close_after(replacement->descriptor, ok);
    if (!replacement->temporary[0])
        return ok;
    if (ok && move_over(replacement->temporary, replacement->target.path))
        return true;
    int cause = errno;
    remove_file(replacement->temporary);
    return fail_with(cause);
}

bool replace_file(const char *path, const void *data, size_t size)
{
    Replacement file;
    return begin_replacement(&file, path) &&
           end_replacement(&file, write_stream(file.descriptor, data, size));
}

bool make_parent_folders(const char *path)
{
    char folder[PATH_CAPACITY];
    if (snprintf(folder, sizeof folder, "%s", path) >= PATH_CAPACITY)
        return fail_with(ENAMETOOLONG);
    for (char *at = folder + root_length(folder); (at = strpbrk(at, PATH_SEPARATORS)); at++) {
        char separator = *at;
        *at = '\0';
        /* Windows denies the making of a drive's root, as in "../../a", though it is there. */
        if (!make_folder(folder) && errno != EEXIST) {
            int cause = errno;
            if (status_of(folder).kind != KIND_FOLDER)
                return fail_with(cause);
        }
        *at = separator;
    }
    return true;
}
