/* Removes the meeting point between two ifs, where the first one has decided the second. On a GPU
 * each branch costs a test, a change of the set of active invocations, and a barrier to scheduling.
 *
 *     fuse    if (c) A else B;  if (c) C else D       =>    if (c) { A C } else { B D }
 *     nest    t = c;  if (c) t = d;  if (t) A         =>    if (c) { if (d) A }
 *
 * The second is how front ends write `if (c && d)`, where d may not be computed ahead of c. In
 * both, each block is still run by the same invocations together.
 *
 * The walk goes backwards, so that a chain of && nests at once. The facts that it reads are those
 * from before its edits. They stay true, and a block that is too new to have any ends the attempt.
 */
#include "analysis/fork.h"
#include "analysis/speculation.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_BLOCKS = 128, /* of an if; these limits keep the work for one edit constant */
    MAX_INSTRUCTIONS = 1024,
    MAX_PHIS = 32,
    MAX_BETWEEN = 8, /* instructions between two ifs, whose results then live through the first */
};

/* Without its header. Empty if there are too many. */
static BlockList blocks_inside(const Block *header)
{
    uint32_t count = header->merge->order - header->order - 1;
    count = count <= MAX_BLOCKS ? count : 0;
    return (BlockList){header->function->order.items + header->order + 1, count, count};
}

/* --- Fusing --- */

/* Invocations that run C would no longer wait for those that run B. Only a race could tell, unless
 * the arms synchronize, or have effects that we do not know. */
static bool is_unsynchronized(const Optimizer *o, const Inst *inst)
{
    uint32_t traits = inst_traits(inst);
    if (inst->opcode == SpvOpLoad || inst->opcode == SpvOpStore)
        return access_is_plain(&o->survey, inst);
    if (traits & TRAIT_BUFFERS_ONLY)
        return !o->survey.has_qualifiers && edit_is_allowed(inst, EDIT_MOVE);
    return !(traits & (TRAIT_READS | TRAIT_WRITES)) &&
           (!(traits & TRAIT_CONVERGENT) || (traits & TRAIT_DERIVATIVE));
}

/* Its arms are unsynchronized, and lead nowhere but to its merge block. */
static bool is_plain_if(const Optimizer *o, const Fork *fork)
{
    BlockList blocks = blocks_inside(fork->header);
    uint32_t size = 0;
    EACH(Block, block, blocks) {
        for (uint32_t i = 0; i < block->succs.count; i++) {
            const Block *succ = block_succ(block, i);
            if (succ != fork->merge && !construct_contains(fork->header, succ))
                return false;
        }
        if (block->last && !block->succs.count)
            return false;
        for (const Inst *inst = block->first; inst != block->last; inst = inst->next) {
            if (++size > MAX_INSTRUCTIONS || !is_unsynchronized(o, inst))
                return false;
        }
    }
    return blocks.count;
}

static bool phis_can_move(const Block *block)
{
    uint32_t count = 0;
    EACH_PHI(phi, block) {
        if (++count > MAX_PHIS || (phi->flags & INST_NON_UNIFORM) ||
            !edit_is_allowed(phi, EDIT_MOVE) || !edit_is_allowed(phi, EDIT_REPLACE))
            return false;
    }
    return true;
}

/* Whether the instructions between the ifs can run before the first. */
static bool can_clear_between(const Optimizer *o, const Block *between)
{
    uint32_t count = 0;
    for (const Inst *inst = block_body(between); inst != between->last; inst = inst->next) {
        if (++count > MAX_BETWEEN ||
            !(inst->opcode == SpvOpLoad ? is_fixed_load : can_speculate)(&o->survey, inst))
            return false;
        EACH_OPERAND(operand, inst) {
            if (operand->def && operand->def->opcode == SpvOpPhi && operand->def->block == between)
                return false;
        }
    }
    return true;
}

static bool can_fuse(const Optimizer *o, const Fork *first, const Fork *second)
{
    for (uint32_t arm = 0; arm < 2; arm++) {
        const Block *start = block_succ(second->header, arm);
        if (start != second->merge && start->first->opcode == SpvOpPhi)
            return false;
    }
    return block_control(first->header) == block_control(second->header) &&
           phis_can_move(first->merge) && phis_can_move(second->merge) &&
           can_clear_between(o, first->merge) && is_plain_if(o, first) && is_plain_if(o, second);
}

