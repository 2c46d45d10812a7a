#include "passes/link/outputs.h"

#include "ir/decorations.h"
#include "passes/link/slots.h"
#include "rewrite/pointers.h"

bool output_is_seen_elsewhere(const Port *port)
{
    const Inst *variable = port->variable;
    const Inst *inside = type_without_arrays(type_pointee(variable->type));
    for (uint32_t i = 0; inside->opcode == SpvOpTypeStruct && i < inside->operand_count; i++) {
        if (inside != port->record && member_is_captured(inside, i))
            return true;
    }
    return has_decoration(variable, SpvDecorationOffset) ||
           interface_has_decoration(variable, SpvDecorationPerViewNV);
}

void delete_output_stores(Module *module, const Port *port, const bool *must_stay)
{
    bool *is_needed_here = NEW_ARRAY(module->scratch, bool, part_count(port));
    bool any_is_needed_here = false;
    for (uint32_t i = 0; i < port->accesses.count; i++) {
        Access access = port->accesses.items[i];
        if (access.user->opcode == SpvOpStore && edit_is_allowed(access.user, EDIT_DELETE))
            continue;
        if (access.member == WHOLE_VARIABLE)
            return;
        is_needed_here[access.member] = any_is_needed_here = true;
    }
    for (uint32_t i = 0; i < port->accesses.count; i++) {
        Access access = port->accesses.items[i];
        if (must_stay[i] ||
            (access.member == WHOLE_VARIABLE ? any_is_needed_here : is_needed_here[access.member]))
            continue;
        Inst *pointer = inst_arg(access.user, 0);
        inst_delete(module, access.user);
        delete_unused_chains(module, pointer);
    }
}
