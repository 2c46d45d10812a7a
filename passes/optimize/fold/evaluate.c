/* Evaluates an instruction on constants: unpacks them into lanes, picks the evaluator, and packs
 * the result. */
#include "passes/optimize/fold/evaluate.h"

#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/fold/rules.h"

static bool value_shape(Inst *type, Value *value)
{
    uint32_t columns = 1;
    if (type->opcode == SpvOpTypeMatrix) {
        columns = type_element_count(type);
        type = inst_arg(type, 0);
    }
    const Inst *scalar = type_scalar(type);
    if (!type_is_scalar(scalar) || (scalar->contents & CONTAINS_ENCODED_FLOAT) ||
        (uint64_t)type_lanes(type) * columns > MAX_LANES)
        return false;
    value->rows = type_lanes(type);
    value->count = value->rows * columns;
    value->is_float = scalar->opcode == SpvOpTypeFloat;
    value->width = lane_width(type);
    if (value->is_float)
        return value->width == 16 || value->width == 32 || value->width == 64;
    return value->width >= 1 && value->width <= 64;
}

bool value_read(Inst *constant, Value *value)
{
    if (!inst_is_constant(constant) || !value_shape(constant->type, value))
        return false;
    if (constant->opcode == SpvOpConstant) {
        value->lanes[0] = const_bits(constant);
        return true;
    }
    bool is_matrix = constant->type->opcode == SpvOpTypeMatrix;
    for (uint32_t i = 0; i < value->count; i++) {
        const Inst *column = is_matrix ? constant_part(constant, i / value->rows) : constant;
        if (!lane_bits(column, i % value->rows, &value->lanes[i]))
            return false;
    }
    return true;
}

Inst *value_constant(Module *module, Inst *type, const uint64_t *lanes)
{
    if (type_is_scalar(type))
        return const_scalar(module, type, lanes[0] & low_bits(lane_width(type)));
    Inst *element = inst_arg(type, 0), *parts[MAX_LANES];
    uint32_t count = type_element_count(type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = value_constant(module, element, lanes + (size_t)i * type_lanes(element));
    return const_composite(module, type, parts, count);
}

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

static Inst *evaluate(Folder *f, Operation *op, Inst *type, Inst *const *arguments)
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
    return known ? value_constant(f->module, type, result.lanes) : NULL;
}

Inst *evaluate_constants(Folder *f, SpvOp opcode, Inst *type, Inst *x, Inst *y)
{
    Operation op;
    op.opcode = opcode;
    op.glsl = GLSLstd450Bad;
    op.permissions = FP_ALL;
    op.argument_count = y ? 2 : 1;
    return evaluate(f, &op, type, (Inst *[]){x, y});
}

static bool is_word(const Inst *constant)
{
    return constant && constant->opcode == SpvOpConstant &&
           constant->type->opcode == SpvOpTypeInt && type_width(constant->type) == 32;
}

/* Counters and indices are most of what is evaluated, and need no unpacking. */
static bool is_word_operation(const Inst *inst, Inst *const *values)
{
    SpvOp opcode = inst->opcode;
    return ((opcode >= SpvOpIAdd && opcode <= SpvOpSMod) ||
            (opcode >= SpvOpIEqual && opcode <= SpvOpSLessThanEqual) ||
            (opcode >= SpvOpShiftRightLogical && opcode <= SpvOpBitwiseAnd)) &&
           is_word(values[0]) && is_word(values[1]) && type_is_scalar(inst->type);
}

static Inst *evaluate_words(Folder *f, const Inst *inst, Inst *const *values)
{
    Operation op;
    op.opcode = inst->opcode;
    Scalars in = {{inst_literal(values[0], 0), inst_literal(values[1], 0)}, 32, 32};
    uint64_t bits;
    return evaluate_integer_lane(&op, &in, &bits) ? const_scalar(f->module, inst->type, bits)
                                                  : NULL;
}

Inst *fold_evaluate(Folder *folder, const Inst *inst, Inst *const *values)
{
    if (is_word_operation(inst, values))
        return evaluate_words(folder, inst, values);

    if (!inst->type || !opcode_has_rules(inst->opcode) || is_storage_only(folder, inst->type))
        return NULL;
    if (opcode_moves_values(inst->opcode)) {
        Inst *value = evaluate_composite(folder, inst, values);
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
    op.permissions = fp_permissions(folder, inst);
    op.argument_count = inst->operand_count - first;
    return evaluate(folder, &op, inst->type, values + first);
}
