/* --inline-pointer-lets and --simplify-pointers: for targets that cannot hold a pointer in a
 * variable. Together they make each access one chain, beside its use, from a variable,
 * parameter, phi, select or nonzero OpPtrAccessChain:
 *
 *     p = chain(v, i);  q = copy p;  ...  load chain(q, j)    =>    ...  load chain(v, i, j)
 *
 * Indices are SSA values, so a chain means the same wherever its operands reach. NonUniform must
 * be on the very pointer that is accessed, so it passes to whatever replaces one. A pointer's
 * type may carry the ArrayStride that OpPtrAccessChain steps by, so a copy that changes the type
 * stays. */
#include "rewrite/pointers.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "passes/legalize/pointers/pointers_passes.h"

/* --- --inline-pointer-lets --- */

/* Puts the chains that give an operand directly before its user, copying those that are shared. */
static void bring_beside(Module *module, Inst *user, uint32_t operand)
{
    for (Inst *chain = inst_arg(user, operand); inst_is_access_chain(chain);
         user = chain, operand = 0, chain = inst_arg(user, 0)) {
        if (!edit_is_allowed(chain, EDIT_MOVE))
            return;
        Block *home = chain->block;
        if (!inst_has_one_use(chain)) {
            chain = clone_inst(module, chain);
            inst_set_arg(user, operand, chain);
        } else if (chain->next == user) {
            continue;
        }
        if (home != user->block) /* what is uniform in a loop need not be after it */
            drop_promises(module, chain);
        chain->location = user->location;
        inst_insert(user->block, user, chain);
    }
}

void inline_pointer_lets(const PassRun *run)
{
    forward_pointer_copies(run->module);
    EACH_MODULE_INST(inst, run->module) {
        if (inst_is_access_chain(inst) || inst->opcode == SpvOpPhi)
            continue;
        for (uint32_t i = 0; i < inst->operand_count; i++) {
            if (inst_arg(inst, i))
                bring_beside(run->module, inst, i);
        }
    }
}

/* --- --simplify-pointers --- */

static void drop_zero_step(Inst *step)
{
    uint32_t element = 0;
    if (!const_as_index(inst_arg(step, 1), &element) || element)
        return;
    inst_remove_operand(step, 1);
    step->opcode =
        step->opcode == SpvOpPtrAccessChain ? SpvOpAccessChain : SpvOpInBoundsAccessChain;
}

void simplify_pointers(const PassRun *run)
{
    EACH_MODULE_INST(inst, run->module) {
        if (inst_is_pointer_step(inst))
            drop_zero_step(inst);
        if (inst_is_access_chain(inst))
            merge_with_base(run->module, inst);
        if (inst_is_pointer_alias(inst))
            forward_pointer_alias(run->module, inst);
    }
}
