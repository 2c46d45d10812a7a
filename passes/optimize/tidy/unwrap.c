/* Removes wrappers: loops that never repeat, and switches with one target. They exist only so that
 * code can break out of them, and come from early returns, unrolling and pruning.
 *
 *     loop { if (c) { A; break; }  B; break; }      =>      if (c) { A } else { B }
 *
 * The edges stay as they are. What changes is where each selection ends: one that holds a break
 * gets a new merge block at the end of the wrapper, and so takes in the code that followed it. With
 * nested selections, the new merge blocks lead one into the next, like a funnel with the wrapper's
 * exit at its end. No break is then left, and the wrapper can go.
 *
 * That fails if two arms both go on to the code that follows, since it would have to be in both, or
 * if that code falls through to another case. A loop that has to stay becomes a switch if it can,
 * which is the cheaper form, and break_flags.c then tries to bring it into shape. */
#include "base/sort.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "passes/optimize/tidy/wrappers.h"

enum {
    MAX_ATTEMPTS = 8,    /* each deals with one level of obstacles (break_flags.c) */
    MAX_SEARCHED = 1024, /* instructions; longer code is taken to need reconvergence */
};

typedef struct Funnel {
    Block *wrapper, *exit;
    uint32_t deepest;    /* the nesting inside the wrapper; each new merge block may add a level */
    NOTES(Block) owners; /* on the labels of `headers` and of their new merge blocks: the header */
    Block *headers[MAX_NEW_MERGES];
    uint32_t count;
    const Block *current;
} Funnel;

static void raise_to(uint32_t *most, uint32_t value)
{
    *most = value > *most ? value : *most;
}

bool has_one_way_on(const Block *header)
{
    const Block *merge = header->merge;
    uint32_t ways = 0;
    for (uint32_t i = 0; i < merge->preds.count; i++) {
        const Block *pred = block_pred(merge, i);
        if (!pred->reachable || pred->order >= merge->order)
            continue;
        if (++ways > 1 || (pred != header && (pred->construct != header || pred->succs.count > 1)))
            return false;
    }
    return true;
}

/* Whether the code from the merge block of `header` up to `exit` would miss the other invocations
 * if it moved into the construct. Those with different selectors may run one case of a switch
 * apart, and meet again only at the merge block. A barrier, a derivative or a subgroup operation
 * needs that meeting, and under maximal reconvergence all code is promised it. */
static bool needs_reconvergence(const Block *header, const Block *exit)
{
    const Function *function = header->function;
    if (!block_is_switch(header))
        return false;
    if (module_has_extension(function->module, "SPV_KHR_maximal_reconvergence"))
        return true;
    uint32_t count = 0;
    for (uint32_t i = header->merge->order; i < exit->order && i < function->order.count; i++) {
        for (const Inst *inst = function->order.items[i]->first; inst; inst = inst->next) {
            if (++count > MAX_SEARCHED || has_promises(inst) ||
                (inst->next && (inst_traits(inst) & TRAIT_CONVERGENT)))
                return true;
        }
    }
    return false;
}

/* Lists a branch that is to get a new merge block. It cannot have one where paths meet at a plain
 * block of the construct around it, as in a fall-through: its new construct would be entered twice.
 */
static bool add_header(Funnel *f, Block *header)
{
    if (NOTE(Block, f->owners, &header->label))
        return true;
    if (f->count == MAX_NEW_MERGES || f->deepest + f->count >= MAX_NESTING ||
        (header != f->wrapper && header->construct->has_loose_join))
        return false;
    NOTE_SET(f->owners, &header->label, header);
    f->headers[f->count++] = header;
    return true;
}

/* Lists the branches that decide whether the edge from `pred` to the exit is taken: its own, and
 * those of the selections between it and the wrapper. False if one of them cannot be given a new
 * merge block. */
