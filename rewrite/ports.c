/* Finds the interface variables and follows every pointer into them. */
#include "rewrite/ports.h"

#include "analysis/call_graph.h"
#include "analysis/layout.h"
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/memory_access.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "ir/walk.h"

/* A read of an input or a write of an output. */
typedef struct Touch {
    const Port *port;
    uint32_t member;
} Touch;

typedef VEC(Touch) TouchList;

/* Keys of touched_parts beside the members' numbers and WHOLE_VARIABLE. */
#define ANY_PART ((uint64_t)WHOLE_VARIABLE + 1)

static bool holds_changing_builtin(const Inst *variable, SpvExecutionModel model)
{
    uint32_t builtin;
    const Inst *type = type_pointee(variable->type);
    for (uint32_t i = 0; type->opcode == SpvOpTypeStruct && i < type->operand_count; i++) {
        if (annotation_value(type->members[i].annotations, SpvDecorationBuiltIn, &builtin) &&
            builtin_changes(builtin, model))
            return true;
    }
    return decoration_value(variable, SpvDecorationBuiltIn, &builtin) &&
           builtin_changes(builtin, model);
}

/* Whether outputs may be written at the end, not where the code writes them. In the other
 * stages, invocations share their outputs or an emit consumes them. */
static bool outputs_can_wait(SpvExecutionModel model)
{
    return model == SpvExecutionModelVertex || model == SpvExecutionModelFragment ||
           model == SpvExecutionModelTessellationEvaluation;
}

static bool can_be_a_value(Module *module, const Inst *variable)
{
    Inst *type = type_pointee(variable->type);
    const Inst *initializer = variable_initializer(variable);
    uint32_t locations;
    uint16_t opaque = CONTAINS_LOGICAL_POINTER | CONTAINS_PHYSICAL_POINTER | CONTAINS_HANDLE;
    return !type_is_storage_only(module, type) && !(type->contents & opaque) &&
           type_location_count(type, &locations) &&
           !interface_has_decoration(variable, SpvDecorationVolatile) &&
           !interface_has_decoration(variable, SpvDecorationPerTaskNV) &&
           !(initializer && !inst_is_constant(initializer) && type_is_aggregate(type));
}

static void require_location(Module *module, const Inst *variable)
{
    if (has_decoration(variable, SpvDecorationLocation) ||
        interface_has_decoration(variable, SpvDecorationBuiltIn) ||
        interface_has_decoration(variable, SpvDecorationPerTaskNV))
        return;
    const Inst *type = type_without_arrays(type_pointee(variable->type));
    bool is_placed = type->opcode == SpvOpTypeStruct;
    for (uint32_t i = 0; is_placed && i < type->operand_count; i++)
        is_placed = annotation_find(type->members[i].annotations, SpvDecorationLocation);
    if (!is_placed)
        context_fail(module->context, FAILURE_REFUSED, "%s %s has no Location",
                     variable_storage(variable) == SpvStorageClassInput ? "input" : "output",
                     inst_describe(module, variable));
}

static void list_port(Ports *ports, Inst *variable, EntryPoint *entry)
{
    Module *module = ports->module;
    bool is_arrayed = interface_is_arrayed(variable, entry->model);
    Port *port = map_get(&ports->by_variable, variable);
    if (!port) {
        Inst *type = type_pointee(variable->type);
        type = is_arrayed ? inst_arg(type, 0) : type;
        port = NEW(module->scratch, Port);
        *port = (Port){variable, .is_direct = !can_be_a_value(module, variable),
                       .is_arrayed = is_arrayed, .contents = type,
                       .record = type->opcode == SpvOpTypeStruct ? type : NULL};
        map_put(&ports->by_variable, variable, port);
        VEC_PUSH(module->scratch, ports->all, port);
    }
    VEC_PUSH(module->scratch, port->entries, entry);
    if (is_arrayed != port->is_arrayed)
        port->contents = port->record = NULL;
    port->is_direct |= port_is_input(port) ? holds_changing_builtin(variable, entry->model)
                                           : !outputs_can_wait(entry->model);
}

/* --- Following pointers --- */

/* How far into its port a pointer leads. */
typedef struct Reach {
    uint32_t depth; /* the indices applied so far */
    uint32_t member;
    Inst *head; /* see Access; NULL at the variable */
} Reach;

static Reach *reach_through(Module *module, const Port *port, Reach base, Inst *derived)
{
    Reach *reach = NEW(module->scratch, Reach);
    *reach = (Reach){base.depth + derived->operand_count - 1, base.member,
                     base.head ? base.head : derived};
    uint32_t member_depth = port->is_arrayed ? 1 : 0;
    if (port->record && base.depth <= member_depth && reach->depth > member_depth)
        const_as_index(inst_arg(derived, 1 + member_depth - base.depth), &reach->member);
    return reach;
}

