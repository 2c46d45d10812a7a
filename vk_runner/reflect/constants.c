/* Specialization constants, and the sizes that the host must work out from them. */
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/constant.h"
#include "ir/walk.h"
#include "passes/spec_constants/settings.h"
#include "vk_runner/reflect/interface.h"

/* The last that the user gave, read as --specialize reads it; false if there is none. */
static bool find_given_bits(const void *host, const Inst *constant, uint64_t *bits)
{
    const Interface *interface = host;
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

static void require_size(const Interface *interface, bool is_known)
{
    if (!is_known)
        cannot_bind(interface, interface->sizer->culprit, "%s", interface->sizer->fault);
}

static uint32_t evaluate_number(const Interface *interface, Inst *constant)
{
    uint32_t number = 0;
    require_size(interface, specialized_number(interface->sizer, constant, &number));
    return number;
}

uint32_t element_count(const Interface *interface, const Inst *type)
{
    uint32_t count = 0;
    require_size(interface, specialized_element_count(interface->sizer, type, &count));
    return count;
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
    interface->sizer = NEW(module->arena, Sizer);
    *interface->sizer = sizer_new(module);
    interface->sizer->find_value = find_given_bits;
    interface->sizer->host = interface;
    Walk sizes = mark_sizes(interface);
    EACH_GLOBAL(global, module) {
        uint32_t id;
        if (global->opcode == SpvOpTypeCooperativeMatrixKHR)
            reflect_matrix(interface, global);
        if (!constant_spec_id(global, &id))
            continue;
        SpecConstant constant = {.id = id,
                                 .shape = constant_shape(module->arena, global->type),
                                 .bits = const_bits(global),
                                 .sizes_something = walk_has(sizes, global)};
        constant.is_given = find_given_bits(interface, global, &constant.bits);
        VEC_PUSH(module->arena, interface->spec_constants, constant);
    }
    for (int axis = 0; axis < 3 && stage_traces_rays(interface->stage); axis++)
        interface->local_size[axis] = 1;
    if (interface->stage == STAGE_COMPUTE)
        require_size(interface, specialized_workgroup_size(interface->sizer, interface->entry,
                                                           find_workgroup_size_constant(module),
                                                           interface->local_size));
}
