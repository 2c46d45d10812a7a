/* A form is told by how the file starts, never by its name: pipes have none. */
#include "spv_io/text_forms.h"

#include <string.h>

static size_t length_of(Text text)
{
    return (size_t)(text.end - text.at);
}

static bool starts_with(Text text, const char *prefix)
{
    return length_of(text) >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

static const char *find(Text text, const char *part)
{
    for (; (text.at = memchr(text.at, part[0], length_of(text))) != NULL; text.at++) {
        if (starts_with(text, part))
            return text.at;
    }
    return NULL;
}

static void skip_past(Text *text, const char *mark)
{
    const char *found = find(*text, mark);
    text->at = found ? found + strlen(mark) : text->end;
}

static void skip_spaces(Text *text)
{
    while (text->at < text->end && *text->at && strchr(" \t\r\n", *text->at))
        text->at++;
}

static void skip_c_comments(Text *text)
{
    for (skip_spaces(text); starts_with(*text, "//") || starts_with(*text, "/*"); skip_spaces(text))
        skip_past(text, starts_with(*text, "//") ? "\n" : "*/");
}

static bool starts_with_opcode(Text text)
{
    return starts_with(text, "Op") && length_of(text) > 2 && text.at[2] >= 'A' && text.at[2] <= 'Z';
}

static bool is_assembly(Text text)
{
    for (skip_spaces(&text); starts_with(text, ";"); skip_spaces(&text))
        skip_past(&text, "\n");
    return starts_with_opcode(text) || starts_with(text, "%") || starts_with(text, "!");
}

/* --- Hexadecimal text ---
 *
 * It spells the bytes of a binary, in one of three ways that the first number tells apart:
 *   0x07230203, 0x10000, ...   words, which need not have all their digits
 *   0x03, 0x2, 0x23, ...       bytes, likewise
 *   07230203 00010000 ...      no prefix: two digits to a byte, in groups of any even length
 * A word gives its high byte first. The binary's magic number then settles the byte order. */

typedef struct HexNumber {
    Text digits;
    bool has_prefix;
} HexNumber;

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static bool starts_with_one_of(Text text, const char *characters)
{
    return text.at < text.end && *text.at && strchr(characters, *text.at);
}

/* Takes a number, any suffix that C allows it, and what parts it from the next. */
static bool take_hex_number(Text *text, HexNumber *number)
{
    const char *start = text->at;
    if (starts_with(*text, "0x") || starts_with(*text, "0X"))
        text->at++;
    if (starts_with_one_of(*text, "xX"))
        text->at++;
    number->has_prefix = text->at > start;
    number->digits.at = text->at;
    while (text->at < text->end && hex_digit(*text->at) >= 0)
        text->at++;
    number->digits.end = text->at;
    while (number->has_prefix && starts_with_one_of(*text, "uUlL"))
        text->at++;
    if (!length_of(number->digits) ||
        (text->at < text->end && !starts_with_one_of(*text, " \t\r\n,/}")))
        return false;
    skip_c_comments(text);
    if (starts_with(*text, ","))
        text->at++;
    skip_c_comments(text);
    return true;
}

/* How many bytes `number` spells in a list that starts with `first`; 0 if it does not fit there. */
static size_t bytes_in(HexNumber number, HexNumber first)
{
    size_t digits = length_of(number.digits);
    size_t first_digits = length_of(first.digits);
    if (number.has_prefix != first.has_prefix)
        return 0;
    if (first.has_prefix) {
        size_t width = first_digits > 2 ? 4 : 1;
        return digits <= 2 * width ? width : 0;
    }
    bool is_broken_word = first_digits == 8 && digits != 8;
    return digits % 2 || is_broken_word ? 0 : digits / 2;
}

/* Byte `i` of the `width` that a number spells, counting from the high one. */
static uint8_t byte_of(HexNumber number, size_t width, size_t i)
{
    size_t from_end = 2 * (width - i);
    size_t digits = length_of(number.digits);
    int high = from_end <= digits ? hex_digit(*(number.digits.end - from_end)) : 0;
    int low = from_end - 1 <= digits ? hex_digit(*(number.digits.end - from_end + 1)) : 0;
    return (uint8_t)(high * 16 + low);
}

/* Reads numbers until a closing brace, the end or a full buffer. At anything else it returns false,
 * and leaves `text` there. */
static bool take_hex_bytes(Text *text, uint8_t *bytes, size_t capacity, size_t *size)
{
    HexNumber first = {0};
    for (*size = 0; *size < capacity && text->at < text->end && *text->at != '}';) {
        Text rest = *text;
        HexNumber number;
        if (!take_hex_number(&rest, &number))
            return false;
        if (*size == 0)
            first = number;
        size_t width = bytes_in(number, first);
        if (width == 0)
            return false;
        for (size_t i = 0; i < width && *size < capacity; i++)
            bytes[(*size)++] = byte_of(number, width, i);
        *text = rest;
    }
    return true;
}

static bool starts_with_magic_number(Text binary)
{
    return starts_with(binary, "\x03\x02\x23\x07") || starts_with(binary, "\x07\x23\x02\x03");
}

/* Moves to the first number of a list: one that spells the magic number, here or after a brace. */
static bool seek_hex_list(Text *text)
{
    for (skip_c_comments(text); text->at < text->end; skip_c_comments(text)) {
        char magic[4];
        size_t size;
        take_hex_bytes(&(Text){text->at, text->end}, (uint8_t *)magic, sizeof magic, &size);
        if (starts_with_magic_number((Text){magic, magic + size}))
            return true;
        skip_past(text, "{");
    }
    return false;
}

/* --- Telling forms apart --- */

/* A string may hold anything, but the disassembler colours an id before it prints the first one. */
static bool is_coloured_assembly(Text text)
{
    const char *quote = find(text, "\"");
    return find((Text){text.at, quote ? quote : text.end}, "\x1b[") && find(text, "OpCapability");
}

static bool mentions_any(Text text, const char *const *marks)
{
    while (*marks && !find(text, *marks))
        marks++;
    return *marks != NULL;
}

static Form tell_other_text(Text text)
{
    static const char *const spirv[] = {"OpCapability", "0x07230203", NULL};
    static const char *const glsl[] = {"#version", "gl_", "layout(", "layout (", NULL};
    static const char *const hlsl[] = {"SV_",    "numthreads", "register(", "cbuffer",
                                       "float4", "Texture2D",  NULL};
    if (mentions_any(text, spirv))
        return FORM_SPOILT_TEXT;
    if (memchr(text.at, '\0', length_of(text)))
        return FORM_UNKNOWN;
    if (find(text, "\"dxil-ms-dx\""))
        return FORM_DXIL;
    if (mentions_any(text, glsl))
        return FORM_GLSL;
    return mentions_any(text, hlsl) ? FORM_HLSL : FORM_UNKNOWN;
}

Form tell_form(Text *file)
{
    if (starts_with_magic_number(*file))
        return FORM_BINARY;
    if (starts_with(*file, "DXBC") || starts_with(*file, "BC\xC0\xDE"))
        return FORM_DXIL;
    if (starts_with(*file, "\xFF\xFE") || starts_with(*file, "\xFE\xFF"))
        return FORM_UTF16;
    if (starts_with(*file, "\xEF\xBB\xBF"))
        file->at += 3;
    bool is_padded = file->at < file->end && file->end[-1] == '\0';
    while (file->at < file->end && file->end[-1] == '\0')
        file->end--;

    Text text = *file;
    skip_spaces(&text);
    if (text.at == text.end)
        return is_padded ? FORM_UNKNOWN : FORM_EMPTY;
    if (starts_with(text, "version https://git-lfs"))
        return FORM_LFS_POINTER;
    if (is_coloured_assembly(text))
        return FORM_COLOURED_TEXT;
    bool is_text = !memchr(text.at, '\0', length_of(text));
    if (is_text && is_assembly(text))
        return FORM_ASSEMBLY;
    return is_text && seek_hex_list(&text) ? FORM_HEX_LIST : tell_other_text(*file);
}

Text assembly_header(Text assembly, const char *key)
{
    for (skip_spaces(&assembly); starts_with(assembly, ";"); skip_spaces(&assembly)) {
        Text line = {assembly.at + 1, NULL};
        skip_past(&assembly, "\n");
        line.end = assembly.at;
        while (line.at < line.end && (*line.at <= ' ' || *line.at > '~')) /* spaces of any kind */
            line.at++;
        if (!starts_with(line, key))
            continue;
        line.at += strlen(key);
        if (!starts_with(line, ":"))
            continue;
        line.at++;
        skip_spaces(&line);
        while (line.at < line.end && strchr(" \t\r\n", line.end[-1]))
            line.end--;
        return line;
    }
    return (Text){assembly.end, assembly.end};
}

static size_t line_at(Text text, const char *place)
{
    size_t line = 1;
    for (; text.at < place; text.at++)
        line += *text.at == '\n';
    return line;
}

size_t parse_hex_list(Text list, uint8_t *bytes, size_t *size)
{
    Text text = list;
    seek_hex_list(&text);
    if (!take_hex_bytes(&text, bytes, hex_list_capacity(list), size))
        return line_at(list, text.at);
    /* A second module would otherwise be dropped in silence. */
    const char *more = find(text, "0x07230203");
    if (!more && seek_hex_list(&text))
        more = text.at;
    return more ? line_at(list, more) : 0;
}

static void skip_assembly_token(Text *text)
{
    bool in_string = false;
    do {
        if (*text->at == '"')
            in_string = !in_string;
        else if (*text->at == '\\' && length_of(*text) > 1)
            text->at++;
        text->at++;
    } while (text->at < text->end && (in_string || !strchr(" \t\r\n;", *text->at)));
}

size_t assembly_line(Text assembly, size_t instruction)
{
    Text text = assembly;
    for (skip_spaces(&text); text.at < text.end; skip_spaces(&text)) {
        if (starts_with_opcode(text) && --instruction == 0)
            break;
        if (*text.at == ';')
            skip_past(&text, "\n");
        else
            skip_assembly_token(&text);
    }
    return line_at(assembly, text.at);
}
