#include "plugin/library/open_file.h"

#ifdef _WIN32

#include <errno.h>
#include <windows.h>

/* Here fopen would take the name to be in the system's code page. */
FILE *open_named_file(Arena *scratch, const char *path)
{
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (count == 0) {
        errno = EILSEQ;
        return NULL;
    }
    wchar_t *wide = NEW_ARRAY(scratch, wchar_t, count);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, count);
    return _wfopen(wide, L"rb");
}

#else

FILE *open_named_file(Arena *scratch, const char *path)
{
    (void)scratch;
    return fopen(path, "rb");
}

#endif
