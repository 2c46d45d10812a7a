/* --flip-y: negates the y of the position that a stage hands on, while its own code goes on seeing
 * what it wrote. Negation is exact, so an Invariant position stays so.
 *
 *     vertex, tessellation evaluation:   return       =>   p = flip(p); return
 *     geometry:                          emit         =>   old = p; p = flip(old); emit; p = old
 *     mesh:                              p[i] = v     =>   p[i] = flip(v)
 *
 * Outputs are undefined after an emit, but drivers keep them and shaders rely on that. A mesh
 * shader may not read its outputs (VUID 07107), so there each store is flipped; under NVIDIA's
 * extension it may, and each load is flipped back. A tessellation control shader's position never
 * reaches the rasterizer as it is, and is left alone. */
#include "ir/capability.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/memory_access.h"
#include "ir/traits.h"
#include "passes/legalize/stages/departures.h"
#include "passes/legalize/stages/stages_passes.h"

enum {
    LANE_Y = 1,
    MAX_FLIPPED_ELEMENTS = 4096, /* far more vertices than a mesh may have */
};

static bool is_position(const Annotation *annotations)
{
    return annotation_is_builtin(annotations, SpvBuiltInPosition) ||
           annotation_is_builtin(annotations, SpvBuiltInPositionPerViewNV) ||
           annotation_is_builtin(annotations, SpvBuiltInSecondaryPositionNV);
}

/* Takes a position, a block with positions, or an array of either. `budget` counts elements down.
 * NOLINTNEXTLINE(misc-no-recursion): as deep as the type. */
static Inst *flip_within(Builder *b, Inst *value, uint32_t *budget)
{
    const Inst *type = value->type;
    bool is_vector = type->opcode == SpvOpTypeVector;
    uint32_t count = type_element_count(type);
    if (!count || count > *budget || (is_vector && !type_float_of(type)))
        context_fail(b->module->context, FAILURE_REFUSED,
                     "a position must be a vector of floats, or a short, fixed array of them");
    *budget -= is_vector ? 0 : count;
    for (uint32_t i = 0; i < count; i++) {
        if (is_vector
                ? i != LANE_Y
                : type->opcode == SpvOpTypeStruct && !is_position(type->members[i].annotations))
            continue;
        Inst *part = build_extract(b, value, i);
        part = is_vector ? build1(b, SpvOpFNegate, part->type, part) : flip_within(b, part, budget);
        value = build(b, SpvOpCompositeInsert, value->type, ARGS(ID(part), ID(value), LIT(i)));
    }
    return value;
}

static Inst *build_flipped(Builder *b, Inst *value)
{
    uint32_t budget = MAX_FLIPPED_ELEMENTS;
    return flip_within(b, value, &budget);
}

/* --- Mesh shaders --- */

static bool is_mesh(SpvExecutionModel model)
{
    return model == SpvExecutionModelMeshEXT || model == SpvExecutionModelMeshNV;
}

/* The index by which a pointer to a float picks it from its vector; NULL for another pointer. */
static Inst *lane_of(const Inst *pointer)
{
    if (!type_is_scalar(type_pointee(pointer->type)))
        return NULL;
    while (inst_derives_pointer(pointer) && pointer->operand_count == 1)
        pointer = inst_arg(pointer, 0);
    return inst_is_access_chain(pointer) ? inst_arg(pointer, pointer->operand_count - 1) : NULL;
}

/* `value` is all of what lies behind a pointer, and `lane` that pointer's lane_of. */
static Inst *build_flipped_part(Builder *b, Inst *value, Inst *lane)
{
    if (!lane)
        return build_flipped(b, value);
    Inst *negated = build1(b, SpvOpFNegate, value->type, value);
    if (inst_is_constant(lane))
        return negated;
    Inst *y = const_scalar(b->module, lane->type, LANE_Y);
    Inst *is_y = build2(b, SpvOpIEqual, type_bool(b->module), lane, y);
    return build3(b, SpvOpSelect, value->type, is_y, negated, value);
}

static void flip_access(Module *module, Inst *access)
{
    if (access->opcode != SpvOpLoad && access->opcode != SpvOpStore)
        inst_fail(module, FAILURE_REFUSED, access,
                  "a mesh shader's position can be flipped only where it is loaded or stored");
    Inst *lane = lane_of(inst_arg(access, 0));
    if (lane && inst_is_constant(lane) && const_bits(lane) != LANE_Y)
        return;
    Builder b = builder_before(access);
    if (access->opcode == SpvOpStore) {
        inst_set_arg(access, 1, build_flipped_part(&b, inst_arg(access, 1), lane));
        return;
    }
    Inst *load = clone_inst(module, access);
    inst_insert(access->block, access, load);
    inst_replace(module, access, build_flipped_part(&b, load, lane));
}

