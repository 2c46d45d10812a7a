/* Takes cases out of a switch that holds a break from a wrapper, such as a return has left:
 *
 *     switch (k) {                              if (k == 7) { B; break loop; }
 *     case 0: A; break;                         switch (k) {
 *     case 7: B; break loop;         =>         case 0: A; break;
 *     default: C;                               default: C;
 *     }                                         }
 *
 * That costs a comparison, which the switch would have made too. A flag (break_flags.c) costs a
 * test after the switch, and a phi for each value that the break brings along.
 *
 * It is also what a driver would have made of the returns: nested ifs, which skip the other tests
 * once a case has run. Without the returns, it makes a switch a row of ifs that each test again and
 * hand all results on. So a switch is taken apart even where it is in nobody's way, and also if it
 * has needed a flag. Its own breaks then need a wrapper, which unwrap.c removes.
 *
 * No case may fall through. The default stays, since it would take a comparison with every label.
 */
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/tidy/wrappers.h"

enum {
    MAX_LABELS = MAX_NEW_MERGES - 2 /* of all that are taken out; other ifs need merges too */
};

typedef struct Cases {
    Block *items[MAX_LABELS];
    uint32_t count, labels;
} Cases;

/* The case that `block` lies in, or NULL for the default and for the header itself. */
static Block *case_around(const Block *header, const Block *block)
{
    for (uint32_t i = 1; i < header->succs.count; i++) {
        Block *target = block_succ(header, i);
        if (block_dominates(target, block))
            return target == block_succ(header, 0) ? NULL : target;
    }
    return NULL;
}

static bool reaches_merge(const Block *header, const Block *target)
{
    for (uint32_t i = 0; i < header->merge->preds.count; i++) {
        const Block *pred = block_pred(header->merge, i);
        if (pred->reachable && block_dominates(target, pred))
            return true;
    }
    return false;
}

static bool add_case(Cases *cases, Block *target)
{
    for (uint32_t i = 0; i < cases->count; i++) {
        if (cases->items[i] == target)
            return true;
    }
    /* A loop's header has a back edge among its predecessors; any other case has only its labels.
     */
    if (block_is_exit(target) || block_is_loop(target) || target->first->opcode == SpvOpPhi ||
        cases->labels + target->preds.count > MAX_LABELS)
        return false;
    cases->labels += target->preds.count;
    cases->items[cases->count++] = target;
    return true;
}

static bool add_all_cases(Cases *cases, const Block *header)
{
    for (uint32_t i = 1; i < header->succs.count; i++) {
        Block *target = block_succ(header, i);
        if (target != block_succ(header, 0) && !add_case(cases, target))
            return false;
    }
    /* The ifs might become selects, which DontFlatten forbids. */
    return cases->count && !header->has_loose_join &&
           !(block_control(header) & SpvSelectionControlDontFlattenMask);
}

/* Returns the block that the switch is in afterwards. */
static Block *peel_case(Block *header, Block *target)
{
    Module *module = header->function->module;
    Block *rest = cfg_split_before(header->last);
    Inst *selector = inst_arg(rest->last, 0);
    Builder b = builder_at_end(header);
    b.location = rest->last->location;
    Inst *is_taken = NULL;
    while (target->preds.count) {
        uint32_t succ = target->preds.items[0].twin;
        Inst *label = const_scalar(module, selector->type, switch_case_value(rest->last, succ - 1));
        Inst *is_equal = build2(&b, SpvOpIEqual, type_bool(module), selector, label);
        is_taken =
            is_taken ? build2(&b, SpvOpLogicalOr, is_equal->type, is_taken, is_equal) : is_equal;
        cfg_remove_case(rest, succ);
    }
    build_branch_if(&b, is_taken, target, rest);
    cfg_set_merge(header, rest, NULL);
    return rest;
}

/* Peels the cases, unless one of them goes on to the merge block. */
static bool peel_if_all_leave(Block *header, const Cases *cases)
{
    for (uint32_t i = 0; i < cases->count; i++) {
        if (reaches_merge(header, cases->items[i]))
            return false;
    }
    for (uint32_t i = 0; i < cases->count; i++)
        header = peel_case(header, cases->items[i]);
    return cases->count;
}

bool peel_leaving_cases(Block *header, const Block *exit)
{
    if (!block_is_switch(header) || header->has_loose_join)
        return false;
    Cases cases = {0};
    for (uint32_t i = 0; i < exit->preds.count; i++) {
        const Block *pred = block_pred(exit, i);
        if (!pred->reachable || !construct_contains(header, pred))
            continue;
        Block *target = case_around(header, pred);
        if (!target || !add_case(&cases, target))
            return false;
    }
    return peel_if_all_leave(header, &cases);
}

void peel_into_wrapper(Block *header)
{
    Cases cases = {0};
    if (!add_all_cases(&cases, header))
        return;
    Block *rest = enclose_in_wrapper(header, NULL);
    for (uint32_t i = 0; i < cases.count; i++)
        rest = peel_case(rest, cases.items[i]);
    cfg_keep_successor(rest, 0);
}

/* Backwards, and passing over a switch that holds one just edited, as flag_breaks does. */
bool peel_returning_switches(Function *function)
{
    cfg_require(function);
    const Block *edited = NULL;
    for (uint32_t i = function->order.count; i-- > 0;) {
        Block *block = function->order.items[i];
        if (!block->reachable || !block_is_switch(block) || !block->loop ||
            !is_wrapper(block->loop) || (edited && construct_contains(block, edited)))
            continue;
        Cases cases = {0};
        if (add_all_cases(&cases, block) && peel_if_all_leave(block, &cases))
            edited = block;
    }
    return edited;
}
