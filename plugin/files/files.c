/* Plain system calls, and few of them: in a batch they cost as much as optimizing does. */
#include "plugin/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 1 << 16,
    LARGEST_FILE = 1 << 30,
};

static bool fail_with(int cause)
{
    errno = cause;
    return false;
}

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

/* Closes the file and keeps the first failure. */
static bool finish(int descriptor, bool ok)
{
    int cause = errno;
    bool closed = close(descriptor) == 0;
    return ok ? closed : fail_with(cause);
}

bool load_file(const char *path, Bytes *contents)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && finish(descriptor, load_stream(descriptor, contents));
}

bool write_stream(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = write(descriptor, (const char *)data + done, size - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Beside `path`, since a rename does not cross file systems. */
static int create_temporary(const char *path, char temporary[PATH_MAX])
{
    static atomic_uint serial;
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    int descriptor;
    do {
        if (snprintf(temporary, PATH_MAX, "%.*s.spvkiln-%d-%u.tmp", folder_length, path, getpid(),
                     serial++) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);
    return descriptor;
}

bool begin_replacement(Replacement *replacement, const char *path)
{
    if (strlen(path) >= PATH_MAX)
        return fail_with(ENAMETOOLONG);
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    bool is_followed = exists && S_ISLNK(old.st_mode) && realpath(path, replacement->path) &&
                       stat(replacement->path, &old) == 0;
    if (!is_followed)
        memcpy(replacement->path, path, strlen(path) + 1);

    if (exists && !S_ISREG(old.st_mode)) {
        replacement->temporary[0] = '\0';
        replacement->descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    } else {
        replacement->descriptor = create_temporary(replacement->path, replacement->temporary);
        if (exists && replacement->descriptor >= 0)
            fchmod(replacement->descriptor, old.st_mode & 0777); /* where there are modes */
    }
    return replacement->descriptor >= 0;
}

bool end_replacement(Replacement *replacement, bool ok)
{
    ok = finish(replacement->descriptor, ok);
    if (!replacement->temporary[0])
        return ok;
    if (ok && rename(replacement->temporary, replacement->path) == 0)
        return true;
    int cause = errno;
    unlink(replacement->temporary);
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
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s", path) >= PATH_MAX)
        return fail_with(ENAMETOOLONG);
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (slash != folder && mkdir(folder, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

bool is_module_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && (strcmp(extension, ".spv") == 0 || strcmp(extension, ".spvasm") == 0);
}

static bool is_same_folder(const char *path, const struct stat *folder)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == folder->st_dev &&
           other.st_ino == folder->st_ino;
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
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            ok = fail_with(entry->fts_errno);
        } else if (entry->fts_level == FTS_ROOTLEVEL || entry->fts_info == FTS_DP) {
            continue;
        } else if (entry->fts_info == FTS_D) {
            if (avoids && is_same_folder(entry->fts_path, &avoided))
                fts_set(walk, entry, FTS_SKIP);
        } else if (is_module_name(entry->fts_name)) {
            const char *below = entry->fts_path + strlen(folder);
            ok = visit(context, entry->fts_path, below + strspn(below, "/"));
        }
    }
    int cause = errno;
    fts_close(walk);
    return ok || fail_with(cause);
}

char *next_list_line(char **cursor, unsigned *number)
{
    if (*number == 0 && strncmp(*cursor, "\xEF\xBB\xBF", 3) == 0)
        *cursor += 3;
    while (*cursor) {
        char *end = *cursor + strcspn(*cursor, "\r\n");
        bool is_crlf = end[0] == '\r' && end[1] == '\n';
        char *line = strsep(cursor, "\r\n");
        if (is_crlf)
            ++*cursor;
        ++*number;
        line += strspn(line, " \t");
        while (end > line && strchr(" \t", end[-1]))
            *--end = '\0';
        if (*line && *line != '#')
            return line;
    }
    return NULL;
}

char *next_list_word(char **cursor)
{
    char *word = *cursor + strspn(*cursor, " \t\r\n");
    if (!*word || *word == '#')
        return NULL;
    char *from = word, *to = word;
    for (char quote = 0; *from && (quote || !strchr(" \t\r\n", *from)); from++) {
        if (quote ? *from == quote : *from == '"' || *from == '\'')
            quote = (char)(quote ? 0 : *from);
        else
            *to++ = *from;
    }
    *cursor = from + (*from != '\0');
    *to = '\0';
    return word;
}
