#include "rewrite/interface.h"

#include <stdlib.h>

#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/grammar.h"
#include "ir/type.h"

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

static bool declares(const Annotation *list, SpvBuiltIn builtin)
{
    uint32_t value;
    return annotation_value(list, SpvDecorationBuiltIn, &value) && value == (uint32_t)builtin;
}

Builtin find_builtin(const EntryPoint *entry, SpvStorageClass storage, SpvBuiltIn builtin)
{
    EACH(Inst, listed, entry->interface) {
        Inst *variable = inst_resolve(listed);
        if (!variable || variable->opcode != SpvOpVariable || variable_storage(variable) != storage)
            continue;
        if (declares(variable->annotations, builtin))
            return (Builtin){variable, WHOLE_VARIABLE};
        const Inst *type = type_pointee(variable->type);
        for (uint32_t i = 0; type->opcode == SpvOpTypeStruct && i < type->operand_count; i++) {
            if (declares(type->members[i].annotations, builtin))
                return (Builtin){variable, i};
        }
    }
    return (Builtin){NULL, WHOLE_VARIABLE};
}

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

Inst *build_builtin_pointer(Builder *b, Builtin builtin)
{
    if (builtin.member == WHOLE_VARIABLE)
        return builtin.variable;
    return build_member_chain(b, builtin.variable, builtin.member);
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

const char *parse_decimal(const char *text, uint32_t *value)
{
    if (*text < '0' || *text > '9')
        return NULL;
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    *value = (uint32_t)number;
    return number <= UINT32_MAX ? end : NULL;
}

const char *parse_binding(const char *text, Binding *binding)
{
    text = parse_decimal(text, &binding->set);
    return text && *text == ':' ? parse_decimal(text + 1, &binding->binding) : NULL;
}

bool accepts_binding(const char *argument)
{
    Binding binding;
    const char *rest = parse_binding(argument, &binding);
    return rest && !*rest;
}

bool variable_binding(const Inst *variable, Binding *binding)
{
    *binding = (Binding){0, 0};
    decoration_value(variable, SpvDecorationDescriptorSet, &binding->set);
    return decoration_value(variable, SpvDecorationBinding, &binding->binding);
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
    decorate_with(module, variable, SpvDecorationDescriptorSet, binding.set);
    decorate_with(module, variable, SpvDecorationBinding, binding.binding);
    inst_set_name(module, variable, name);
    return variable;
}

void unpin_type_of(const Inst *pointer)
{
    pointer->type->flags &= (uint16_t)~INST_PINNED;
    Inst *type = type_pointee(pointer->type);
    for (; type && type_is_aggregate(type); type = type_is_array(type) ? inst_arg(type, 0) : NULL)
        type->flags &= (uint16_t)~INST_PINNED;
}

Inst *build_to_u32(Builder *b, Inst *integer)
{
    Inst *u32 = type_u32(b->module);
    uint32_t known;
    if (const_as_index(integer, &known))
        return const_u32(b->module, known);
    if (integer->type == u32)
        return integer;
    return build1(b, type_width(integer->type) == 32 ? SpvOpBitcast : SpvOpUConvert, u32, integer);
}
