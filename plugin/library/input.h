/* A file's contents, in any form that tools save, as the words of the clean binary. */
#pragma once

#include "base/context.h"

/* On the context's heap, so that they can outlive the context. */
typedef struct Words {
    uint32_t *items;
    size_t count;
} Words;

enum {
    HEADER_VERSION = 1,
    HEADER_GENERATOR = 2,
    HEADER_BOUND = 3,
    HEADER_WORDS = 5,
};

/* Gives words in the host's order, without padding, and at least a header of them; or fails. The
 * caller frees `out->items` either way. Assembly that names no version is for `env`, which may
 * be NULL. */
void decode_input(Context *context, const void *bytes, size_t size, const char *env, Words *out);

/* The same for what can only be a binary. */
void decode_binary(Context *context, const void *bytes, size_t size, Words *out);

/* If the file is assembly and the context's error starts with a word offset, adds the line. */
void locate_error_in_text(Context *context, const void *bytes, size_t size, Words words);

/* The number of whole instructions that start before word `end`. */
size_t count_instructions(Words words, size_t end);
