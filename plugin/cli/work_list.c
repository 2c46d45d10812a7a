/* A module keeps its path below the folder that was named. One named itself keeps its path too,
 * unless that is absolute or climbs with "..": then only its name, so nothing leaves --out-dir. */
#include "plugin/cli/work_list.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text_out.h"
#include "passes/spec_constants/settings.h"
#include "plugin/cli/output.h"

typedef struct Lister {
    const Command *command;
    WorkList *list;
} Lister;

static bool make_room_for_item(WorkList *list)
{
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 64;
        WorkItem *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return false;
        *list = (WorkList){items, list->count, capacity};
    }
    return true;
}

static bool add_module(void *data, const char *path, const char *relative)
{
    const Command *command = ((Lister *)data)->command;
    WorkList *list = ((Lister *)data)->list;
    if (!make_room_for_item(list))
        return false;
    bool is_module = is_module_name(relative);
    const char *extension = is_module ? strrchr(relative, '.') : strchr(relative, '\0');
    bool keeps_name = command->format <= FORMAT_BINARY && !has_extension(relative, ".spvasm");
    int stem = (int)(keeps_name ? (long)strlen(relative) : extension - relative);
    const char *fresh = keeps_name ? "" : format_extension(command->format);
    size_t input_size = strlen(path) + 1;
    size_t output_size = strlen(command->out_dir) + 1 + (size_t)stem + strlen(fresh) + 1;
    char *both = malloc(input_size + output_size);
    if (!both)
        return false;
    char *output = (char *)memcpy(both, path, input_size) + input_size;
    snprintf(output, output_size, "%s/%.*s%s", command->out_dir, stem, relative, fresh);
    tidy_path(output + strlen(command->out_dir) + 1);
    list->items[list->count++] = (WorkItem){both, output, NULL};
    return true;
}

static bool add_path(Lister *lister, const char *path)
{
    if (strcmp(path, "-") == 0)
        return complain(NULL, "--out-dir cannot read standard input");
    if (status_of(path).kind == KIND_FOLDER)
        return list_modules(path, lister->command->out_dir, add_module, lister) ||
               complain(path, "cannot list: %s", strerror(errno));
    return add_module(lister, path, may_leave_folder(path) ? file_name(path) : path) ||
           complain(path, "out of memory");
}

static bool load_list(const char *path, Bytes *contents)
{
    if (!load_file(path, contents))
        return complain(path, "cannot read: %s", strerror(errno));
    return strlen(contents->data) == contents->size || complain(path, "this is not UTF-8 text");
}

/* One path a line, in quotes or not. */
static bool add_response_file(Lister *lister, const char *path)
{
    Bytes contents = {0};
    bool ok = load_list(path, &contents);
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
    int order = compare_names(a->output, b->output);
    return order ? order : strcmp(a->input, b->input);
}

/* Keeps one of the sorted items that name one file and one output. */
static void drop_repeats(WorkList *list)
{
    WorkItem *kept = list->items;
    for (const WorkItem *item = kept + 1; item < list->items + list->count; item++) {
        if (compare_names(kept->output, item->output) == 0 &&
            (strcmp(kept->input, item->input) == 0 || is_same_place(kept->input, item->input)))
            free(item->input);
        else
            *++kept = *item;
    }
    list->count = (size_t)(kept - list->items) + 1;
}

typedef struct KnownFile {
    FileIdentity identity;
    const WorkItem *item;
} KnownFile;

static int compare_identities(const void *left, const void *right)
{
    const KnownFile *a = left, *b = right;
    return memcmp(&a->identity, &b->identity, sizeof a->identity);
}

/* An output replaces a name, so a file with several names cannot be told to be in danger. */
static bool identify(const char *path, const WorkItem *item, KnownFile *file)
{
    FileStatus status = status_of(path);
    *file = (KnownFile){status.identity, item};
    return status.has_one_name;
}

/* The outputs that exist, sorted by identity. Says why if it returns NULL. */
static KnownFile *identify_outputs(const WorkList *list, size_t *count)
{
    KnownFile *outputs = malloc(list->count * sizeof *outputs);
    if (!outputs) {
        complain(NULL, "out of memory");
        return NULL;
    }
    *count = 0;
    for (const WorkItem *item = list->items; item < list->items + list->count; item++)
        *count += identify(item->output, item, &outputs[*count]);
    qsort(outputs, *count, sizeof *outputs, compare_identities);
    return outputs;
}

/* A module may be cooked in place, but not over another input, which would race to be read. */
static bool spares_other_inputs(const WorkList *list)
{
    size_t count;
    KnownFile *outputs = identify_outputs(list, &count);
    bool ok = outputs;
    for (const WorkItem *item = list->items; ok && count && item < list->items + list->count;
         item++) {
        KnownFile input;
        const KnownFile *over =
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

bool outputs_stayed_apart(const WorkList *list)
{
    size_t count;
    KnownFile *outputs = identify_outputs(list, &count);
    bool ok = outputs;
    for (size_t i = 1; outputs && i < count; i++)
        if (compare_identities(&outputs[i - 1], &outputs[i]) == 0)
            ok = complain(outputs[i].item->output, "both '%s' and '%s' were written here",
                          outputs[i - 1].item->input, outputs[i].item->input);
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
        if (compare_names(item[-1].output, item->output) == 0)
            return complain(item->output, "both '%s' and '%s' would be written here",
                            item[-1].input, item->input);
    return spares_other_inputs(list);
}

/* A line is a name, and then the settings. */
static bool add_variant(const Command *command, WorkList *list, char *line, unsigned number)
{
    size_t length = strcspn(line, " \t");
    const char *settings = line[length] ? line + length + 1 : "";
    line[length] = '\0';
    if (strchr(line, ':') || may_leave_folder(line))
        return complain(command->variants, "line %u: '%s' is no name of a file inside --out-dir",
                        number, line);
    if (!settings_are_well_formed(settings))
        return complain(command->variants, "line %u: expected ID:VALUE,..., not '%s'", number,
                        settings);
    const char *input = command->inputs[0];
    const char *extension = format_extension(command->format);
    TextOut text = {0};
    put_format(&text, "%s%c%s%c%s/%s%s", input, '\0', settings, '\0', command->out_dir, line,
               has_extension(line, extension) ? "" : extension);
    char *all = take_text(&text);
    if (!all || !make_room_for_item(list)) {
        free(all);
        return complain(NULL, "out of memory");
    }
    char *own_settings = all + strlen(input) + 1;
    char *output = own_settings + strlen(settings) + 1;
    tidy_path(output + strlen(command->out_dir) + 1);
    list->items[list->count++] = (WorkItem){all, output, own_settings};
    if (is_same_place(output, input) || is_same_place(output, command->variants))
        return complain(command->variants, "line %u: '%s' would replace an input", number, output);
    return true;
}

bool list_variants(const Command *command, WorkList *list)
{
    Bytes contents = {0};
    bool ok = load_list(command->variants, &contents);
    char *cursor = contents.data;
    unsigned number = 0;
    for (char *line; ok && (line = next_list_line(&cursor, &number));)
        ok = add_variant(command, list, line, number);
    free(contents.data);
    if (!ok || list->count == 0)
        return ok && complain(command->variants, "it names no variant");
    qsort(list->items, list->count, sizeof *list->items, compare_items);
    for (const WorkItem *item = list->items + 1; item < list->items + list->count; item++)
        if (compare_names(item[-1].output, item->output) == 0)
            return complain(item->output, "two variants would be written here");
    return report_spares(command, command->variants, NULL);
}

void work_list_destroy(WorkList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].input);
    free(list->items);
}
