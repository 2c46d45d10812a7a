/* Opens the file that a flag names. */
#pragma once

#include <stdio.h>

#include "base/arena.h"

/* For reading bytes. `path` is UTF-8, on Windows too. NULL leaves the cause in errno. */
FILE *open_named_file(Arena *scratch, const char *path);
