/* The modules of a batch, and where each goes. */
#pragma once

#include "plugin/cli/command.h"

typedef struct WorkItem {
    char *input;          /* owns all three */
    const char *output;   /* with the output folder in front */
    const char *settings; /* a variant's "ID:VALUE,..."; else NULL */
} WorkItem;

typedef struct WorkList {
    WorkItem *items; /* sorted by output */
    size_t count, capacity;
} WorkList;

/* Expands folders and @lists. Says why if it returns false, as for two inputs with one output. */
bool list_work(const Command *command, WorkList *list);

/* The same for the lines of --variants. */
bool list_variants(const Command *command, WorkList *list);

/* After the work: whether no two outputs proved to be one file. A file system may join names in
 * ways that no comparison foresees, as macOS joins the two Unicode spellings of an accented letter.
 * Says which did. */
bool outputs_stayed_apart(const WorkList *list);

void work_list_destroy(WorkList *list);
