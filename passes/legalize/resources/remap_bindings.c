/* --remap-bindings: moves all the variables at each listed place to another. Every move starts from
 * the module as it was, so two places can swap.
 *
 * Khronos' validator accepts two variables at one place, since they may be views of one descriptor.
 * Those that were views stay so. Others may come to share a place only if no pipeline can have
 * both, which is certain when only compute shaders use one, and none of those uses the other. */
#include "analysis/call_graph.h"
#include "base/sort.h"
#include "passes/legalize/resources/resources_passes.h"
#include "rewrite/interface.h"

typedef struct Move {
    BindingMove places;
    bool has_variables;
} Move;

typedef struct Resource {
    Inst *variable;
    BindingMove places; /* the same twice if it stays */
    bool is_used;
} Resource;

typedef struct Remapper {
    Module *module;
    VEC(Move *) moves;
    Map moves_by_source;
    VEC(Resource *) resources;
    Map resources_by_variable;
} Remapper;

/* Reads a move and the comma after it, which the last may lack. Returns what follows, or NULL. */
static const char *parse_move(const char *text, BindingMove *move)
{
    text = skip_blanks(parse_binding(skip_blanks(text), &move->from));
    if (!text || *text != '=')
        return NULL;
    text = skip_blanks(parse_binding(skip_blanks(text + 1), &move->to));
    if (text && *text == ',')
        return skip_blanks(text + 1);
    return text && !*text ? text : NULL;
}

bool accepts_binding_moves(const char *argument)
{
    BindingMove move;
    do
        argument = parse_move(argument, &move);
    while (argument && *argument);
    return argument;
}

static Move *move_from(const Remapper *r, Binding place)
{
    return map_get2(&r->moves_by_source, r->module, binding_rank(place));
}

static void read_moves(Remapper *r, const char *text)
{
    while (text && *text) {
        Move *move = NEW(r->module->scratch, Move);
        text = parse_move(text, &move->places);
        Binding from = move->places.from, to = move->places.to;
        const Move *earlier = move_from(r, from);
        if (!earlier) {
            map_put2(&r->moves_by_source, r->module, binding_rank(from), move);
            VEC_PUSH(r->module->scratch, r->moves, move);
        } else if (!same_binding(earlier->places.to, to)) {
            context_fail(r->module->context, FAILURE_REFUSED,
                         "%u:%u cannot move both to %u:%u and to %u:%u", from.set, from.binding,
                         earlier->places.to.set, earlier->places.to.binding, to.set, to.binding);
        }
    }
}

static void find_resources(Remapper *r)
{
    EACH_GLOBAL(global, r->module) {
        Binding place;
        if (!variable_binding(global, &place))
            continue;
        Move *move = move_from(r, place);
        if (move)
            move->has_variables = true;
        Resource *resource = NEW(r->module->scratch, Resource);
        *resource = (Resource){global, {place, move ? move->places.to : place}, false};
        VEC_PUSH(r->module->scratch, r->resources, resource);
        map_put(&r->resources_by_variable, global, resource);
    }
}

/* --- Clashes --- */

/* `claims` leads from a pipeline and a new place to the first resource there. */
static void check_claim(Module *module, const Map *claims, const void *pipeline,
                        const Resource *resource)
{
    BindingMove ours = resource->places;
    const Resource *holder = map_get2(claims, pipeline, binding_rank(ours.to));
    if (!holder || same_binding(holder->places.from, ours.from))
        return;
    context_fail(module->context, FAILURE_REFUSED,
                 "%s from %u:%u and %s from %u:%u would both be at %u:%u",
                 inst_describe(module, holder->variable), holder->places.from.set,
                 holder->places.from.binding, inst_describe(module, resource->variable),
                 ours.from.set, ours.from.binding, ours.to.set, ours.to.binding);
}

static void claim(Module *module, Map *claims, const void *pipeline, Resource *resource)
{
    check_claim(module, claims, pipeline, resource);
    map_put2(claims, pipeline, binding_rank(resource->places.to), resource);
}

static void refuse_clashes(const Remapper *r)
{
    Module *module = r->module;
    Map claims = {.arena = module->scratch};
    CallGraph *calls = call_graph_new(module);
    EACH(EntryPoint, entry, module->entry_points) {
        const void *pipeline = entry->model == SpvExecutionModelGLCompute ? (void *)entry : module;
        InstList used = call_tree_globals(calls, entry->function);
        EACH(Inst, variable, used) {
            Resource *resource = map_get(&r->resources_by_variable, variable);
            if (resource) {
                resource->is_used = true;
                claim(module, &claims, pipeline, resource);
            }
        }
    }
    /* The host may put an unused variable into the layout of any pipeline. */
    Map unused_claims = {.arena = module->scratch};
    EACH(Resource, resource, r->resources) {
        if (!resource->is_used)
            claim(module, &unused_claims, module, resource);
    }
    EACH(Resource, resource, r->resources)
        check_claim(module, &unused_claims, module, resource);
}

/* --- What the user is told --- */

static int compare_sources(const void *left, const void *right)
{
    uint64_t a = binding_rank(((const BindingMove *)left)->from);
    uint64_t b = binding_rank(((const BindingMove *)right)->from);
    return (a > b) - (a < b);
}

/* Each place gets one entry, also if it stays. Later moves then only change where entries end. */
static void report_moves(const Remapper *r, Report *report)
{
    Module *module = r->module;
    BindingMoves *moves = &report->moved_bindings;
    Map has_entry = {.arena = module->scratch};
    for (uint32_t i = 0; i < moves->count; i++)
        map_put2(&has_entry, module, binding_rank(moves->items[i].to), module);
    EACH(Resource, resource, r->resources) {
        Binding place = resource->places.from;
        if (!map_get2(&has_entry, module, binding_rank(place)))
            VEC_PUSH(module->arena, *moves, ((BindingMove){place, place}));
        map_put2(&has_entry, module, binding_rank(place), module);
    }
    sort_items(module->scratch, moves->items, moves->count, sizeof(BindingMove), compare_sources);
    report->has_moved_bindings = true;

    BindingRefs reported = reported_bindings(module, report);
    EACH(Binding, binding, reported) {
        const Move *move = move_from(r, *binding);
        if (move)
            *binding = move->places.to;
    }
}

/* One list often serves many modules, so a place without a variable is no error. */
static void warn_of_idle_moves(const Remapper *r)
{
    const Move *first = NULL;
    uint32_t count = 0;
    EACH(Move, move, r->moves) {
        if (!move->has_variables && !count++)
            first = move;
    }
    Context *context = r->module->context;
    if (first)
        context_warn(context, "there is nothing to move at %u:%u%s", first->places.from.set,
                     first->places.from.binding,
                     count > 1 ? context_format(context, ", nor at %u more", count - 1) : "");
}

void remap_bindings(const PassRun *run)
{
    Map empty = {.arena = run->module->scratch};
    Remapper r = {run->module, .moves_by_source = empty, .resources_by_variable = empty};
    read_moves(&r, run->argument);
    find_resources(&r);
    refuse_clashes(&r);
    EACH(Resource, resource, r.resources) {
        if (!same_binding(resource->places.from, resource->places.to))
            set_binding(run->module, resource->variable, resource->places.to);
    }
    report_moves(&r, run->report);
    warn_of_idle_moves(&r);
}
