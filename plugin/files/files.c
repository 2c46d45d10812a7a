/* Finds and reads files, with few system calls: in a batch they cost as much as optimizing. */
#include "plugin/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugin/files/failure.h"

enum {
    FIRST_CAPACITY = 1 << 16,
    LARGEST_FILE = 1 << 30,
};

static bool make_room(Bytes *bytes)
{
    if (bytes->size + 1 < bytes->capacity)
        return true;
    if (bytes->size > LARGEST_FILE)
        return fail_with(EFBIG);
    size_t capacity = bytes->capacity ? 2 * bytes->size : FIRST_CAPACITY;
    if (capacity > LARGEST_FILE)
        capacity = LARGEST_FILE + 2;
    char *data = realloc(bytes->data, capacity);
    if (!data)
        return false;
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

bool load_stream(int descriptor, Bytes *contents)
{
    contents->size = 0;
    while (make_room(contents)) {
        char *end = contents->data + contents->size;
        ssize_t got = read(descriptor, end, contents->capacity - contents->size - 1);
        if (got == 0) {
            *end = '\0';
            return true;
        }
        if (got > 0)
            contents->size += (size_t)got;
        else if (errno != EINTR)
            break;
    }
    return false;
}

bool load_file(const char *path, Bytes *contents)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && close_after(descriptor, load_stream(descriptor, contents));
}

bool is_module_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension &&
           (strcasecmp(extension, ".spv") == 0 || strcasecmp(extension, ".spvasm") == 0);
}

static bool is_same_folder(const char *path, const struct stat *folder)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == folder->st_dev &&
           other.st_ino == folder->st_ino;
}

/* Reading a pipe or a device could wait for ever. A dangling link is left to fail by name. */
static bool is_special_file(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode);
}

bool list_modules(const char *folder, const char *skipped, ModuleVisitor *visit, void *context)
{
    struct stat avoided;
    bool avoids = skipped && stat(skipped, &avoided) == 0;
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    if (!walk)
        return false;
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        bool is_unreadable =
            entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS;
        if (entry->fts_level == FTS_ROOTLEVEL) {
            ok = !is_unreadable || fail_with(entry->fts_errno);
        } else if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP) {
            if (entry->fts_info == FTS_D && avoids && is_same_folder(entry->fts_path, &avoided))
                fts_set(walk, entry, FTS_SKIP);
        } else if (is_unreadable ||
                   (is_module_name(entry->fts_name) && !is_special_file(entry->fts_path))) {
            const char *below = entry->fts_path + strlen(folder);
            ok = visit(context, entry->fts_path, below + strspn(below, "/"));
        }
    }
    int cause = errno;
    fts_close(walk);
    return ok || fail_with(cause);
}
