#include "rewrite/interface.h"

#include "analysis/call_graph.h"
#include "ir/grammar.h"
#include "ir/walk.h"

Builtin require_builtin(EntryPoint *entry, SpvStorageClass storage, SpvBuiltIn builtin, Inst *type)
{
    Builtin found = find_builtin(entry, storage, builtin);
    if (found.variable)
        return found;
    Module *module = entry->function->module;
    found.variable = module_add_variable(module, storage, type, NULL);
    decorate_with(module, found.variable, SpvDecorationBuiltIn, builtin);
    inst_set_name(module, found.variable,
                  context_format(module->context, "gl_%s", enumerant_name("BuiltIn", builtin)));
    VEC_PUSH(module->arena, entry->interface, found.variable);
    return found;
}

Inst *build_part_pointer(Builder *b, VariablePart part)
{
    if (part.member == WHOLE_VARIABLE)
        return part.variable;
    return build_member_chain(b, part.variable, part.member);
}

void set_binding(Module *module, Inst *variable, Binding binding)
{
    decorate_with(module, variable, SpvDecorationDescriptorSet, binding.set);
    decorate_with(module, variable, SpvDecorationBinding, binding.binding);
}

Inst *add_resource(Module *module, SpvStorageClass storage, Inst *type, Binding binding,
                   const char *name)
{
    EACH_GLOBAL(global, module) {
        Binding taken;
        if (variable_binding(global, &taken) && same_binding(taken, binding))
            context_fail(module->context, FAILURE_REFUSED,
                         "cannot put '%s' at binding %u:%u, which %s occupies; choose another",
                         name, binding.set, binding.binding, inst_describe(module, global));
    }
    Inst *variable = module_add_variable(module, storage, type, NULL);
    set_binding(module, variable, binding);
    inst_set_name(module, variable, name);
    return variable;
}

void module_update_interfaces(Module *module)
{
    CallGraph *graph = call_graph_new(module);
    EACH(EntryPoint, entry, module->entry_points) {
        InstList used = call_tree_globals(graph, entry->function);
        Walk listed = walk_begin(module);
        InstList old = entry->interface;
        entry->interface.count = 0;
        EACH(Inst, reference, old) {
            Inst *variable = inst_resolve(reference);
            if (variable && !variable->block && inst_is_variable(variable) &&
                variable_needs_interface(module, variable) && walk_visit(listed, variable))
                entry->interface.items[entry->interface.count++] = variable;
        }
        EACH(Inst, variable, used) {
            if (!walk_has(listed, variable) && variable_needs_interface(module, variable))
                VEC_PUSH(module->arena, entry->interface, variable);
        }
    }
}
