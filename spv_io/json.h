/* Users' names and paths, as JSON text. */
#ifndef SPV_IO_JSON_H
#define SPV_IO_JSON_H

#include <stdio.h>

/* Writes `text` in quotes. A byte that is not part of a UTF-8 character becomes U+FFFD, since JSON
 * cannot hold it. */
void json_write_string(FILE *out, const char *text);

#endif
