/* Takes the cases that break out of a wrapper, such as those that returned, out of their switch:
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
 * A short switch of which every case returns is taken apart even where nothing is in the way.
 * Drivers make it a row of ifs that each test again and hand the result on, unless they see the
 * returns. Nested ifs say the same as those did: once a case has run, the other tests are skipped.
 *
 * Such a case must never reach the merge block, and no case may fall through. The default stays,
 * since it would take a comparison with every label. */
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/tidy/wrappers.h"

enum {
    MAX_LABELS = 4, /* of the cases that are taken out of a switch that stays */
    MAX_ALL_LABELS = MAX_NEW_MERGES - 2, /* of one that goes; a few merges are left for other ifs */
};

typedef struct Cases {
    Block *items[MAX_ALL_LABELS];
    uint32_t count, labels_left;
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

static bool add_case(Cases *cases, const Block *header, Block *target)
{
    for (uint32_t i = 0; i < cases->count; i++) {
        if (cases->items[i] == target)
            return true;
    }
    /* A loop's header has a back edge among its predecessors; any other case has only its labels.
     */
    if (!target || block_is_loop(target) || target->first->opcode == SpvOpPhi ||
        target->preds.count > cases->labels_left || reaches_merge(header, target))
        return false;
    cases->labels_left -= target->preds.count;
    cases->items[cases->count++] = target;
    return true;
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

static bool peel_cases(Block *header, const Cases *cases)
{
    for (uint32_t i = 0; i < cases->count; i++)
        header = peel_case(header, cases->items[i]);
    return cases->count;
}

bool peel_leaving_cases(Block *header, const Block *exit)
{
    if (!block_is_switch(header) || header->has_loose_join)
        return false;
    Cases cases = {.labels_left = MAX_LABELS};
    for (uint32_t i = 0; i < exit->preds.count; i++) {
        const Block *pred = block_pred(exit, i);
        if (pred->reachable && construct_contains(header, pred) &&
            !add_case(&cases, header, case_around(header, pred)))
            return false;
    }
    return peel_cases(header, &cases);
}

static bool peel_all_cases(Block *header)
{
    Cases cases = {.labels_left = MAX_ALL_LABELS};
    for (uint32_t i = 1; i < header->succs.count; i++) {
        Block *target = block_succ(header, i);
        if (target != block_succ(header, 0) &&
            (block_is_exit(target) || !add_case(&cases, header, target)))
            return false;
    }
    return peel_cases(header, &cases);
}

/* Backwards, and passing over a switch that holds one just edited, as flag_breaks does. */
bool peel_returning_switches(Function *function)
{
    cfg_require(function);
    const Block *edited = NULL;
    for (uint32_t i = function->order.count; i-- > 0;) {
        Block *block = function->order.items[i];
        if (block->reachable && block_is_switch(block) && !block->has_loose_join && block->loop &&
            is_wrapper(block->loop) && !(edited && construct_contains(block, edited)) &&
            peel_all_cases(block))
            edited = block;
    }
    return edited;
}
