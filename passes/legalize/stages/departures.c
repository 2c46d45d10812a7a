#include "passes/legalize/stages/departures.h"

#include "ir/traits.h"
#include "rewrite/tailor.h"

/* Entry points with the same of these may share their code. */
typedef struct Exit {
    Builtin output;
    bool is_at_emits;
} Exit;

static bool is_written(const Ports *ports, const EntryPoint *entry, Builtin output)
{
    if (variable_initializer(output.variable))
        return true;
    Map touched = touched_parts(ports, entry->function);
    return part_is_touched(&touched, map_get(&ports->by_variable, output.variable), output.member);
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
        if (!is_chosen(entry->model) || !output.variable || !is_written(ports, entry, output))
            continue;
        bool is_at_emits = entry->model == SpvExecutionModelGeometry;
        Exit *exit = MAP_RECORD(Exit, &exits, output.variable, is_at_emits);
        *exit = (Exit){output, is_at_emits};
        map_put(&by_entry_point, entry, exit);
        has_emits |= is_at_emits;
    }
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
