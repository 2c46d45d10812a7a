/* Sends an instruction to the evaluator if its operands are constants, and else to the rules for
 * its opcode. It runs on every instruction, so an opcode without rules costs little. */
#include "analysis/evaluate/relation.h"
#include "ir/capability.h"
#include "ir/image.h"
#include "passes/optimize/fold/rules.h"

/* For opcodes that are only evaluated. */
static Inst *no_rule(Folder *f, Inst *inst)
{
    (void)f;
    (void)inst;
    return NULL;
}

/* Instructions that take values of any type apart, or put them together. */
static Rule *movement_rules(uint32_t opcode)
{
    switch ((uint32_t)opcode) {
    case SpvOpCompositeExtract:
        return fold_extract;
    case SpvOpCompositeInsert:
        return fold_insert;
    case SpvOpCompositeConstruct:
        return fold_construct;
    case SpvOpVectorShuffle:
        return fold_shuffle;
    case SpvOpVectorExtractDynamic:
        return fold_extract_dynamic;
    case SpvOpVectorInsertDynamic:
        return fold_insert_dynamic;
    case SpvOpCopyObject:
        return fold_copy_object;
    case SpvOpCopyLogical:
    case OP_IMAGE_CAST:
        return fold_copy_logical;
    case SpvOpSelect:
        return fold_select;
    default:
        return NULL;
    }
}

static Rule *image_rules(SpvOp opcode)
{
    if (opcode == SpvOpImage)
        return fold_image;
    return opcode_takes_image_offset(opcode) ? fold_image_operands : NULL;
}

static Rule *const arithmetic_table[] = {
    [SpvOpSNegate] = fold_integer_negate,
    [SpvOpIAdd] = fold_integer_sum,
    [SpvOpISub] = fold_integer_sum,
    [SpvOpIMul] = fold_integer_multiply,
    [SpvOpUDiv] = fold_divide,
    [SpvOpUMod] = fold_divide,
    [SpvOpSDiv] = fold_divide,
    [SpvOpSRem] = fold_divide,
    [SpvOpSMod] = fold_divide,
    [SpvOpNot] = fold_not,
    [SpvOpBitwiseAnd] = fold_bitwise,
    [SpvOpBitwiseOr] = fold_bitwise,
    [SpvOpBitwiseXor] = fold_bitwise,
    [SpvOpShiftLeftLogical] = fold_shift,
    [SpvOpShiftRightLogical] = fold_shift,
    [SpvOpShiftRightArithmetic] = fold_shift,
    [SpvOpBitFieldInsert] = fold_bit_field,
    [SpvOpBitFieldSExtract] = fold_bit_field,
    [SpvOpBitFieldUExtract] = fold_bit_field,
    [SpvOpLogicalNot] = fold_logical_not,
    [SpvOpLogicalAnd] = fold_logical,
    [SpvOpLogicalOr] = fold_logical,
    [SpvOpLogicalEqual] = fold_logical_equal,
    [SpvOpLogicalNotEqual] = fold_logical_equal,
    [SpvOpAny] = fold_any_all,
    [SpvOpAll] = fold_any_all,
    [SpvOpFNegate] = fold_float_negate,
    [SpvOpFAdd] = fold_float_sum,
    [SpvOpFSub] = fold_float_sum,
    [SpvOpFMul] = fold_float_multiply,
    [SpvOpVectorTimesScalar] = fold_float_multiply,
    [SpvOpFDiv] = fold_float_divide,
    [SpvOpDot] = fold_dot,
    [SpvOpTranspose] = fold_transpose,
    [SpvOpMatrixTimesScalar] = fold_matrix_product,
    [SpvOpVectorTimesMatrix] = fold_matrix_product,
    [SpvOpMatrixTimesVector] = fold_matrix_product,
    [SpvOpMatrixTimesMatrix] = fold_matrix_product,
    [SpvOpBitcast] = fold_bitcast,
    [SpvOpConvertFToU] = fold_conversion,
    [SpvOpConvertFToS] = fold_conversion,
    [SpvOpConvertSToF] = fold_conversion,
    [SpvOpConvertUToF] = fold_conversion,
    [SpvOpUConvert] = fold_conversion,
    [SpvOpSConvert] = fold_conversion,
    [SpvOpFConvert] = fold_conversion,
    [SpvOpQuantizeToF16] = fold_conversion,
    [SpvOpExtInst] = fold_glsl,
    [SpvOpFRem] = no_rule,
    [SpvOpFMod] = no_rule,
    [SpvOpOuterProduct] = no_rule,
    [SpvOpIsNan] = no_rule,
    [SpvOpIsInf] = no_rule,
    [SpvOpBitReverse] = no_rule,
    [SpvOpBitCount] = no_rule,
};

