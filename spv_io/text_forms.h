/* The forms in which tools save SPIR-V, and what users hand over in its place by mistake. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *at;
    const char *end;
} Text;

typedef enum {
    FORM_BINARY,
    FORM_ASSEMBLY,
    FORM_HEX_LIST,    /* of glslang -x or --vn, glslc -mfmt=num or c, or our own C array */
    FORM_SPOILT_TEXT, /* assembly or a list, amid what is neither */
    FORM_EMPTY,
    FORM_UTF16,
    FORM_GLSL,
    FORM_HLSL,
    FORM_DXIL,
    FORM_UNKNOWN,
} Form;

/* Tells the form of a file's contents, and drops the byte-order mark and zero padding of text. */
Form tell_form(Text *file);

/* The rest of the line "; KEY: ..." in the comments that open assembly text; empty if none. */
Text assembly_header(Text assembly, const char *key);

/* Reads a hex list into `words`, which has room for one word to every three bytes of text.
 * Returns 0, or the line of the first thing that is not a word. */
size_t parse_hex_list(Text list, uint32_t *words, size_t *count);

/* The line on which the nth instruction of assembly text stands, counting both from 1. */
size_t assembly_line(Text assembly, size_t instruction);
