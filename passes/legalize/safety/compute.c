#include "passes/legalize/safety/compute.h"

#include "analysis/evaluate/evaluate.h"
#include "ir/constant.h"

Builder builder_for_guard(Module *module, Inst *inst)
{
    return inst->block ? builder_before(inst) : (Builder){.module = module};
}

Inst operation_of(const Inst *inst)
{
    return inst->opcode == SpvOpSpecConstantOp ? spec_op_as_inst(inst) : *inst;
}

void operation_set_arg(Inst *inst, uint32_t i, Inst *value)
{
    inst_set_arg(inst, i + (inst->opcode == SpvOpSpecConstantOp), value);
}

void operation_rewrite(Module *module, Inst *inst, SpvOp opcode, const Arg *args, uint32_t count)
{
    if (inst->opcode != SpvOpSpecConstantOp) {
        inst_rewrite(module, inst, opcode, args, count);
        return;
    }
    inst_rewrite(module, inst, SpvOpSpecConstantOp, ARGS(LIT(opcode)));
    for (uint32_t i = 0; i < count; i++)
        inst_add_operand(module, inst, args[i]);
}

/* The constant that the instruction would give, or NULL. */
static Inst *evaluate(Module *module, SpvOp opcode, Inst *type, const Arg *args, uint32_t count)
{
    Inst *values[2 + MAX_ARGUMENTS] = {0};
    if (count > COUNT_OF(values))
        return NULL;
    for (uint32_t i = opcode == SpvOpExtInst ? 2 : 0; i < count; i++) {
        values[i] = args[i].def;
        if (values[i] && !inst_is_constant(values[i]))
            return NULL;
    }
    Operand operands[COUNT_OF(values)]; /* in no list of uses, as they are only read */
    for (uint32_t i = 0; i < count; i++)
        operands[i] = (Operand){.def = args[i].def, .literal = args[i].literal};
    Inst trial = {
        .opcode = (uint16_t)opcode, .type = type, .operands = operands, .operand_count = count};
    return evaluate_inst(module, &(FloatMode){0}, &trial, values);
}

Inst *compute(Builder *b, SpvOp opcode, Inst *type, const Arg *args, uint32_t count)
{
    Inst *result = evaluate(b->module, opcode, type, args, count);
    if (result)
        return result;
    if (b->block)
        return build(b, opcode, type, args, count);
    result = inst_create(b->module, SpvOpSpecConstantOp, type, 0);
    operation_rewrite(b->module, result, opcode, args, count);
    module_add_global(b->module, result);
    return result;
}

Inst *compute2(Builder *b, SpvOp opcode, Inst *x, Inst *y)
{
    return compute(b, opcode, x->type, ARGS(ID(x), ID(y)));
}

Inst *compute_test(Builder *b, SpvOp comparison, Inst *x, Inst *y)
{
    Inst *type = type_vector(b->module, type_bool(b->module), type_lanes(x->type));
    return compute(b, comparison, type, ARGS(ID(x), ID(y)));
}

Inst *compute_select(Builder *b, Inst *condition, Inst *x, Inst *y)
{
    if (condition->opcode == SpvOpConstantTrue || condition->opcode == SpvOpConstantFalse)
        return const_bits(condition) ? x : y;
    return compute(b, SpvOpSelect, x->type, ARGS(ID(condition), ID(x), ID(y)));
}

Inst *compute_glsl2(Builder *b, enum GLSLstd450 op, Inst *x, Inst *y)
{
    Inst *set = module_import(b->module, "GLSL.std.450");
    return compute(b, SpvOpExtInst, x->type, ARGS(ID(set), LIT(op), ID(x), ID(y)));
}
