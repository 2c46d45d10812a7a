/* Writes files whole or not at all: to a temporary file, which then takes the old one's name. */
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "plugin/files/failure.h"
#include "plugin/files/files.h"

enum {
    MOST_LINKS = 40 /* as in the kernel */
};

void prepare_standard_streams(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Each is opened the wrong way round, so that using it still fails. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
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

static int folder_length(const char *path)
{
    return (int)(basename(path) - path);
}

/* Beside `path`, since a rename does not cross file systems. */
static int create_temporary(const char *path, char temporary[PATH_MAX])
{
    static atomic_uint serial;
    int descriptor;
    do {
        if (snprintf(temporary, PATH_MAX, "%.*s.spvkiln-%d-%u.tmp", folder_length(path), path,
                     getpid(), serial++) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);
    return descriptor;
}

/* The open descriptor that a path stands for, or -1. /dev/stdout is a link to such a path. */
static int named_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/", NULL};
    for (const char *const *folder = folders; *folder; folder++) {
        if (strncmp(path, *folder, strlen(*folder)) != 0)
            continue;
        const char *digits = path + strlen(*folder);
        char *end;
        long number = strtol(digits, &end, 10);
        return end > digits && !*end && number >= 0 && number <= INT_MAX ? (int)number : -1;
    }
    return strcmp(path, "-") == 0 ? STDOUT_FILENO : -1;
}

/* Follows links, even to a file that does not exist yet. `old->st_mode` is 0 if there is none. */
static bool find_target(const char *path, char target[PATH_MAX], struct stat *old)
{
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return fail_with(ENAMETOOLONG);
    for (int links = 0; links <= MOST_LINKS; links++) {
        /* Another process's link to a pipe leads to no path, and can still be opened. */
        if (named_descriptor(target) >= 0 ||
            (lstat(target, old) != 0 && (links == 0 || stat(path, old) != 0)))
            old->st_mode = 0;
        if (!S_ISLNK(old->st_mode))
            return true;
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            return false;
        int kept = link[0] == '/' ? 0 : folder_length(target);
        const char *here = link[0] == '-' ? "./" : "";
        if (snprintf(target + kept, (size_t)(PATH_MAX - kept), "%s%.*s", here, (int)length, link) >=
            PATH_MAX - kept)
            return fail_with(ENAMETOOLONG);
    }
    return fail_with(ELOOP);
}

/* A name in a folder, or an open descriptor. */
typedef struct Place {
    char path[PATH_MAX];
    int descriptor;
    struct stat status; /* of the folder */
    const char *name;
} Place;

static bool find_place(const char *path, Place *place)
{
    if (!find_target(path, place->path, &place->status))
        return false;
    place->descriptor = named_descriptor(place->path);
    place->name = basename(place->path);
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(place->path), place->path);
    return stat(folder, &place->status) == 0;
}

bool is_same_place(const char *path, const char *other)
{
    Place a, b;
    if (!find_place(path, &a) || !find_place(other, &b))
        return false;
    if (a.descriptor >= 0 || b.descriptor >= 0)
        return a.descriptor == b.descriptor;
    return a.status.st_dev == b.status.st_dev && a.status.st_ino == b.status.st_ino &&
           strcmp(a.name, b.name) == 0;
}

bool begin_replacement(Replacement *replacement, const char *path)
{
    struct stat old;
    if (!find_target(path, replacement->path, &old))
        return false;
    replacement->temporary[0] = '\0';
    int stream = named_descriptor(replacement->path);
    if (stream >= 0) {
        replacement->descriptor = fcntl(stream, F_DUPFD_CLOEXEC, 0);
    } else if (old.st_mode && !S_ISREG(old.st_mode)) {
        replacement->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        /* A rename would ask only the folder's leave. */
        if (old.st_mode && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
            return false;
        replacement->descriptor = create_temporary(replacement->path, replacement->temporary);
        if (old.st_mode && replacement->descriptor >= 0)
            fchmod(replacement->descriptor, old.st_mode & 0777); /* where there are modes */
    }
    return replacement->descriptor >= 0;
}

bool end_replacement(Replacement *replacement, bool ok)
{
    ok = close_after(replacement->descriptor, ok);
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
