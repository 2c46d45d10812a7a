/* --eliminate-dead-input-components and --eliminate-dead-output-components: cut off the last
 * elements or members of an input or an output, where no access chain names them. One always stays.
 *
 * What stays keeps its index and its location, so only the variable's type changes. An array is
 * shortened only where the host is on the other side, in a vertex shader's inputs and a fragment
 * shader's outputs: between shaders, one side may index it by a variable, and would then differ. */
#include "analysis/pointers.h"
#include "ir/constant.h"
#include "passes/link/link_passes.h"
#include "rewrite/layout.h"
#include "rewrite/pointers.h"
#include "rewrite/ports.h"

typedef struct Trimmer {
    Module *module;
    Map structs; /* by the old struct and the members kept */
} Trimmer;

static bool faces_host(const Port *port)
{
    SpvExecutionModel end =
        port_is_input(port) ? SpvExecutionModelVertex : SpvExecutionModelFragment;
    EACH(EntryPoint, entry, port->entries) {
        if (entry->model != end)
            return false;
    }
    return true;
}

static bool is_in_classic_pipeline(const Port *port)
{
    EACH(EntryPoint, entry, port->entries) {
        if (entry->model > SpvExecutionModelFragment)
            return false;
    }
    return true;
}

/* How many of the `count` parts are needed, where operand `position` of a chain selects one. */
static uint32_t parts_needed(Module *module, const Inst *variable, uint32_t position,
                             uint32_t count)
{
    uint32_t last = 0;
    UseList uses = uses_in_code(module, variable);
    while (uses.count) {
        const Inst *user = VEC_POP(uses).user;
        uint32_t index;
        if (!inst_is_access_chain(user) || user->operand_count <= position ||
            !const_as_index(inst_arg(user, position), &index) || index >= count)
            return count;
        last = index > last ? index : last;
    }
    return last + 1;
}

static Inst *first_parts(Trimmer *t, Inst *type, uint32_t count)
{
    Module *module = t->module;
    if (type_is_array(type))
        return type_array(module, inst_arg(type, 0), const_u32(module, count), type->array_stride);
    Inst *trimmed = map_get2(&t->structs, type, count);
    if (trimmed)
        return trimmed;
    Inst **members = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = inst_arg(type, i);
    trimmed = type_struct_like_first(module, type, members, count);
    map_put2(&t->structs, type, count, trimmed);
    return trimmed;
}

static void trim_port(Trimmer *t, const Port *port)
{
    Module *module = t->module;
    Inst *variable = port->variable;
    Inst *whole = type_pointee(variable->type);
    /* spirv-opt trims a patch block only inside an array, and the stage at the other end may have
     * been through it. */
    bool is_in_array = port->is_arrayed || interface_has_decoration(variable, SpvDecorationPatch);
    if (!port->contents || variable_initializer(variable) || (is_in_array && !type_is_array(whole)))
        return;
    if (interface_has_decoration(variable, SpvDecorationPassthroughNV))
        return; /* all of it reaches the next stage, read or not */
    Inst *type = is_in_array ? inst_arg(whole, 0) : whole;
    if (type->opcode != SpvOpTypeStruct && !(type_is_array(type) && faces_host(port)))
        return;
    uint32_t count = type_element_count(type);
    uint32_t needed = parts_needed(module, variable, is_in_array ? 2 : 1, count);
    if (needed >= count)
        return;
    Inst *trimmed = first_parts(t, type, needed);
    if (is_in_array)
        trimmed = type_with_parts(module, whole, &trimmed);
    unpin_type_of(variable);
    variable->type = type_pointer(module, variable_storage(variable), trimmed);
}

static void trim_ports(Module *module, SpvStorageClass storage, bool (*is_chosen)(const Port *port))
{
    Trimmer trimmer = {module, {.arena = module->scratch}};
    Ports ports = ports_survey(module);
    EACH(Port, port, ports.all) {
        if (variable_storage(port->variable) == storage && is_chosen(port))
            trim_port(&trimmer, port);
    }
}

bool accepts_any_stage(const char *argument)
{
    return strcmp(argument, "any-stage") == 0;
}

void eliminate_dead_input_components(const PassRun *run)
{
    trim_ports(run->module, SpvStorageClassInput,
               run->argument ? is_in_classic_pipeline : faces_host);
}

void eliminate_dead_output_components(const PassRun *run)
{
    trim_ports(run->module, SpvStorageClassOutput, is_in_classic_pipeline);
}
