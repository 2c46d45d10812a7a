/* The report, as JSON. It is worked out from the input and the output when it is asked for, so
 * that other runs pay nothing and no pass has to say which bindings it touched. This part looks at
 * their words and builds no graph, so every run that succeeds has one, whatever the reader's
 * limits.
 */
#include "base/map.h"
#include "base/sort.h"
#include "base/text_out.h"
#include "ir/spirv.h"
#include "plugin/library/report_interface.h"
#include "plugin/library/result.h"

typedef struct ReportJob {
    Context *context;
    const spvkiln_result *result;
    TextOut out;
} ReportJob;

static int compare_bindings(const void *left, const void *right)
{
    const Binding *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    return (a->binding > b->binding) - (a->binding < b->binding);
}

/* `marks` leads from an id and a decoration to the word that holds its value. */
static uint32_t *mark_of(const Map *marks, uint32_t id, SpvDecoration decoration)
{
    return map_get2(marks, marks, (uint64_t)id << 32 | decoration);
}

static void mark(Map *marks, uint32_t id, SpvDecoration decoration, uint32_t *value)
{
    bool is_place = decoration == SpvDecorationDescriptorSet || decoration == SpvDecorationBinding;
    if (is_place && value && !mark_of(marks, id, decoration))
        map_put2(marks, marks, (uint64_t)id << 32 | decoration, value);
}

static void note_instruction(Map *marks, uint32_t *inst, uint32_t length, BindingList *list)
{
    uint32_t opcode = inst[0] & SpvOpCodeMask;
    if (opcode == SpvOpDecorate && length > 3) {
        mark(marks, inst[1], inst[2], &inst[3]);
    } else if (opcode == SpvOpGroupDecorate) {
        for (uint32_t i = 2; i < length; i++)
            for (SpvDecoration d = SpvDecorationBinding; d <= SpvDecorationDescriptorSet; d++)
                mark(marks, inst[i], d, mark_of(marks, inst[1], d));
    } else if ((opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR) && length > 3) {
        const uint32_t *set = mark_of(marks, inst[2], SpvDecorationDescriptorSet);
        const uint32_t *binding = mark_of(marks, inst[2], SpvDecorationBinding);
        if (binding && inst[3] != SpvStorageClassFunction)
            VEC_PUSH(marks->arena, *list, ((Binding){set ? *set : 0, *binding}));
    }
}

/* A module that was passed through has not been checked beyond its first unknown word. */
static BindingList bindings_of(Context *context, Words words)
{
    BindingList list = {0};
    Map marks = {.arena = &context->arena};
    for (size_t at = HEADER_WORDS; at < words.count;) {
        uint32_t length = words.items[at] >> SpvWordCountShift;
        if (length == 0 || length > words.count - at)
            break;
        note_instruction(&marks, &words.items[at], length, &list);
        at += length;
    }
    sort_items(&context->scratch, list.items, list.count, sizeof(Binding), compare_bindings);
    return list;
}

Census take_census(Context *context, Words words)
{
    return (Census){words.count * sizeof(uint32_t), count_instructions(words, words.count),
                    bindings_of(context, words)};
}

static void write_binding(TextOut *out, const char *before, Binding place)
{
    put_format(out, "%s{\"set\": %u, \"binding\": %u}", before, place.set, place.binding);
}

static void write_difference(TextOut *out, const char *key, BindingList list, BindingList without)
{
    const char *separator = "";
    put_format(out, "  \"%s\": [", key);
    for (uint32_t i = 0, j = 0; i < list.count; i++) {
        const Binding *place = &list.items[i];
        while (j < without.count && compare_bindings(&without.items[j], place) < 0)
            j++;
        bool is_alias = i > 0 && compare_bindings(place - 1, place) == 0;
        if (!is_alias && (j == without.count || compare_bindings(&without.items[j], place) > 0)) {
            write_binding(out, separator, *place);
            separator = ", ";
        }
    }
    put_text(out, "],\n");
}

