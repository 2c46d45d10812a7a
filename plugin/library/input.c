#include "plugin/library/input.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "ir/ir.h"
#include "plugin/library/tools.h"
#include "spv_io/reader.h"
#include "spv_io/text_forms.h"

static size_t next_instruction(Words words, size_t at)
{
    return at + (words.items[at] >> SpvWordCountShift);
}

size_t count_instructions(Words words, size_t end)
{
    size_t count = 0;
    for (size_t at = HEADER_WORDS; at < end && next_instruction(words, at) > at; count++)
        at = next_instruction(words, at);
    return count;
}

/* The last instruction may itself end in zeros, so only a walk tells where padding starts. */
static void drop_padding(Words *words)
{
    size_t used = words->count;
    while (used > HEADER_WORDS && words->items[used - 1] == 0)
        used--;
    if (used == words->count)
        return;
    size_t at = HEADER_WORDS;
    while (at < used && next_instruction(*words, at) > at)
        at = next_instruction(*words, at);
    if (at >= used && at < words->count)
        words->count = at;
}

static void require_header(Context *context, size_t size)
{
    if (size == 0)
        context_fail(context, FAILURE_INPUT, "the input is empty");
    if (size < HEADER_WORDS * sizeof(uint32_t))
        context_fail(context, FAILURE_INPUT, "byte %zu: truncated inside the header", size);
}

static bool may_follow_function(uint32_t opcode)
{
    return opcode == SpvOpFunction || opcode == SpvOpLine || opcode == SpvOpNoLine ||
           opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR;
}

/* A file that does not end with a whole instruction was cut short, or had something appended. It is
 * the latter if what follows the last function starts nothing that may stand there. `rest` holds
 * the bytes after the last whole word, padded with zeros. */
static void refuse_trailing_bytes(Context *context, Words words, uint32_t rest, size_t size)
{
    const uint32_t function_end = 1U << SpvWordCountShift | SpvOpFunctionEnd;
    if (!rest && words.items[words.count - 1] == function_end)
        return;
    if (words.items[HEADER_VERSION] >
        SPIRV_VERSION(1, 6)) /* we do not know how such a module ends */
        return;
    size_t at = HEADER_WORDS;
    size_t end = 0;
    for (; at < words.count && next_instruction(words, at) > at; at = next_instruction(words, at)) {
        if (words.items[at] == function_end)
            end = at + 1;
    }
    if (!end || (at == words.count && !rest) ||
        may_follow_function((end < words.count ? words.items[end] : rest) & SpvOpCodeMask))
        return;
    context_fail(context, FAILURE_INPUT,
                 "byte %zu: the module ends here, but the file has %zu trailing bytes",
                 end * sizeof(uint32_t), size - end * sizeof(uint32_t));
}

void decode_binary(Context *context, const void *bytes, size_t size, Words *out)
{
    require_header(context, size);
    size_t count = size / sizeof(uint32_t);
    if (count > MAX_MODULE_WORDS)
        context_fail(context, FAILURE_LIMIT, "the module has %zu words; the limit is %u", count,
                     MAX_MODULE_WORDS);
    uint32_t rest = 0;
    memcpy(&rest, (const char *)bytes + count * sizeof rest, size % sizeof rest);

    *out = (Words){context_heap_copy(context, bytes, count * sizeof(uint32_t)), count};
    if (out->items[0] == swap_bytes(SpvMagicNumber)) {
        for (size_t i = 0; i < count; i++)
            out->items[i] = swap_bytes(out->items[i]);
        rest = swap_bytes(rest);
    }
    drop_padding(out);
    refuse_trailing_bytes(context, *out, rest, size);
    if (rest)
        context_fail(context, FAILURE_INPUT, "byte %zu: truncated inside word %zu", size, count);
}

static void decode_hex_list(Context *context, Text text, Words *out)
{
    uint8_t *bytes = arena_alloc_uninitialized(&context->scratch, hex_list_capacity(text));
    size_t size;
    size_t bad_line = parse_hex_list(text, bytes, &size);
    if (bad_line)
        context_fail(context, FAILURE_INPUT,
                     "line %zu: expected only the hexadecimal words or bytes of one module",
                     bad_line);
    decode_binary(context, bytes, size, out);
}

