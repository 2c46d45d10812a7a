/* Makes a module read specialization constants from a buffer, so that one compilation serves for
 * all their values.
 *
 *     %a = OpSpecConstant %uint 4                   at the start:  a = buffer[0]
 *     %b = OpSpecConstantOp %uint IAdd %a %one  =>                 b = a + 1
 *          OpStore %p %b                            at the use:    OpStore %p (load b)
 *
 * SPIR-V requires a constant in many places: a length, an initializer, a scope, an image offset. A
 * constant that leads to one is *bound*, and stays as it is. */
#include "ir/annotation.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "vk_runner/shaders/shaders.h"

/* Nothing watches these operations for undefined results, so their risky operands stay bound. */
static bool is_risky_operand(SpvOp opcode, uint32_t index)
{
    return opcode == SpvOpSRem || opcode == SpvOpSMod ||
           ((opcode_divides_integers(opcode) || opcode_shifts(opcode)) && index == 1);
}

static bool takes_any_value(const Operand *use)
{
    const Inst *user = use->user;
    switch (user->opcode) {
    case SpvOpSpecConstantOp:
        return !is_risky_operand((SpvOp)inst_literal(user, 0), use_index(use) - 1);
    case SpvOpSpecConstantComposite:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpFunctionCall:
    case SpvOpPhi:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpReturnValue:
        return true;
    case SpvOpStore:
        return use_index(use) == 1;
    default:
        return inst_glsl_op(user) != GLSLstd450Bad ||
               (user->opcode >= SpvOpVectorExtractDynamic && user->opcode <= SpvOpTranspose) ||
               (user->opcode >= SpvOpConvertFToU && user->opcode <= SpvOpBitCount);
    }
}

void find_bound_constants(Module *module, Map *ids)
{
    InstList pending = {0};
    EACH_GLOBAL(global, module) {
        if (!inst_is_spec_constant(global))
            continue;
        bool is_bound = has_decoration(global, SpvDecorationBuiltIn);
        EACH_USE(use, global)
            is_bound |= !takes_any_value(use);
        if (is_bound)
            VEC_PUSH(module->arena, pending, global);
    }
    Map seen = {.arena = module->arena};
    while (pending.count) {
        Inst *constant = VEC_POP(pending);
        uint32_t id;
        if (!map_add(&seen, constant))
            continue;
        if (constant_spec_id(constant, &id))
            map_put2(ids, ids, id, constant);
        EACH_OPERAND(operand, constant)
            if (operand->def && inst_is_spec_constant(operand->def))
                VEC_PUSH(module->arena, pending, operand->def);
    }
}

typedef struct {
    Builder start; /* in a function that the entry point calls first */
    Inst *buffer;
    const WordList *ids;
    Map values; /* of the constants that have been freed */
} Freer;

static Inst *build_from_buffer(Freer *f, const Inst *constant, uint32_t id)
{
    Builder *b = &f->start;
    uint32_t at = 0;
    while (at < f->ids->count && f->ids->items[at] != id)
        at++;
    if (at == f->ids->count)
        return NULL;
    Inst *word = build_load(b, build_word_pointer(b, f->buffer, const_u32(b->module, at)));
    if (constant->type->opcode != SpvOpTypeBool)
        return constant->type == word->type ? word : build1(b, SpvOpBitcast, constant->type, word);
    Inst *one = const_u32(b->module, 1);
    return build2(b, SpvOpIEqual, constant->type, build2(b, SpvOpBitwiseAnd, word->type, word, one),
                  one);
}

static Inst *build_from_operands(Freer *f, const Inst *constant)
{
    bool is_operation = constant->opcode == SpvOpSpecConstantOp;
    bool has_free_operand = false;
    VEC(Arg) args = {0};
    for (uint32_t i = is_operation; i < constant->operand_count; i++) {
        const Operand *operand = &constant->operands[i];
        Inst *value = operand->def ? map_get(&f->values, operand->def) : NULL;
        has_free_operand |= value != NULL;
        VEC_PUSH(f->values.arena, args, value ? ID(value) : operand_as_arg(operand));
    }
    if (!has_free_operand)
        return NULL;
    SpvOp opcode = is_operation ? (SpvOp)inst_literal(constant, 0) : SpvOpCompositeConstruct;
    return build(&f->start, opcode, constant->type, args.items, args.count);
}

/* Other functions get the value through a Private variable. */
static void replace_in_code(Freer *f, const Inst *constant, Inst *value)
{
    Inst *variable =
        module_add_variable(f->start.module, SpvStorageClassPrivate, value->type, NULL);
    build_store(&f->start, variable, value);
    EACH_USE(use, constant) {
        Inst *user = use->user;
        if (!user->block)
            continue;
        Builder b = builder_before(
            user->opcode == SpvOpPhi ? block_pred(user->block, use_index(use))->last : user);
        operand_set(use, ID(build_load(&b, variable)));
    }
}

void probe_constants(const Interface *interface, const WordList *ids, uint32_t binding)
{
    Module *module = interface->module;
    Builder procedure = begin_procedure(module);
    Freer f = {procedure, add_word_buffer(module, binding), ids, {.arena = module->arena}};
    /* The reader leaves each constant after its operands. */
    EACH_GLOBAL(global, module) {
        uint32_t id;
        if (!inst_is_spec_constant(global))
            continue;
        Inst *value = constant_spec_id(global, &id) ? build_from_buffer(&f, global, id)
                                                    : build_from_operands(&f, global);
        if (!value)
            continue;
        map_put(&f.values, global, value);
        replace_in_code(&f, global, value);
    }
    Builder b = builder_at_start(interface->entry->function->first);
    build_call(&b, procedure.block->function, NULL, 0);
}
