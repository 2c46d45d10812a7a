#include "rewrite/pointers.h"

#include "ir/type.h"

void delete_unused_chains(Module *module, Inst *pointer)
{
    while (inst_is_access_chain(pointer) && !pointer->uses) {
        Inst *base = inst_arg(pointer, 0);
        inst_delete(module, pointer);
        pointer = base;
    }
}

bool inst_is_pointer_alias(const Inst *inst)
{
    return (inst->opcode == SpvOpCopyObject && type_is_pointer(inst->type)) ||
           (inst_is_access_chain(inst) && inst->operand_count == 1);
}

void forward_pointer_alias(Module *module, Inst *alias)
{
    Inst *source = inst_arg(alias, 0);
    if (source->type != alias->type)
        return;
    if (alias->flags & INST_NON_UNIFORM) {
        /* A variable is the same for all invocations; only what is reached from it can differ. */
        if (source->opcode != SpvOpVariable && inst_is_local(source))
            source->flags |= INST_NON_UNIFORM;
        EACH_USE(use, alias) {
            if (type_is_pointer(use->user->type))
                use->user->flags |= INST_NON_UNIFORM;
        }
    }
    inst_replace(module, alias, source);
}

void forward_pointer_copies(Module *module)
{
    EACH_FUNCTION(function, module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block) {
                if (inst_is_pointer_alias(inst))
                    forward_pointer_alias(module, inst);
            }
        }
    }
}
