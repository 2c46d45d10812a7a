#include "analysis/variables.h"

#include "ir/capability.h"
#include "ir/decorations.h"
#include "ir/type.h"

/* Like the Sample decoration, these builtins make a fragment shader run once for each sample. */
static bool acts_unread(const Annotation *list)
{
    uint32_t builtin = 0;
    return !annotations_allow(list, EDIT_DELETE) ||
           (annotation_value(list, SpvDecorationBuiltIn, &builtin) &&
            (builtin == SpvBuiltInSampleId || builtin == SpvBuiltInSamplePosition));
}

static bool has_member_that_acts_unread(const Inst *variable)
{
    Inst *pointee = type_pointee(variable->type);
    const Inst *block = pointee ? type_without_arrays(pointee) : NULL;
    for (uint32_t i = 0; block && block->opcode == SpvOpTypeStruct && i < block->operand_count;
         i++) {
        if (acts_unread(block->members[i].annotations))
            return true;
    }
    return false;
}

/* An untyped variable names its data type before its initializer. */
static bool is_initialized(const Inst *variable)
{
    return variable->operand_count > (variable->opcode == SpvOpVariable ? 1U : 2U);
}

bool variable_acts_unused(const Module *module, const Inst *variable)
{
    if (acts_unread(variable->annotations))
        return true;
    switch (type_storage(variable->type)) {
    case SpvStorageClassInput:
        return has_member_that_acts_unread(variable);
    case SpvStorageClassOutput: /* the next stage reads what the initializer wrote */
        return is_initialized(variable);
    case SpvStorageClassWorkgroup: /* and here the other blocks do */
        return is_initialized(variable) && workgroup_blocks_overlap(module);
    default:
        return false;
    }
}

bool workgroup_blocks_overlap(const Module *module)
{
    return module_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
}

Inst *variable_data_type(const Inst *variable)
{
    if (variable->opcode == SpvOpVariable)
        return type_pointee(variable->type);
    return variable->operand_count > 1 ? inst_arg(variable, 1) : NULL;
}

bool inst_is_variable_in(const Inst *inst, SpvStorageClass storage)
{
    return inst_is_variable(inst) && variable_storage(inst) == storage;
}

InstList local_variables(const Function *function)
{
    InstList variables = {0};
    Inst *inst = function->first ? function->first->first : NULL;
    for (; inst && inst_is_variable(inst); inst = inst->next) {
        if (inst->opcode == SpvOpVariable)
            VEC_PUSH(function->module->scratch, variables, inst);
    }
    return variables;
}

InstList variables_in(Module *module, SpvStorageClass storage)
{
    InstList variables = {0};
    EACH_GLOBAL(inst, module) {
        if (inst_is_variable_in(inst, storage))
            VEC_PUSH(module->scratch, variables, inst);
    }
    return variables;
}
