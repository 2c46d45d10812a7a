/* The file system of Windows. Every name goes through a call's UTF-16 form, since the other form
 * reads bytes in the user's code page. Descriptors are the C runtime's. */
#include "plugin/files/failure.h"

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13, /* a folder must leave room for a name like 12345678.123 */
    PREFIX_ROOM = 8,                    /* for \\?\UNC before a path, and \* after it */
    LAST_PAUSE_MS = 512,
};

static bool fail_with_last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return fail_with(ENOENT);
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
        return fail_with(EACCES);
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
        return fail_with(EEXIST);
    case ERROR_DIRECTORY:
        return fail_with(ENOTDIR);
    case ERROR_DISK_FULL:
        return fail_with(ENOSPC);
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return fail_with(ENAMETOOLONG);
    case ERROR_NO_UNICODE_TRANSLATION:
        return fail_with(EILSEQ);
    case ERROR_INVALID_NAME:
        return fail_with(EINVAL);
    default:
        return fail_with(EIO);
    }
}

/* --- Names --- */

typedef struct WidePath {
    wchar_t *text; /* somewhere in `storage` */
    wchar_t storage[PATH_CAPACITY + PREFIX_ROOM];
} WidePath;

static bool to_utf16(const char *text, wchar_t wide[PATH_CAPACITY])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, PATH_CAPACITY) ||
           fail_with_last_error();
}

static bool to_utf8(const wchar_t *wide, char text[PATH_CAPACITY])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, PATH_CAPACITY, NULL, NULL) ||
           fail_with_last_error();
}

/* A long path works only in the form \\?\C:\folder or \\?\UNC\server\share, which Windows takes
 * to the letter. So it is first made absolute, with backslashes and without "..". */
static bool widen(const char *path, WidePath *wide)
{
    wchar_t typed[PATH_CAPACITY];
    if (!to_utf16(path, typed))
        return false;
    wchar_t *full = wide->storage + wcslen(L"\\\\?\\UN");
    DWORD length = GetFullPathNameW(typed, PATH_CAPACITY, full, NULL);
    if (length == 0 || length >= PATH_CAPACITY)
        return length ? fail_with(ENAMETOOLONG) : fail_with_last_error();
    bool has_drive = full[1] == L':';
    bool has_prefix = !has_drive && (full[2] == L'?' || full[2] == L'.') && full[3] == L'\\';
    if (length <= LONGEST_PLAIN_PATH || has_prefix)
        wide->text = full;
    else if (has_drive)
        wide->text = wmemcpy(full - 4, L"\\\\?\\", 4);
    else
        wide->text = wmemcpy(wide->storage, L"\\\\?\\UNC", 7); /* over the first backslash */
    return true;
}

/* Such as \\.\pipe\name, and NUL, which has become \\.\NUL. But \\.\C:\name is a file. */
static bool names_a_device(const WidePath *wide)
{
    return wcsncmp(wide->text, L"\\\\.\\", 4) == 0 && !wcsstr(wide->text, L":\\");
}

const bool names_may_alias = true;

int compare_names(const char *left, const char *right)
{
    /* Bytes that are no UTF-8 become U+FFFD here, and fail by name when they are opened. */
    wchar_t a[PATH_CAPACITY], b[PATH_CAPACITY];
    int a_length = MultiByteToWideChar(CP_UTF8, 0, left, -1, a, PATH_CAPACITY);
    int b_length = MultiByteToWideChar(CP_UTF8, 0, right, -1, b, PATH_CAPACITY);
    if (!a_length || !b_length)
        return a_length || b_length ? a_length - b_length : strcmp(left, right);
    return CompareStringOrdinal(a, -1, b, -1, TRUE) - CSTR_EQUAL;
}

/* --- Open files --- */

/* The C runtime keeps the first three descriptors taken even when their streams are closed. */
void prepare_standard_streams(void)
{
    for (int stream = STANDARD_INPUT; stream <= STANDARD_ERROR; stream++)
        (void)_setmode(stream, _O_BINARY);
}

static void ignore_entry(void *context, const char *name, FileKind kind)
{
    (void)context, (void)name, (void)kind;
}

static bool is_readable_folder(const char *path)
{
    return status_of(path).kind == KIND_FOLDER && read_folder(path, ignore_entry, NULL);
}

