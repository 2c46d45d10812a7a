/* Users' names and paths, as JSON text. */
#pragma once

#include <stdio.h>

/* Writes `text` in quotes. A byte that is not part of a UTF-8 character becomes U+FFFD, since JSON
 * cannot hold it. */
void json_write_string(FILE *out, const char *text);
