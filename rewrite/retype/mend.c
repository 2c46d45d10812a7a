/* The second half of retype: every instruction has its new type, and now gets operands that agree
 * with it. Constants are converted where they are used, so those that must stay as they are, such
 * as gather offsets, do. */
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/image.h"
#include "ir/intern.h"
#include "ir/memory_access.h"
#include "rewrite/retype/internal.h"

static void fit_operand(Retype *r, Inst *user, uint32_t i, Inst *type)
{
    if (inst_arg(user, i)->type == type)
        return;
    Builder b = builder_before(user);
    inst_set_arg(user, i, convert(r, &b, inst_arg(user, i), type));
}

static void fit_operands(Retype *r, Inst *user, uint32_t first, Inst *type)
{
    for (uint32_t i = first; i < user->operand_count; i++)
        fit_operand(r, user, i, type);
}

static void mend_variable(Retype *r, Inst *variable)
{
    Inst *initializer = variable_initializer(variable);
    if (initializer) {
        Builder nowhere = {.module = r->module};
        inst_set_arg(variable, 1, convert(r, &nowhere, initializer, type_pointee(variable->type)));
    }
}

/* Makes `inst` give the type that its operands dictate, and converts that for its users. */
static void convert_result(Retype *r, Inst *inst, Inst *natural)
{
    Inst *wanted = inst->type;
    if (natural == wanted)
        return;
    Builder b = builder_before(inst);
    Inst *copy = clone_inst(r->module, inst);
    copy->type = natural;
    inst_insert(inst->block, inst, copy);
    replace_value(r->module, inst, convert(r, &b, copy, wanted));
}

/* Rewrites the literal indices from operand `first` on, and returns the type that they lead to, or
 * NULL if that part was dropped. */
static Inst *reshape_path(Retype *r, Inst *inst, uint32_t first, Inst *type)
{
    VEC(Arg) args = {0};
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        Arg arg = operand_as_arg(&inst->operands[i]);
        if (i >= first) {
            for (; is_box(r, type); type = inst_arg(type, 0))
                VEC_PUSH(r->module->scratch, args, LIT(0));
            arg.literal = part_place(r, type, arg.literal);
            if (arg.literal == MEMBER_DROPPED && type->opcode == SpvOpTypeStruct)
                return NULL;
            type = type_element(type, arg.literal);
        }
        VEC_PUSH(r->module->scratch, args, arg);
    }
    inst_rewrite(r->module, inst, inst->opcode, args.items, args.count);
    return type;
}

static void mend_extract(Retype *r, Inst *extract)
{
    Inst *composite = inst_arg(extract, 0);
    if (!type_is_aggregate(composite->type))
        return;
    if (!inst_is_local(composite))
        fit_operand(r, extract, 0, new_value_type(r, composite->type));
    Inst *part = reshape_path(r, extract, 1, inst_arg(extract, 0)->type);
    convert_result(r, extract, part);
}

static void mend_insert(Retype *r, Inst *insert)
{
    if (!type_is_aggregate(insert->type))
        return;
    fit_operand(r, insert, 1, insert->type);
    Inst *part = reshape_path(r, insert, 2, insert->type);
    if (part)
        fit_operand(r, insert, 0, part);
    else
        replace_value(r->module, insert, inst_arg(insert, 1));
}

static void mend_construct(Retype *r, Inst *construct)
{
    Inst *whole = construct->type;
    if (!type_is_aggregate(whole))
        return;
    Inst *type = is_box(r, whole) ? inst_arg(whole, 0) : whole;
    bool replicates = construct->opcode == SpvOpCompositeConstructReplicateEXT;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        if (!replicates && part_place(r, type, i) == MEMBER_DROPPED)
            continue;
        inst_set_arg(construct, kept, inst_arg(construct, i));
        fit_operand(r, construct, kept, type_element(type, kept));
        kept++;
    }
    inst_truncate(construct, kept);
    convert_result(r, construct, type);
}

static void mend_copy_logical(Retype *r, Inst *copy)
{
    Inst *source = inst_arg(copy, 0);
    if (source->type != copy->type && can_copy_logically(r, source->type, copy->type))
        return;
    fit_operand(r, copy, 0, copy->type); /* and OpCopyLogical rejects equal types */
    copy->opcode = SpvOpCopyObject;
}

static void mend_access(Retype *r, Inst *access)
{
    Inst *memory = type_pointee(inst_arg(access, 0)->type);
    if (access->opcode == SpvOpLoad && memory != access->type)
        mend_load(r, access);
    else if (access->opcode == SpvOpStore && memory != inst_arg(access, 1)->type)
        mend_store(r, access);
    else
        return;
    r->changed = true;
}

static Inst *old_pointee(const Retype *r, const Inst *pointer)
{
    const Inst *type = old_type(r, pointer) ? old_type(r, pointer) : pointer->type;
    Inst *edited = map_get(&r->old_pointees, type);
    return edited ? edited : type_pointee(type);
}

static void mend_copy_memory(Retype *r, Inst *copy)
{
    Inst *target = type_pointee(inst_arg(copy, 0)->type);
    Inst *source = type_pointee(inst_arg(copy, 1)->type);
    if (!target && !source)
        return;
    Inst *old = old_pointee(r, inst_arg(copy, source ? 1 : 0));
    bool is_untyped = !target || !source;
    if (is_untyped ? old == (source ? source : target)
                   : source == target && (source == old || !r->has_filler))
        return;
    Inst *load = split_copy_memory(copy);
    Inst *store = load->next;
    load->type = is_untyped ? old : new_value_type(r, old);
    if (source)
        mend_access(r, load);
    if (target)
        mend_access(r, store);
}