static int open_file(const char *path, int flags)
{
    WidePath wide;
    if (!widen(path, &wide))
        return -1;
    int descriptor = _wopen(wide.text, flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    /* Windows denies this for every folder, as if a permission were lacking. */
    if (descriptor < 0 && errno == EACCES)
        errno = is_readable_folder(path) ? EISDIR : EACCES;
    return descriptor;
}

int open_to_read(const char *path)
{
    return open_file(path, _O_RDONLY);
}

int open_device_to_write(const char *path)
{
    return open_file(path, _O_WRONLY);
}

int duplicate_descriptor(int descriptor)
{
    return _dup(descriptor);
}

bool close_descriptor(int descriptor)
{
    return _close(descriptor) == 0;
}

FILE *stream_for(int descriptor)
{
    return descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
}

ptrdiff_t read_some(int descriptor, void *data, size_t size)
{
    return _read(descriptor, data, size < INT_MAX ? (unsigned)size : INT_MAX);
}

ptrdiff_t write_some(int descriptor, const void *data, size_t size)
{
    return _write(descriptor, data, size < INT_MAX ? (unsigned)size : INT_MAX);
}

/* --- What a name stands for --- */

/* Asks for no access, so it works on a folder, and on a file that another program holds. */
static HANDLE open_to_inspect(const WidePath *wide)
{
    return CreateFileW(wide->text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static FileStatus status_of_open(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts))
        return (FileStatus){.kind = KIND_OTHER};
    FileStatus status = {.kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_FOLDER
                                                                                   : KIND_REGULAR,
                         .identity = {facts.dwVolumeSerialNumber,
                                      {(uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow}},
                         .has_one_name = facts.nNumberOfLinks == 1};
    /* ReFS needs 128 bits to tell its files apart; FAT has only the 64. */
    FILE_ID_INFO id;
    if (GetFileInformationByHandleEx(file, FileIdInfo, &id, sizeof id))
        memcpy(status.identity.number, &id.FileId, sizeof status.identity.number);
    return status;
}

FileStatus status_of(const char *path)
{
    WidePath wide;
    if (!widen(path, &wide))
        return (FileStatus){0};
    /* A pipe's server would take a look for its client. */
    if (names_a_device(&wide))
        return (FileStatus){.kind = KIND_OTHER};
    HANDLE file = open_to_inspect(&wide);
    if (file == INVALID_HANDLE_VALUE) {
        fail_with_last_error();
        return (FileStatus){0};
    }
    FileStatus status = status_of_open(file);
    CloseHandle(file);
    return status;
}

static bool follow_links(char path[PATH_CAPACITY])
{
    WidePath wide;
    if (!widen(path, &wide))
        return false;
    if (!(GetFileAttributesW(wide.text) & FILE_ATTRIBUTE_REPARSE_POINT))
        return true;
    HANDLE file = open_to_inspect(&wide);
    if (file == INVALID_HANDLE_VALUE)
        return fail_with_last_error();
    DWORD length = GetFinalPathNameByHandleW(file, wide.storage, PATH_CAPACITY, 0);
    bool ok = length ? length < PATH_CAPACITY || fail_with(ENAMETOOLONG) : fail_with_last_error();
    CloseHandle(file);
    return ok && to_utf8(wide.storage, path);
}

bool find_target(const char *path, Target *target)
{
    if (snprintf(target->path, PATH_CAPACITY, "%s", path) >= PATH_CAPACITY)
        return fail_with(ENAMETOOLONG);
    target->stream = strcmp(path, "-") == 0 ? STANDARD_OUTPUT : -1;
    target->old = target->stream < 0 ? status_of(path) : (FileStatus){0};
    return target->old.kind != KIND_REGULAR || follow_links(target->path);
}

/* --- Folders --- */

/* Links and junctions stand for another name. Other reparse points, such as the files of a cloud
 * drive, are what they seem. */
static FileKind kind_of_entry(const WIN32_FIND_DATAW *entry)
{
    if (entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        IsReparseTagNameSurrogate(entry->dwReserved0))
        return KIND_OTHER;
    return entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_FOLDER : KIND_REGULAR;
}

bool read_folder(const char *folder, EntryVisitor *visit, void *context)
{
    WidePath wide;
    if (!widen(folder, &wide))
        return false;
    wchar_t *end = wcschr(wide.text, L'\0');
    wmemcpy(end - (end[-1] == L'\\'), L"\\*", 3);
    WIN32_FIND_DATAW entry;
    HANDLE search =
        FindFirstFileExW(wide.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    /* An empty drive has not even "." to find. */
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND || fail_with_last_error();
    bool ok;
    do {
        char name[PATH_CAPACITY];
        ok = to_utf8(entry.cFileName, name);
        if (ok && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(context, name, kind_of_entry(&entry));
    } while (ok && FindNextFileW(search, &entry));
    ok = ok && (GetLastError() == ERROR_NO_MORE_FILES || fail_with_last_error());
    FindClose(search);
    return ok;
}

bool make_folder(const char *path)
{
    WidePath wide;
    return widen(path, &wide) && (CreateDirectoryW(wide.text, NULL) || fail_with_last_error());
}

/* --- The steps of a replacement --- */

bool may_write(const char *path)
{
    WidePath wide;
    return widen(path, &wide) &&
           (!(GetFileAttributesW(wide.text) & FILE_ATTRIBUTE_READONLY) || fail_with(EACCES));
}

unsigned process_number(void)
{
    return GetCurrentProcessId();
}

/* There are no modes to copy: a new file takes its permissions from its folder. */
int create_file(const char *path, const FileStatus *old)
{
    (void)old;
    return open_file(path, _O_WRONLY | _O_CREAT | _O_EXCL);
}

/* Virus scanners and indexers open a fresh file for a moment, and an open file cannot be moved or
 * replaced. So a refusal is believed only after a second of trying. */
bool move_over(const char *path, const char *replaced)
{
    WidePath from, to;
    if (!widen(path, &from) || !widen(replaced, &to))
        return false;
    for (DWORD pause = 1; !MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING); pause *= 2) {
        fail_with_last_error();
        if (errno != EACCES || pause > LAST_PAUSE_MS)
            return false;
        Sleep(pause);
    }
    return true;
}

void remove_file(const char *path)
{
    WidePath wide;
    if (widen(path, &wide))
        DeleteFileW(wide.text);
}

#endif