/* Whether a member of the port's record, or WHOLE_VARIABLE, holds a position. */
static bool holds_position(const Port *port, uint32_t member)
{
    const Inst *record = type_without_arrays(type_pointee(port->variable->type));
    for (uint32_t i = 0; record->opcode == SpvOpTypeStruct && i < record->operand_count; i++) {
        if ((member == i || member == WHOLE_VARIABLE) &&
            is_position(record->members[i].annotations))
            return true;
    }
    return is_position(port->variable->annotations);
}

static void flip_mesh_output(Module *module, const Port *port)
{
    uint32_t mesh_count = 0;
    EACH(EntryPoint, entry, port->entries)
        mesh_count += is_mesh(entry->model);
    if (!mesh_count)
        return;
    const Inst *initializer = variable_initializer(port->variable);
    if (mesh_count < port->entries.count ||
        (initializer && initializer->opcode != SpvOpConstantNull))
        context_fail(module->context, FAILURE_REFUSED,
                     "%s is a mesh shader's position, but has an initializer or another stage",
                     inst_describe(module, port->variable));
    for (uint32_t i = 0; i < port->accesses.count; i++) {
        if (holds_position(port, port->accesses.items[i].member))
            flip_access(module, port->accesses.items[i].user);
    }
}

static void flip_in_mesh_shaders(Module *module)
{
    split_interface_copies(module);
    Ports ports = ports_survey(module);
    EACH(Port, port, ports.all) {
        if (!port_is_input(port) && holds_position(port, WHOLE_VARIABLE))
            flip_mesh_output(module, port);
    }
}

/* --- The other stages --- */

static bool hands_on_one_position(SpvExecutionModel model)
{
    return model == SpvExecutionModelVertex || model == SpvExecutionModelGeometry ||
           model == SpvExecutionModelTessellationEvaluation;
}

static void flip_at_departures(Module *module, SpvBuiltIn builtin)
{
    Ports ports = ports_survey(module);
    DepartureList departures = find_departures(&ports, builtin, hands_on_one_position);
    for (uint32_t i = 0; i < departures.count; i++) {
        Departure departure = departures.items[i];
        Builder b = builder_before(departure.inst);
        Inst *pointer = build_part_pointer(&b, departure.output);
        Inst *position = build_load(&b, pointer);
        build_store(&b, pointer, build_flipped(&b, position));
        if (emits_vertex(departure.inst)) {
            b = builder_after(departure.inst);
            build_store(&b, pointer, position);
        }
    }
}

static bool is_captured(const EntryPoint *entry, Builtin position)
{
    return function_find_mode(entry->function, SpvExecutionModeXfb) &&
           (position.member == WHOLE_VARIABLE
                ? has_decoration(position.variable, SpvDecorationOffset)
                : member_is_captured(type_pointee(position.variable->type), position.member));
}

static void warn_of_surprises(Module *module)
{
    const EntryPoint *first = NULL, *of_other_stage = NULL;
    EACH(EntryPoint, entry, module->entry_points) {
        Builtin position = find_builtin(entry, SpvStorageClassOutput, SpvBuiltInPosition);
        if (!hands_on_one_position(entry->model) || !position.variable)
            continue;
        if (is_captured(entry, position))
            context_warn(module->context,
                         "transform feedback captures the flipped position of '%s'", entry->name);
        if (!first)
            first = entry;
        else if (entry->model != first->model)
            of_other_stage = entry;
    }
    if (of_other_stage)
        context_warn(module->context,
                     "both '%s' and '%s' are flipped, so a pipeline with both would flip twice",
                     first->name, of_other_stage->name);
}

void flip_y(const PassRun *run)
{
    Module *module = run->module;
    if (module_has_capability(module, SpvCapabilityGeometryShaderPassthroughNV))
        context_fail(module->context, FAILURE_REFUSED,
                     "a passthrough geometry shader does not write its position");
    if (module_has_capability(module, SpvCapabilityMeshShadingNV) ||
        module_has_capability(module, SpvCapabilityMeshShadingEXT))
        flip_in_mesh_shaders(module);
    flip_at_departures(module, SpvBuiltInPosition);
    if (module_has_capability(module, SpvCapabilityPerViewAttributesNV))
        flip_at_departures(module, SpvBuiltInPositionPerViewNV);
    if (module_has_capability(module, SpvCapabilityShaderStereoViewNV))
        flip_at_departures(module, SpvBuiltInSecondaryPositionNV);
    warn_of_surprises(module);
}
