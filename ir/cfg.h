/* The control-flow graph: the one way to edit edges, and the facts derived from them. Each edit
 * keeps the phis in step and drops the facts; cfg_require brings them back. */
#pragma once

#include "ir/ir.h"

/* --- Facts (cfg_facts.c) --- */

/* Computes function->order and dom_order, and each block's dominator and construct. After an edit
 * the old facts stay readable until the next call. Linear but for a logarithm; it ends on any
 * graph, though the facts only mean something once the verifier has passed it. */
void cfg_require(Function *function);

/* Asks for the blocks that a walk over `list`, now at `at`, comes to soon, and for their ends. */
static inline void prefetch_listed_blocks(const BlockList *list, uint32_t at, int direction)
{
    uint32_t far = at + (uint32_t)(8 * direction);
    if (far >= list->count)
        return;
    prefetch_blocks(list->items[far], 0);
    const Block *near = list->items[at + (uint32_t)(4 * direction)];
    prefetch_insts(near->first, 0);
    prefetch_insts(near->last, 0);
}

/* Visits function->order or function->dom_order. */
#define EACH_LISTED_BLOCK(name, list) \
    EACH_WITH(Block, name, list, \
              prefetch_listed_blocks(&(list), (uint32_t)(name##_at - (list).items), 1))

/* Both must be reachable. In dominator preorder, the blocks that `a` dominates are the dom_size
 * blocks from `a` on. For an earlier `b`, the difference wraps around to a large number. */
static inline bool block_dominates(const Block *a, const Block *b)
{
    return b->dom_index - a->dom_index < a->dom_size;
}

Block *common_dominator(Block *a, Block *b);

/* Whether `block` is the header or lies in its construct. */
static inline bool construct_contains(const Block *header, const Block *block)
{
    return block->order >= header->order && block->order < header->merge->order;
}

static inline Block *block_succ(const Block *block, uint32_t i)
{
    assert(i < block->succs.count);
    return block->succs.items[i].block;
}

static inline Block *block_pred(const Block *block, uint32_t i)
{
    assert(i < block->preds.count);
    return block->preds.items[i].block;
}

/* The block that needs an operand's value: for a phi, the predecessor that it comes from. */
static inline Block *use_block(const Operand *use)
{
    const Inst *user = use->user;
    return user->opcode == SpvOpPhi ? block_pred(user->block, use_index(use)) : user->block;
}

static inline bool block_is_loop(const Block *block)
{
    return block->continue_target;
}

/* Whether the block ends in a switch with cases. One with only a default chooses nothing: it wraps
 * code so that a branch can break out of it. */
static inline bool block_is_switch(const Block *block)
{
    return block->last->opcode == SpvOpSwitch && block->succs.count > 1;
}

/* The loop that a block heads or lies in, or NULL. Valid after cfg_require. */
static inline Block *innermost_loop(const Block *block)
{
    return block_is_loop(block) ? (Block *)block : block->loop;
}

/* Whether it is a merge block or a continue target, so that a branch to it leaves a construct. A
 * loop of one block is its own continue target, but a branch to it enters the loop, so it does not
 * count. */
static inline bool block_is_exit(const Block *block)
{
    return block->merge_of || (block->continue_of && block->continue_of != block);
}

static inline uint32_t block_control(const Block *header)
{
    return header->control_count ? header->control[0] : 0;
}

/* Inside the continue construct of any enclosing loop, where every path must reach the back edge.
 */
bool block_in_any_continue(const Block *block);

/* The first instruction that is neither a phi nor a variable. */
Inst *block_body(const Block *block);

/* A switch's literals follow its selector, in one or two words each; case i goes to succs[i + 1].
 */
uint64_t switch_case_value(const Inst *op_switch, uint32_t i);

/* --- Edits (cfg_edit.c) --- */

Block *block_create(Function *function, Block *after); /* NULL: last */
void block_move_after(Block *block, Block *after);     /* also from another function */
/* Deletes a block, its edges and its instructions, whose users must be gone or be deleted next. */
void block_delete(Block *block);
void block_clear(Block *block); /* the same, but the empty block and the edges into it stay */

/* Appends a successor. Returns its place among the predecessors of `to`, where the phis get
 * poison for the caller to replace. */
uint32_t cfg_add_edge(Block *from, Block *to);
uint32_t cfg_redirect(Block *from, uint32_t succ, Block *to); /* returns as cfg_add_edge does */
void cfg_remove_terminator(Block *block);                     /* with its edges; not the merge */
/* Makes the terminator an OpBranch to one of its targets. A selection merge stays. */
void cfg_keep_successor(Block *block, uint32_t succ);
/* Removes a case of a switch. The last case takes its place, so none may fall through. */
void cfg_remove_case(Block *block, uint32_t succ);
void cfg_swap_successors(Block *block); /* of a conditional branch, with their weights */
/* Makes `header` a selection, a loop or, with two NULLs, a plain block. */
void cfg_set_merge(Block *header, Block *merge, Block *continue_target);

/* Moves `inst` and all after it to a new block, which is returned and takes over the edges and a
 * selection merge. The caller gives the old block a terminator.
 *
 *     old: a; inst; b; branch x      =>      old: a
 *                                            new: inst; b; branch x
 */
Block *cfg_split_before(Inst *inst);
/* The reverse: moves the only successor, which has no other predecessor, into `block`. If that was
 * a merge block or a continue target, `block` takes over the role. */
void cfg_join_successor(Block *block);
/* Sends the edges into `block` for which chosen(from, data) holds through a new block, and returns
 * that. With a and b chosen:
 *
 *     block: phi(a: 1, b: 2, c: 3)      =>      new:   x = phi(a: 1, b: 2)
 *                                               block: phi(new: x, c: 3)
 *
 * If `chosen` is NULL, it takes them all. */
Block *cfg_gather_preds(Block *block, bool (*chosen)(const Block *, const void *),
                        const void *data);

/* Deletes what no branch reaches. Merge and continue targets stay as the stubs that SPIR-V asks
 * for. Returns whether anything changed. */
bool cfg_remove_unreachable(Function *function);
/* Makes the structured order the output order. Unreachable code must have been removed. */
void cfg_sort_blocks(Function *function);