static void write_moves(TextOut *out, const BindingMoves *moves)
{
    const char *opening = "{\"from\": ";
    put_text(out, "  \"bindings_moved\": [");
    for (uint32_t i = 0; i < moves->count; i++) {
        const BindingMove *move = &moves->items[i];
        if (compare_bindings(&move->from, &move->to) == 0)
            continue;
        write_binding(out, opening, move->from);
        write_binding(out, ", \"to\": ", move->to);
        put_char(out, '}');
        opening = ", {\"from\": ";
    }
    put_text(out, "],\n");
}

static void write_size(TextOut *out, const char *key, Census census)
{
    put_format(out, "  \"%s\": {\"bytes\": %zu, \"instructions\": %zu},\n", key, census.bytes,
               census.instructions);
}

static void write_size_buffer(TextOut *out, const Report *report)
{
    bool is_needed = report->needs_storage_buffer_sizes;
    put_format(out, "  \"needs_storage_buffer_sizes\": %s,\n", is_needed ? "true" : "false");
    put_text(out, "  \"size_buffer\": ");
    if (is_needed)
        write_binding(out, "", report->size_buffer);
    else
        put_text(out, "null");
    put_text(out, ",\n  \"size_slots\": [");
    for (uint32_t i = 0; i < report->size_slots.count; i++) {
        const SizeSlot *slot = &report->size_slots.items[i];
        put_format(out, "%s{\"set\": %u, \"binding\": %u, \"slot\": %u, \"count\": %u}",
                   i ? ", " : "", slot->buffer.set, slot->buffer.binding, slot->first, slot->count);
    }
    put_text(out, "],\n");
}

static void write_numbers(TextOut *out, const char *before, WordList numbers)
{
    put_format(out, "%s[", before);
    for (uint32_t i = 0; i < numbers.count; i++)
        put_format(out, "%s%u", i ? ", " : "", numbers.items[i]);
    put_char(out, ']');
}

static void write_live_inputs(TextOut *out, const Report *report)
{
    write_numbers(out, "  \"live_inputs\": {\"locations\": ", report->live_locations);
    write_numbers(out, ", \"builtins\": ", report->live_builtins);
    put_text(out, "},\n");
}

static void write_external_textures(TextOut *out, const Report *report)
{
    put_text(out, "  \"external_textures\": [");
    for (uint32_t i = 0; i < report->external_textures.count; i++) {
        const ExternalTexture *texture = &report->external_textures.items[i];
        write_binding(out, i ? ", {\"plane0\": " : "{\"plane0\": ", texture->plane0);
        write_binding(out, ", \"plane1\": ", texture->plane1);
        write_binding(out, ", \"params\": ", texture->params);
        put_char(out, '}');
    }
    put_text(out, "]\n");
}

static void format_report(void *data)
{
    ReportJob *job = data;
    const spvkiln_result *result = job->result;
    TextOut *out = &job->out;
    Census before =
        result->input.items ? take_census(job->context, result->input) : result->input_census;
    Census after = take_census(job->context, result->output);
    put_text(out, "{\n");
    write_size(out, "before", before);
    write_size(out, "after", after);
    write_difference(out, "bindings_added", after.bindings, before.bindings);
    write_difference(out, "bindings_removed", before.bindings, after.bindings);
    if (result->report.has_moved_bindings)
        write_moves(out, &result->report.moved_bindings);
    write_host_interface(job->context, out, result->output);
    write_size_buffer(out, &result->report);
    if (result->report.has_live_inputs)
        write_live_inputs(out, &result->report);
    write_external_textures(out, &result->report);
    put_text(out, "}\n");
}

const char *spvkiln_result_report(spvkiln_result *result)
{
    if (spvkiln_result_status(result) != 0)
        return NULL;
    if (!result->report_json) {
        Context context;
        context_init(&context);
        context.heap = result->heap;
        ReportJob job = {&context, result, {.heap = result->heap}};
        if (context_try(&context, format_report, &job) == FAILURE_NONE)
            result->report_json = take_text(&job.out);
        else
            heap_free(&result->heap, job.out.text);
        context_destroy(&context);
    }
    return result->report_json;
}
