/* Every change to blocks and edges. Adding or removing an edge costs one step for each phi of its
 * target, however many other edges that has. */
#include "ir/allocate.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/decorations.h"

static void link_block(Function *function, Block *block, Block *after)
{
    block->function = function;
    block->prev = after;
    block->next = after ? after->next : NULL;
    *(after ? &after->next : &function->first) = block;
    *(block->next ? &block->next->prev : &function->last) = block;
    function->block_count++;
    function->cfg_valid = false;
}

static void unlink_block(Block *block)
{
    Function *function = block->function;
    *(block->prev ? &block->prev->next : &function->first) = block->next;
    *(block->next ? &block->next->prev : &function->last) = block->prev;
    function->block_count--;
    function->cfg_valid = false;
}

Block *block_create(Function *function, Block *after)
{
    Block *block = NEW(function->module->block_arena, Block);
    Edge *edges = arena_alloc_uninitialized(function->module->block_arena, 4 * sizeof(Edge));
    block->succs = (EdgeList){edges, 0, 2}; /* few blocks have more of either */
    block->preds = (EdgeList){edges + 2, 0, 2};
    inst_init(function->module, &block->label, SpvOpLabel);
    block->label.block = block;
    block->order = BLOCK_UNORDERED;
    link_block(function, block, after ? after : function->last);
    return block;
}

void block_move_after(Block *block, Block *after)
{
    unlink_block(block);
    link_block(after->function, block, after);
}

/* Takes an edge out of its target. The target's last predecessor moves into the gap, and so does
 * the last operand of each phi. `from` keeps an empty slot, so its other edges keep their places.
 *
 *     preds  a b c d              preds  a d c
 *     phi    1 2 3 4      =>      phi    1 4 3        (detaching b)
 */
static void detach(Block *from, uint32_t succ)
{
    Edge edge = from->succs.items[succ];
    Block *to = edge.block;
    from->succs.items[succ].block = NULL;
    from->function->cfg_valid = false;
    if (!to)
        return;
    uint32_t last = --to->preds.count;
    if (edge.twin != last) {
        Edge moved = to->preds.items[edge.twin] = to->preds.items[last];
        moved.block->succs.items[moved.twin].twin = edge.twin;
    }
    EACH_PHI(phi, to) {
        if (edge.twin != last)
            inst_set_arg(phi, edge.twin, inst_arg(phi, last));
        inst_truncate(phi, last);
    }
}

/* Joins an empty slot to `to`, and leaves the phis to the caller. */
static uint32_t attach(Block *from, uint32_t succ, Block *to)
{
    from->succs.items[succ] = (Edge){to, to->preds.count};
    VEC_PUSH(from->function->module->arena, to->preds, ((Edge){from, succ}));
    return to->preds.count - 1;
}

uint32_t cfg_redirect(Block *from, uint32_t succ, Block *to)
{
    Module *module = from->function->module;
    detach(from, succ);
    EACH_PHI(phi, to)
        inst_add_operand(module, phi, ID(const_poison(module, phi->type)));
    return attach(from, succ, to);
}

uint32_t cfg_add_edge(Block *from, Block *to)
{
    VEC_PUSH(from->function->module->arena, from->succs, ((Edge){NULL, 0}));
    return cfg_redirect(from, from->succs.count - 1, to);
}

static void remove_edges(Block *block)
{
    for (; block->succs.count; block->succs.count--)
        detach(block, block->succs.count - 1);
}

void cfg_remove_terminator(Block *block)
{
    remove_edges(block);
    inst_delete(block->function->module, block->last);
}

static void swap_edges(Block *block, uint32_t i, uint32_t j)
{
    Edge a = block->succs.items[i];
    Edge b = block->succs.items[j];
    block->succs.items[i] = b;
    block->succs.items[j] = a;
    a.block->preds.items[a.twin].twin = j;
    b.block->preds.items[b.twin].twin = i;
    block->function->cfg_valid = false;
}

