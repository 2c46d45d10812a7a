/* Order, dominators and constructs.
 *
 * A depth-first search that visits a header's merge block first and its continue target second
 * gives, reversed, an order in which each construct is one run of blocks. Structured flow is
 * reducible, so one sweep in that order finds the dominators. Walking up the tree to intersect
 * them would be quadratic for a block with a thousand early exits into it; skew-binary jump
 * pointers make each intersection logarithmic. */
#include "base/bits.h"
#include "ir/cfg.h"
#include "ir/type.h"

#define BLOCK_VISITED (BLOCK_UNORDERED - 1)

static void reserve(Function *function, BlockList *list)
{
    if (list->capacity < function->block_count) {
        list->capacity = function->block_count + function->block_count / 2;
        list->items = arena_alloc_uninitialized(function->module->arena,
                                                array_size(list->capacity, sizeof(Block *)));
    }
}

static bool is_unvisited(const Block *block)
{
    return block && block->order == BLOCK_UNORDERED;
}

/* The next unvisited block that `block` leads to, or NULL. What is visited first ends up last in
 * the order, so this tries the merge block, the continue target, and then the successors from the
 * last. During the search, dom_index counts the successors that have been tried. */
static Block *next_child(Block *block)
{
    if (is_unvisited(block->merge))
        return block->merge;
    if (is_unvisited(block->continue_target))
        return block->continue_target;
    while (block->dom_index < block->succs.count) {
        Block *child = block_succ(block, block->succs.count - ++block->dom_index);
        if (child->order == BLOCK_UNORDERED)
            return child;
    }
    return NULL;
}

static void find_order(Function *function)
{
    EACH_BLOCK(block, function) {
        block->order = BLOCK_UNORDERED;
        block->reachable = block->in_continue = block->has_loose_join = false;
        block->construct = block->loop = block->idom = NULL;
        block->nesting = block->dom_depth = block->dom_index = block->dom_size = 0;
    }
    reserve(function, &function->order);
    Block **order = function->order.items;
    uint32_t count = 0;
    function->first->order = BLOCK_VISITED;
    for (Block *block = function->first; block;) { /* idom is the parent in the search */
        Block *child = next_child(block);
        if (child) {
            child->order = BLOCK_VISITED;
            child->idom = block;
            block = child;
        } else {
            order[count++] = block;
            block = block->idom;
        }
    }
    for (uint32_t i = 0; i < (count + 1) / 2; i++) {
        Block *early = order[count - 1 - i];
        Block *late = order[i];
        order[i] = early;
        order[count - 1 - i] = late;
        early->order = i;
        late->order = count - 1 - i;
    }
    function->order.count = count;
}

/* Climbs to equal depth, and then in step. dom_jump leads to an ancestor some way up; it is taken
 * whenever it does not overshoot. */
Block *common_dominator(Block *a, Block *b)
{
    if (a->dom_depth < b->dom_depth) {
        Block *deeper = b;
        b = a;
        a = deeper;
    }
    while (a->dom_depth > b->dom_depth)
        a = a->dom_jump->dom_depth >= b->dom_depth ? a->dom_jump : a->idom;
    while (a != b) {
        bool leap = a->dom_jump != b->dom_jump;
        a = leap ? a->dom_jump : a->idom;
        b = leap ? b->dom_jump : b->idom;
    }
    return a;
}

/* The immediate dominator is the common dominator of the predecessors.
 *
 * A block's dom_jump is its parent, unless the parent's jump and the jump after that are equally
 * long: then it spans both. Jumps are thus 1, 3, 7, 15... levels long, and a few reach any depth.
 *
 *     depth       1  2  3  4  5  6  7
 *     jumps to    0  1  0  3  4  3  0
 */
static void find_dominator(Block *block)
{
    Block *idom = NULL;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        Block *pred = block_pred(block, i);
        if (pred->reachable) /* so far only earlier blocks are, which leaves out back edges */
            idom = idom ? common_dominator(idom, pred) : pred;
    }
    block->idom = idom;
    block->reachable = idom || block->order == 0;
    block->dom_size = block->reachable;
    block->dom_jump = block;
    if (!idom)
        return;
    Block *jump = idom->dom_jump;
    bool equal_leaps =
        idom->dom_depth - jump->dom_depth == jump->dom_depth - jump->dom_jump->dom_depth;
    block->dom_jump = equal_leaps ? jump->dom_jump : idom;
    block->dom_depth = idom->dom_depth + 1;
}

/* Whether paths meet at a block that no header names as its merge block or continue target, as
 * where one case of a switch falls through into the next. */
static bool is_loose_join(const Block *block)
{
    if (block_is_exit(block))
        return false;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        if (block_pred(block, i)->reachable && block_pred(block, i) != block->idom &&
            block_pred(block, i) != block)
            return true;
    }
    return false;
}

/* A construct is the run of blocks from its header up to its merge block. So a block is inside all
 * that the previous block is inside or heads, less the constructs that have just ended. */
static void find_construct(Block *block, Block *previous)
{
    Block *header = previous->merge ? previous : previous->construct;
    while (header && header->merge->order <= block->order)
        header = header->construct;
    if (!header)
        return;
    block->construct = header;
    block->nesting = header->nesting + 1;
    header->has_loose_join |= is_loose_join(block);
    block->loop = block_is_loop(header) ? header : header->loop;
    block->in_continue = block->loop && block->order >= block->loop->continue_target->order;
}

/* Numbers the dominator tree in preorder, with no stack. A backward sweep adds up the size of each
 * subtree, and notes how far before the end of its parent's range it starts. A forward sweep turns
 * those distances into positions. Siblings keep the structured order, so a block comes after all of
 * its predecessors but those on back edges. */
static void number_dominator_tree(Function *function)
{
    Block **order = function->order.items;
    for (uint32_t i = function->order.count - 1; i > 0; i--) {
        prefetch_listed_blocks(&function->order, i, -1);
        Block *block = order[i];
        if (block->reachable) {
            block->idom->dom_size += block->dom_size;
            block->dom_index = block->idom->dom_size; /* from the end of the parent's range */
        }
    }
    reserve(function, &function->dom_order);
    function->dom_order.count = order[0]->dom_size;
    EACH_LISTED_BLOCK(block, function->order) {
        Block *idom = block->idom;
        if (!block->reachable) {
            block->dom_index = UINT32_MAX;
            continue;
        }
        block->dom_index = idom ? idom->dom_index + idom->dom_size + 1 - block->dom_index : 0;
        function->dom_order.items[block->dom_index] = block;
    }
}

void cfg_require(Function *function)
{
    if (function->cfg_valid || !function->first)
        return;
    find_order(function);
    Block *previous = NULL;
    EACH_LISTED_BLOCK(block, function->order) {
        find_dominator(block);
        if (previous)
            find_construct(block, previous);
        previous = block;
    }
    number_dominator_tree(function);
    function->cfg_valid = true;
}

bool block_in_any_continue(const Block *block)
{
    for (; block->loop; block = block->loop) {
        if (block->in_continue)
            return true;
    }
    return false;
}

Inst *block_body(const Block *block)
{
    Inst *inst = block->first;
    while (inst && inst_opens_block(inst))
        inst = inst->next;
    return inst;
}

uint64_t switch_case_value(const Inst *op_switch, uint32_t i)
{
    uint32_t width = type_width(inst_arg(op_switch, 0)->type);
    if (width <= 32)
        return inst_literal(op_switch, 1 + i) & low_bits(width);
    return (uint64_t)inst_literal(op_switch, 2 + 2 * i) << 32 | inst_literal(op_switch, 1 + 2 * i);
}
