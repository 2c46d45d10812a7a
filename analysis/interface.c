#include "analysis/interface.h"

#include "ir/type.h"

Builtin find_builtin(const EntryPoint *entry, SpvStorageClass storage, SpvBuiltIn builtin)
{
    EACH(Inst, listed, entry->interface) {
        Inst *variable = inst_resolve(listed);
        if (!variable || variable->opcode != SpvOpVariable || variable_storage(variable) != storage)
            continue;
        if (annotation_is_builtin(variable->annotations, builtin))
            return (Builtin){variable, WHOLE_VARIABLE};
        const Inst *type = type_pointee(variable->type);
        for (uint32_t i = 0; type->opcode == SpvOpTypeStruct && i < type->operand_count; i++) {
            if (annotation_is_builtin(type->members[i].annotations, builtin))
                return (Builtin){variable, i};
        }
    }
    return (Builtin){NULL, WHOLE_VARIABLE};
}

bool interface_has_decoration(const Inst *variable, SpvDecoration decoration)
{
    const Inst *type = type_without_arrays(type_pointee(variable->type));
    for (uint32_t i = 0; type->opcode == SpvOpTypeStruct && i < type->operand_count; i++) {
        if (annotation_find(type->members[i].annotations, decoration))
            return true;
    }
    return has_decoration(variable, decoration);
}

bool interface_is_arrayed(const Inst *variable, SpvExecutionModel model)
{
    if (!type_is_array(type_pointee(variable->type)))
        return false;
    bool is_input = variable_storage(variable) == SpvStorageClassInput;
    bool is_patch = interface_has_decoration(variable, SpvDecorationPatch);
    switch (model) {
    case SpvExecutionModelTessellationControl:
        return !is_patch;
    case SpvExecutionModelTessellationEvaluation:
        return is_input && !is_patch;
    case SpvExecutionModelGeometry:
        return is_input;
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT:
        return !is_input;
    case SpvExecutionModelFragment:
        return is_input && interface_has_decoration(variable, SpvDecorationPerVertexKHR);
    default:
        return false;
    }
}

/* Stops counting past the limit, and takes an empty struct as one, which bounds the walk. */
static uint64_t count_locations(Inst *type)
{
    if (type->opcode == SpvOpTypeStruct) {
        uint64_t sum = 0;
        for (uint32_t i = 0; i < type->operand_count && sum <= MAX_LOCATIONS; i++)
            sum += count_locations(inst_arg(type, i));
        return sum ? sum : 1;
    }
    if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeMatrix) {
        uint64_t product = type_element_count(type) * count_locations(inst_arg(type, 0));
        return product && product <= MAX_LOCATIONS ? product : MAX_LOCATIONS + 1;
    }
    Inst *scalar = type_scalar(type);
    bool is_wide = type_lanes(type) > 2 && scalar->opcode != SpvOpTypeBool &&
                   type_is_scalar(scalar) && type_width(scalar) == 64;
    return is_wide ? 2 : 1;
}

bool type_location_count(Inst *type, uint32_t *count)
{
    if (type->contents & (CONTAINS_SPEC_ARRAY | CONTAINS_RUNTIME_ARRAY))
        return false;
    *count = (uint32_t)count_locations(type);
    return *count <= MAX_LOCATIONS;
}

bool variable_binding(const Inst *variable, Binding *binding)
{
    *binding = (Binding){0, 0};
    decoration_value(variable, SpvDecorationDescriptorSet, &binding->set);
    return decoration_value(variable, SpvDecorationBinding, &binding->binding);
}
