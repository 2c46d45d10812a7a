/* --next-stage: stops writing the outputs that the following stage never reads, then sweeps away
 * the code behind them. Builtins and whatever transform feedback captures stay.
 *
 * Stages meet by location and component. Vulkan wants an output for every input that the next
 * stage declares, read or not, so such an output loses its stores and keeps its declaration. */
#include "ir/annotation.h"
#include "ir/decorations.h"
#include "ir/type.h"
#include "passes/link/link_passes.h"
#include "passes/optimize/optimize.h"
#include "rewrite/pointers.h"
#include "rewrite/ports.h"

#define ALL_COMPONENTS 0xFU

/* The same components of consecutive locations. */
typedef struct Slots {
    uint64_t first, end;
    uint32_t components;
} Slots;

/* Component masks by location. The last entry stands for all that lie beyond. */
typedef struct SlotSet {
    uint8_t components[MAX_LOCATIONS + 1];
} SlotSet;

typedef struct NextStage {
    const PassRun *run;
    Ports ports;
    SlotSet declared, read;
    Map producers; /* our entry points that it can follow */
} NextStage;

/* --- Locations --- */

static uint32_t components_of(Inst *type, uint32_t first)
{
    type = type_without_arrays(type);
    const Inst *scalar = type_scalar(type);
    bool is_number = scalar->opcode == SpvOpTypeInt || scalar->opcode == SpvOpTypeFloat;
    if (!is_number || type_width(scalar) == 64 || first > 3)
        return ALL_COMPONENTS;
    return (((1U << type_lanes(type)) - 1) << first) & ALL_COMPONENTS;
}

static uint32_t part_count(const Port *port)
{
    return port->record ? port->record->operand_count : 1;
}

/* Where each member of a record lies, or the whole of any other variable. What cannot be worked
 * out reaches to the last location. */
static Slots *part_slots(Module *module, const Port *port)
{
    Slots *slots = NEW_ARRAY(module->scratch, Slots, part_count(port));
    Inst *whole = type_pointee(port->variable->type);
    uint32_t location = 0;
    bool is_known = decoration_value(port->variable, SpvDecorationLocation, &location);
    Slots previous = {location, location, 0};
    for (uint32_t i = 0; i < part_count(port); i++) {
        Inst *type = port->is_arrayed ? inst_arg(whole, 0) : whole;
        const Annotation *decorations = port->variable->annotations;
        if (port->record) {
            type = inst_arg(port->record, i);
            decorations = port->record->members[i].annotations;
        }
        slots[i].first = previous.end == UINT64_MAX ? previous.first : previous.end;
        if (annotation_value(decorations, SpvDecorationLocation, &location)) {
            slots[i].first = location;
            is_known = true;
        }
        uint32_t count;
        uint32_t component = 0;
        annotation_value(decorations, SpvDecorationComponent, &component);
        is_known &= type_location_count(type, &count);
        slots[i].end = is_known ? slots[i].first + count : UINT64_MAX;
        slots[i].components = is_known ? components_of(type, component) : ALL_COMPONENTS;
        previous = slots[i];
    }
    return slots;
}

static uint64_t bounded(uint64_t location)
{
    return location < MAX_LOCATIONS ? location : MAX_LOCATIONS;
}

static void add_slots(SlotSet *set, Slots slots)
{
    for (uint64_t at = bounded(slots.first); at <= bounded(slots.end - 1); at++)
        set->components[at] |= (uint8_t)slots.components;
}

static bool meets(const SlotSet *set, Slots slots)
{
    for (uint64_t at = bounded(slots.first); at <= bounded(slots.end - 1); at++) {
        if (set->components[at] & slots.components)
            return true;
    }
    return false;
}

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
            add_slots(&next->declared, slots[i]);
            if (passes_through ||
                part_is_touched(&touched, port, port->record ? i : WHOLE_VARIABLE))
                add_slots(&next->read, slots[i]);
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
    const Inst *inside = type_without_arrays(type_pointee(variable->type));
    for (uint32_t i = 0; inside->opcode == SpvOpTypeStruct && i < inside->operand_count; i++) {
        if (inside != port->record && member_is_captured(inside, i))
            return false;
    }
    return !port_is_input(port) && !has_decoration(variable, SpvDecorationOffset) &&
           !interface_has_decoration(variable, SpvDecorationBuiltIn) &&
           !interface_has_decoration(variable, SpvDecorationPerViewNV);
}

/* The stores stay wherever this stage reads the output back, or one is volatile. */
static void delete_stores(Module *module, const Port *port, bool *is_wanted, bool any_is_wanted)
{
    for (uint32_t i = 0; i < port->accesses.count; i++) {
        Access access = port->accesses.items[i];
        if (access.user->opcode == SpvOpStore && edit_is_allowed(access.user, EDIT_DELETE))
            continue;
        if (access.member == WHOLE_VARIABLE)
            return;
        is_wanted[access.member] = any_is_wanted = true;
    }
    for (uint32_t i = 0; i < port->accesses.count; i++) {
        Access access = port->accesses.items[i];
        if (access.member == WHOLE_VARIABLE ? any_is_wanted : is_wanted[access.member])
            continue;
        Inst *pointer = inst_arg(access.user, 0);
        inst_delete(module, access.user);
        delete_unused_chains(module, pointer);
    }
}

static void trim_output(const NextStage *next, Ports *ports, Port *port)
{
    Module *module = ports->module;
    const Slots *slots = part_slots(module, port);
    bool *is_wanted = NEW_ARRAY(module->scratch, bool, part_count(port));
    bool any_is_wanted = false;
    bool is_declared = next->run->options->preserve_interface;
    for (uint32_t i = 0; i < part_count(port); i++) {
        is_wanted[i] =
            meets(&next->read, slots[i]) || (port->record && member_is_captured(port->record, i));
        any_is_wanted |= is_wanted[i];
        is_declared |= meets(&next->declared, slots[i]);
    }
    delete_stores(module, port, is_wanted, any_is_wanted);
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