static bool add_deciders(Funnel *f, Block *pred)
{
    if (pred->order == BLOCK_UNORDERED)
        return false;
    if (pred == f->wrapper)
        return pred->succs.count == 1 || (f->exit == pred->merge && add_header(f, pred));
    if (!pred->merge && pred->succs.count > 1 && !add_header(f, pred))
        return false;
    for (Block *header = pred->merge ? pred : pred->construct; header != f->wrapper;
         header = header->construct) {
        /* Without a merge block, it was a wrapper until just now, and the facts are out of date. */
        if (!header || !header->merge || block_is_loop(header) || !has_one_way_on(header) ||
            needs_reconvergence(header, f->exit) || !add_header(f, header))
            return false;
    }
    return true;
}

/* Whether an edge into the exit comes from inside the construct that `current` is about to have. A
 * new merge block has no place in the order yet, so its header answers for it. */
static bool is_below_current(const Block *pred, const void *funnel)
{
    const Funnel *f = funnel;
    const Block *header = NOTE(Block, f->owners, &pred->label);
    if (header)
        pred = header;
    return pred->reachable && pred->order >= f->wrapper->order && pred->order < f->exit->order &&
           block_dominates(f->current, pred);
}

static int later_first(const void *a, const void *b)
{
    uint32_t x = (*(Block *const *)a)->order;
    uint32_t y = (*(Block *const *)b)->order;
    return (x < y) - (x > y);
}

static bool plan_funnel(Funnel *f)
{
    for (uint32_t i = 0; i < f->exit->preds.count; i++) {
        Block *pred = block_pred(f->exit, i);
        bool is_back_edge = pred->order != BLOCK_UNORDERED && pred->order >= f->exit->order;
        if ((pred->reachable || pred->order == BLOCK_UNORDERED) && !is_back_edge &&
            !add_deciders(f, pred))
            return false;
    }
    return true;
}

/* Inner selections go first, so that the merge block of each leads into that of the next. */
static void build_funnel(Funnel *f)
{
    Block *merges[MAX_NEW_MERGES];
    sort_items(f->exit->function->module->scratch, f->headers, f->count, sizeof(Block *),
               later_first);
    for (uint32_t i = 0; i < f->count; i++) {
        f->current = f->headers[i];
        merges[i] = cfg_gather_preds(f->exit, is_below_current, f);
        NOTE_SET(f->owners, &merges[i]->label, f->headers[i]);
    }
    if (f->exit == f->wrapper->merge)
        cfg_set_merge(f->wrapper, NULL, NULL);
    for (uint32_t i = 0; i < f->count; i++)
        cfg_set_merge(f->headers[i], merges[i], NULL);
}

/* Adds the new levels to `*deepest`. */
static bool try_funnel(Block *header, Block *exit, uint32_t *deepest)
{
    Funnel f = {header, exit, *deepest, .owners = {walk_begin(header->function->module)}};
    if (!plan_funnel(&f))
        return false;
    build_funnel(&f);
    *deepest += f.count;
    return true;
}

bool funnel_exits(Block *header, Block *exit)
{
    uint32_t deepest = 0;
    for (uint32_t i = header->order; i < exit->order; i++)
        raise_to(&deepest, header->function->order.items[i]->nesting);
    return try_funnel(header, exit, &deepest);
}

bool can_funnel_exits(Block *wrapper)
{
    return plan_funnel(
        &(Funnel){wrapper, wrapper->merge, .owners = {walk_begin(wrapper->function->module)}});
}

bool is_in_inner_switch(const Block *block, const Block *outer)
{
    for (; block && block != outer; block = block->construct) {
        if (block->last->opcode == SpvOpSwitch)
            return true;
    }
    return false;
}

/* A break out of a loop may cross a switch. A break out of a switch may not cross another. */
static bool breaks_from_inner_switch(const Block *loop)
{
    const Block *merge = loop->merge;
    for (uint32_t i = 0; i < merge->preds.count; i++) {
        if (is_in_inner_switch(block_pred(merge, i), loop))
            return true;
    }
    return false;
}

