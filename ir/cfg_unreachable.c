/* Removes unreachable blocks. A reachable header must still name its merge block and its continue
 * target, so those stay, emptied to stubs:
 *
 *     header: loop                      header: loop
 *     body:   return                    body:   return
 *     next:   i++; branch header   =>   next:   branch header
 *     merge:  ...; branch more          merge:  unreachable
 *     more:   ...
 *
 * Inside a continue construct, every block must lead to the back edge, even one that never runs.
 * A merge block there cannot be OpUnreachable, and branches to the end of the construct around it.
 */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/constant.h"

static bool is_needed(const Block *block)
{
    return (block->merge_of && block->merge_of->reachable) ||
           (block->continue_of && block->continue_of->reachable);
}

/* Where the stub must branch to, or NULL if it is an OpUnreachable. */
static Block *stub_target(const Block *stub)
{
    if (stub->continue_of && stub->continue_of->reachable)
        return stub->continue_of;
    if (!block_in_any_continue(stub))
        return NULL;
    Block *around = stub->construct;
    if (!block_is_loop(around))
        return around->merge;
    return stub->in_continue ? around : around->continue_target;
}

static bool is_stub(const Block *block, const Block *target)
{
    if (!block->first || block->first != block->last)
        return false;
    if (target)
        return block->last->opcode == SpvOpBranch && block_succ(block, 0) == target &&
               !block->merge;
    return block->last->opcode == SpvOpUnreachable;
}

static bool make_stub(Block *block)
{
    Module *module = block->function->module;
    Block *target = stub_target(block);
    if (is_stub(block, target)) {
        if (target) { /* the values on its edge may have been defined in deleted blocks */
            EACH_PHI(phi, target)
                inst_set_arg(phi, block->succs.items[0].twin, const_poison(module, phi->type));
        }
        return false;
    }
    block_clear(block);
    Builder b = builder_at_end(block);
    if (target)
        build_branch(&b, target);
    else
        build0(&b, SpvOpUnreachable, NULL);
    return true;
}

static bool names_ordered_block(const Block *header)
{
    return (header->merge && header->merge->order != BLOCK_UNORDERED) ||
           (header->continue_target && header->continue_target->order != BLOCK_UNORDERED);
}

bool cfg_remove_unreachable(Function *function)
{
    cfg_require(function);
    if (function->dom_order.count == function->block_count)
        return false;
    bool changed = false;
    EACH_BLOCK(block, function) {
        if (!block->reachable && is_needed(block))
            changed |= make_stub(block);
    }
    /* No fact depends on a block that has no place in the order, unless it gives another a role. */
    bool facts_hold = !changed;
    EACH_BLOCK(block, function) {
        if (block->reachable || is_needed(block))
            continue;
        facts_hold &= block->order == BLOCK_UNORDERED && !names_ordered_block(block);
        block_delete(block);
        changed = true;
    }
    function->cfg_valid = facts_hold;
    return changed;
}
