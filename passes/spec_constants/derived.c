/* Once a specialization constant is frozen, the globals that are computed from it are known too.
 * Each is rewritten in place:
 *
 *     %n = OpConstant %int 4                       %n = OpConstant %int 4
 *     %m = OpSpecConstantOp %int IMul %n %n   =>   %m = OpConstant %int 16
 *
 * An array of %m elements then has a known length. The module's constants and indices may not fit
 * that length, which would make it invalid, so they are checked afterwards. */
#include "passes/spec_constants/derived.h"

#include "analysis/evaluate/evaluate.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "ir/type.h"

void become_constant(Module *module, Inst *global, const Inst *constant)
{
    inst_rewrite(module, global, constant->opcode, NULL, 0);
    EACH_OPERAND(operand, constant)
        inst_add_operand(module, global, operand_as_arg(operand));
}

static bool operands_are_known(const Inst *inst)
{
    EACH_OPERAND(operand, inst)
        if (operand->def && !inst_is_constant(operand->def) && operand->def->opcode != SpvOpUndef)
            return false;
    return true;
}

/* An extraction needs only the part that it picks to be known. So one axis of a workgroup's size
 * folds while the others are still specialization constants. */
static Inst *known_value(Module *module, const FloatMode *floats, const Inst *spec_op)
{
    if (inst_literal(spec_op, 0) != SpvOpCompositeExtract && !operands_are_known(spec_op))
        return NULL;
    Inst **values = NEW_ARRAY(module->scratch, Inst *, spec_op->operand_count);
    for (uint32_t i = 0; i < spec_op->operand_count; i++)
        values[i] = inst_arg(spec_op, i);
    return evaluate_spec_op(module, floats, spec_op, values);
}

static bool fold_global(Module *module, const FloatMode *floats, Inst *global)
{
    if (global->opcode == SpvOpSpecConstantOp) {
        const Inst *value = known_value(module, floats, global);
        if (value)
            become_constant(module, global, value);
        return value;
    }
    bool replicates = global->opcode == SpvOpSpecConstantCompositeReplicateEXT;
    if ((global->opcode != SpvOpSpecConstantComposite && !replicates) ||
        !operands_are_known(global))
        return false;
    global->opcode = replicates ? SpvOpConstantCompositeReplicateEXT : SpvOpConstantComposite;
    return true;
}

/* Whether the literal indices that follow operand `composite` lie within its type. */
static bool indices_fit(const Inst *inst, uint32_t composite)
{
    const Inst *type = inst_arg(inst, composite)->type;
    for (uint32_t i = composite + 1; type && i < inst->operand_count; i++) {
        uint32_t count = type_element_count(type);
        if (count && inst_literal(inst, i) >= count)
            return false;
        type = type_element(type, inst_literal(inst, i));
    }
    return true;
}

static bool fits_array_lengths(const Inst *inst)
{
    uint32_t length = 0;
    switch (inst->opcode) {
    case SpvOpTypeArray:
        return !inst_is_constant(inst_arg(inst, 1)) ||
               (const_as_index(inst_arg(inst, 1), &length) && length > 0);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
        length = inst->type->opcode == SpvOpTypeArray ? type_element_count(inst->type) : 0;
        return length == 0 || length == inst->operand_count;
    case SpvOpCompositeExtract:
        return indices_fit(inst, 0);
    case SpvOpCompositeInsert:
        return indices_fit(inst, 1);
    case SpvOpSpecConstantOp: {
        Inst operation = spec_op_as_inst(inst);
        return (operation.opcode != SpvOpCompositeExtract || indices_fit(&operation, 0)) &&
               (operation.opcode != SpvOpCompositeInsert || indices_fit(&operation, 1));
    }
    default:
        return true;
    }
}

static void require_fit(Module *module, const Inst *inst)
{
    if (!fits_array_lengths(inst))
        inst_fail(module, FAILURE_REFUSED, inst,
                  "the specialization constants give an array a length that is not valid here");
}

void check_array_lengths(Module *module)
{
    EACH_GLOBAL(global, module)
        require_fit(module, global);
    EACH_FUNCTION(function, module)
        EACH_BLOCK(block, function)
            EACH_INST(inst, block)
                require_fit(module, inst);
}

bool fold_derived_globals(Module *module, const FloatMode *floats)
{
    /* A global nearly always follows its operands, so one round folds all and a second confirms
     * it. */
    bool sizes_arrays = false;
    for (bool changed = true; changed;) {
        changed = false;
        EACH_GLOBAL(global, module) {
            changed |= fold_global(module, floats, global);
            sizes_arrays |=
                global->opcode == SpvOpTypeArray && (global->contents & CONTAINS_SPEC_ARRAY);
        }
    }
    module_reintern(module);
    return sizes_arrays;
}

void fold_derived_constants(const PassRun *run)
{
    FloatMode floats = float_mode_of(run->module, run->options->strict_float);
    if (fold_derived_globals(run->module, &floats))
        check_array_lengths(run->module);
}
