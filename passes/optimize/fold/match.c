/* Reading constant operands, and making a rule's result. */
#include "passes/optimize/fold/rules.h"

bool is_used_only_by(const Inst *value, const Inst *user)
{
    uint32_t seen = 0;
    for (const Operand *use = value->uses; use; use = use->next_use)
        if (use->user != user || ++seen > MAX_LANES)
            return false;
    return true;
}

bool has_glsl(const Folder *f)
{
    EACH(Inst, import, f->module->imports)
        if (import->ext_set == EXT_GLSL)
            return true;
    return false;
}

Inst *splat_scalar(Folder *f, Inst *vector)
{
    uint64_t bits;
    if (vector->type->opcode != SpvOpTypeVector)
        return NULL;
    if (match_splat(vector, &bits))
        return const_scalar(f->module, type_scalar(vector->type), bits);
    if (vector->opcode == SpvOpCompositeConstructReplicateEXT)
        return inst_arg(vector, 0);
    if (vector->opcode != SpvOpCompositeConstruct ||
        vector->operand_count != type_lanes(vector->type))
        return NULL;
    EACH_OPERAND(operand, vector)
        if (operand->def != inst_arg(vector, 0))
            return NULL;
    return inst_arg(vector, 0);
}

Inst *rewrite(Folder *f, Inst *inst, SpvOp opcode, const Arg *args, uint32_t count)
{
    inst_rewrite(f->module, inst, opcode, args, count);
    if ((inst->flags & INST_NO_CONTRACTION) && opcode_moves_values(opcode))
        inst->flags &= ~INST_NO_CONTRACTION;
    drop_promises(f->module, inst);
    return inst;
}

Inst *rewrite1(Folder *f, Inst *inst, SpvOp opcode, Inst *x)
{
    return rewrite(f, inst, opcode, ARGS(ID(x)));
}

Inst *rewrite2(Folder *f, Inst *inst, SpvOp opcode, Inst *x, Inst *y)
{
    return rewrite(f, inst, opcode, ARGS(ID(x), ID(y)));
}

Inst *rewrite_glsl(Folder *f, Inst *inst, enum GLSLstd450 op, const Arg *args, uint32_t count)
{
    Arg all[2 + MAX_ARGUMENTS] = {ID(module_import(f->module, "GLSL.std.450")), LIT(op)};
    memcpy(all + 2, args, count * sizeof *args);
    return rewrite(f, inst, SpvOpExtInst, all, count + 2);
}

Inst *rewrite_operand(Folder *f, Inst *inst, uint32_t i, Inst *value)
{
    inst_set_arg(inst, i, value);
    drop_promises(f->module, inst);
    return inst;
}

Inst *same_bits(Folder *f, Inst *inst, Inst *value)
{
    return value->type == inst->type ? value : rewrite1(f, inst, SpvOpBitcast, value);
}

Inst *emit(Folder *f, Inst *inst, SpvOp opcode, Inst *type, const Arg *args, uint32_t count)
{
    Builder builder = builder_before(inst);
    Inst *made = build(&builder, opcode, type, args, count);
    if (type_scalar(type) != type_scalar(inst->type))
        return made;
    if (!opcode_moves_values(opcode)) /* NoContraction is for arithmetic alone */
        made->flags |= inst->flags & INST_NO_CONTRACTION;
    return inherit_decorations(f->module, made, inst);
}

Inst *float_like(Folder *f, const Inst *model, double number)
{
    uint64_t bits = 0;
    float_round(number, lane_width(model->type), &bits);
    return const_splat(f->module, model->type, bits);
}
