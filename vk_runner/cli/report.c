#include "vk_runner/cli/report.h"

#include <errno.h>
#include <stdlib.h>

#include "plugin/files/files.h"
#include "spv_io/escape.h"
#include "spv_io/json.h"

static const VerdictKind outcomes[] = {OUTCOME_SAME, OUTCOME_DIFFERENT, OUTCOME_NOT_JUDGED,
                                       OUTCOME_ERROR};
static const char *const sides[] = {"original", "rewritten"};

static const char *label_of(VerdictKind outcome, bool is_stats)
{
    return is_stats && outcome == OUTCOME_SAME ? "compiled" : outcome_name(outcome);
}

void print_verdict(FILE *out, const Entry *entry, bool is_stats)
{
    const Verdict *verdict = &entry->verdict;
    write_on_one_line(out, entry->path);
    fprintf(out, ": %s", label_of(verdict->outcome, is_stats));
    if (verdict->reason != REASON_NONE && verdict->reason != REASON_BAD_INPUT)
        fprintf(out, " (%s)", reason_name(verdict->reason));
    fputs(verdict->detail[0] ? ": " : "", out);
    write_on_one_line(out, verdict->detail);
    const Coverage *coverage = &verdict->coverage;
    if (coverage->blocks)
        fprintf(out, " [ran %u of %u blocks, %u of %u branch directions]", coverage->blocks_run,
                coverage->blocks, coverage->directions_run, coverage->directions);
    fputc('\n', out);
}

void print_never_ran(FILE *out, const Coverage *coverage)
{
    if (!coverage->never_ran[0])
        return;
    fputs("  never ran: ", out);
    write_on_one_line(out, coverage->never_ran);
    fputc('\n', out);
}

void print_timings(FILE *out, const Verdict *verdict, bool has_rewritten)
{
    for (int side = 0; side <= has_rewritten && verdict->timings[side].pipeline_seconds > 0; side++)
        fprintf(out, "  %-10s pipeline %9.3f ms   device %9.3f ms\n", sides[side],
                1e3 * verdict->timings[side].pipeline_seconds,
                1e3 * verdict->timings[side].device_seconds);
}

/* REASON_COUNT stands for any reason. */
static uint32_t count(const EntryList *entries, VerdictKind outcome, Reason reason)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        const Verdict *verdict = &entries->items[i].verdict;
        found +=
            verdict->outcome == outcome && (reason == REASON_COUNT || verdict->reason == reason);
    }
    return found;
}

void print_summary(FILE *out, const EntryList *entries, bool is_stats)
{
    fprintf(out, "%6u modules\n", entries->count);
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        fprintf(out, "%6u %s\n", count(entries, outcomes[i], REASON_COUNT),
                label_of(outcomes[i], is_stats));
        for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
            if (count(entries, outcomes[i], reason))
                fprintf(out, "  %8u %s\n", count(entries, outcomes[i], reason),
                        reason_name(reason));
    }
}

static void write_coverage(FILE *out, const Coverage *coverage)
{
    if (!coverage->blocks) {
        fputs(", \"coverage\": null", out);
        return;
    }
    fprintf(out,
            ", \"coverage\": {\"blocks\": %u, \"blocks_run\": %u, \"directions\": %u, "
            "\"directions_run\": %u}",
            coverage->blocks, coverage->blocks_run, coverage->directions, coverage->directions_run);
}

static void write_entry(FILE *out, const Entry *entry, bool with_timings, bool is_stats)
{
    const Verdict *verdict = &entry->verdict;
    fputs("    {\"file\": ", out);
    json_write_string(out, entry->path);
    fprintf(out, ", \"verdict\": \"%s\", \"reason\": \"%s\", \"detail\": ",
            label_of(verdict->outcome, is_stats), reason_name(verdict->reason));
    json_write_string(out, verdict->detail);
    for (int side = 0; side < 2 && with_timings; side++)
        fprintf(out, ", \"%s\": {\"pipeline_ms\": %.6f, \"device_ms\": %.6f}", sides[side],
                1e3 * verdict->timings[side].pipeline_seconds,
                1e3 * verdict->timings[side].device_seconds);
    if (is_stats) {
        fputs(", \"entry_points\": ", out);
        write_machine_code(out, &entry->compiled);
    } else {
        write_coverage(out, &verdict->coverage);
    }
    fputc('}', out);
}

bool write_json(const char *path, const char *device, const EntryList *entries, bool with_timings,
                bool is_stats)
{
    char *text = NULL;
    size_t size = 0;
    errno = 0; /* the only sign that the stream could not grow */
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return false;
    fputs("{\n  \"device\": ", out);
    if (device)
        json_write_string(out, device);
    else
        fputs("null", out);
    fputs(",\n  \"summary\": {", out);
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        fprintf(out, "%s\"%s\": %u", i ? ", " : "", label_of(outcomes[i], is_stats),
                count(entries, outcomes[i], REASON_COUNT));
    fputs("},\n  \"modules\": [", out);
    for (uint32_t i = 0; i < entries->count; i++) {
        fputs(i ? ",\n" : "\n", out);
        write_entry(out, &entries->items[i], with_timings, is_stats);
    }
    fputs("\n  ]\n}\n", out);
    bool is_whole = errno != ENOMEM;
    bool is_written = fclose(out) == 0 && is_whole && replace_file(path, text, size);
    free(text);
    return is_written;
}
