/* The two halves of --next-stage, for a caller that carries the answer from one stage to the other.
 *
 * --analyze-live-input reports the locations that a stage reads, and which of the builtins that the
 * stage before may leave unwritten it needs. --eliminate-dead-output-stores takes both lists, and
 * deletes the stores that reach nothing in them. It removes no declaration and no other code.
 *
 * Both look at the chains that start at a variable, and count whole locations. */
#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "passes/link/link_passes.h"
#include "passes/link/outputs.h"
#include "passes/link/slots.h"

/* Each other builtin output is consumed by the fixed stages, whatever the next shader declares. */
static const SpvBuiltIn optional_builtins[] = {SpvBuiltInPointSize, SpvBuiltInClipDistance,
                                               SpvBuiltInCullDistance};

typedef struct Live {
    SlotSet locations;
    uint32_t builtins; /* a bit for each of optional_builtins */
} Live;

/* 0 for a builtin that is not optional. */
static uint32_t builtin_bit(uint32_t builtin)
{
    for (uint32_t i = 0; i < COUNT_OF(optional_builtins); i++) {
        if (builtin == (uint32_t)optional_builtins[i])
            return 1U << i;
    }
    return 0;
}

static bool part_builtin(const Port *port, uint32_t part, uint32_t *builtin)
{
    return annotation_value(port->record ? port->record->members[part].annotations
                                         : port->variable->annotations,
                            SpvDecorationBuiltIn, builtin);
}

static bool is_between_vertex_and_fragment(SpvExecutionModel model)
{
    return model == SpvExecutionModelTessellationControl ||
           model == SpvExecutionModelTessellationEvaluation || model == SpvExecutionModelGeometry;
}

/* --- Inputs --- */

static bool has_stage_before(SpvExecutionModel model)
{
    return model == SpvExecutionModelFragment || is_between_vertex_and_fragment(model);
}

static void add_read(Module *module, Live *live, const Port *port, Slots slots)
{
    if (slots.first >= MAX_LOCATIONS || (slots.end > MAX_LOCATIONS && slots.end != UINT64_MAX))
        context_fail(module->context, FAILURE_REFUSED, "input %s lies beyond location %u",
                     inst_describe(module, port->variable), MAX_LOCATIONS - 1);
    slots_add(&live->locations, slots);
}

static void add_input(Module *module, Live *live, const Port *port)
{
    /* A builtin counts by being declared. */
    if (interface_has_decoration(port->variable, SpvDecorationBuiltIn)) {
        for (uint32_t i = 0, builtin; i < part_count(port); i++)
            live->builtins |= part_builtin(port, i, &builtin) ? builtin_bit(builtin) : 0;
        return;
    }
    const Slots *parts = part_slots(module, port);
    bool is_read_whole = interface_has_decoration(port->variable, SpvDecorationPassthroughNV);
    UseList uses = uses_in_code(module, port->variable);
    while (uses.count) {
        Slots slots;
        if (chain_slots(port, parts, VEC_POP(uses).user, &slots))
            add_read(module, live, port, slots);
        else
            is_read_whole = true;
    }
    for (uint32_t i = 0; is_read_whole && i < part_count(port); i++)
        add_read(module, live, port, parts[i]);
}

static void report_live_inputs(Module *module, const Live *live, Report *report)
{
    report->has_live_inputs = true;
    report->live_locations = report->live_builtins = (WordList){0};
    for (uint32_t location = 0; location < MAX_LOCATIONS; location++) {
        if (live->locations.components[location])
            VEC_PUSH(module->arena, report->live_locations, location);
    }
    for (uint32_t i = 0; i < COUNT_OF(optional_builtins); i++) {
        if (live->builtins & builtin_bit(optional_builtins[i]))
            VEC_PUSH(module->arena, report->live_builtins, optional_builtins[i]);
    }
}

void analyze_live_input(const PassRun *run)
{
    Module *module = run->module;
    Live *live = NEW(module->scratch, Live);
    bool has_consumer = false;
    EACH(EntryPoint, entry, module->entry_points) {
        has_consumer |= has_stage_before(entry->model);
        /* Clipping and rasterization, which come before it, read them all. */
        if (entry->model == SpvExecutionModelFragment)
            live->builtins = UINT32_MAX;
    }
    if (!has_consumer)
        context_fail(module->context, FAILURE_REFUSED,
                     "the module has no tessellation, geometry or fragment shader");
    Ports ports = ports_survey(module);
    EACH(Port, port, ports.all) {
        bool is_fed = false;
        EACH(EntryPoint, entry, port->entries)
            is_fed |= has_stage_before(entry->model);
        if (is_fed && port_is_input(port))
            add_input(module, live, port);
    }
    report_live_inputs(module, live, run->report);
}

