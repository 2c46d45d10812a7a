/* The file system of Linux and macOS. */
#include "plugin/files/failure.h"

#ifndef _WIN32

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40 /* as in the kernel */
};

void prepare_standard_streams(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Each is opened the wrong way round, so that using it still fails. */
    for (int stream = STANDARD_INPUT; stream <= STANDARD_ERROR; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STANDARD_INPUT ? O_WRONLY : O_RDONLY);
}

int open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

int open_device_to_write(const char *path)
{
    return open(path, O_WRONLY | O_CLOEXEC);
}

int duplicate_descriptor(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

bool close_descriptor(int descriptor)
{
    return close(descriptor) == 0;
}

FILE *stream_for(int descriptor)
{
    return fdopen(descriptor, "w");
}

ptrdiff_t read_some(int descriptor, void *data, size_t size)
{
    return read(descriptor, data, size);
}

ptrdiff_t write_some(int descriptor, const void *data, size_t size)
{
    return write(descriptor, data, size);
}

static FileKind kind_of(unsigned mode)
{
    return S_ISREG(mode) ? KIND_REGULAR : S_ISDIR(mode) ? KIND_FOLDER : KIND_OTHER;
}

static FileStatus status_from(const struct stat *status)
{
    return (FileStatus){.kind = kind_of(status->st_mode),
                        .identity = {(uint64_t)status->st_dev, {status->st_ino}},
                        .has_one_name = status->st_nlink == 1,
                        .permissions = status->st_mode & 0777};
}

FileStatus status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status_from(&status) : (FileStatus){0};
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
    return strcmp(path, "-") == 0 ? STANDARD_OUTPUT : -1;
}

static bool follow_link(char path[PATH_CAPACITY])
{
    char link[PATH_CAPACITY];
    ssize_t length = readlink(path, link, sizeof link);
    if (length <= 0)
        return false;
    int kept = link[0] == '/' ? 0 : (int)(file_name(path) - path);
    int room = PATH_CAPACITY - kept;
    const char *here = link[0] == '-' ? "./" : "";
    return snprintf(path + kept, (size_t)room, "%s%.*s", here, (int)length, link) < room ||
           fail_with(ENAMETOOLONG);
}

/* Follows links even to a file that does not exist yet. */
bool find_target(const char *path, Target *target)
{
    if (snprintf(target->path, PATH_CAPACITY, "%s", path) >= PATH_CAPACITY)
        return fail_with(ENAMETOOLONG);
    target->old = (FileStatus){0};
    for (int links = 0; links <= MOST_LINKS; links++) {
        target->stream = named_descriptor(target->path);
        if (target->stream >= 0)
            return true;
        struct stat status;
        if (lstat(target->path, &status) != 0) {
            /* Another process's link to a pipe leads to no path, and can still be opened. */
            if (links > 0)
                target->old = status_of(path);
            return true;
        }
        if (!S_ISLNK(status.st_mode)) {
            target->old = status_from(&status);
            return true;
        }
        if (!follow_link(target->path))
            return false;
    }
    return fail_with(ELOOP);
}

#ifdef __APPLE__
const bool names_may_alias = true;
#else
const bool names_may_alias = false;
#endif

int compare_names(const char *left, const char *right)
{
    return names_may_alias ? strcasecmp(left, right) : strcmp(left, right);
}

/* Most file systems tell the type with the name, which spares a system call for each file. */
static FileKind kind_of_entry(DIR *folder, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return kind_of(DTTOIF(entry->d_type));
    bool is_found = fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    return is_found ? kind_of(status.st_mode) : KIND_NONE;
}

bool read_folder(const char *folder, EntryVisitor *visit, void *context)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return false;
    for (const struct dirent *entry; errno = 0, (entry = readdir(stream));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name, kind_of_entry(stream, entry));
    int cause = errno;
    closedir(stream);
    return cause == 0 || fail_with(cause);
}

bool make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool may_write(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

unsigned process_number(void)
{
    return (unsigned)getpid();
}

int create_file(const char *path, const FileStatus *old)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 && old->kind != KIND_NONE)
        fchmod(descriptor, (mode_t)old->permissions); /* where there are modes */
    return descriptor;
}

bool move_over(const char *path, const char *replaced)
{
    return rename(path, replaced) == 0;
}

void remove_file(const char *path)
{
    unlink(path);
}

#endif
