#include "plugin/cli/output.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugin/library/result.h"
#include "spv_io/escape.h"
#include "validate/load_bridge.h"

enum {
    WORDS_PER_LINE = 8
};

const char *format_extension(Format format)
{
    static const char *const extensions[] = {[FORMAT_UNSET] = ".spv",
                                             [FORMAT_BINARY] = ".spv",
                                             [FORMAT_ASSEMBLY] = ".spvasm",
                                             [FORMAT_C] = ".h"};
    return extensions[format];
}

static Format format_for(const Command *command, const char *path)
{
    if (command->format != FORMAT_UNSET || command->out_dir)
        return command->format;
    const char *extension = strrchr(path, '.');
    for (Format format = FORMAT_ASSEMBLY; extension && format <= FORMAT_C; format++)
        if (strcmp(extension, format_extension(format)) == 0)
            return format;
    return FORMAT_BINARY;
}

static bool is_name_letter(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

bool is_c_name(const char *name)
{
    const char *end = name;
    while (is_name_letter(*end))
        end++;
    return end > name && !*end && !isdigit((unsigned char)*name);
}

/* "blur.comp.h" gives blur_comp_spv; the suffix keeps it clear of C's keywords. */
static void write_name_from_path(TextOut *out, const char *path)
{
    const char *name = strcmp(path, "-") == 0 ? "shader" : file_name(path);
    const char *end = strrchr(name, '.') ? strrchr(name, '.') : strchr(name, '\0');
    if (end - name >= 4 && strncmp(end - 4, ".spv", 4) == 0)
        end -= 4;
    if (!isalpha((unsigned char)*name))
        put_text(out, "shader_");
    for (; name < end; name++)
        put_bytes(out, is_name_letter(*name) ? name : "_", 1);
    put_text(out, "_spv");
}

static Output c_array(const uint32_t *words, size_t count, const char *name, const char *path)
{
    TextOut *out = &(TextOut){0};
    put_text(out, "#pragma once\n\n#include <stdint.h>\n\nstatic const uint32_t ");
    if (name)
        put_text(out, name);
    else
        write_name_from_path(out, path);
    put_text(out, "[] = {");
    for (size_t i = 0; i < count; i++)
        put_format(out, "%s0x%08x,", i % WORDS_PER_LINE ? " " : "\n    ", words[i]);
    put_text(out, "\n};\n");
    char *text = take_text(out);
    return (Output){text, out->length, text};
}

static Output assembly(const uint32_t *words, size_t count)
{
    const Bridge *bridge = load_bridge();
    if (!bridge) {
        TextOut reason = {0};
        put_text(&reason, load_bridge_error());
        return (Output){.owned = take_text(&reason)};
    }
    BridgeReply reply = bridge->disassemble(words, count);
    return (Output){reply.ok ? reply.data : NULL, reply.size, reply.data};
}

Output format_output(const Command *command, const spvkiln_result *result, const char *path)
{
    const uint32_t *words = spvkiln_result_words(result);
    size_t count = spvkiln_result_word_count(result);
    switch (format_for(command, path)) {
    case FORMAT_ASSEMBLY:
        return assembly(words, count);
    case FORMAT_C:
        return c_array(words, count, command->array_name, path);
    default:
        return (Output){words, count * sizeof *words, NULL};
    }
}

Sizes sizes_of(const spvkiln_result *result)
{
    Words before = result->input, after = result->output;
    Census census = result->input_census;
    if (before.items)
        census = (Census){.bytes = before.count * sizeof(uint32_t),
                          .instructions = count_instructions(before, before.count)};
    return (Sizes){census.bytes, after.count * sizeof(uint32_t), census.instructions,
                   count_instructions(after, after.count)};
}

static void print_change(size_t before, size_t after, const char *unit)
{
    double change = before ? 100 * ((double)after / (double)before - 1) : 0;
    fprintf(stderr, "%zu -> %zu %s (%+.1f%%)", before, after, unit, change);
}

void print_sizes(const char *subject, Sizes sizes)
{
    write_on_one_line(stderr, subject);
    fputs(": ", stderr);
    print_change(sizes.bytes_before, sizes.bytes_after, "bytes");
    fputs(", ", stderr);
    print_change(sizes.instructions_before, sizes.instructions_after, "instructions");
    fputc('\n', stderr);
}

static bool complain_of_write(const char *path)
{
    return complain(strcmp(path, "-") == 0 ? "<stdout>" : path, "cannot write: %s",
                    strerror(errno));
}

bool open_output(Replacement *file, const char *path)
{
    return begin_replacement(file, path) || complain_of_write(path);
}

bool close_output(Replacement *file, const char *path, bool is_written)
{
    return end_replacement(file, is_written) || complain_of_write(path);
}
