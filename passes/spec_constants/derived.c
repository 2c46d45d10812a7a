#include "passes/spec_constants/derived.h"

#include "analysis/evaluate/evaluate.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "ir/type.h"

static Arg *operands_as_args(Module *module, const Inst *inst)
{
    Arg *args = NEW_ARRAY(module->scratch, Arg, inst->operand_count);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        args[i] = operand_as_arg(&inst->operands[i]);
    return args;
}

void become_constant(Module *module, Inst *global, const Inst *constant)
{
    inst_rewrite(module, global, constant->opcode, operands_as_args(module, constant),
                 constant->operand_count);
}

static bool operands_are_known(const Inst *inst)
{
    EACH_OPERAND(operand, inst)
        if (operand->def && !inst_is_constant(operand->def) && operand->def->opcode != SpvOpUndef)
            return false;
    return true;
}

/* An OpSpecConstantOp as the instruction that it names. */
static Inst as_operation(const Inst *global)
{
    return (Inst){.opcode = (uint16_t)inst_literal(global, 0),
                  .type = global->type,
                  .operands = global->operands + 1,
                  .operand_count = global->operand_count - 1};
}

/* An extraction needs only its own part to be known, as with one size of a workgroup. */
static Inst *evaluate_operation(Module *module, const FloatMode *floats, const Inst *global)
{
    Inst operation = as_operation(global);
    if (operation.opcode != SpvOpCompositeExtract && !operands_are_known(&operation))
        return NULL;
    Inst **values = NEW_ARRAY(module->scratch, Inst *, operation.operand_count);
    for (uint32_t i = 0; i < operation.operand_count; i++)
        values[i] = inst_arg(&operation, i);
    Inst *value = evaluate_inst(module, floats, &operation, values);
    return value && inst_is_constant(value) && value->type == global->type ? value : NULL;
}

static bool fold_global(Module *module, const FloatMode *floats, Inst *global)
{
    if (global->opcode == SpvOpSpecConstantOp) {
        const Inst *value = evaluate_operation(module, floats, global);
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
        Inst operation = as_operation(inst);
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

static void check_arrays(Module *module)
{
    EACH_GLOBAL(global, module)
        require_fit(module, global);
    EACH_FUNCTION(function, module)
        EACH_BLOCK(block, function)
            EACH_INST(inst, block)
                require_fit(module, inst);
}

void fold_derived_constants(const PassRun *run)
{
    Module *module = run->module;
    FloatMode floats = float_mode_of(module, run->options->strict_float);
    /* Operands nearly always come first, so the second round is the last. */
    bool sizes_arrays = false;
    for (bool changed = true; changed;) {
        changed = false;
        EACH_GLOBAL(global, module) {
            changed |= fold_global(module, &floats, global);
            sizes_arrays |=
                global->opcode == SpvOpTypeArray && (global->contents & CONTAINS_SPEC_ARRAY);
        }
    }
    module_reintern(module);
    if (sizes_arrays)
        check_arrays(module);
}
