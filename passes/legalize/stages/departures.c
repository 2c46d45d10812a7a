#include "passes/legalize/stages/departures.h"

#include "analysis/call_graph.h"
#include "ir/traits.h"
#include "rewrite/tailor.h"

/* Entry points with the same of these may share their code. */
typedef struct Exit {
    Builtin output;
    bool is_at_emits;
    Map writers;
} Exit;

/* The functions that write an output, themselves or through their calls. */
static Map find_writers(const Ports *ports, Builtin output)
{
    Arena *scratch = ports->module->scratch;
    const Port *port = map_get(&ports->by_variable, output.variable);
    InstList open = {0}; /* writes, and then the calls that lead to them */
    for (uint32_t i = 0; i < port->accesses.count; i++) {
        Access access = port->accesses.items[i];
        if (access.user->opcode != SpvOpLoad &&
            (access.member == output.member || access.member == WHOLE_VARIABLE))
            VEC_PUSH(scratch, open, access.user);
    }
    Map writers = {.arena = scratch};
    while (open.count) {
        Function *function = VEC_POP(open)->block->function;
        if (map_add(&writers, function))
            collect_calls(function, &open);
    }
    return writers;
}

/* An import may write the output or emit a vertex, and we would not see it. */
static void refuse_imports(Module *module)
{
    EACH_FUNCTION(function, module) {
        if (!function->first && function->def.uses)
            context_fail(module->context, FAILURE_REFUSED,
                         "%s is imported, so not all writes of an output can be found; link first",
                         inst_describe(module, &function->def));
    }
}

static void add_departures(DepartureList *departures, Function *function, const Exit *exit)
{
    EACH_FUNCTION_INST(inst, function) {
        if (exit->is_at_emits ? emits_vertex(inst)
                              : inst->opcode == SpvOpReturn && function_is_entry_point(function))
            VEC_PUSH(function->module->scratch, *departures, ((Departure){inst, exit->output}));
    }
}

DepartureList find_departures(const Ports *ports, SpvBuiltIn builtin,
                              bool (*is_chosen)(SpvExecutionModel model))
{
    Module *module = ports->module;
    Map exits = {.arena = module->scratch}, by_entry_point = exits;
    bool has_emits = false;
    EACH(EntryPoint, entry, module->entry_points) {
        Builtin output = find_builtin(entry, SpvStorageClassOutput, builtin);
        if (!is_chosen(entry->model) || !output.variable)
            continue;
        bool is_at_emits = entry->model == SpvExecutionModelGeometry;
        Exit *exit = MAP_RECORD(Exit, &exits, output.variable, is_at_emits);
        if (!exit->output.variable)
            *exit = (Exit){output, is_at_emits, find_writers(ports, output)};
        if (variable_initializer(output.variable) || map_get(&exit->writers, entry->function)) {
            map_put(&by_entry_point, entry, exit);
            has_emits |= is_at_emits;
        }
    }
    if (exits.count)
        refuse_imports(module);
    DepartureList departures = {0};
    if (!by_entry_point.count)
        return departures;
    Map by_function =
        tailor_to_entry_points(module, &by_entry_point, has_emits ? emits_vertex : NULL);
    EACH_FUNCTION(function, module) {
        const Exit *exit = map_get(&by_function, function);
        if (exit)
            add_departures(&departures, function, exit);
    }
    return departures;
}
