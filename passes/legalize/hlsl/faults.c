/* The check that ends --legalize-hlsl: finds what Vulkan still would not allow. Handles and
 * logical pointers must each come straight from one variable, unless a capability
 * (VariablePointers, BindlessTextureNV) lets them be stored and chosen like other data. */
#include "passes/legalize/hlsl/hlsl.h"

#include "ir/capability.h"
#include "ir/image.h"
#include "ir/type.h"

typedef struct Rules {
    bool handles_are_data;
    bool buffer_pointers_are_data, workgroup_pointers_are_data;
} Rules;

static bool pointer_is_data(const Rules *rules, const Inst *type)
{
    switch (type_storage(type)) {
    case SpvStorageClassPhysicalStorageBuffer:
        return true;
    case SpvStorageClassStorageBuffer:
        return rules->buffer_pointers_are_data;
    case SpvStorageClassWorkgroup:
        return rules->workgroup_pointers_are_data;
    default:
        return false;
    }
}

static bool is_resource(const Rules *rules, const Inst *type)
{
    if (type_is_pointer(type))
        return !pointer_is_data(rules, type);
    return ((type->contents & CONTAINS_HANDLE) && !rules->handles_are_data) ||
           ((type->contents & CONTAINS_LOGICAL_POINTER) && !rules->buffer_pointers_are_data);
}

static const char *why_it_stayed(const Inst *variable)
{
    EACH_USE(use, variable) {
        if (use->user->opcode == SpvOpFunctionCall)
            return "it holds resources, and is passed to a function that cannot be inlined";
    }
    return "it holds resources, and which one is read is only known at run time";
}

static const char *variable_fault(const Rules *rules, const Inst *variable)
{
    Inst *type = type_pointee(variable->type);
    if (!is_resource(rules, type))
        return NULL;
    if (variable_storage(variable) != SpvStorageClassUniformConstant)
        return why_it_stayed(variable);
    return type_without_arrays(type)->opcode == SpvOpTypeStruct
               ? "it is a struct of resources that cannot be split into descriptors"
               : NULL;
}

static const char *call_fault(const Rules *rules, const Inst *call)
{
    if (type_is_pointer(call->type) && is_resource(rules, call->type))
        return "a function that cannot be inlined returns it";
    for (uint32_t i = 1; i < call->operand_count; i++) {
        const Inst *argument = inst_arg(call, i);
        if (argument->type != call_target(call)->params.items[i - 1]->type)
            return "a function that cannot be inlined takes it as another type";
        if (!type_is_pointer(argument->type) || pointer_is_data(rules, argument->type))
            continue;
        SpvStorageClass storage = type_storage(argument->type);
        bool is_whole =
            argument->opcode == SpvOpVariable || argument->opcode == SpvOpFunctionParameter;
        bool is_own = storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
                      storage == SpvStorageClassWorkgroup;
        if (storage != SpvStorageClassUniformConstant && !(is_whole && is_own))
            return "a function that cannot be inlined takes a pointer into it";
    }
    return NULL;
}

/* Vulkan takes a run-time offset only on gathers. */
const char *offset_fault(const Inst *inst)
{
    SpvOp opcode = inst->opcode;
    if (!opcode_takes_image_offset(opcode) || opcode == SpvOpImageGather ||
        opcode == SpvOpImageDrefGather || opcode == SpvOpImageSparseGather ||
        opcode == SpvOpImageSparseDrefGather)
        return NULL;
    ImageOperands operands = image_operands(inst);
    bool is_dynamic = (operands.mask & SpvImageOperandsOffsetMask) ||
                      ((operands.mask & SpvImageOperandsConstOffsetMask) &&
                       inst_arg(inst, operands.offset_position)->block);
    return is_dynamic ? "it is read with an offset that is only known at run time" : NULL;
}

static const char *operand_fault(const Rules *rules, const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        Inst *type = operand->def ? operand->def->type : NULL;
        if (!type || !is_resource(rules, type))
            continue;
        if (type_is_pointer(type) && operand->def->opcode == SpvOpUndef)
            return "a buffer is used before it is assigned";
        if (type_without_arrays(type)->opcode == SpvOpTypeStruct)
            return "resources stay inside a struct";
    }
    return NULL;
}

static const char *opcode_fault(const Rules *rules, const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpVariable:
        return variable_fault(rules, inst);
    case SpvOpPhi:
    case SpvOpSelect:
        return is_resource(rules, inst->type) ? "Vulkan cannot choose between resources at run time"
                                              : NULL;
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
        return is_resource(rules, inst->type) ? "resources stay inside a struct or array" : NULL;
    case SpvOpStore:
        if (is_resource(rules, inst_arg(inst, 1)->type))
            return "a resource is stored to memory";
        return type_pointee(inst_arg(inst, 0)->type) &&
                       type_pointee(inst_arg(inst, 0)->type) != inst_arg(inst, 1)->type
                   ? "it is assigned a value of another type"
                   : NULL;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return type_storage(inst->type) != type_storage(inst_arg(inst, 0)->type)
                   ? "it is used in two storage classes"
                   : NULL;
    case OP_IMAGE_CAST:
        return type_is_pointer(inst->type) ? "it is used as a resource of another type"
                                           : "it is used as an image of another format";
    case OP_IMAGE_ADDRESS:
        return inst_arg(inst, 0)->opcode == SpvOpUndef
                   ? "an image is used before it is assigned"
                   : "an atomic needs its image to come straight from a descriptor";
    case SpvOpFunctionCall:
        return call_fault(rules, inst);
    default:
        break;
    }
    if (inst_is_interpolation(inst)) {
        const Inst *type = inst_arg(inst, INTERPOLANT)->type;
        if (!type_is_pointer(type) || type_storage(type) != SpvStorageClassInput)
            return "only an unmodified input can be interpolated";
    }
    return offset_fault(inst);
}

static Rules rules_of(const Module *module)
{
    return (Rules){
        module_has_capability(module, SpvCapabilityBindlessTextureNV),
        module_has_capability(module, SpvCapabilityVariablePointersStorageBuffer),
        module_has_capability(module, SpvCapabilityVariablePointers),
    };
}

bool type_is_resource(const Module *module, const Inst *type)
{
    if (!(type->contents & (CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER)))
        return false;
    Rules rules = rules_of(module);
    return is_resource(&rules, type);
}

bool resource_choice_is_illegal(const Inst *choice)
{
    return type_is_resource(choice->block->function->module, choice->type);
}

bool call_is_illegal(const Inst *call)
{
    Rules rules = rules_of(call->block->function->module);
    return call_fault(&rules, call) != NULL;
}

Fault find_hlsl_fault(Module *module)
{
    Rules rules = rules_of(module);
    EACH_GLOBAL(global, module) {
        if (global->opcode == SpvOpVariable && variable_fault(&rules, global))
            return (Fault){global, variable_fault(&rules, global)};
    }
    EACH_MODULE_INST(inst, module) {
        const char *reason = opcode_fault(&rules, inst);
        reason = reason ? reason : operand_fault(&rules, inst);
        if (reason)
            return (Fault){inst, reason};
    }
    return (Fault){NULL, NULL};
}
