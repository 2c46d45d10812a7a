/* --out-dir: many modules, on all cores. */
#pragma once

#include "plugin/cli/command.h"

/* A bad module is reported and the rest go on. Returns whether all were cooked. */
bool cook_batch(const Command *command);
