/* Loop-closed form, for the steps that give a loop's merge block new predecessors.
 *
 * Only a block that dominates the merge block can define a value that is used after the loop, so
 * the work follows the length of that path, not the size of the loop. What cannot go through a phi,
 * such as an access chain or a handle, is computed again after the loop, from operands that can. */
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/memory.h"

/* Many values and many exits would make the phis quadratic, so they count as growth. */
enum {
    FREE_OPERANDS = 256,
    OPERANDS_PER_INSTRUCTION = 4,
};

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
    const Inst *user = use->user;
    const Block *place =
        user->opcode == SpvOpPhi ? block_pred(user->block, use_index(use)) : user->block;
    return !construct_contains(header, place);
}

static bool can_recompute(Inst *inst)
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
            inst_set_arg(phi, i, const_undef(module, inst->type));
    }
    return phi;
}

static bool may_outlive(const Inst *inst, const Block *header)
{
    EACH_USE(use, inst) {
        /* A user that is computed again takes it outside. */
        if (is_used_outside(use, header) ||
            (use->user->type && !value_can_merge(header->function->module, use->user)))
            return true;
    }
    return false;
}

static bool can_outlive(const Optimizer *o, Inst *inst)
{
    if (value_can_merge(o->module, inst) || can_recompute(inst))
        return true;
    if (type_is_pointer(inst->type))
        return is_variable_pointer(inst);
    return edit_is_allowed(inst, EDIT_FORWARD) && !forbids_phi(o, inst->type);
}

bool can_close_loop(Optimizer *o, const Block *header, size_t ways_out)
{
    size_t operands = 0;
    for (Block *block = header->merge->idom; block && construct_contains(header, block);
         block = block->idom) {
        EACH_INST(inst, block) {
            if (!may_outlive(inst, header))
                continue;
            if (!can_outlive(o, inst))
                return false;
            operands += ways_out;
        }
    }
    return operands <= FREE_OPERANDS || may_grow(o, operands / OPERANDS_PER_INSTRUCTION);
}

void close_loop(Block *header)
{
    Block *merge = header->merge;
    for (Block *block = merge->idom; block && construct_contains(header, block);
         block = block->idom) {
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
