/* Users' names and paths, as JSON text. */
#pragma once

#include "base/text_out.h"

/* Writes `text` in quotes. A byte that is not part of a UTF-8 character becomes U+FFFD, since JSON
 * cannot hold it. */
void put_json_string(TextOut *out, const char *text);
void json_write_string(FILE *stream, const char *text);
