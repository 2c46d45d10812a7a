/* Text for people, with users' names and paths in it. */
#pragma once

#include "base/text_out.h"

/* Writes control characters as \xNN, so that a name can neither start a line nor drive a
 * terminal. */
void put_on_one_line(TextOut *out, const char *text);
void write_on_one_line(FILE *stream, const char *text);