/* Two edges from one block must bring the same value. */
static void mend_phi(Retype *r, Inst *phi)
{
    Map brought = {.arena = r->module->scratch};
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (inst_arg(phi, i)->type == phi->type)
            continue;
        Block *from = block_pred(phi->block, i);
        if (!map_get(&brought, from)) {
            Builder b = builder_before(from->last);
            map_put(&brought, from, convert(r, &b, inst_arg(phi, i), phi->type));
        }
        inst_set_arg(phi, i, map_get(&brought, from));
    }
}

static void mend_call(Retype *r, Inst *call)
{
    const InstList *params = &call_target(call)->params;
    for (uint32_t i = 0; i < params->count; i++)
        fit_operand(r, call, i + 1, params->items[i]->type);
}

static void unbox_operand(Retype *r, Inst *user, uint32_t i)
{
    Inst *pointer = inst_arg(user, i);
    if (!type_pointee(pointer->type) || !is_box(r, type_pointee(pointer->type)))
        return;
    Builder b = builder_before(user);
    inst_set_arg(user, i, pointer_to_part(&b, pointer, const_u32(r->module, 0)));
}

static void mend_array_length(Retype *r, Inst *length)
{
    unbox_operand(r, length, 0);
    const Inst *block = type_pointee(inst_arg(length, 0)->type);
    operand_set(&length->operands[1], LIT(part_place(r, block, inst_literal(length, 1))));
}

/* An instruction that we do not know must see what it saw before: values in their old types, and
 * pointers to the contents of a box. */
static void mend_other(Retype *r, Inst *inst)
{
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Inst *operand = inst_arg(inst, i);
        Inst *old = operand ? old_type(r, operand) : NULL;
        if (!old || old == operand->type || operand->opcode == SpvOpFunction)
            continue;
        if (!type_is_pointer(old))
            fit_operand(r, inst, i, old);
        else
            unbox_operand(r, inst, i);
    }
}

static void mend_inst(Retype *r, Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpLoad:
    case SpvOpStore:
        if (type_pointee(inst_arg(inst, 0)->type))
            mend_access(r, inst);
        else
            mend_other(r, inst);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        break;
    case SpvOpPhi:
        mend_phi(r, inst);
        break;
    case SpvOpVariable:
        mend_variable(r, inst);
        break;
    case SpvOpCopyMemory:
        mend_copy_memory(r, inst);
        break;
    case SpvOpCompositeExtract:
        mend_extract(r, inst);
        break;
    case SpvOpCompositeInsert:
        mend_insert(r, inst);
        break;
    case SpvOpCompositeConstruct:
    case SpvOpCompositeConstructReplicateEXT:
        mend_construct(r, inst);
        break;
    case SpvOpCopyLogical:
        mend_copy_logical(r, inst);
        break;
    case SpvOpCopyObject:
        fit_operand(r, inst, 0, inst->type);
        break;
    case SpvOpSelect:
        fit_operands(r, inst, 1, inst->type);
        break;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff:
        fit_operands(r, inst, 0, inst_arg(inst, old_type(r, inst_arg(inst, 0)) ? 0 : 1)->type);
        break;
    case SpvOpFunctionCall:
        mend_call(r, inst);
        break;
    case SpvOpReturnValue:
        fit_operand(r, inst, 0, inst->block->function->def.type);
        break;
    case SpvOpArrayLength:
        mend_array_length(r, inst);
        break;
    default:
        mend_other(r, inst);
        break;
    }
}

/* Goes backwards, for two reasons. A value's users must be mended while it still has its note of
 * the old type. And a new loop moves the rest of its block to another; going backwards, that
 * rest ends at the next loop, so each instruction moves once. */
static void mend_function(Retype *r, Function *function, InstList *code)
{
    EACH_FUNCTION_INST(inst, function)
        VEC_PUSH(r->module->scratch, *code, inst);
    uint32_t block_count = function->block_count;
    while (code->count)
        mend_inst(r, VEC_POP(*code));
    if (function->block_count != block_count)
        keep_handles_local(function);
}

void release_old_types(Module *module)
{
    EACH_GLOBAL(inst, module) {
        bool is_value =
            inst_is_constant(inst) || inst_is_spec_constant(inst) || inst->opcode == SpvOpUndef;
        const Inst *type = is_value ? inst->type : inst;
        if (type_is_aggregate(type) || type_is_pointer(type) || type->opcode == SpvOpTypeFunction)
            inst->flags &= (uint16_t)~INST_PINNED;
    }
}

void retype_module(Module *module, const RetypePolicy *policy, void *data)
{
    Retype r = retype_new(module, policy, data);
    derive_types(&r);
    if (!r.changed && !policy->tolerant)
        return;
    allow_parts_for_module(&r);
    EACH_GLOBAL(inst, module) {
        if (inst->opcode == SpvOpVariable)
            mend_variable(&r, inst);
    }
    InstList code = {0};
    EACH_FUNCTION(function, module)
        mend_function(&r, function, &code);
    if (r.old_pointees.count)
        module_reintern(module);
    if (r.changed)
        release_old_types(module);
}
