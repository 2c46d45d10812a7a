/* --next-stage: stops writing the outputs that the following stage never reads, then sweeps away
 * the code behind them. Builtins and whatever transform feedback captures stay.
 *
 * Stages meet by location and component. Vulkan wants an output for every input that the next
 * stage declares, read or not, so such an output loses its stores and keeps its declaration. */
#include "ir/annotation.h"
#include "ir/type.h"
#include "passes/link/link_passes.h"
#include "passes/link/outputs.h"
#include "passes/link/slots.h"
#include "passes/optimize/optimize.h"
#include "rewrite/pointers.h"

typedef struct NextStage {
    const PassRun *run;
    Ports ports;
    SlotSet declared, read;
    Map producers; /* our entry points that it can follow */
} NextStage;

/* --- The next stage --- */

static bool can_follow(SpvExecutionModel next, SpvExecutionModel model)
{
    bool is_fragment = next == SpvExecutionModelFragment;
    switch (model) {
    case SpvExecutionModelVertex:
        return is_fragment || next == SpvExecutionModelGeometry ||
               next == SpvExecutionModelTessellationControl;
    case SpvExecutionModelTessellationControl:
        return next == SpvExecutionModelTessellationEvaluation;
    case SpvExecutionModelTessellationEvaluation:
        return is_fragment || next == SpvExecutionModelGeometry;
    case SpvExecutionModelGeometry:
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT:
        return is_fragment;
    default:
        return false;
    }
}

static void add_inputs(NextStage *next, const EntryPoint *consumer)
{
    Map touched = touched_parts(&next->ports, consumer->function);
    EACH(Inst, listed, consumer->interface) {
        const Port *port = map_get(&next->ports.by_variable, listed);
        if (!port || !port_is_input(port) || interface_has_decoration(listed, SpvDecorationBuiltIn))
            continue;
        bool passes_through = interface_has_decoration(listed, SpvDecorationPassthroughNV);
        const Slots *slots = part_slots(next->run->next_stage, port);
        for (uint32_t i = 0; i < part_count(port); i++) {
            slots_add(&next->declared, slots[i]);
            if (passes_through ||
                part_is_touched(&touched, port, port->record ? i : WHOLE_VARIABLE))
                slots_add(&next->read, slots[i]);
        }
    }
}

static void survey_next_stage(void *data)
{
    NextStage *next = data;
    next->ports = ports_find(next->run->next_stage);
    EACH(EntryPoint, consumer, next->run->next_stage->entry_points) {
        bool follows = false;
        EACH(EntryPoint, producer, next->run->module->entry_points) {
            if (can_follow(consumer->model, producer->model)) {
                map_add(&next->producers, producer);
                follows = true;
            }
        }
        if (follows)
            add_inputs(next, consumer);
    }
}

/* --- Our outputs --- */

static bool only_feeds(const NextStage *next, const Port *port)
{
    const Inst *variable = port->variable;
    EACH(EntryPoint, entry, port->entries) {
        if (!map_get(&next->producers, entry) ||
            interface_is_arrayed(variable, entry->model) != port->is_arrayed)
            return false;
    }
    return !port_is_input(port) && !output_is_seen_elsewhere(port) &&
           !interface_has_decoration(variable, SpvDecorationBuiltIn);
}

static void trim_output(const NextStage *next, Ports *ports, Port *port)
{
    Module *module = ports->module;
    const Slots *slots = part_slots(module, port);
    bool *is_wanted = NEW_ARRAY(module->scratch, bool, part_count(port));
    bool any_is_wanted = false;
    bool is_declared = next->run->options->preserve_interface;
    for (uint32_t i = 0; i < part_count(port); i++) {
        is_wanted[i] = slots_meet(&next->read, slots[i]) ||
                       (port->record && member_is_captured(port->record, i));
        any_is_wanted |= is_wanted[i];
        is_declared |= slots_meet(&next->declared, slots[i]);
    }
    bool *must_stay = NEW_ARRAY(module->scratch, bool, port->accesses.count);
    for (uint32_t i = 0; i < port->accesses.count; i++) {
        uint32_t member = port->accesses.items[i].member;
        must_stay[i] = member == WHOLE_VARIABLE ? any_is_wanted : is_wanted[member];
    }
    delete_output_stores(module, port, must_stay);
    if (any_is_wanted)
        return;
    if (!port->is_direct)
        shadow_output(ports, port);
    if (!is_declared && !port->variable->uses)
        inst_delete(module, port->variable);
}

void remove_unread_outputs(const PassRun *run)
{
    Module *module = run->module;
    Context *context = module->context;
    NextStage *next = NEW(module->scratch, NextStage);
    next->run = run;
    next->producers = (Map){.arena = module->scratch};
    if (context_try(context, survey_next_stage, next) != FAILURE_NONE) {
        context->failure = FAILURE_REFUSED;
        context_fail_again(context, "in the next stage: ");
    }
    if (!next->producers.count)
        context_fail(context, FAILURE_REFUSED,
                     "no entry point of the next stage can follow one of this module");

    forward_pointer_copies(module);
    Ports ports = ports_find(module);
    EACH(Port, port, ports.all) {
        if (only_feeds(next, port))
            trim_output(next, &ports, port);
    }
    module_update_interfaces(module);
    optimize_module(module, run->options, (OptimizePlan){.may = dead_code_mechanisms});
}