static void note_touch(Ports *ports, const Inst *user, Touch touch)
{
    TouchList *touches = MAP_RECORD(TouchList, &ports->touches, user->block->function, 0);
    VEC_PUSH(ports->module->scratch, *touches, touch);
}

static void note_access(Ports *ports, Port *port, const Operand *use, Reach reach)
{
    const Inst *user = use->user;
    VEC_PUSH(ports->module->scratch, port->accesses,
             ((Access){use->user, reach.member, reach.head ? reach.head : use->user}));
    bool is_load = user->opcode == SpvOpLoad;
    bool is_store = user->opcode == SpvOpStore && use_index(use) == 0;
    if (port_is_input(port) || !is_load)
        note_touch(ports, user, (Touch){port, reach.member});
    /* Anything else, such as InterpolateAtCentroid, needs the pointer itself. */
    bool is_plain = is_load || (!port_is_input(port) && (is_store || has_result_pointer(user)));
    if (!is_plain || ((is_load || is_store) && !edit_is_allowed(user, EDIT_DELETE)))
        port->is_direct = true;
    /* A conversion with a rounding mode may be stored to an output, but to no Private variable. */
    if (is_store && !decorations_allow(inst_arg(user, 1), EDIT_FORWARD))
        port->is_direct = true;
}

static void note_accesses(Ports *ports, Port *port)
{
    Module *module = ports->module;
    AccessList uses = {0};
    collect_pointer_uses(module, port->variable, &uses);
    NOTES(Reach) reaches = {walk_begin(module)};
    EACH(Operand, use, uses) {
        Reach reach = use->def == port->variable ? (Reach){0, WHOLE_VARIABLE, NULL}
                                                 : *NOTE(Reach, reaches, use->def);
        if (inst_derives_pointer(use->user))
            NOTE_SET(reaches, use->user, reach_through(module, port, reach, use->user));
        else if (use->user->block)
            note_access(ports, port, use, reach);
    }
}

static bool is_interface_pointer(const Inst *pointer)
{
    return storage_is_interface(type_storage(pointer->type));
}

void split_interface_copies(Module *module)
{
    EACH_MODULE_INST(inst, module) {
        if (inst->opcode == SpvOpCopyMemory &&
            (is_interface_pointer(inst_arg(inst, 0)) || is_interface_pointer(inst_arg(inst, 1))))
            split_copy_memory(inst);
    }
}

Ports ports_survey(Module *module)
{
    Map empty = {.arena = module->scratch};
    Ports ports = {module, .calls = call_graph_new(module), .by_variable = empty, .touches = empty,
                   .plain_types = empty};
    EACH(EntryPoint, entry, module->entry_points) {
        EACH(Inst, listed, entry->interface) {
            Inst *variable = inst_resolve(listed);
            if (variable && variable->opcode == SpvOpVariable && is_interface_pointer(variable))
                list_port(&ports, variable, entry);
        }
    }
    Map is_fixed = globals_beyond_threading(module);
    EACH(Port, port, ports.all) {
        port->is_direct |= map_get(&is_fixed, port->variable) != NULL;
        note_accesses(&ports, port);
    }
    return ports;
}

Ports ports_find(Module *module)
{
    module_update_interfaces(module);
    split_interface_copies(module);
    Ports ports = ports_survey(module);
    EACH(Port, port, ports.all)
        require_location(module, port->variable);
    return ports;
}

Map touched_parts(const Ports *ports, Function *root)
{
    Map touched = {.arena = ports->module->scratch};
    FunctionList tree = call_tree(ports->calls, root);
    EACH(Function, function, tree) {
        TouchList *touches = map_get(&ports->touches, function);
        for (uint32_t i = 0; touches && i < touches->count; i++) {
            Touch *touch = &touches->items[i];
            map_put2(&touched, touch->port, touch->member, touch);
            map_put2(&touched, touch->port, ANY_PART, touch);
        }
    }
    return touched;
}

bool part_is_touched(const Map *touched, const Port *port, uint32_t member)
{
    return map_get2(touched, port, member == WHOLE_VARIABLE ? ANY_PART : member) ||
           map_get2(touched, port, WHOLE_VARIABLE);
}

bool touches_movable_port(const Ports *ports, const Function *function)
{
    const TouchList *touches = map_get(&ports->touches, function);
    for (uint32_t i = 0; touches && i < touches->count; i++) {
        if (!touches->items[i].port->is_direct)
            return true;
    }
    return false;
}