static const char *header_text(Context *context, Text assembly, const char *key)
{
    Text value = assembly_header(assembly, key);
    return context_format(context, "%.*s", (int)(value.end - value.at), value.at);
}

static bool is_unknown_tool(const char *name)
{
    return strncmp(name, "Unknown(", strlen("Unknown(")) == 0;
}

/* Drivers choose workarounds by the generator, which the assembler replaces with itself. The text
 * names it as "Khronos Glslang Reference Front End; 11", and only the disassembler knows whose
 * number that is, so each is tried. */
static void restore_generator(Context *context, Text assembly, uint32_t *generator)
{
    const char *wanted = header_text(context, assembly, "Generator");
    const char *version = strrchr(wanted, ';');
    if (!version)
        return;
    uint32_t header[HEADER_WORDS] = {SpvMagicNumber, SPIRV_VERSION(1, 0), 0, 1, 0};
    bool is_numbered = is_unknown_tool(wanted);
    uint32_t first = is_numbered ? (uint32_t)strtoull(strchr(wanted, '(') + 1, NULL, 10) : 0;
    for (uint32_t tool = first;; tool++) {
        header[HEADER_GENERATOR] = tool << 16 | (uint16_t)strtoull(version + 1, NULL, 10);
        const char *text = tools_disassemble(context, header, HEADER_WORDS);
        const char *name = header_text(context, (Text){text, strchr(text, '\0')}, "Generator");
        if (is_numbered || strcmp(name, wanted) == 0) {
            *generator = header[HEADER_GENERATOR];
            return;
        }
        if (is_unknown_tool(name)) {
            context_warn(context, "the generator '%s' is unknown, so it is not kept", wanted);
            return;
        }
    }
}

static void decode_assembly(Context *context, Text text, const char *env, Words *out)
{
    const char *version = header_text(context, text, "Version");
    if (strlen(version) == 3 && version[0] == '1' && version[1] == '.')
        env = context_format(context, "spv%s", version);
    else if (*version)
        context_warn(context, "'; Version: %s' is no version of SPIR-V, and is ignored", version);
    *out = tools_assemble(context, env ? env : NEWEST_ENV, text);
    restore_generator(context, text, &out->items[HEADER_GENERATOR]);
}

static const char *what_it_is(Form form)
{
    switch (form) {
    case FORM_EMPTY:
        return "the input is empty";
    case FORM_SPOILT_TEXT:
        return "this SPIR-V text has other text before it, a zero byte, or lines that end in CR "
               "alone";
    case FORM_COLOURED_TEXT:
        return "this assembly has a terminal's colour codes; give spirv-dis the flag --no-color";
    case FORM_LFS_POINTER:
        return "this is a Git LFS pointer, not the file that it stands for; run git lfs pull";
    case FORM_UTF16:
        return "this is UTF-16 text; save it as UTF-8, or write the binary without a shell's '>'";
    case FORM_GLSL:
        return "this is GLSL source, not SPIR-V; compile it first, as with glslang -V";
    case FORM_HLSL:
        return "this is HLSL source, not SPIR-V; compile it first, as with dxc -spirv";
    case FORM_DXIL:
        return "this is DXIL or DXBC, not SPIR-V; give dxc the flag -spirv";
    default:
        return "byte 0: not SPIR-V: no magic number, assembly or list of hexadecimal words";
    }
}

void decode_input(Context *context, const void *bytes, size_t size, const char *env, Words *out)
{
    if (size == 0)
        require_header(context, size);
    Text text = {bytes, (const char *)bytes + size};
    Form form = tell_form(&text);
    if (form == FORM_BINARY)
        decode_binary(context, bytes, size, out);
    else if (form == FORM_ASSEMBLY)
        decode_assembly(context, text, env, out);
    else if (form == FORM_HEX_LIST)
        decode_hex_list(context, text, out);
    else
        context_fail(context, FAILURE_INPUT, "%s", what_it_is(form));
}

void locate_error_in_text(Context *context, const void *bytes, size_t size, Words words)
{
    Text text = {bytes, (const char *)bytes + size};
    size_t word = context->error_word;
    if (word < HEADER_WORDS || word >= words.count || tell_form(&text) != FORM_ASSEMBLY)
        return;
    char line[32];
    snprintf(line, sizeof line, "line %zu, ",
             assembly_line(text, count_instructions(words, word + 1)));
    context_insert_in_error(context, context->error_word_at, line);
}
