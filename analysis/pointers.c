#include "analysis/pointers.h"

#include "analysis/layout.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/type.h"

bool chain_is_static(const Inst *chain)
{
    const Inst *type = type_pointee(inst_arg(chain, 0)->type);
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        uint32_t index = 0;
        if (!type || !const_as_index(inst_arg(chain, i), &index) ||
            index >= type_element_count(type))
            return false;
        type = type_element(type, index);
    }
    return true;
}

bool memory_is_constant(const Inst *root, SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return true;
    case SpvStorageClassUniform:
        return root->opcode == SpvOpVariable &&
               (type_without_arrays(type_pointee(root->type))->flags & STRUCT_BLOCK);
    default:
        return false;
    }
}

static const Inst *chain_base(const Inst *pointer)
{
    return inst_is_access_chain(pointer) ? inst_arg(pointer, 0) : pointer;
}

static bool variables_are_apart(const Inst *a, const Inst *b, bool shared)
{
    if (a->opcode != SpvOpVariable || b->opcode != SpvOpVariable)
        return false;
    return !shared || has_decoration(a, SpvDecorationRestrict) ||
           has_decoration(b, SpvDecorationRestrict);
}

bool may_alias(const Inst *a, const Inst *b, bool shared)
{
    const Inst *base = chain_base(a);
    if (base != chain_base(b))
        return !variables_are_apart(base, chain_base(b), shared);
    if (a == base || b == base)
        return true;
    /* Two elements of a descriptor array may be one buffer, at any offsets. */
    Inst *pointee = type_pointee(base->type);
    bool of_descriptors =
        shared && pointee && type_is_array(pointee) && type_is_block(type_without_arrays(pointee));
    for (uint32_t i = 1; i < a->operand_count && i < b->operand_count; i++) {
        uint32_t x = 0;
        uint32_t y = 0;
        bool known = const_as_index(inst_arg(a, i), &x) && const_as_index(inst_arg(b, i), &y);
        if (of_descriptors && i == 1 && (known ? x != y : inst_arg(a, i) != inst_arg(b, i)))
            return true;
        if (known && x != y)
            return false;
    }
    return true;
}

bool is_only_loaded(const Inst *pointer)
{
    EACH_USE(use, pointer) {
        if (use->user->opcode != SpvOpLoad)
            return false;
    }
    return true;
}

static void push_uses(Module *module, const Inst *pointer, AccessList *list)
{
    EACH_USE(use, pointer)
        VEC_PUSH(module->scratch, *list, use);
}

void collect_pointer_uses(Module *module, Inst *pointer, AccessList *uses)
{
    uint32_t i = uses->count;
    for (push_uses(module, pointer, uses); i < uses->count; i++) {
        if (inst_derives_pointer(uses->items[i]->user))
            push_uses(module, uses->items[i]->user, uses);
    }
}

void collect_accesses(Module *module, Inst *pointer, AccessList *accesses)
{
    uint32_t kept = accesses->count;
    collect_pointer_uses(module, pointer, accesses);
    for (uint32_t i = kept; i < accesses->count; i++) {
        if (!inst_derives_pointer(accesses->items[i]->user))
            accesses->items[kept++] = accesses->items[i];
    }
    accesses->count = kept;
}

UseList uses_in_code(Module *module, const Inst *def)
{
    UseList uses = {0};
    EACH_USE(use, def) {
        if (use->user->block)
            VEC_PUSH(module->scratch, uses, ((Use){use->user, use_index(use)}));
    }
    return uses;
}
