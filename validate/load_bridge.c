/* The bridge is sought relative to the file that holds this code, so that a build tree and an
 * installed tree work from any place. A run path would do the same, but every process would pay
 * for it while it looks for libc. */
#include "validate/load_bridge.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static const Bridge *bridge;
static char error[512];

static bool find_own_folder(char folder[PATH_MAX])
{
    Dl_info info;
    struct link_map *self = NULL;
    if (!dladdr1(&once, &info, (void **)&self, RTLD_DL_LINKMAP))
        return false;
    if (!realpath(self->l_name[0] ? self->l_name : "/proc/self/exe", folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}

/* Beside a library; in the library folder of a command; else wherever the loader looks. */
static const char *find_bridge(char *path, size_t size)
{
    static const char *const places[] = {".", SPVKILN_BIN_TO_LIB};
    char folder[PATH_MAX];
    if (!find_own_folder(folder))
        return SPVKILN_BRIDGE_FILE;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        int length = snprintf(path, size, "%s/%s/" SPVKILN_BRIDGE_FILE, folder, places[i]);
        if ((size_t)length < size && access(path, F_OK) == 0)
            return path;
    }
    return SPVKILN_BRIDGE_FILE;
}

static void load(void)
{
    char path[PATH_MAX];
    void *library = dlopen(find_bridge(path, sizeof path), RTLD_NOW | RTLD_LOCAL);
    if (library)
        bridge = dlsym(library, BRIDGE_SYMBOL);
    if (!bridge)
        snprintf(error, sizeof error, "this needs the bridge to SPIRV-Tools: %s", dlerror());
}

const Bridge *load_bridge(void)
{
    pthread_once(&once, load);
    return bridge;
}

const char *load_bridge_error(void)
{
    return error;
}
