#include "vk_runner/cli/machine_code.h"

#include <stdlib.h>
#include <string.h>

#include "spv_io/escape.h"
#include "spv_io/json.h"

/* `after` may be NULL. A quantity that changed gets its ratio. */
static void print_row(FILE *out, const char *name, const char *before, const char *after)
{
    fprintf(out, "    %-28s %20s", name, before);
    if (after) {
        fprintf(out, " %20s", after);
        double base = strtod(before, NULL);
        if (base > 0 && strcmp(before, after) != 0 && !strcasestr(name, "hash"))
            fprintf(out, " %7.3f", strtod(after, NULL) / base);
    }
    fputc('\n', out);
}

/* A driver need not give two modules the same statistics. */
static const char *value_of(const MachineCode *code, const char *name)
{
    for (uint32_t i = 0; i < code->count; i++)
        if (strcmp(code->statistics[i].name, name) == 0)
            return code->statistics[i].value;
    return "-";
}

static void print_table(FILE *out, const MachineCode *original, const MachineCode *rewritten)
{
    print_row(out, "", "original", rewritten ? "rewritten" : NULL);
    for (uint32_t i = 0; i < original->count; i++) {
        const Statistic *row = &original->statistics[i];
        print_row(out, row->name, row->value, rewritten ? value_of(rewritten, row->name) : NULL);
    }
    char times[2][32];
    snprintf(times[0], sizeof times[0], "%.3f", 1e3 * original->compile_seconds);
    if (rewritten)
        snprintf(times[1], sizeof times[1], "%.3f", 1e3 * rewritten->compile_seconds);
    print_row(out, "Compile time (ms of CPU)", times[0], rewritten ? times[1] : NULL);
}

void print_machine_code(FILE *out, const CompiledList *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const Compiled *compiled = &list->items[i];
        fprintf(out, "  %s entry point '", compiled->model);
        write_on_one_line(out, compiled->name);
        fputs("':\n", out);
        print_table(out, compiled->original, compiled->rewritten);
    }
}

static void write_side(FILE *out, const char *side, const MachineCode *code)
{
    fprintf(out, ",\n       \"%s\": {\"compile_ms\": %.3f, \"statistics\": {", side,
            1e3 * code->compile_seconds);
    for (uint32_t i = 0; i < code->count; i++) {
        fputs(i ? ", " : "", out);
        json_write_string(out, code->statistics[i].name);
        fprintf(out, ": %s", code->statistics[i].value);
    }
    fputs("}}", out);
}

void write_machine_code(FILE *out, const CompiledList *list)
{
    fputc('[', out);
    for (uint32_t i = 0; i < list->count; i++) {
        const Compiled *compiled = &list->items[i];
        fprintf(out, "%s\n      {\"name\": ", i ? "," : "");
        json_write_string(out, compiled->name);
        fprintf(out, ", \"model\": \"%s\"", compiled->model);
        write_side(out, "original", compiled->original);
        if (compiled->rewritten)
            write_side(out, "rewritten", compiled->rewritten);
        fputc('}', out);
    }
    fputc(']', out);
}