void cfg_keep_successor(Block *block, uint32_t succ)
{
    swap_edges(block, 0, succ);
    for (; block->succs.count > 1; block->succs.count--)
        detach(block, block->succs.count - 1);
    inst_rewrite(block->function->module, block->last, SpvOpBranch, NULL, 0);
}

void cfg_remove_case(Block *block, uint32_t succ)
{
    Inst *op_switch = block->last;
    detach(block, succ);
    uint32_t last = --block->succs.count;
    uint32_t words = (op_switch->operand_count - 1) / last;
    uint32_t end = op_switch->operand_count - words;
    if (succ != last) {
        Edge moved = block->succs.items[succ] = block->succs.items[last];
        moved.block->preds.items[moved.twin].twin = succ;
        for (uint32_t i = 0; i < words; i++) {
            operand_set(&op_switch->operands[1 + (succ - 1) * words + i],
                        LIT(inst_literal(op_switch, end + i)));
        }
    }
    inst_truncate(op_switch, end);
}

void cfg_swap_successors(Block *block)
{
    swap_edges(block, 0, 1);
    Inst *branch = block->last;
    if (branch->operand_count == 3) {
        uint32_t weight = inst_literal(branch, 1);
        branch->operands[1].literal = inst_literal(branch, 2);
        branch->operands[2].literal = weight;
    }
}

void cfg_set_merge(Block *header, Block *merge, Block *continue_target)
{
    if (header->merge)
        header->merge->merge_of = NULL;
    if (header->continue_target)
        header->continue_target->continue_of = NULL;
    if (!merge || !continue_target != !header->continue_target)
        header->control_count = 0;
    header->merge = merge;
    header->continue_target = continue_target;
    if (merge) {
        assert(!merge->merge_of);
        merge->merge_of = header;
    }
    if (continue_target)
        continue_target->continue_of = header;
    header->function->cfg_valid = false;
}

void block_clear(Block *block)
{
    remove_edges(block);
    cfg_set_merge(block, NULL, NULL);
    while (block->last)
        inst_delete(block->function->module, block->last);
    block->trailing_records = NULL;
}

void block_delete(Block *block)
{
    block_clear(block);
    for (uint32_t i = 0; i < block->preds.count; i++)
        block_pred(block, i)->succs.items[block->preds.items[i].twin].block = NULL;
    block->preds.count = 0;
    if (block->merge_of)
        cfg_set_merge(block->merge_of, NULL, NULL);
    if (block->continue_of)
        cfg_set_merge(block->continue_of, NULL, NULL);
    unlink_block(block);
    block->label.flags |= INST_DEAD;
    block->reachable = false;
}

/* Moves the instructions from `start` on, and the edges after them, to the end of `to`. */
static void move_tail(Inst *start, Block *to)
{
    Block *from = start->block;
    Inst *last = from->last;
    from->last = start->prev;
    *(start->prev ? &start->prev->next : &from->first) = NULL;
    start->prev = to->last;
    *(to->last ? &to->last->next : &to->first) = start;
    to->last = last;
    for (Inst *inst = start; inst; inst = inst->next) {
        prefetch_insts(inst, 1);
        inst->block = to;
    }
    start->debug_records = records_join(to->trailing_records, start->debug_records);
    to->trailing_records = NULL;

    EdgeList unused = to->succs;
    to->succs = from->succs;
    from->succs = unused;
    for (uint32_t i = 0; i < to->succs.count; i++)
        block_succ(to, i)->preds.items[to->succs.items[i].twin].block = to;
}

/* Moves a merge instruction, with its control words, to another block. */
static void move_merge(Block *from, Block *to)
{
    Block *merge = from->merge;
    Block *continue_target = from->continue_target;
    uint32_t control_count = from->control_count;
    cfg_set_merge(from, NULL, NULL);
    cfg_set_merge(to, merge, continue_target);
    to->control = from->control;
    to->control_count = control_count;
}

/* Splitting a loop's header leaves the OpLoopMerge in `header` and moves the branch to `tail`.
 *
 * If that branch is the back edge, the loop had one block, and `tail` becomes its continue target.
 * If it chooses between two blocks of the body, it needs a merge instruction of its own, since only
 * a header may do that. The paths need not meet again, so the merge block is a new, unreachable
 * one:
 *
 *     header: loop                    header: loop
 *             branch c, a, b    =>    tail:   selection, merge never
 *                                             branch c, a, b
 *                                     never:  unreachable
 */
