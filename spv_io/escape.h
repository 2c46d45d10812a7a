/* Text for people, with users' names and paths in it. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Writes control characters as \xNN, so that a name can neither start a line nor drive a
 * terminal. */
void write_on_one_line(FILE *out, const char *text);

/* Closes a stream from open_memstream. If any of it was lost, frees `*text` and sets it to NULL. */
bool finish_text(FILE *out, char **text);
