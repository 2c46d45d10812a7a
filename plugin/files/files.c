/* Finds and reads files, with few system calls: in a batch they cost as much as optimizing. */
#include "plugin/files/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        ptrdiff_t got = read_some(descriptor, end, contents->capacity - contents->size - 1);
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
    int descriptor = open_to_read(path);
    return descriptor >= 0 && close_after(descriptor, load_stream(descriptor, contents));
}

bool is_same_file(FileStatus a, FileStatus b)
{
    return a.kind != KIND_NONE && a.kind == b.kind &&
           memcmp(&a.identity, &b.identity, sizeof a.identity) == 0;
}

typedef struct Path {
    struct Path *next;
    char text[];
} Path;

typedef struct Search {
    size_t root_length;
    FileStatus skipped;
    ModuleVisitor *visit;
    void *context;
    const char *folder; /* the one that is being read */
    Path *waiting;      /* folders that are still to be read */
    int failure;        /* what errno held, or 0 */
} Search;

static Path *join(const char *folder, const char *name)
{
    size_t length = strlen(folder), size = length + strlen(name) + 2;
    /* "C:" is that drive's current folder, and "C:/" its root. */
    bool is_drive = length == root_length(folder) && folder[length - 1] == ':';
    bool needs_slash = !is_drive && !is_separator(folder[length - 1]);
    Path *path = malloc(sizeof *path + size);
    if (path)
        snprintf(path->text, size, "%s%s%s", folder, needs_slash ? "/" : "", name);
    return path;
}

static void visit_file(Search *search, const char *path)
{
    const char *below = path + search->root_length;
    if (!search->visit(search->context, path, below + strspn(below, PATH_SEPARATORS)))
        search->failure = errno ? errno : ECANCELED;
}

static bool is_skipped(const Search *search, const char *folder)
{
    return search->skipped.kind != KIND_NONE && is_same_file(search->skipped, status_of(folder));
}

/* Reading a pipe or a device could wait for ever. A dangling link is left to fail by name. */
static bool is_special_file(const char *path)
{
    FileKind kind = status_of(path).kind;
    return kind != KIND_NONE && kind != KIND_REGULAR;
}

static void visit_entry(void *data, const char *name, FileKind kind)
{
    Search *search = data;
    if (search->failure || (kind != KIND_FOLDER && !is_module_name(name)))
        return;
    Path *path = join(search->folder, name);
    if (!path) {
        search->failure = ENOMEM;
    } else if (kind == KIND_FOLDER && !is_skipped(search, path->text)) {
        path->next = search->waiting;
        search->waiting = path;
    } else {
        if (kind == KIND_REGULAR || !is_special_file(path->text))
            visit_file(search, path->text);
        free(path);
    }
}

bool list_modules(const char *folder, const char *skipped, ModuleVisitor *visit, void *context)
{
    Search search = {.root_length = strlen(folder),
                     .skipped = skipped ? status_of(skipped) : (FileStatus){0},
                     .visit = visit,
                     .context = context,
                     .folder = folder};
    if (!read_folder(folder, visit_entry, &search))
        search.failure = errno;
    for (Path *next; (next = search.waiting); free(next)) {
        search.waiting = next->next;
        search.folder = next->text;
        if (!search.failure && !read_folder(next->text, visit_entry, &search))
            visit_file(&search, next->text);
    }
    return !search.failure || fail_with(search.failure);
}