static bool turn_into_switch(Block *loop)
{
    if (breaks_from_inner_switch(loop))
        return false;
    Module *module = loop->function->module;
    Block *merge = loop->merge;
    Block *body = cfg_split_before(loop->last);
    cfg_set_merge(loop, merge, NULL);
    Builder b = builder_at_end(loop);
    build1(&b, SpvOpSwitch, NULL, const_u32(module, 0));
    cfg_add_edge(loop, body);
    return true;
}

bool is_wrapper(const Block *block)
{
    if (!block_is_loop(block))
        return block->last->opcode == SpvOpSwitch && block->succs.count == 1;
    /* A header that forks into two bodies is a selection too, and needs its merge instruction. */
    return !block->continue_target->reachable &&
           (block->succs.count == 1 ||
            (block_succ(block, 0) == block->merge) != (block_succ(block, 1) == block->merge));
}

/* One pass over a function's wrappers. The first passes over each loop that is broken out of from a
 * switch, so that peel_cases.c can turn the switch into ifs while the loop still marks it out. */
typedef struct Attempt {
    bool awaits_peeling;
    bool some_wait;   /* for that peeling */
    bool some_stay;   /* because they could not be removed */
    uint32_t deepest; /* the function's nesting afterwards; 0 if it is too small to matter */
} Attempt;

/* Returns whether anything changed. */
static bool unwrap(Block *wrapper, Attempt *attempt, uint32_t *deepest)
{
    bool is_loop = block_is_loop(wrapper);
    if (is_loop && attempt->awaits_peeling && wrapper->merge->preds.count <= MAX_NEW_MERGES &&
        breaks_from_inner_switch(wrapper)) {
        attempt->some_wait = true;
        return false;
    }
    if (!try_funnel(wrapper, wrapper->merge, deepest)) {
        attempt->some_stay = true;
        return is_loop && turn_into_switch(wrapper);
    }
    if (!is_loop)
        cfg_keep_successor(wrapper, 0);
    return true;
}

/* Goes by merge blocks, so inner wrappers come first. Removing one deepens the nesting, which
 * SPIR-V limits. So `depths` has the deepest level inside each construct, which is handed to the
 * next one out when the construct ends. A function with fewer blocks than the limit cannot reach
 * it, and keeps no such count. Returns whether anything changed. */
static bool unwrap_each(Function *function, Attempt *attempt)
{
    cfg_require(function);
    uint32_t *depths = function->order.count > MAX_NESTING
                           ? NEW_ARRAY(function->module->scratch, uint32_t, function->order.count)
                           : NULL;
    bool changed = false;
    EACH_LISTED_BLOCK(block, function->order) {
        Block *header = block->merge_of && block->merge_of->reachable ? block->merge_of : NULL;
        uint32_t deepest = depths && header ? depths[header->order] : 0;
        if (header && is_wrapper(header))
            changed |= unwrap(header, attempt, &deepest);
        if (!depths)
            continue;
        raise_to(&deepest, block->nesting);
        raise_to(&attempt->deepest, deepest);
        const Block *outer = header ? header->construct : block->construct;
        if (outer)
            raise_to(&depths[outer->order], deepest);
    }
    if (changed)
        cfg_remove_unreachable(function);
    return changed;
}

bool unwrap_constructs(Optimizer *o, Function *function)
{
    bool changed = false;
    for (uint32_t i = 0; i < MAX_ATTEMPTS; i++) {
        Attempt attempt = {.awaits_peeling = i == 0 && o->plan.goal == GOAL_SPEED};
        changed |= unwrap_each(function, &attempt);
        if (attempt.some_wait) {
            changed |= peel_returning_switches(function);
            continue;
        }
        /* Flags add instructions, and phis that legalization might not get rid of. They
         * may also put a wrapper around each `if`, which doubles the nesting. */
        if (!attempt.some_stay || attempt.deepest >= MAX_NESTING / 2 ||
            o->plan.goal != GOAL_SPEED || !flag_breaks(o, function))
            break;
        changed = true;
    }
    return changed;
}
