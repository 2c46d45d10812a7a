#include "rewrite/close_loop.h"

#include "analysis/merging.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/traits.h"
#include "ir/type.h"

static bool comes_from_construct(const Block *pred, const void *header)
{
    return construct_contains(header, pred);
}

bool separate_merge_from_loop(Block *header)
{
    if (!block_is_loop(header->merge))
        return false;
    cfg_set_merge(header, cfg_gather_preds(header->merge, comes_from_construct, header),
                  header->continue_target);
    return true;
}

static bool is_used_outside(const Operand *use, const Block *header)
{
    return !construct_contains(header, use_block(use));
}

bool can_recompute(Inst *inst)
{
    if (!edit_is_allowed(inst, EDIT_MOVE))
        return false;
    if (inst->opcode != SpvOpLoad)
        return inst->opcode != SpvOpPhi && !(inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES));
    Inst *pointer = inst_arg(inst, 0);
    return memory_is_constant(pointer_root(pointer), type_storage(pointer->type));
}

static Inst *value_after_loop(Inst *inst, Block *merge)
{
    Module *module = merge->function->module;
    if (inst->type->opcode == SpvOpTypeVoid) /* only non-semantic users, which take any id */
        return inst->type;
    if (!value_can_merge(module, inst) && can_recompute(inst)) {
        Inst *copy = clone_inst(module, inst);
        drop_promises(module, copy);
        inst_insert(merge, block_body(merge), copy);
        return copy;
    }
    Inst *phi = inherit_decorations(module, build_phi(merge, inst->type, inst), inst);
    for (uint32_t i = 0; i < merge->preds.count; i++) {
        if (!block_pred(merge, i)->reachable)
            inst_set_arg(phi, i, const_poison(module, inst->type));
    }
    return phi;
}

bool may_outlive(const Inst *inst, const Block *header)
{
    EACH_USE(use, inst) {
        /* A user that is computed again takes it outside. */
        if (is_used_outside(use, header) ||
            (use->user->type && !value_can_merge(header->function->module, use->user)))
            return true;
    }
    return false;
}

void close_loop(Block *header)
{
    Block *merge = header->merge;
    EACH_CLOSED_BLOCK(block, header) {
        /* Backwards, since computing a value again takes its operands outside too. */
        for (Inst *inst = block->last; inst; inst = inst->prev) {
            Inst *outside = NULL;
            EACH_USE(use, inst) {
                if (!is_used_outside(use, header))
                    continue;
                if (!outside)
                    outside = value_after_loop(inst, merge);
                operand_set(use, ID(outside));
            }
        }
    }
}
