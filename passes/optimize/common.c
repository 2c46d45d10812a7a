/* Questions and small edits that several steps need. */
#include "ir/cfg.h"
#include "ir/image.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"
#include "rewrite/close_loop.h"

enum {
    FREE_EXIT_OPERANDS = 256, /* of the phis that close one loop */
};

bool can_evaluate(const Inst *inst)
{
    return inst->type && !inst_opens_block(inst) && inst->operand_count <= MAX_EVALUATED_OPERANDS &&
           edit_is_allowed(inst, EDIT_REPLACE) &&
           !(inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES | TRAIT_CONVERGENT));
}

bool map_if_constant(Optimizer *o, const Cloner *cloner, Inst *inst)
{
    Inst *values[MAX_EVALUATED_OPERANDS] = {0};
    if (inst->operand_count > MAX_EVALUATED_OPERANDS)
        return false;
    for (uint32_t i = first_argument(inst); i < inst->operand_count; i++) {
        values[i] = inst_arg(inst, i) ? clone_lookup(cloner, inst_arg(inst, i)) : NULL;
        if (values[i] && !inst_is_constant(values[i]))
            return false;
    }
    Inst *value = can_evaluate(inst) ? fold_evaluate(&o->folder, inst, values) : NULL;
    if (value)
        clone_map(cloner, inst, value);
    return value;
}

bool localize_handles(Optimizer *o, Function *function)
{
    (void)o;
    keep_handles_local(function);
    return false;
}

bool phis_can_go(const Block *block)
{
    EACH_PHI(phi, block) {
        if (!edit_is_allowed(phi, EDIT_REPLACE))
            return false;
    }
    return true;
}

bool must_inline(const Optimizer *o, const Function *function)
{
    return o->plan.legality && map_get(&o->plan.legality->must_inline, function);
}

bool must_dissolve(const Optimizer *o, const Inst *type)
{
    return o->plan.legality && (type->contents & (CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER));
}

bool forbids_phi(const Optimizer *o, const Inst *type)
{
    return type_is_storage_only(o->module, type) ||
           ((type->contents & CONTAINS_HANDLE) && o->plan.goal != GOAL_LEGALITY);
}

void speculate(Inst *inst, Inst *before)
{
    drop_promises(inst->block->function->module, inst);
    inst_insert(before->block, before, inst);
}

static bool can_outlive(const Optimizer *o, Inst *inst)
{
    if (value_can_merge(o->module, inst) || can_recompute(inst))
        return true;
    if (type_is_pointer(inst->type))
        return is_variable_pointer(inst);
    return edit_is_allowed(inst, EDIT_FORWARD) && !forbids_phi(o, inst->type);
}

/* Many values and many exits would make the phis quadratic, so they count as growth. */
bool can_close_loop(Optimizer *o, const Block *header, size_t ways_out)
{
    size_t operands = 0;
    EACH_CLOSED_BLOCK(block, header) {
        EACH_INST(inst, block) {
            if (!may_outlive(inst, header))
                continue;
            if (!can_outlive(o, inst))
                return false;
            operands += ways_out;
        }
    }
    return operands <= FREE_EXIT_OPERANDS ||
           may_grow_for(o, WORK_PHIS, must_inline(o, header->function),
                        operands / PHI_OPERANDS_PER_INSTRUCTION);
}
