/* --variants: the work of a batch is one module's variants. */
#pragma once

#include "plugin/cli/work_list.h"

/* Lists the variants, and prepares their module. Says why if it returns NULL. */
spvkiln_module *prepare_variants(const Command *command, WorkList *list);
