/* Dead functions, variables, constants and types.
 *
 * Types and constants need no marking: once unpinned, the writer leaves out those that nothing
 * refers to. A stage's outputs stay unless asked for by name, since the next stage may declare
 * them. */
#include "analysis/call_graph.h"
#include "analysis/layout.h"
#include "analysis/variables.h"
#include "ir/annotation.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

void delete_uncalled_functions(Optimizer *o)
{
    Module *module = o->module;
    if (module->first_function == module->last_function && module->entry_points.count)
        return;
    FunctionList order = functions_callees_first(module);
    while (order.count) {
        Function *function = VEC_POP(order);
        if (!function->def.uses && !function_is_entry_point(function) &&
            !function_is_exported(function) &&
            (!function->first || edit_is_allowed(&function->def, EDIT_DELETE)))
            function_delete(function);
    }
}

bool may_delete_variable(const Module *module, const Options *options, const Inst *variable)
{
    if (variable_acts_unused(module, variable))
        return false;
    switch (variable_storage(variable)) {
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
        return true;
    case SpvStorageClassInput:
        return !options->preserve_interface;
    case SpvStorageClassUniform:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
        /* From SPIR-V 1.4 they are part of the interface too. */
        return !options->preserve_bindings &&
               !(options->preserve_interface && variable_needs_interface(module, variable));
    default: /* outputs, and payloads, which may be named by their location alone */
        return false;
    }
}

/* By transform feedback. Such an output may be all that gives its buffer a stride. A block has the
 * offsets on its members. */
static bool is_captured(const Inst *output)
{
    Inst *type = variable_data_type(output);
    return has_decoration(output, SpvDecorationOffset) ||
           (has_decoration(output, SpvDecorationXfbBuffer) && type &&
            type_is_block(type_without_arrays(type)));
}

static bool may_delete_unused(const Optimizer *o, const Inst *variable)
{
    if (variable_storage(variable) != SpvStorageClassOutput)
        return may_delete_variable(o->module, o->options, variable);
    return o->plan.may.dead_outputs && !o->options->preserve_interface &&
           !variable_acts_unused(o->module, variable) && !is_captured(variable);
}

static bool may_unpin_constant(const Optimizer *o, const Inst *constant)
{
    if (constant->opcode == SpvOpGraphConstantARM) /* the host gives it a value, by its number */
        return false;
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
            if (o->plan.may.dead_variables && !inst->uses && may_delete_unused(o, inst))
                inst_delete(module, inst);
        } else if (!inst->type) {
            unpin = o->plan.may.dead_types;
        } else if (!inst_is_ext(inst)) {
            unpin = o->plan.may.dead_constants && may_unpin_constant(o, inst);
        }
        if (unpin)
            inst->flags &= (uint16_t)~INST_PINNED;
    }
    EACH(Inst, import, module->imports) {
        if (o->plan.may.dead_types && import->ext_set == EXT_GLSL && !import->uses &&
            !inst_is_dead(import))
            inst_delete(module, import);
    }
}
