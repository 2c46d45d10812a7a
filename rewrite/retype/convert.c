/* Converts a value between two types of one shape: with OpCopyLogical where SPIR-V has it, else
 * part by part. Constants stay constants, so they can still be initializers. */
#include "ir/constant.h"
#include "ir/intern.h"
#include "rewrite/retype/internal.h"

static Inst *spec_operation(Module *module, Inst *type, SpvOp opcode, Inst *x, Arg y)
{
    Inst *result = inst_create_with(module, SpvOpSpecConstantOp, type, ARGS(LIT(opcode), ID(x), y));
    module_add_global(module, result);
    return result;
}

Inst *take_part(Builder *b, Inst *composite, uint32_t index)
{
    if (inst_is_local(composite))
        return build_extract(b, composite, index);
    Inst *part = const_element(b->module, composite, index);
    return part ? part
                : spec_operation(b->module, type_element(composite->type, index),
                                 SpvOpCompositeExtract, composite, LIT(index));
}

Inst *assemble(Builder *b, Inst *type, Inst **parts, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i])
            parts[i] = const_zero(b->module, type_element(type, i));
    }
    return b->block ? build_list(b, SpvOpCompositeConstruct, type, parts, count)
                    : const_composite(b->module, type, parts, count);
}

Inst *put_in_box(Builder *b, Inst *box, Inst *contents)
{
    Inst **parts = NEW_ARRAY(b->module->scratch, Inst *, type_element_count(box));
    parts[0] = contents;
    return assemble(b, box, parts, type_element_count(box));
}

static Inst *change_sign(Builder *b, Inst *value, Inst *type)
{
    if (b->block)
        return build1(b, SpvOpBitcast, type, value);
    if (value->opcode == SpvOpConstant)
        return const_scalar(b->module, type, const_bits(value));
    /* Shaders have no OpBitcast of specialization constants, but a sum may change the sign. */
    return spec_operation(b->module, type, SpvOpIAdd, value, ID(const_zero(b->module, type)));
}

static bool differ_in_sign(Inst *a, Inst *b)
{
    return type_scalar(a)->opcode == SpvOpTypeInt && type_scalar(b)->opcode == SpvOpTypeInt &&
           type_width(type_scalar(a)) == type_width(type_scalar(b)) &&
           type_lanes(a) == type_lanes(b);
}

static bool is_bool_and_integer(Inst *a, Inst *b)
{
    return type_scalar(a)->opcode == SpvOpTypeBool && type_scalar(b)->opcode == SpvOpTypeInt &&
           type_lanes(a) == type_lanes(b);
}

/* In a buffer, a boolean is an integer: 0 for false, and any other for true. */
static Inst *convert_truth(Builder *b, Inst *value, Inst *type)
{
    Module *module = b->module;
    bool to_bool = type_scalar(type)->opcode == SpvOpTypeBool;
    Arg args[] = {LIT(to_bool ? SpvOpINotEqual : SpvOpSelect), ID(value),
                  ID(to_bool ? const_zero(module, value->type) : const_splat(module, type, 1)),
                  ID(const_zero(module, type))};
    uint32_t count = to_bool ? 2 : 3;
    if (b->block)
        return build(b, (SpvOp)args[0].literal, type, args + 1, count);
    if (inst_is_constant(value) && type_is_scalar(type))
        return const_scalar(module, type, const_bits(value) != 0);
    Inst *result = inst_create_with(module, SpvOpSpecConstantOp, type, args, count + 1);
    module_add_global(module, result);
    return result;
}

static Inst *convert_pointer(Retype *r, Builder *b, Inst *pointer, Inst *type)
{
    /* Physical pointer types are edited in place, so two may be equal until they are merged. */
    Inst *from = pointer->type;
    if (type_storage(from) == type_storage(type) && type_pointee(from) == type_pointee(type) &&
        from->array_stride == type->array_stride)
        return pointer;
    if (type_is_physical(from) && type_is_physical(type) && b->block)
        return build1(b, SpvOpBitcast, type, pointer);
    if (!r->policy->tolerant)
        inst_fail(r->module, FAILURE_REFUSED, pointer,
                  "this pointer meets another whose memory gets a different type");
    return pointer;
}

static Inst *convert_parts(Retype *r, Builder *b, Inst *value, Inst *type)
{
    Inst *from = value->type;
    require_same_shape(r, from, type);
    if (value->opcode == SpvOpConstantCompositeReplicateEXT && type_is_array(type)) {
        Inst *element = convert(r, b, inst_arg(value, 0), inst_arg(type, 0));
        return intern(r->module, value->opcode, type, ARGS(ID(element)), 0);
    }
    uint32_t count = type_element_count(type);
    if (!count && type_is_array(type))
        inst_fail(r->module, FAILURE_REFUSED, value,
                  "cannot convert this array, whose length is a specialization constant");
    spend_parts(r, from, count);
    Inst **parts = NEW_ARRAY(r->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < old_part_count(r, from); i++) {
        uint32_t source = part_place(r, from, i);
        uint32_t target = part_place(r, type, i);
        if (source != MEMBER_DROPPED && target != MEMBER_DROPPED)
            parts[target] = convert(r, b, take_part(b, value, source), type_element(type, target));
    }
    return assemble(b, type, parts, count);
}

static Inst *convert_unequal(Retype *r, Builder *b, Inst *value, Inst *type)
{
    Inst *from = value->type;
    if (type_is_pointer(from) && type_is_pointer(type))
        return convert_pointer(r, b, value, type);
    if (differ_in_sign(from, type))
        return change_sign(b, value, type);
    if (is_bool_and_integer(from, type) || is_bool_and_integer(type, from))
        return convert_truth(b, value, type);
    if (r->policy->tolerant && from->opcode == SpvOpTypeImage && type->opcode == SpvOpTypeImage)
        return value; /* nothing converts a format, and what reads the image takes any */
    if (b->block && can_copy_logically(r, from, type))
        return build1(b, SpvOpCopyLogical, type, value);
    if (is_box_for(r, from, type))
        return convert(r, b, take_part(b, value, 0), type);
    if (is_box_for(r, type, from))
        return put_in_box(b, type, convert(r, b, value, inst_arg(type, 0)));
    return convert_parts(r, b, value, type);
}

Inst *convert(Retype *r, Builder *b, Inst *value, Inst *type)
{
    if (value->type == type)
        return value;
    if (inst_is_local(value) || (b->block && is_bool_and_integer(value->type, type)))
        return convert_unequal(r, b, value, type);
    if (value->opcode == SpvOpUndef)
        return const_undefined(r->module, type, value->is_poison);
    if (value->opcode == SpvOpConstantNull)
        return const_zero(r->module, type);
    Inst *converted = map_get2(&r->constants, value, type->index);
    if (!converted) {
        converted = convert_unequal(r, &(Builder){.module = r->module}, value, type);
        map_put2(&r->constants, value, type->index, converted);
    }
    return converted;
}

Inst *convert_value(Builder *b, Inst *value, Inst *type)
{
    static const RetypePolicy no_policy = {0};
    Retype r = retype_new(b->module, &no_policy, NULL);
    return convert(&r, b, value, type);
}
