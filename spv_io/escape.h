/* Text for people, with users' names and paths in it. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Writes control characters as \xNN, so that a name can neither start a line nor drive a
 * terminal. */
void write_on_one_line(FILE *out, const char *text);

/* A stream that collects text on the heap; NULL if memory runs out. */
FILE *begin_text(char **text, size_t *size);

/* Closes it. If any of it was lost, frees `*text` and sets it to NULL. */
bool finish_text(FILE *out, char **text);
