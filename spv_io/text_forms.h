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
    FORM_HEX_LIST,    /* of glslang -x or --vn, glslc -mfmt=num or c, xxd -i or -p, or a C array */
    FORM_SPOILT_TEXT, /* assembly or a list, amid what is neither */
    FORM_COLOURED_TEXT, /* of spirv-dis --color */
    FORM_LFS_POINTER,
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

/* The most bytes that a hex list can spell: "x0," is a whole word. */
static inline size_t hex_list_capacity(Text list)
{
    return ((size_t)(list.end - list.at) / 3 + 1) * 4;
}

/* Turns a hex list into the binary that it spells, in `bytes`, which has that capacity. Returns 0,
 * or the line of the first thing that does not belong in the list. */
size_t parse_hex_list(Text list, uint8_t *bytes, size_t *size);

/* The line on which the nth instruction of assembly text stands, counting both from 1. */
size_t assembly_line(Text assembly, size_t instruction);
