/* Specialization constants, and the sizes that the host must work out from them. */
#include "analysis/evaluate/evaluate.h"
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/constant.h"
#include "ir/walk.h"
#include "passes/spec_constants/settings.h"
#include "vk_runner/reflect/interface.h"

enum {
    MAX_EXPRESSION_DEPTH = 256
};

/* The last that the user gave, read as --specialize reads it; false if there is none. */
static bool find_given_bits(const Interface *interface, const Inst *constant, uint64_t *bits)
{
    uint32_t id;
    if (!decoration_value(constant, SpvDecorationSpecId, &id))
        return false;
    for (size_t i = interface->options->spec_count; i-- > 0;) {
        const SpecOverride *given = &interface->options->specs[i];
        if (given->id != id)
            continue;
        Setting setting = {id, given->value, (uint32_t)strlen(given->value)};
        if (!setting.length || !setting_bits(&setting, constant->type, bits))
            context_fail(interface->module->context, FAILURE_INPUT,
                         "'%s' is not a value of specialization constant %u", given->value, id);
        return true;
    }
    return false;
}

static const Shape *constant_shape(Arena *arena, const Inst *type)
{
    return type->opcode == SpvOpTypeBool ? shape_scalar(arena, SHAPE_BITS, sizeof(VkBool32))
                                         : shape_of_number(arena, type);
}

static uint64_t given_or_default_bits(const Interface *interface, const Inst *constant)
{
    uint64_t bits;
    return find_given_bits(interface, constant, &bits) ? bits : const_bits(constant);
}

/* The plain constant that `constant` becomes. */
static Inst *evaluate(const Interface *interface, Inst *constant, uint32_t depth)
{
    Module *module = interface->module;
    if (!inst_is_spec_constant(constant))
        return constant;
    if (constant->opcode <= SpvOpSpecConstant)
        return const_scalar(module, constant->type, given_or_default_bits(interface, constant));
    Inst *value = map_get(interface->values, constant);
    if (value)
        return value;
    if (depth == MAX_EXPRESSION_DEPTH)
        cannot_bind(interface, constant, "is too long an expression for a size");
    Inst **values = NEW_ARRAY(module->arena, Inst *, constant->operand_count);
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (inst_arg(constant, i))
            values[i] = evaluate(interface, inst_arg(constant, i), depth + 1);
    if (constant->opcode == SpvOpSpecConstantComposite)
        value = const_composite(module, constant->type, values, constant->operand_count);
    else if (constant->opcode == SpvOpSpecConstantOp)
        value = evaluate_spec_op(module, &(FloatMode){0}, constant, values);
    if (!value || !inst_is_constant(value))
        cannot_bind(interface, constant, "is part of a size and has no defined value");
    map_put(interface->values, constant, value);
    return value;
}

static uint32_t evaluate_number(const Interface *interface, Inst *constant)
{
    uint32_t number;
    if (!const_as_index(evaluate(interface, constant, 0), &number))
        cannot_bind(interface, constant, "is not a size");
    return number;
}

static uint32_t evaluate_size(const Interface *interface, Inst *constant)
{
    uint32_t size = evaluate_number(interface, constant);
    if (size == 0)
        cannot_bind(interface, constant, "gives a size of 0");
    return size;
}

uint32_t element_count(const Interface *interface, const Inst *type)
{
    return type->opcode == SpvOpTypeArray ? evaluate_size(interface, inst_arg(type, 1))
                                          : type_element_count(type);
}

static void reflect_local_size(Interface *interface)
{
    Inst *constant = find_workgroup_size_constant(interface->module);
    for (uint32_t axis = 0; axis < 3; axis++) {
        Inst *size = workgroup_extent(interface->entry, constant, axis);
        if (!size)
            cannot_bind(interface, &interface->entry->function->def, "has no workgroup size");
        interface->local_size[axis] = evaluate_size(interface, size);
    }
}

/* Marks every constant that a type or the workgroup's size depends on. */
static Walk mark_sizes(const Interface *interface)
{
    Module *module = interface->module;
    InstList pending = {0};
    EACH_GLOBAL(global, module)
        if (inst_is_type(global) || is_workgroup_size_constant(global))
            VEC_PUSH(module->arena, pending, global);
    EACH(Inst, mode, interface->entry->function->modes)
        VEC_PUSH(module->arena, pending, mode);
    Walk sizes = walk_begin(module);
    while (pending.count) {
        Inst *user = VEC_POP(pending);
        EACH_OPERAND(operand, user) {
            if (!operand->def || !inst_is_spec_constant(operand->def) ||
                !walk_visit(sizes, operand->def))
                continue;
            VEC_PUSH(module->arena, pending, operand->def);
        }
    }
    return sizes;
}

/* VkComponentTypeKHR counts floats from 16 bits, then signed and unsigned integers from 8. */
static uint32_t component_type(const Inst *scalar)
{
    uint32_t log_bytes = (uint32_t)__builtin_ctz(type_width(scalar) / 8);
    if (scalar->opcode == SpvOpTypeFloat)
        return scalar->operand_count == 1 ? log_bytes - 1 : UINT32_MAX;
    return (type_is_signed(scalar) ? 3 : 7) + log_bytes;
}

static void reflect_matrix(Interface *interface, const Inst *type)
{
    MatrixType matrix = {evaluate_number(interface, inst_arg(type, 2)),
                         evaluate_number(interface, inst_arg(type, 3)),
                         component_type(inst_arg(type, 0)),
                         evaluate_number(interface, inst_arg(type, 4))};
    VEC_PUSH(interface->module->arena, interface->matrices, matrix);
}

void reflect_constants(Interface *interface)
{
    Module *module = interface->module;
    Walk sizes = mark_sizes(interface);
    EACH_GLOBAL(global, module) {
        uint32_t id;
        if (global->opcode == SpvOpTypeCooperativeMatrixKHR)
            reflect_matrix(interface, global);
        if (!inst_is_spec_constant(global) || !decoration_value(global, SpvDecorationSpecId, &id))
            continue;
        SpecConstant constant = {.id = id,
                                 .shape = constant_shape(module->arena, global->type),
                                 .bits = const_bits(global),
                                 .sizes_something = walk_has(sizes, global)};
        constant.is_given = find_given_bits(interface, global, &constant.bits);
        VEC_PUSH(module->arena, interface->spec_constants, constant);
    }
    if (interface->stage == STAGE_COMPUTE)
        reflect_local_size(interface);
}