/* Within an arm of the second if, a phi of the first is that arm's value. For the users that come
 * after both, it moves to the end. */
static void move_phi(Inst *phi, const Fork *first, const Fork *second)
{
    Inst *values[] = {inst_arg(phi, first->places[0]), inst_arg(phi, first->places[1])};
    EACH_USE(use, phi) {
        const Inst *user = use->user;
        bool is_at_end = user->opcode == SpvOpPhi && user->block == second->merge;
        for (uint32_t arm = 0; arm < 2; arm++) {
            if (is_at_end ? use_index(use) == second->places[arm]
                          : fork_arm_holds(second, arm, user->block))
                operand_set(use, ID(values[arm]));
        }
    }
    inst_insert(second->merge, second->merge->first, phi);
    for (uint32_t arm = 0; arm < 2; arm++)
        inst_set_arg(phi, second->places[arm], values[arm]);
}

static void fuse(const Fork *first, const Fork *second)
{
    Block *between = first->merge, *end = second->merge;
    EACH_PHI(phi, between)
        move_phi(phi, first, second);
    while (between->first != between->last)
        speculate(between->first, first->header->last);
    Edge ends[] = {between->preds.items[first->places[0]], between->preds.items[first->places[1]]};
    for (uint32_t arm = 0; arm < 2; arm++) {
        Block *next = block_succ(between, arm);
        uint32_t place = cfg_redirect(ends[arm].block, ends[arm].twin, next);
        EACH_PHI(phi, next) /* only `end` has any */
            inst_set_arg(phi, place, inst_arg(phi, second->places[arm]));
    }
    cfg_set_merge(between, NULL, NULL);
    cfg_set_merge(first->header, end, NULL);
    block_delete(between);
}

/* --- Nesting --- */

static bool can_nest_deeper(const Block *header)
{
    BlockList blocks = blocks_inside(header);
    EACH(Block, block, blocks) {
        if (block->nesting >= MAX_NESTING / 2)
            return false;
    }
    return blocks.count;
}

/* Whether the first if's empty `arm` gives the second a condition with which it does nothing. */
static bool can_nest(const Fork *first, uint32_t arm)
{
    const Block *second = first->merge, *end = second->merge;
    const Inst *phi = inst_arg(second->last, 0);
    if (phi != second->first || phi->opcode != SpvOpPhi || phi->next != second->last ||
        !inst_has_one_use(phi) || block_succ(first->header, arm) != second)
        return false;
    const Inst *value = inst_arg(phi, first->places[arm]);
    if (value != first->condition && !inst_is_constant(value))
        return false;
    uint32_t taken = value == first->condition ? arm : taken_successor(second, value);
    /* A phi at the end would become two. */
    return block_succ(second, taken) == end && end->first->opcode != SpvOpPhi &&
           !block_is_loop(end) && !end->continue_of && phis_can_go(second) &&
           !block_control(first->header) && can_nest_deeper(second);
}

/* Returns whether the inner if is left with a constant condition, as where the phi was a flag. */
static bool nest(const Fork *first, uint32_t arm)
{
    Block *second = first->merge, *end = second->merge;
    bool is_decided = inst_is_constant(inst_arg(second->first, first->places[!arm]));
    cfg_set_merge(second, cfg_gather_preds(end, NULL, NULL), NULL);
    cfg_set_merge(first->header, end, NULL);
    cfg_redirect(first->header, arm, end);
    cfg_join_successor(block_pred(second, 0));
    return is_decided;
}

bool fuse_ifs(Optimizer *o, Function *function)
{
    cfg_require(function);
    bool made_work = false;
    for (uint32_t i = function->order.count; i-- > 0;) {
        Block *block = function->order.items[i];
        Fork first, second;
        if (!block->merge || block_is_loop(block) || block->continue_of ||
            block->last->opcode != SpvOpBranchConditional || !find_fork(block, &first))
            continue;
        uint32_t empty_arm = block_succ(first.header, 1) == block;
        if (inst_arg(block->last, 0) != first.condition) {
            made_work |= can_nest(&first, empty_arm) && nest(&first, empty_arm);
        } else if (find_fork(block->merge, &second) && can_fuse(o, &first, &second)) {
            fuse(&first, &second);
            made_work = true;
        }
    }
    return made_work;
}
