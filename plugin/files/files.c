/* Finds and reads files, with few system calls: in a batch they cost as much as optimizing. */
#include "plugin/files/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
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

typedef struct Search {
    size_t root_length;
    const struct stat *skipped; /* or NULL */
    ModuleVisitor *visit;
    void *context;
} Search;

static bool is_skipped(const Search *search, const char *folder)
{
    struct stat status;
    return search->skipped && stat(folder, &status) == 0 &&
           status.st_dev == search->skipped->st_dev && status.st_ino == search->skipped->st_ino;
}

/* Reading a pipe or a device could wait for ever. A dangling link is left to fail by name. */
static bool is_special_file(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode);
}

/* Most file systems tell the type with the name, which spares a system call for each file. */
static unsigned type_of(const struct dirent *entry, const char *path)
{
    struct stat status;
    bool must_ask = entry->d_type == DT_UNKNOWN;
    return must_ask && lstat(path, &status) == 0 ? IFTODT(status.st_mode) : entry->d_type;
}

static bool visit_file(const Search *search, const char *path)
{
    const char *below = path + search->root_length;
    return search->visit(search->context, path, below + strspn(below, "/"));
}

/* The limit on a path's length bounds the recursion. */
static bool search_folder(const Search *search, const char *folder) /* NOLINT(misc-no-recursion) */
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    size_t length = strlen(folder);
    if (count < 0)
        return length > search->root_length && visit_file(search, folder);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path;
        ok = ok &&
             asprintf(&path, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name) >= 0;
        if (ok) {
            unsigned type = type_of(entries[i], path);
            if (type != DT_DIR && is_module_name(name) &&
                (type == DT_REG || !is_special_file(path)))
                ok = visit_file(search, path);
            else if (type == DT_DIR && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
                ok = is_skipped(search, path) || search_folder(search, path);
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool list_modules(const char *folder, const char *skipped, ModuleVisitor *visit, void *context)
{
    struct stat status;
    bool skips = skipped && stat(skipped, &status) == 0;
    return search_folder(&(Search){strlen(folder), skips ? &status : NULL, visit, context}, folder);
}