static void mend_split_loop(Block *header, Block *tail)
{
    bool leaves = tail->succs.count < 2 || block_succ(tail, 0) == block_succ(tail, 1);
    for (uint32_t i = 0; i < tail->succs.count; i++) {
        Block *target = block_succ(tail, i);
        if (target == header)
            cfg_set_merge(header, header->merge, tail);
        leaves |= target == header || target == header->merge || target == header->continue_target;
    }
    if (!leaves) {
        Builder b = builder_at_end(block_create(header->function, tail));
        build0(&b, SpvOpUnreachable, NULL);
        cfg_set_merge(tail, b.block, NULL);
    }
}

Block *cfg_split_before(Inst *inst)
{
    Block *head = inst->block;
    Block *tail = block_create(head->function, head);
    move_tail(inst, tail);
    if (block_is_loop(head))
        mend_split_loop(head, tail);
    else if (head->merge)
        move_merge(head, tail);
    return tail;
}

void cfg_join_successor(Block *block)
{
    Block *next = block_succ(block, 0);
    assert(block->succs.count == 1 && next->preds.count == 1);
    EACH_PHI(phi, next)
        replace_value(block->function->module, phi, inst_arg(phi, 0));
    cfg_remove_terminator(block);
    move_tail(next->first, block);
    block->is_as_prepared = false;
    if (block->merge == next)
        cfg_set_merge(block, NULL, NULL);
    if (next->merge)
        move_merge(next, block);
    if (next->merge_of)
        cfg_set_merge(next->merge_of, block, next->merge_of->continue_target);
    if (next->continue_of)
        cfg_set_merge(next->continue_of, next->continue_of->merge, block);
    block_delete(next);
}

/* The value that `phi` takes from the given predecessors, through a phi in `via` if they differ. */
static Inst *gather_values(Inst *phi, const WordList *preds, Block *via)
{
    Module *module = via->function->module;
    if (!preds->count)
        return const_poison(module, phi->type);
    uint32_t alike = 1;
    Inst *first = inst_arg(phi, preds->items[0]);
    while (alike < preds->count && inst_arg(phi, preds->items[alike]) == first)
        alike++;
    if (alike == preds->count)
        return first;
    Inst *part = inst_create(module, SpvOpPhi, phi->type, preds->count);
    inherit_decorations(module, part, phi);
    for (uint32_t i = 0; i < preds->count; i++)
        inst_set_arg(part, i, inst_arg(phi, preds->items[i]));
    inst_insert(via, NULL, part);
    return part;
}

Block *cfg_gather_preds(Block *block, bool (*chosen)(const Block *, const void *), const void *data)
{
    Module *module = block->function->module;
    WordList preds = {0}; /* from the last, so that removing one does not move the others */
    for (uint32_t i = block->preds.count; i-- > 0;) {
        if (!chosen || chosen(block_pred(block, i), data))
            VEC_PUSH(module->scratch, preds, i);
    }
    Block *via = block_create(block->function, block->prev);
    uint32_t place = cfg_add_edge(via, block);
    EACH_PHI(phi, block)
        inst_set_arg(phi, place, gather_values(phi, &preds, via));
    inst_insert(via, NULL, inst_create(module, SpvOpBranch, NULL, 0));
    for (uint32_t i = 0; i < preds.count; i++) {
        Edge edge = block->preds.items[preds.items[i]];
        detach(edge.block, edge.twin);
        attach(edge.block, edge.twin, via);
    }
    return via;
}

void cfg_sort_blocks(Function *function)
{
    cfg_require(function);
    assert(function->order.count == function->block_count);
    Block *previous = NULL;
    EACH_LISTED_BLOCK(block, function->order) {
        block->prev = previous;
        block->next = NULL;
        *(previous ? &previous->next : &function->first) = block;
        previous = block;
    }
    function->last = previous;
}
