/* Puts a number of the host's in place of results that a rewrite need not keep. An output that
 * stays as it is under several such numbers does not depend on them.
 *
 *     r = x << n      =>      r = n >= 32 ? buffer[0] : x << n
 *     q = x / y       =>      q = y == 0 ? float(buffer[0]) : x / y
 *
 * Each place multiplies the number by an odd factor of its own, so that two do not cancel. */
#include "analysis/evaluate/float_mode.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "vk_runner/shaders/shaders.h"

typedef struct {
    Inst *buffer;
    uint32_t places; /* that have a stand-in so far */
} StandIns;

/* The number is signed, and is converted to each lane of `type`. */
static Inst *build_stand_in(Builder *b, StandIns *s, Inst *type)
{
    Inst *scalar = type_scalar(type);
    Inst *value = build_load(b, build_word_pointer(b, s->buffer, const_u32(b->module, 0)));
    value = build2(b, SpvOpIMul, value->type, value, const_u32(b->module, 2 * s->places++ + 1));
    if (scalar->opcode == SpvOpTypeFloat)
        value = build1(b, SpvOpConvertSToF, scalar, value);
    else if (scalar != value->type)
        value = build1(b, type_width(scalar) == 32 ? SpvOpBitcast : SpvOpSConvert, scalar, value);
    if (type == scalar)
        return value;
    Arg *lanes = NEW_ARRAY(b->module->arena, Arg, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = ID(value);
    return build(b, SpvOpCompositeConstruct, type, lanes, type_lanes(type));
}

/* The stand-in takes the lanes in which the second operand compares so with `bits`. */
static void stand_in_where(StandIns *s, Inst *inst, SpvOp comparison, uint64_t bits)
{
    Builder b = builder_before(inst);
    Module *module = b.module;
    Inst *second = inst_arg(inst, 1);
    Inst *flags = type_vector(module, type_bool(module), type_lanes(inst->type));
    Inst *is_open = build2(&b, comparison, flags, second, const_splat(module, second->type, bits));
    Inst *usual = build2(&b, inst->opcode, inst->type, inst_arg(inst, 0), second);
    Inst *stand_in = build_stand_in(&b, s, inst->type);
    inst_replace_uses(inst, build3(&b, SpvOpSelect, inst->type, is_open, stand_in, usual));
}

static bool shifts_numbers(const Inst *inst)
{
    return opcode_shifts(inst->opcode) && type_is_scalar(type_scalar(inst->type));
}

bool probe_shifts(const Interface *interface, uint32_t binding)
{
    InstList shifts = collect_instructions(interface, shifts_numbers);
    StandIns s = {.buffer = add_word_buffer(interface->module, binding)};
    EACH(Inst, shift, shifts)
        stand_in_where(&s, shift, SpvOpUGreaterThanEqual, type_width(type_scalar(shift->type)));
    return s.places != 0;
}

static bool divides_floats(const Inst *inst)
{
    return inst->opcode == SpvOpFDiv && type_is_scalar(type_scalar(inst->type));
}

bool probe_quotients(const Interface *interface, uint32_t binding, bool strict_float)
{
    FloatMode floats = float_mode_of(interface->module, strict_float);
    InstList divisions = collect_instructions(interface, divides_floats);
    StandIns s = {.buffer = add_word_buffer(interface->module, binding)};
    EACH(Inst, division, divisions)
        if ((fp_permissions(&floats, division) & FP_FINITE) == FP_FINITE)
            stand_in_where(&s, division, SpvOpFOrdEqual, 0);
    return s.places != 0;
}
