/* Dead functions, variables, constants and types.
 *
 * Types and constants need no marking: once unpinned, the writer leaves out those that nothing
 * refers to. A stage's outputs always stay, since the next stage may declare them. */
#include "ir/annotation.h"
#include "ir/call_graph.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/memory.h"

void delete_uncalled_functions(Optimizer *o)
{
    Module *module = o->module;
    if (module->first_function == module->last_function && module->entry_points.count)
        return;
    FunctionList order = functions_callees_first(module);
    while (order.count) {
        Function *function = VEC_POP(order);
        if (!function->def.uses && !map_get(&o->entries, function) &&
            !function_is_exported(function))
            function_delete(function);
    }
}

static bool is_unobserved(const Optimizer *o, const Inst *variable)
{
    SpvStorageClass storage = variable_storage(variable);
    return (storage == SpvStorageClassPrivate ||
            (storage == SpvStorageClassWorkgroup && !o->has_aliased_workgroups)) &&
           !has_decoration(variable, SpvDecorationLinkageAttributes);
}

static bool are_all_stores(const Optimizer *o, const UseList *accesses)
{
    EACH(Operand, use, *accesses) {
        if (use->user->opcode != SpvOpStore || use != use->user->operands ||
            !access_is_plain(o, use->user))
            return false;
    }
    return true;
}

FunctionList delete_unread_stores(Optimizer *o)
{
    Module *module = o->module;
    FunctionList changed = {0};
    Stamp listed = stamp_new(module);
    EACH_GLOBAL(inst, module) {
        if (inst->opcode != SpvOpVariable || !inst->uses || !is_unobserved(o, inst))
            continue;
        UseList accesses = {0};
        collect_accesses(module, inst, &accesses);
        if (!are_all_stores(o, &accesses))
            continue;
        EACH(Operand, use, accesses) {
            Function *function = use->user->block->function;
            if (function->def.stamp != listed)
                VEC_PUSH(module->arena, changed, function);
            function->def.stamp = listed;
            inst_delete(module, use->user);
        }
    }
    return changed;
}

static bool may_delete_variable(const Optimizer *o, const Inst *variable)
{
    const Options *options = o->options;
    if (has_decoration(variable, SpvDecorationLinkageAttributes))
        return false;
    switch (variable_storage(variable)) {
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
        return true;
    case SpvStorageClassInput:
        return !options->preserve_interface && !asks_for_sample_shading(variable);
    case SpvStorageClassUniform:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
        /* From SPIR-V 1.4 they are part of the interface too. */
        return !options->preserve_bindings &&
               !(options->preserve_interface && variable_needs_interface(o->module, variable));
    default: /* outputs, and payloads, which may be named by their location alone */
        return false;
    }
}

static bool may_unpin_constant(const Optimizer *o, const Inst *constant)
{
    if (!constant->annotations)
        return true;
    return !has_decoration(constant, SpvDecorationBuiltIn) &&
           !(o->options->preserve_spec_constants && has_decoration(constant, SpvDecorationSpecId));
}

void sweep_globals(Optimizer *o)
{
    Module *module = o->module;
    EACH_GLOBAL(inst, module) {
        bool unpin = false;
        if (inst_is_variable(inst)) {
            if (enabled(o, OPT_DEAD_VARIABLES) && !inst->uses && may_delete_variable(o, inst))
                inst_delete(module, inst);
        } else if (!inst->type) {
            unpin = enabled(o, OPT_DEAD_TYPES);
        } else if (!inst_is_ext(inst)) {
            unpin = enabled(o, OPT_DEAD_CONSTANTS) && may_unpin_constant(o, inst);
        }
        if (unpin)
            inst->flags &= (uint16_t)~INST_PINNED;
    }
    EACH(Inst, import, module->imports) {
        if (enabled(o, OPT_DEAD_TYPES) && import->ext_set == EXT_GLSL && !import->uses &&
            !inst_is_dead(import))
            inst_delete(module, import);
    }
}
