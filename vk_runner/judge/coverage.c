/* Reads what the coverage probe reports, and sums it up for the verdict. */
#include "base/sort.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "vk_runner/judge/search.h"

Build *metered_build(Session *session)
{
    if (!session->metered)
        session->metered = session_probe(session, ORIGINAL, PROBE_COVERAGE | PROBE_CONSTANTS);
    return session->metered;
}

static size_t size_of_marks(const CoverageMap *map)
{
    return MIN(map->mark_count / 32 + 1, MAX_MARKS / 32) * sizeof(uint32_t);
}

bool has_marks_of_trial(const Session *session, Result metered, uint32_t trial)
{
    const uint32_t *marks = session->trials[trial].reading.marks;
    return marks && memcmp(session_report(session, metered)->marks, marks,
                           size_of_marks(session->metered->coverage)) == 0;
}

Result run_metered(Session *session, uint32_t trial, ProbeRequest request)
{
    const Rig *rig = &session->rig;
    Build *build = metered_build(session);
    Reading *reading = &session->trials[trial].reading;
    Result result = session_ask(session, build, trial, request);
    if (result.failure) {
        *reading = (Reading){0};
        return result;
    }
    const ProbeReport *report = session_report(session, result);
    *reading = (Reading){
        .marks = arena_copy(&session->context.arena, report->marks, size_of_marks(build->coverage)),
        .is_cut_short = report->most_steps > request.limit || report->denied_rounds,
        .is_cut_by_driver = report->denied_rounds,
        .steps = report->steps,
        .most_steps = report->most_steps,
        .deed = report->deed,
        .deed_count = report->deed_count,
        .largest_index = report->largest_index,
        .trace = find_trace(rig, session_inputs(session, trial), result.memory, NULL),
    };
    return result;
}

const char *undefined_deed(const Reading *reading)
{
    static const char *const deeds[] = {
        [UNDEFINED_INDEX] = "the original indexes out of bounds",
        [UNDEFINED_DIVISION] = "the original divides by zero",
        [UNDEFINED_OVERFLOW] = "the original divides the least integer by -1",
        [UNDEFINED_REMAINDER] = "the original takes a remainder with a negative operand",
        [UNDEFINED_SHIFT] = "the original shifts by too many bits",
        [UNDEFINED_BIT_FIELD] = "the original names a bit field that its integer does not hold",
        [UNDEFINED_CONVERSION] = "the original converts a float that its integer cannot hold",
    };
    return reading->deed < COUNT_OF(deeds) ? deeds[reading->deed] : NULL;
}

/* --- What never ran --- */

/* A source line or, where there is none, a block by its id. */
typedef struct {
    const char *file; /* NULL for a block */
    uint32_t number;
    bool has_run;
} Place;

typedef VEC(Place) PlaceList;

static bool find_line(const Inst *inst, Place *place)
{
    enum {
        LINE_SOURCE = 2, /* operands of DebugLine, and then of DebugSource */
        LINE_START = 3,
        SOURCE_FILE = 2
    };
    const Location *at = inst->location;
    if (at && at->debug_line) {
        const Inst *source = inst_arg(at->debug_line, LINE_SOURCE);
        const Inst *file =
            source->operand_count > SOURCE_FILE ? inst_arg(source, SOURCE_FILE) : NULL;
        place->file = file && file->opcode == SpvOpString ? file->text : "";
        return const_as_index(inst_arg(at->debug_line, LINE_START), &place->number);
    }
    if (at && at->file)
        *place = (Place){at->file->text, at->line, place->has_run};
    return at && at->file;
}

static void add_places(PlaceList *places, const Block *block, bool has_run)
{
    Module *module = block->function->module;
    uint32_t count = places->count;
    Place place = {.has_run = has_run};
    EACH_INST(inst, block)
        if (find_line(inst, &place))
            VEC_PUSH(module->arena, *places, place);
    if (places->count == count && !has_run)
        VEC_PUSH(module->arena, *places,
                 ((Place){NULL, inst_input_id(module, &block->label), false}));
}

static int compare_files(const Place *a, const Place *b)
{
    return a->file && b->file ? strcmp(a->file, b->file) : !a->file - !b->file;
}

/* Of one line's entries, those that ran come first. */
static int by_place(const void *first, const void *second)
{
    const Place *a = first;
    const Place *b = second;
    if (compare_files(a, b))
        return compare_files(a, b);
    return a->number != b->number ? (a->number < b->number ? -1 : 1) : b->has_run - a->has_run;
}

/* Leaves each place once, if no block that holds it ran. Blocks are named only if no line is. */
static void keep_unreached(Arena *arena, PlaceList *places)
{
    sort_items(arena, places->items, places->count, sizeof(Place), by_place);
    uint32_t kept = 0;
    Place previous = {0};
    for (uint32_t i = 0; i < places->count; i++) {
        Place place = places->items[i];
        bool repeats = i && !compare_files(&place, &previous) && place.number == previous.number;
        if (!repeats && !place.has_run && (place.file || !kept || !places->items[0].file))
            places->items[kept++] = place;
        previous = place;
    }
    places->count = kept;
}

/* As "a.frag:7-9,15 b.h:3", or "%12 %40". */
static void list_places(const PlaceList *places, char *text, size_t size)
{
    enum {
        ROOM_FOR_ONE = 256
    };
    for (uint32_t i = 0; i < places->count; i++) {
        const Place *first = &places->items[i];
        if (strlen(text) + ROOM_FOR_ONE > size) {
            text_append(text, size, " and %u more", places->count - i);
            return;
        }
        if (!first->file)
            text_append(text, size, "%s%%%u", i ? " " : "", first->number);
        else if (i && !compare_files(first, first - 1))
            text_append(text, size, ",%u", first->number);
        else
            text_append(text, size, "%s%.200s:%u", i ? " " : "", first->file, first->number);
        while (first->file && i + 1 < places->count &&
               !compare_files(first, &places->items[i + 1]) &&
               places->items[i + 1].number == places->items[i].number + 1)
            i++;
        if (first != &places->items[i])
            text_append(text, size, "-%u", places->items[i].number);
    }
}

/* --- The sum --- */

void measure_coverage(Session *session, const bool counts[MAX_TRIALS])
{
    if (!session->is_measured)
        return;
    const CoverageMap *map = session->metered->coverage;
    uint32_t words = map->mark_count / 32 + 1;
    uint32_t *marks = NEW_ARRAY(&session->context.arena, uint32_t, words);
    for (uint32_t t = 0; t < session->trial_count; t++) {
        const Reading *reading = &session->trials[t].reading;
        for (uint32_t i = 0; counts[t] && i < words; i++) {
            if (!map_has_choices(map))
                marks[i] = UINT32_MAX;
            else if (reading_is_sound(reading))
                marks[i] |= reading->marks[i];
        }
    }
    Coverage *coverage = &session->verdict.coverage;
    *coverage = (Coverage){.blocks = map->blocks.count, .directions = map->directions.count};
    PlaceList places = {0};
    for (uint32_t i = 0; i < map->blocks.count; i++) {
        bool has_run = has_mark(marks, map->blocks.items[i].mark);
        coverage->blocks_run += has_run;
        add_places(&places, map->blocks.items[i].block, has_run);
    }
    for (uint32_t i = 0; i < map->directions.count; i++)
        coverage->directions_run += has_mark(marks, map->directions.items[i]);
    if (coverage->blocks_run == coverage->blocks)
        return;
    keep_unreached(&session->context.arena, &places);
    list_places(&places, coverage->never_ran, sizeof coverage->never_ran);
}
