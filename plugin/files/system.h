/* All that is asked of a file system. system_posix.c answers on Linux and macOS, and
 * system_windows.c on Windows. A function that fails, with false or -1, leaves the cause in errno.
 */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "plugin/files/paths.h"

/* --- Open files. They carry bytes: no line end is translated. --- */

enum {
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    STANDARD_ERROR,
};

/* For a command's main. A closed pipe or a file-size limit becomes a failed write like any other,
 * and no file that is opened later can take the number of a stream that was closed. */
void prepare_standard_streams(void);

int open_to_read(const char *path);
int open_device_to_write(const char *path);
int duplicate_descriptor(int descriptor);
bool close_descriptor(int descriptor);
FILE *stream_for(int descriptor); /* to write with; closing it closes the descriptor */

/* Each returns the count of bytes, which is 0 at the end of the input. */
ptrdiff_t read_some(int descriptor, void *data, size_t size);
ptrdiff_t write_some(int descriptor, const void *data, size_t size);

/* --- What a name stands for --- */

typedef enum FileKind {
    KIND_NONE, /* nothing of that name can be reached */
    KIND_REGULAR,
    KIND_FOLDER,
    KIND_OTHER, /* a device, a pipe or, from read_folder, a link */
} FileKind;

/* Equal for two names of one file. */
typedef struct FileIdentity {
    uint64_t device, number[2];
} FileIdentity;

typedef struct FileStatus {
    FileKind kind;
    FileIdentity identity;
    bool has_one_name;
    unsigned permissions; /* where the system has modes */
} FileStatus;

/* Follows links. With KIND_NONE, errno says why. */
FileStatus status_of(const char *path);

/* Where a write to some path would go, once links are followed. */
typedef struct Target {
    char path[PATH_CAPACITY];
    int stream;     /* the open descriptor that the path stands for, or -1 */
    FileStatus old; /* of what is there */
} Target;
bool find_target(const char *path, Target *target);

/* Whether two different names may be one file, as A.spv and a.spv are on Windows and macOS. */
extern const bool names_may_alias;

/* As strcmp, but without regard to letter case where names may alias. */
int compare_names(const char *left, const char *right);

/* --- Folders --- */

/* Calls `visit` for each entry but "." and "..". Fails if the folder cannot be read. */
typedef void EntryVisitor(void *context, const char *name, FileKind kind);
bool read_folder(const char *folder, EntryVisitor *visit, void *context);

bool make_folder(const char *path);

/* --- The steps of a replacement --- */

bool may_write(const char *path);
unsigned process_number(void);

/* Fails with EEXIST if the name is taken. The file gets the permissions of `old`, if that exists.
 */
int create_file(const char *path, const FileStatus *old);

/* Gives a file another's name in one step, so that a reader finds the old file or the new one. */
bool move_over(const char *path, const char *replaced);
void remove_file(const char *path);
