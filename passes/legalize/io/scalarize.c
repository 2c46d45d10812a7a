/* --interface-variable-scalar-replacement: replaces each array or matrix among a user's inputs and
 * outputs by its elements, so that `vec3 a[2]` at location 4 becomes a `vec3` at 4 and one at 5.
 * flatten.c has the method, and says what is left whole and what is refused. */
#include "passes/legalize/io/flatten.h"
#include "passes/legalize/io/io_passes.h"

/* Vulkan allows Component only on a scalar or a vector that fits in one location. */
static bool may_have_component(Inst *type)
{
    uint32_t locations;
    return type_is_scalar(type_scalar(type)) && type_location_count(type, &locations) &&
           locations == 1;
}

void scalarize_interface_variables(const PassRun *run)
{
    Module *module = run->module;
    Ports ports = ports_find(module);
    uint32_t first_piece = ports.all.count;
    scalarize_ports(&ports);
    /* Reflection finds a component on each piece, as it does after spirv-opt. */
    for (uint32_t i = first_piece; i < ports.all.count; i++) {
        const Port *piece = ports.all.items[i];
        if (may_have_component(piece->contents) &&
            !has_decoration(piece->variable, SpvDecorationComponent))
            decorate_with(module, piece->variable, SpvDecorationComponent, 0);
    }
    module_update_interfaces(module);
}
