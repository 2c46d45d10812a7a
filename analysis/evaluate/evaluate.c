/* Evaluates an instruction on constants: unpacks them into lanes, picks the evaluator, and packs
 * the result. */
#include "analysis/evaluate/evaluate.h"

#include "analysis/evaluate/operation.h"
#include "ir/traits.h"

static bool evaluate_lanewise(const Operation *op, Value *result)
{
    const Value *first = &op->arguments[0];
    Scalars in = {.width = first->width, .result_width = result->width};
    for (uint32_t lane = 0; lane < result->count; lane++) {
        for (uint32_t i = 0; i < op->argument_count; i++) {
            const Value *argument = &op->arguments[i];
            if (argument->count != 1 && argument->count != result->count)
                return false;
            in.bits[i] = argument->lanes[argument->count == 1 ? 0 : lane];
        }
        if (!(first->is_float ? evaluate_float_lane(op, &in, &result->lanes[lane])
                              : evaluate_integer_lane(op, &in, &result->lanes[lane])))
            return false;
    }
    return true;
}

static Inst *evaluate(Module *module, Operation *op, Inst *type, Inst *const *arguments)
{
    Value result;
    if (op->argument_count == 0 || op->argument_count > MAX_ARGUMENTS ||
        !value_shape(type, &result))
        return NULL;
    for (uint32_t i = 0; i < op->argument_count; i++)
        if (!arguments[i] || !value_read(arguments[i], &op->arguments[i]))
            return NULL;
    bool known =
        mixes_lanes(op) ? evaluate_across_lanes(op, &result) : evaluate_lanewise(op, &result);
    return known ? value_constant(module, type, result.lanes) : NULL;
}

Inst *evaluate_constants(Module *module, SpvOp opcode, Inst *type, Inst *x, Inst *y)
{
    Operation op;
    op.opcode = opcode;
    op.glsl = GLSLstd450Bad;
    op.permissions = FP_ALL;
    op.argument_count = y ? 2 : 1;
    return evaluate(module, &op, type, (Inst *[]){x, y});
}

static bool is_word(const Inst *constant)
{
    return constant && constant->opcode == SpvOpConstant &&
           constant->type->opcode == SpvOpTypeInt && type_width(constant->type) == 32;
}

/* Most of what is evaluated is arithmetic on two 32-bit scalars, such as loop counters and indices.
 * It takes a short cut that fills no Value. */
static bool is_word_operation(const Inst *inst, Inst *const *values)
{
    SpvOp opcode = inst->opcode;
    return ((opcode >= SpvOpIAdd && opcode <= SpvOpSMod) ||
            (opcode >= SpvOpIEqual && opcode <= SpvOpSLessThanEqual) ||
            (opcode >= SpvOpShiftRightLogical && opcode <= SpvOpBitwiseAnd)) &&
           is_word(values[0]) && is_word(values[1]) && type_is_scalar(inst->type);
}

static Inst *evaluate_words(Module *module, const Inst *inst, Inst *const *values)
{
    Operation op;
    op.opcode = inst->opcode;
    Scalars in = {{inst_literal(values[0], 0), inst_literal(values[1], 0)}, 32, 32};
    uint64_t bits;
    return evaluate_integer_lane(&op, &in, &bits) ? const_scalar(module, inst->type, bits) : NULL;
}

Inst *evaluate_inst(Module *module, const FloatMode *floats, const Inst *inst, Inst *const *values)
{
    if (is_word_operation(inst, values))
        return evaluate_words(module, inst, values);

    if (!inst->type || type_is_storage_only(module, inst->type))
        return NULL;
    if (opcode_moves_values(inst->opcode)) {
        Inst *value = evaluate_composite(module, inst, values);
        return value && value->type == inst->type ? value : NULL;
    }

    Operation op;
    op.opcode = inst->opcode;
    op.glsl = inst_glsl_op(inst);
    if (inst->opcode == SpvOpExtInst && op.glsl == GLSLstd450Bad)
        return NULL;
    uint32_t first = first_argument(inst);
    for (uint32_t i = first; i < inst->operand_count; i++)
        if (!inst_arg(inst, i))
            return NULL;
    op.permissions = fp_permissions(floats, inst);
    op.argument_count = inst->operand_count - first;
    return evaluate(module, &op, inst->type, values + first);
}

Inst *evaluate_spec_op(Module *module, const FloatMode *floats, const Inst *spec_op,
                       Inst *const *values)
{
    Inst operation = spec_op_as_inst(spec_op);
    Inst *value = evaluate_inst(module, floats, &operation, values + 1);
    return value && inst_is_constant(value) && value->type == spec_op->type ? value : NULL;
}
