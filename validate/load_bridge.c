/* The bridge is sought relative to the file that holds this code, so that a build tree and an
 * installed tree work from any place. A run path would do the same, but every process would pay
 * for it while it looks for libc. A build that names no SPVKILN_BRIDGE_FILE loads nothing. */
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT: the system's name */
#endif

#include "validate/load_bridge.h"

#include <stdio.h>
#include <string.h>

#define NEEDS_BRIDGE "this needs the bridge to SPIRV-Tools: "

#ifndef SPVKILN_BRIDGE_FILE

const Bridge *load_bridge(void)
{
    return NULL;
}

const char *load_bridge_error(void)
{
    return NEEDS_BRIDGE "this build of spvkiln has none";
}

#else

static const Bridge *loaded_bridge;
static char bridge_error[512];

const char *load_bridge_error(void)
{
    return bridge_error;
}

#ifdef _WIN32

#include <windows.h>

static INIT_ONCE bridge_once = INIT_ONCE_STATIC_INIT;

/* Beside this DLL or program; else in the folders that Windows trusts. */
static HMODULE open_bridge(void)
{
    static const wchar_t name[] = L"" SPVKILN_BRIDGE_FILE;
    enum {
        LONGEST_PATH = 4096
    };
    wchar_t path[LONGEST_PATH + sizeof name];
    HMODULE self = NULL, library = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       name, &self);
    DWORD length = GetModuleFileNameW(self, path, LONGEST_PATH);
    wchar_t *slash = length && length < LONGEST_PATH ? wcsrchr(path, L'\\') : NULL;
    if (slash) {
        memcpy(slash + 1, name, sizeof name);
        library = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    }
    return library ? library : LoadLibraryExW(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

static BOOL CALLBACK load_once(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once, (void)parameter, (void)context;
    HMODULE library = open_bridge();
    if (library)
        loaded_bridge = (const Bridge *)(uintptr_t)GetProcAddress(library, BRIDGE_SYMBOL);
    if (!loaded_bridge)
        snprintf(bridge_error, sizeof bridge_error, NEEDS_BRIDGE "cannot load %s: error %lu",
                 SPVKILN_BRIDGE_FILE, GetLastError());
    return TRUE;
}

const Bridge *load_bridge(void)
{
    InitOnceExecuteOnce(&bridge_once, load_once, NULL, NULL);
    return loaded_bridge;
}

#else

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <link.h>
#endif

static pthread_once_t bridge_once = PTHREAD_ONCE_INIT;

/* The library or program that holds this code, or NULL. */
static const char *own_file(void)
{
    Dl_info info;
#ifdef __GLIBC__ /* whose dladdr gives a program's argv[0], which need not be a path */
    struct link_map *self = NULL;
    if (!dladdr1(&bridge_once, &info, (void **)&self, RTLD_DL_LINKMAP))
        return NULL;
    return self->l_name[0] ? self->l_name : "/proc/self/exe";
#else
    return dladdr(&bridge_once, &info) ? info.dli_fname : NULL;
#endif
}

/* Beside a library; in the library folder of a command; else wherever the loader looks. */
static const char *find_bridge(char *path, size_t size)
{
    static const char *const places[] = {".", SPVKILN_BIN_TO_LIB};
    char folder[PATH_MAX];
    const char *file = own_file();
    if (!file || !realpath(file, folder))
        return SPVKILN_BRIDGE_FILE;
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        int length = snprintf(path, size, "%s/%s/" SPVKILN_BRIDGE_FILE, folder, places[i]);
        if ((size_t)length < size && access(path, F_OK) == 0)
            return path;
    }
    return SPVKILN_BRIDGE_FILE;
}

static void load_once(void)
{
    char path[PATH_MAX];
    void *library = dlopen(find_bridge(path, sizeof path), RTLD_NOW | RTLD_LOCAL);
    if (library)
        loaded_bridge = dlsym(library, BRIDGE_SYMBOL);
    if (!loaded_bridge)
        snprintf(bridge_error, sizeof bridge_error, NEEDS_BRIDGE "%s", dlerror());
}

const Bridge *load_bridge(void)
{
    pthread_once(&bridge_once, load_once);
    return loaded_bridge;
}

#endif
#endif