/* --- The argument --- */

static void add_location(Live *live, uint32_t location)
{
    slots_add(&live->locations, (Slots){location, (uint64_t)location + 1, ALL_COMPONENTS});
}

static void add_builtin(Live *live, uint32_t builtin)
{
    live->builtins |= builtin_bit(builtin);
}

/* Reads `label` and the numbers after it, and returns what follows them, or NULL. */
static const char *parse_list(const char *text, const char *label, Live *live,
                              void (*add)(Live *live, uint32_t number))
{
    if (!text || strncmp(text, label, strlen(label)) != 0)
        return NULL;
    text += strlen(label);
    if (!*text || *text == ';')
        return text;
    for (uint32_t number; (text = parse_decimal(text, &number)); text++) {
        add(live, number);
        if (*text != ',')
            break;
    }
    return text;
}

static bool parse_live(const char *text, Live *live)
{
    text = parse_list(text, "locations:", live, add_location);
    text = parse_list(text, ";builtins:", live, add_builtin);
    return text && !*text;
}

bool accepts_live_lists(const char *argument)
{
    Live live = {0};
    return parse_live(argument, &live);
}

static bool builtin_is_live(const Live *live, uint32_t builtin)
{
    return !builtin_bit(builtin) || (live->builtins & builtin_bit(builtin));
}

bool lists_keep_location(const char *lists, uint32_t location)
{
    Live live = {0};
    parse_live(lists, &live);
    return location >= MAX_LOCATIONS || live.locations.components[location];
}

bool lists_keep_builtin(const char *lists, SpvBuiltIn builtin)
{
    Live live = {0};
    parse_live(lists, &live);
    return builtin_is_live(&live, builtin);
}

/* --- Outputs --- */

/* The lists describe one stage's successor, so they cannot serve two stages. */
static SpvExecutionModel find_producer(const Module *module)
{
    const EntryPoint *producer = NULL;
    EACH(EntryPoint, entry, module->entry_points) {
        if (entry->model != SpvExecutionModelVertex &&
            !is_between_vertex_and_fragment(entry->model))
            continue;
        if (producer && producer->model != entry->model)
            context_fail(module->context, FAILURE_REFUSED,
                         "'%s' and '%s' are different stages, and the lists can describe only one",
                         producer->name, entry->name);
        producer = entry;
    }
    if (!producer)
        context_fail(module->context, FAILURE_REFUSED,
                     "the module has no vertex, tessellation or geometry shader");
    return producer->model;
}

static bool part_is_live(const Live *live, const Port *port, uint32_t part, Slots slots)
{
    if (port->record && member_is_captured(port->record, part))
        return true;
    uint32_t builtin;
    if (part_builtin(port, part, &builtin))
        return builtin_is_live(live, builtin);
    return slots_meet(&live->locations, slots);
}

static void delete_dead_stores(Module *module, const Live *live, const Port *port)
{
    const Slots *parts = part_slots(module, port);
    bool any_is_live = false;
    for (uint32_t i = 0; i < part_count(port); i++)
        any_is_live |= part_is_live(live, port, i, parts[i]);
    bool *must_stay = NEW_ARRAY(module->scratch, bool, port->accesses.count);
    for (uint32_t i = 0; i < port->accesses.count; i++) {
        Access access = port->accesses.items[i];
        Slots slots;
        must_stay[i] = chain_slots(port, parts, access.head, &slots)
                           ? part_is_live(live, port, port->record ? access.member : 0, slots)
                           : any_is_live;
    }
    delete_output_stores(module, port, must_stay);
}

void eliminate_dead_output_stores(const PassRun *run)
{
    Module *module = run->module;
    SpvExecutionModel producer = find_producer(module);
    Live *live = NEW(module->scratch, Live);
    parse_live(run->argument, live);
    add_location(live, MAX_LOCATIONS); /* what lies beyond, or may, is never known to be dead */
    Ports ports = ports_survey(module);
    EACH(Port, port, ports.all) {
        bool is_ours = !port_is_input(port) && !output_is_seen_elsewhere(port);
        EACH(EntryPoint, entry, port->entries)
            is_ours &= entry->model == producer;
        if (is_ours)
            delete_dead_stores(module, live, port);
    }
}
