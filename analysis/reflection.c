#include "analysis/reflection.h"

#include "analysis/evaluate/evaluate.h"
#include "analysis/layout.h"
#include "analysis/variables.h"
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/constant.h"
#include "ir/image.h"
#include "ir/walk.h"

enum {
    MAX_EXPRESSION_DEPTH = 256,
    SAMPLED_AS_STORAGE = 2, /* of OpTypeImage's Sampled operand */
};

static bool blame_size(Sizer *sizer, const Inst *culprit, const char *fault)
{
    sizer->culprit = culprit;
    sizer->fault = fault;
    return false;
}

/* The plain constant that `constant` becomes, or NULL. */
static Inst *specialized_value(Sizer *sizer, Inst *constant, uint32_t depth)
{
    Module *module = sizer->module;
    if (!inst_is_spec_constant(constant))
        return constant;
    if (constant->opcode <= SpvOpSpecConstant) {
        uint64_t bits = 0;
        bool is_given = sizer->find_value && sizer->find_value(sizer->host, constant, &bits);
        return const_scalar(module, constant->type, is_given ? bits : const_bits(constant));
    }
    Inst *value = map_get(&sizer->values, constant);
    if (value)
        return value;
    if (depth == MAX_EXPRESSION_DEPTH) {
        blame_size(sizer, constant, "is too long an expression for a size");
        return NULL;
    }
    Inst **values = NEW_ARRAY(module->scratch, Inst *, constant->operand_count);
    for (uint32_t i = 0; i < constant->operand_count; i++) {
        Inst *operand = inst_arg(constant, i);
        if (operand && !(values[i] = specialized_value(sizer, operand, depth + 1)))
            return NULL;
    }
    if (constant->opcode == SpvOpSpecConstantComposite)
        value = const_composite(module, constant->type, values, constant->operand_count);
    else if (constant->opcode == SpvOpSpecConstantOp)
        value = evaluate_spec_op(module, &(FloatMode){0}, constant, values);
    if (!value || !inst_is_constant(value)) {
        blame_size(sizer, constant, "is part of a size and has no defined value");
        return NULL;
    }
    map_put(&sizer->values, constant, value);
    return value;
}

bool specialized_number(Sizer *sizer, Inst *constant, uint32_t *number)
{
    const Inst *value = specialized_value(sizer, constant, 0);
    return value && (const_as_index(value, number) || blame_size(sizer, constant, "is not a size"));
}

static bool specialized_size(Sizer *sizer, Inst *constant, uint32_t *size)
{
    return specialized_number(sizer, constant, size) &&
           (*size || blame_size(sizer, constant, "gives a size of 0"));
}

bool specialized_element_count(Sizer *sizer, const Inst *type, uint32_t *count)
{
    if (type->opcode == SpvOpTypeArray)
        return specialized_size(sizer, inst_arg(type, 1), count);
    *count = type_element_count(type);
    return true;
}

bool specialized_workgroup_size(Sizer *sizer, const EntryPoint *entry, Inst *builtin,
                                uint32_t size[3])
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        Inst *extent = workgroup_extent(entry, builtin, axis);
        if (!extent)
            return blame_size(sizer, &entry->function->def, "has no workgroup size");
        if (!specialized_size(sizer, extent, &size[axis]))
            return false;
    }
    return true;
}

InstList entry_point_variables(CallGraph *calls, const EntryPoint *entry)
{
    Module *module = entry->function->module;
    InstList named = call_tree_globals(calls, entry->function);
    InstList variables = {0};
    Walk listed = walk_begin(module);
    EACH(Inst, variable, named) {
        walk_mark(listed, variable);
        VEC_PUSH(module->scratch, variables, variable);
    }
    EACH(Inst, variable, entry->interface) {
        if (storage_is_interface(variable_storage(variable)) && walk_visit(listed, variable))
            VEC_PUSH(module->scratch, variables, variable);
    }
    return variables;
}

bool variable_is_descriptor(const Inst *variable)
{
    SpvStorageClass storage = variable_storage(variable);
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer;
}

static DescriptorKind image_descriptor_kind(const Inst *image, bool has_sampler)
{
    bool is_storage = inst_literal(image, IMAGE_SAMPLED) == SAMPLED_AS_STORAGE;
    if (inst_literal(image, IMAGE_DIM) == SpvDimSubpassData)
        return DESCRIPTOR_INPUT_ATTACHMENT;
    if (inst_literal(image, IMAGE_DIM) == SpvDimBuffer)
        return is_storage ? DESCRIPTOR_STORAGE_TEXEL_BUFFER : DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    if (has_sampler)
        return DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    return is_storage ? DESCRIPTOR_STORAGE_IMAGE : DESCRIPTOR_SAMPLED_IMAGE;
}

DescriptorKind descriptor_kind(const Inst *variable)
{
    SpvStorageClass storage = variable_storage(variable);
    if (storage == SpvStorageClassStorageBuffer)
        return DESCRIPTOR_STORAGE_BUFFER;
    if (!variable_data_type(variable))
        return DESCRIPTOR_OTHER;
    const Inst *type = type_without_arrays(variable_data_type(variable));
    if (storage == SpvStorageClassUniform)
        return type->flags & STRUCT_BUFFER_BLOCK ? DESCRIPTOR_STORAGE_BUFFER
                                                 : DESCRIPTOR_UNIFORM_BUFFER;
    bool has_sampler = type->opcode == SpvOpTypeSampledImage;
    if (has_sampler)
        type = inst_arg(type, 0);
    switch (type->opcode) {
    case SpvOpTypeImage:
        return image_descriptor_kind(type, has_sampler);
    case SpvOpTypeSampler:
        return DESCRIPTOR_SAMPLER;
    case SpvOpTypeAccelerationStructureKHR:
        return DESCRIPTOR_ACCELERATION_STRUCTURE;
    default:
        return DESCRIPTOR_OTHER;
    }
}

bool constant_spec_id(const Inst *global, uint32_t *id)
{
    return global->opcode >= SpvOpSpecConstantTrue && global->opcode <= SpvOpSpecConstant &&
           decoration_value(global, SpvDecorationSpecId, id);
}
