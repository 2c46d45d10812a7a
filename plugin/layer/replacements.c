/* A replacement is HASH.spv or HASH.spvasm. It reaches the driver word for word, since it may be
 * meant to test the driver; it only has to parse, so that a file cut short crashes nothing. */
#include "plugin/layer/replacements.h"

#include <errno.h>
#include <stdlib.h>

#include "plugin/files/files.h"
#include "spv_io/reader.h"

static const char *const suffixes[] = {".spv", ".spvasm"};

static bool name_if_wrong(void *has_wrong_name, const char *path, const char *relative)
{
    size_t digits = strspn(relative, "0123456789abcdef");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (digits == sizeof(Hash) - 1 && strcmp(relative + digits, suffixes[i]) == 0)
            return true;
    layer_log(path, "this is not named HASH.spv or HASH.spvasm, with 16 lower-case hex digits");
    *(bool *)has_wrong_name = true;
    return true;
}

void check_replacements(Context *context, const char *folder)
{
    bool has_wrong_name = false;
    if (!list_modules(folder, NULL, name_if_wrong, &has_wrong_name))
        context_fail(context, FAILURE_INPUT, "%s: %s", folder, strerror(errno));
    if (has_wrong_name)
        context_fail(context, FAILURE_INPUT, "%s holds a module that would never be used", folder);
}

typedef struct Search {
    Context context;
    const char *folder;
    Shader *shader;
    const char *path; /* of the file that was found */
    Bytes file;
    Words words;
} Search;

static void find_file(Search *search)
{
    Context *context = &search->context;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *path = context_format(context, "%s/%s%s", search->folder,
                                          search->shader->hash.text, suffixes[i]);
        Bytes other = {0};
        bool is_loaded = load_file(path, search->path ? &other : &search->file);
        int cause = errno;
        free(other.data);
        if (!is_loaded && cause == ENOENT)
            continue;
        if (search->path)
            context_fail(context, FAILURE_INPUT, "there is also %s; keep one", path);
        search->path = path;
        if (!is_loaded)
            context_fail(context, FAILURE_INPUT, "%s", strerror(cause));
    }
}

static void find_and_read(void *data)
{
    Search *search = data;
    Context *context = &search->context;
    find_file(search);
    if (!search->path)
        return;
    /* Assembly that names no version gets the original's, which the device is known to take. */
    const Shader *shader = search->shader;
    uint32_t version =
        shader->size >= HEADER_WORDS * sizeof(uint32_t) ? shader->words[HEADER_VERSION] : 0;
    const char *env = context_format(context, "spv1.%u", version >> 8 & 0xFF);
    decode_input(context, search->file.data, search->file.size, env, &search->words);
    read_module(context, search->words.items, search->words.count);
}

bool load_replacement(const char *folder, Shader *shader)
{
    Search search = {.folder = folder, .shader = shader};
    context_init(&search.context);
    Failure failure = context_try(&search.context, find_and_read, &search);
    /* The driver may know an extension that we do not. */
    if (failure && failure != FAILURE_UNKNOWN_WORDS) {
        snprintf(shader->error, sizeof shader->error, "error: %.400s: %.600s",
                 search.path ? search.path : folder, search.context.error);
        free(search.words.items);
    } else {
        shader->output = search.words;
    }
    free(search.file.data);
    context_destroy(&search.context);
    return failure || search.path;
}
