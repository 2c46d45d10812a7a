#include "spv_io/json.h"

#include <stdint.h>

/* The length of the well-formed multi-byte character at `text`, or 0. */
static size_t utf8_length(const unsigned char *text)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    size_t length = 2 + (size_t)(text[0] >= 0xE0) + (size_t)(text[0] >= 0xF0);
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    int surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

void put_json_string(TextOut *out, const char *text)
{
    put_char(out, '"');
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        size_t length = utf8_length(at);
        if (length) {
            put_bytes(out, at, length);
            at += length - 1;
        } else if (*at >= 0x80) {
            put_text(out, "\\ufffd");
        } else if (*at == '"' || *at == '\\') {
            put_format(out, "\\%c", *at);
        } else if (*at == '\n') {
            put_text(out, "\\n");
        } else if (*at < 0x20) {
            put_format(out, "\\u%04x", *at);
        } else {
            put_bytes(out, at, 1);
        }
    }
    put_char(out, '"');
}

void json_write_string(FILE *stream, const char *text)
{
    put_json_string(&(TextOut){.stream = stream}, text);
}
