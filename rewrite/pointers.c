#include "rewrite/pointers.h"

#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/limits.h"
#include "ir/type.h"

void delete_unused_chains(Module *module, Inst *pointer)
{
    while (inst_is_access_chain(pointer) && !pointer->uses &&
           decorations_allow(pointer, EDIT_DELETE)) {
        Inst *base = inst_arg(pointer, 0);
        inst_delete(module, pointer);
        pointer = base;
    }
}

bool merge_with_base(Module *module, Inst *chain)
{
    Inst *base = inst_arg(chain, 0);
    uint32_t count = base->operand_count + chain->operand_count - 1;
    if (!inst_is_access_chain(base) || count - 1 > MAX_CHAIN_INDICES ||
        !decorations_allow(base, EDIT_REPLACE))
        return false;
    Arg *args = NEW_ARRAY(module->scratch, Arg, count);
    for (uint32_t i = 0; i < count; i++)
        args[i] = ID(i < base->operand_count ? inst_arg(base, i)
                                             : inst_arg(chain, i - base->operand_count + 1));
    inherit_decorations(module, chain, base);
    inst_rewrite(module, chain, chain->opcode == base->opcode ? chain->opcode : SpvOpAccessChain,
                 args, count);
    delete_unused_chains(module, base);
    return true;
}

void rebase_chain(Module *module, Inst *chain, Inst *base, Inst *index, uint32_t first_kept)
{
    Arg *args = NEW_ARRAY(module->scratch, Arg, chain->operand_count + 1);
    uint32_t count = 0;
    args[count++] = ID(base);
    if (index)
        args[count++] = ID(index);
    for (uint32_t i = first_kept; i < chain->operand_count; i++)
        args[count++] = ID(inst_arg(chain, i));
    inst_rewrite(module, chain, chain->opcode, args, count);
}

Inst *build_choice_like(Inst *choice, Inst *value)
{
    if (choice->opcode == SpvOpPhi)
        return build_phi(choice->block, value->type, value);
    Builder b = builder_after(choice);
    return build3(&b, SpvOpSelect, value->type, inst_arg(choice, 0), value, value);
}

bool inst_is_pointer_alias(const Inst *inst)
{
    return (inst->opcode == SpvOpCopyObject && type_is_pointer(inst->type)) ||
           (inst_is_access_chain(inst) && inst->operand_count == 1);
}

void forward_pointer_alias(Module *module, Inst *alias)
{
    Inst *source = inst_arg(alias, 0);
    if (source->type != alias->type || !decorations_allow(alias, EDIT_REPLACE))
        return;
    if (alias->flags & INST_NON_UNIFORM) {
        /* The source may be a variable, which takes none; what is reached from it does. */
        EACH_USE(use, alias) {
            if (type_is_pointer(use->user->type))
                use->user->flags |= INST_NON_UNIFORM;
        }
    }
    replace_value(module, alias, source);
}

void forward_pointer_copies(Module *module)
{
    EACH_MODULE_INST(inst, module) {
        if (inst_is_pointer_alias(inst))
            forward_pointer_alias(module, inst);
    }
}

Inst *access_like(Module *module, Inst *access, const Inst *model)
{
    for (uint32_t i = access->operand_count; i < model->operand_count; i++)
        inst_add_operand(module, access, operand_as_arg(&model->operands[i]));
    return inherit_decorations(module, access, model);
}

void unpin_type_of(const Inst *pointer)
{
    pointer->type->flags &= (uint16_t)~INST_PINNED;
    Inst *type = type_pointee(pointer->type);
    for (; type && type_is_aggregate(type); type = type_is_array(type) ? inst_arg(type, 0) : NULL)
        type->flags &= (uint16_t)~INST_PINNED;
}
