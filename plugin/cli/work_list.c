/* A module keeps its path below the folder that was named. One named itself keeps its path too,
 * unless that is absolute or climbs with "..": then only its name, so nothing leaves --out-dir. */
#include "plugin/cli/work_list.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "plugin/cli/output.h"

typedef struct Lister {
    const Command *command;
    WorkList *list;
} Lister;

/* Drops "./" and doubled slashes, so that one file has one spelling. */
static void tidy_path(char *path)
{
    char *to = path;
    for (const char *from = path; *from;) {
        size_t length = strcspn(from, "/");
        length += from[length] == '/';
        if (*from != '/' && strncmp(from, "./", 2) != 0)
            to = (char *)memmove(to, from, length) + length;
        from += length;
    }
    *to = '\0';
}

static bool add_module(void *data, const char *path, const char *relative)
{
    const Command *command = ((Lister *)data)->command;
    WorkList *list = ((Lister *)data)->list;
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 64;
        WorkItem *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return false;
        *list = (WorkList){items, list->count, capacity};
    }
    bool is_module = is_module_name(relative);
    const char *extension = is_module ? strrchr(relative, '.') : strchr(relative, '\0');
    bool keeps_name = command->format <= FORMAT_BINARY && strcasecmp(extension, ".spvasm") != 0;
    int stem = (int)(keeps_name ? (long)strlen(relative) : extension - relative);
    char *both;
    if (asprintf(&both, "%s%c%s/%.*s%s", path, '\0', command->out_dir, stem, relative,
                 keeps_name ? "" : format_extension(command->format)) < 0)
        return false;
    char *output = both + strlen(path) + 1;
    tidy_path(output + strlen(command->out_dir) + 1);
    list->items[list->count++] = (WorkItem){both, output};
    return true;
}

static bool add_path(Lister *lister, const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0)
        return complain(NULL, "--out-dir cannot read standard input");
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return list_modules(path, lister->command->out_dir, add_module, lister) ||
               complain(path, "cannot list: %s", strerror(errno));
    bool escapes = path[0] == '/' || strncmp(path, "../", 3) == 0 || strstr(path, "/../");
    return add_module(lister, path, escapes ? basename(path) : path) ||
           complain(path, "out of memory");
}

/* One path a line, in quotes or not. */
static bool add_response_file(Lister *lister, const char *path)
{
    Bytes contents = {0};
    bool ok = load_file(path, &contents) || complain(path, "cannot read: %s", strerror(errno));
    if (ok && strlen(contents.data) != contents.size)
        ok = complain(path, "this is not UTF-8 text");
    char *cursor = contents.data;
    unsigned number = 0;
    for (char *line; ok && (line = next_list_line(&cursor, &number));) {
        char *last = strchr(line, '\0') - 1;
        if (last > line && *line == '"' && *last == '"') {
            *last = '\0';
            line++;
        }
        ok = add_path(lister, line);
    }
    free(contents.data);
    return ok;
}

static int compare_items(const void *left, const void *right)
{
    const WorkItem *a = left, *b = right;
    int order = strcmp(a->output, b->output);
    return order ? order : strcmp(a->input, b->input);
}

/* Keeps one of the sorted items that name one file and one output. */
static void drop_repeats(WorkList *list)
{
    WorkItem *kept = list->items;
    for (const WorkItem *item = kept + 1; item < list->items + list->count; item++) {
        if (strcmp(kept->output, item->output) == 0 &&
            (strcmp(kept->input, item->input) == 0 || is_same_place(kept->input, item->input)))
            free(item->input);
        else
            *++kept = *item;
    }
    list->count = (size_t)(kept - list->items) + 1;
}

typedef struct FileIdentity {
    dev_t device;
    ino_t inode;
    const WorkItem *item;
} FileIdentity;

static int compare_identities(const void *left, const void *right)
{
    const FileIdentity *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

/* An output replaces a name, so a file with several names cannot be told to be in danger. */
static bool identify(const char *path, const WorkItem *item, FileIdentity *identity)
{
    struct stat status;
    if (stat(path, &status) != 0 || status.st_nlink != 1)
        return false;
    *identity = (FileIdentity){status.st_dev, status.st_ino, item};
    return true;
}

/* A module may be cooked in place, but not over another input, which would race to be read. */
static bool spares_other_inputs(const WorkList *list)
{
    FileIdentity *outputs = malloc(list->count * sizeof *outputs);
    if (!outputs)
        return complain(NULL, "out of memory");
    size_t count = 0;
    for (const WorkItem *item = list->items; item < list->items + list->count; item++)
        count += identify(item->output, item, &outputs[count]);
    qsort(outputs, count, sizeof *outputs, compare_identities);
    bool ok = true;
    for (const WorkItem *item = list->items; ok && count && item < list->items + list->count;
         item++) {
        FileIdentity input;
        const FileIdentity *over =
            identify(item->input, item, &input)
                ? bsearch(&input, outputs, count, sizeof *outputs, compare_identities)
                : NULL;
        if (over && over->item != item)
            ok = complain(item->input, "the output of '%s' would replace this input",
                          over->item->input);
    }
    free(outputs);
    return ok;
}

bool list_work(const Command *command, WorkList *list)
{
    Lister lister = {command, list};
    for (int i = 0; i < command->input_count; i++) {
        const char *input = command->inputs[i];
        if (!(input[0] == '@' ? add_response_file(&lister, input + 1) : add_path(&lister, input)))
            return false;
    }
    if (list->count == 0)
        return complain(NULL, "found no .spv or .spvasm file");
    qsort(list->items, list->count, sizeof *list->items, compare_items);
    drop_repeats(list);
    for (const WorkItem *item = list->items + 1; item < list->items + list->count; item++)
        if (strcmp(item[-1].output, item->output) == 0)
            return complain(item->output, "both '%s' and '%s' would be written here",
                            item[-1].input, item->input);
    return spares_other_inputs(list);
}

void work_list_destroy(WorkList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].input);
    free(list->items);
}