static inline Rule *arithmetic_rules(uint32_t opcode)
{
    if (opcode >= SpvOpIEqual && opcode <= SpvOpFUnordGreaterThanEqual)
        return fold_comparison;
    return opcode < COUNT_OF(arithmetic_table) ? arithmetic_table[opcode] : NULL;
}

bool opcode_has_rules(SpvOp opcode)
{
    return movement_rules(opcode) || arithmetic_rules(opcode);
}

/* Cooperative matrices, pointers and 8-bit floats go through the same opcodes. */
static inline bool is_ordinary(const Folder *f, Inst *type)
{
    if (!type)
        return false;
    if (!(type->contents & ~(CONTAINS_BOOL | CONTAINS_MATRIX)))
        return type->opcode >= SpvOpTypeBool && type->opcode <= SpvOpTypeMatrix;
    if (type->opcode == SpvOpTypeMatrix)
        type = inst_arg(type, 0);
    return type_is_numeric(type) && !is_storage_only(f, type);
}

static Inst *evaluate_arguments(Folder *f, const Inst *inst)
{
    Inst *values[2 + MAX_ARGUMENTS];
    if (inst->operand_count > COUNT_OF(values))
        return NULL;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        values[i] = inst_arg(inst, i);
    return fold_evaluate(f, inst, values);
}

/* c + x => x + c, and c < x => x > c. */
static Inst *move_constant_right(Inst *inst)
{
    if (inst->operand_count != 2 || !inst_is_constant(inst_arg(inst, 0)))
        return NULL;
    Comparison comparison = comparison_of(inst->opcode);
    if (comparison.holds)
        inst->opcode = comparison_opcode(comparison_swapped(comparison));
    else if (!(opcode_traits(inst->opcode) & TRAIT_COMMUTATIVE))
        return NULL;
    Inst *constant = inst_arg(inst, 0);
    inst_set_arg(inst, 0, inst_arg(inst, 1));
    inst_set_arg(inst, 1, constant);
    return inst;
}

static Inst *fold_arithmetic(Folder *f, Inst *inst, Rule *rules)
{
    uint32_t first = first_argument(inst), constants = 0;
    bool meets_select = false, meets_bitcast = false, meets_construct = false;
    if ((first && inst_glsl_op(inst) == GLSLstd450Bad) || !is_ordinary(f, inst->type))
        return NULL;
    for (uint32_t i = first; i < inst->operand_count; i++) {
        const Inst *argument = inst_arg(inst, i);
        if (!argument || (argument->type != inst->type && !is_ordinary(f, argument->type)))
            return NULL;
        constants += inst_is_constant(argument);
        meets_select |= argument->opcode == SpvOpSelect;
        meets_bitcast |= argument->opcode == SpvOpBitcast;
        meets_construct |= argument->opcode == SpvOpCompositeConstruct;
    }
    uint32_t unknowns = inst->operand_count - first - constants;
    if (unknowns == 0)
        return evaluate_arguments(f, inst);

    Inst *swapped = constants ? move_constant_right(inst) : NULL;
    Inst *result = rules(f, inst);
    if (!result && meets_select && unknowns == 1)
        result = fold_into_select(f, inst);
    if (!result && meets_bitcast)
        result = fold_sign_casts(f, inst);
    if (!result && inst->type->opcode == SpvOpTypeVector && inst->uses &&
        inst->uses->user->opcode == SpvOpCompositeExtract)
        result = fold_split_lanes(f, inst);
    if (!result && meets_construct && inst->type->opcode == SpvOpTypeVector)
        result = fold_splat_arguments(f, inst);
    return result ? result : swapped;
}

void folder_init(Folder *folder, Module *module, bool strict_float)
{
    *folder =
        (Folder){.module = module,
                 .floats = float_mode_of(module, strict_float),
                 .ranges.module = module,
                 .legacy.module = module,
                 .has_long_vectors = module_has_capability(module, SpvCapabilityLongVectorEXT)};
}

/* The rules of these opcodes count no lanes. */
static bool takes_any_vector(SpvOp opcode)
{
    return opcode == SpvOpCopyObject || opcode == SpvOpCompositeExtract;
}

Inst *fold_inst(Folder *folder, Inst *inst)
{
    if (folder->has_long_vectors && !takes_any_vector(inst->opcode) &&
        inst_has_unusual_vector(inst))
        return NULL;
    Rule *rules = arithmetic_rules(inst->opcode);
    if (rules)
        return fold_arithmetic(folder, inst, rules);
    if ((rules = movement_rules(inst->opcode))) {
        bool stays = inst->opcode != SpvOpCopyObject && inst->opcode != SpvOpCopyLogical &&
                     is_storage_only(folder, inst->type);
        return stays ? NULL : rules(folder, inst);
    }
    return (rules = image_rules(inst->opcode)) ? rules(folder, inst) : NULL;
}
