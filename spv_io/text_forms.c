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
    return memmem(text.at, length_of(text), part, strlen(part));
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

/* Moves to the first word of a list: the magic number, at the start or after the first brace. */
static bool seek_hex_list(Text *text)
{
    skip_c_comments(text);
    if (!starts_with(*text, "0")) {
        skip_past(text, "{");
        skip_c_comments(text);
    }
    return starts_with(*text, "0x07230203") || starts_with(*text, "0x7230203");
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
    if (starts_with(*file, "\x03\x02\x23\x07") || starts_with(*file, "\x07\x23\x02\x03"))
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

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static bool parse_hex_word(Text *text, uint32_t *word)
{
    if (!starts_with(*text, "0x") && !starts_with(*text, "0X"))
        return false;
    text->at += 2;
    const char *digits = text->at;
    for (*word = 0; text->at < text->end && hex_digit(*text->at) >= 0; text->at++)
        *word = *word << 4 | (uint32_t)hex_digit(*text->at);
    return text->at > digits && text->at - digits <= 8;
}

static size_t line_at(Text text, const char *place)
{
    size_t line = 1;
    for (; text.at < place; text.at++)
        line += *text.at == '\n';
    return line;
}

size_t parse_hex_list(Text list, uint32_t *words, size_t *count)
{
    Text text = list;
    seek_hex_list(&text);
    *count = 0;
    while (text.at < text.end && *text.at != '}') {
        uint32_t word;
        if (!parse_hex_word(&text, &word))
            return line_at(list, text.at);
        words[(*count)++] = word;
        skip_c_comments(&text);
        if (starts_with(text, ","))
            text.at++;
        skip_c_comments(&text);
    }
    /* A second module would otherwise be dropped in silence. */
    const char *more = find(text, "0x07230203");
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
