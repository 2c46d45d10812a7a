/* The checker of the graph. Links are checked first, since all else follows them. Each list is
 * walked forward while its back-pointers are compared, which also ends the walk on a cycle.
 *
 * Recomputing facts and verifying both write to the graph, and the step that runs next may rely on
 * what they overwrite. So the check saves those bytes first, works in an arena of its own, and puts
 * everything back. */
#include "validate/check_graph.h"

#include "ir/cfg.h"
#include "ir/type.h"
#include "validate/verify.h"

typedef struct Saved {
    void *place;
    const void *copy;
    size_t size;
} Saved;

typedef struct Checker {
    Module *module;
    Function *function; /* NULL for all */
    Arena arena;
    VEC(Saved) saved;
    bool is_verifying;
} Checker;

#define EXPECT(c, inst, condition, text) \
    ((condition) ? (void)0 : inst_fail((c)->module, FAILURE_INPUT, inst, text))

/* Returns a copy of the bytes, which go back to their place when the check ends. */
static const void *save(Checker *c, void *place, size_t size)
{
    const void *copy = arena_copy(&c->arena, place, size);
    VEC_PUSH(&c->arena, c->saved, ((Saved){place, copy, size}));
    return copy;
}

/* --- Instructions --- */

static void check_operand(Checker *c, const Inst *inst, const Operand *operand)
{
    EXPECT(c, inst, operand->user == inst, "an operand names another user");
    if (!operand->def || (inst->flags & INST_WEAK)) {
        EXPECT(c, inst, !operand->link, "a literal or a weak operand is in a use list");
        return;
    }
    EXPECT(c, inst, !inst_is_dead(operand->def), "an operand was deleted");
    EXPECT(c, inst, operand->link && *operand->link == operand, "an operand is in no use list");
}

static void check_uses(Checker *c, const Inst *inst)
{
    Operand *const *link = &inst->uses;
    for (const Operand *use; (use = *link); link = &use->next_use) {
        const Inst *user = use->user;
        EXPECT(c, inst, use->link == link, "a use does not point back along its list");
        EXPECT(c, inst, use->def == inst, "it lists a use of something else");
        EXPECT(c, inst, !inst_is_dead(user), "it lists a use by a deleted instruction");
        EXPECT(c, inst, use >= user->operands && use < user->operands + user->operand_count,
               "it lists a use that is no operand of its user");
    }
}

static void check_inst(Checker *c, Inst *inst)
{
    EXPECT(c, inst, !inst_is_dead(inst), "it was deleted, but is still listed");
    EXPECT(c, inst, !inst->type || !inst_is_dead(inst->type), "its type was deleted");
    EACH_OPERAND(operand, inst)
        check_operand(c, inst, operand);
    check_uses(c, inst);
    save(c, inst, sizeof *inst); /* for a walk's note */
}

/* Checks the instructions of a block, or the globals if `block` is NULL. Returns the last. */
static const Inst *check_inst_list(Checker *c, Inst *first, const Block *block)
{
    const Inst *previous = NULL;
    for (Inst *inst = first; inst; previous = inst, inst = inst->next) {
        EXPECT(c, inst, inst->prev == previous, "it does not point back to the one before it");
        EXPECT(c, inst, inst->block == block, "it names another block than the one it is in");
        check_inst(c, inst);
    }
    return previous;
}

/* --- Blocks --- */

static bool is_block_of(const Block *block, const Function *function)
{
    return block && block->function == function && !inst_is_dead(&block->label);
}

/* Whether the far end of an edge leads back to place `i` of `block`. */
static bool leads_back(const EdgeList *far_ends, uint32_t twin, const Block *block, uint32_t i)
{
    return twin < far_ends->count && far_ends->items[twin].block == block &&
           far_ends->items[twin].twin == i;
}

static void check_edges(Checker *c, const Block *block)
{
    for (uint32_t i = 0; i < block->succs.count; i++) {
        Edge edge = block->succs.items[i];
        EXPECT(c, &block->label,
               is_block_of(edge.block, block->function) &&
                   leads_back(&edge.block->preds, edge.twin, block, i),
               "an edge to a successor has no twin");
    }
    for (uint32_t i = 0; i < block->preds.count; i++) {
        Edge edge = block->preds.items[i];
        EXPECT(c, &block->label,
               is_block_of(edge.block, block->function) &&
                   leads_back(&edge.block->succs, edge.twin, block, i),
               "an edge from a predecessor has no twin");
    }
}

static bool successors_fit_terminator(const Block *block)
{
    const Inst *last = block->last;
    switch (last->opcode) {
    case SpvOpBranch:
        return block->succs.count == 1;
    case SpvOpBranchConditional:
        return block->succs.count == 2;
    case SpvOpSwitch: {
        uint32_t words_per_case = type_width(inst_arg(last, 0)->type) > 32 ? 2 : 1;
        return block->succs.count == 1 + (last->operand_count - 1) / words_per_case;
    }
    default:
        return block->succs.count == 0;
    }
}

static void check_phis(Checker *c, const Block *block)
{
    EACH_INST(inst, block) {
        if (inst->opcode != SpvOpPhi)
            continue;
        EXPECT(c, inst, !inst->prev || inst->prev->opcode == SpvOpPhi,
               "the phi does not open its block");
        EXPECT(c, inst, inst->operand_count == block->preds.count,
               "the phi does not have one value for each predecessor");
    }
}

static void check_merges(Checker *c, const Block *block)
{
    const Inst *label = &block->label;
    const Block *merge = block->merge;
    const Block *target = block->continue_target;
    EXPECT(c, label, !merge || (is_block_of(merge, block->function) && merge->merge_of == block),
           "its merge block does not point back to it");
    EXPECT(c, label,
           !target ||
               (merge && is_block_of(target, block->function) && target->continue_of == block),
           "its continue target does not point back to it");
    EXPECT(c, label, !block->merge_of || block->merge_of->merge == block,
           "it is not the merge block of the header that it names");
    EXPECT(c, label, !block->continue_of || block->continue_of->continue_target == block,
           "it is not the continue target of the header that it names");
}

static void check_block(Checker *c, Block *block)
{
    check_inst(c, &block->label);
    const Inst *last = check_inst_list(c, block->first, block);
    EXPECT(c, &block->label, last && last == block->last,
           "the block does not end with its last instruction");
    EXPECT(c, last, successors_fit_terminator(block), "it has the wrong number of successors");
    check_edges(c, block);
    check_phis(c, block);
    check_merges(c, block);
}

static void check_blocks(Checker *c, const Function *function)
{
    const Block *previous = NULL;
    uint32_t count = 0;
    for (Block *block = function->first; block; previous = block, block = block->next) {
        EXPECT(c, &block->label, block->prev == previous && block->function == function,
               "the block does not point back to its function and the block before it");
        check_block(c, block);
        count++;
    }
    EXPECT(c, &function->def, previous == function->last && count == function->block_count,
           "its last block or its count of blocks is wrong");
}

/* --- Control-flow facts --- */

static bool same_blocks(const BlockList *a, const BlockList *b)
{
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof(Block *)) == 0;
}

static bool same_facts(const Block *a, const Block *b)
{
    return a->order == b->order && a->reachable == b->reachable &&
           a->has_loose_join == b->has_loose_join && a->in_continue == b->in_continue &&
           a->construct == b->construct && a->loop == b->loop && a->nesting == b->nesting &&
           a->idom == b->idom && a->dom_depth == b->dom_depth && a->dom_index == b->dom_index &&
           a->dom_size == b->dom_size && (!a->reachable || a->dom_jump == b->dom_jump);
}

/* Leaves fresh facts in place, for the verifier. */
static void check_facts(Checker *c, Function *function)
{
    const Function *cached = save(c, function, sizeof *function);
    const Block **cached_blocks = NEW_ARRAY(&c->arena, const Block *, function->block_count);
    uint32_t i = 0;
    EACH_BLOCK(block, function)
        cached_blocks[i++] = save(c, block, sizeof *block);

    function->cfg_valid = false;
    function->order = function->dom_order = (BlockList){0};
    cfg_require(function);
    if (!cached->cfg_valid)
        return;
    EXPECT(c, &function->def,
           same_blocks(&cached->order, &function->order) &&
               same_blocks(&cached->dom_order, &function->dom_order),
           "its cached order of blocks is stale");
    i = 0;
    EACH_BLOCK(block, function)
        EXPECT(c, &block->label, same_facts(cached_blocks[i++], block),
               "its cached dominator or construct is stale");
}

/* --- The whole --- */

static void check_function(Checker *c, Function *function)
{
    check_inst(c, &function->def);
    EACH(Inst, param, function->params) {
        EXPECT(c, param, param->function == function, "the parameter names another function");
        check_inst(c, param);
    }
    EACH(Inst, mode, function->modes)
        check_inst(c, mode);
    check_blocks(c, function);
    if (function->first)
        check_facts(c, function);
}

static void check_module(Checker *c)
{
    const Module *module = c->module;
    if (check_inst_list(c, module->first_global, NULL) != module->last_global)
        context_fail(module->context, FAILURE_INPUT, "the globals do not end with the last one");
    const Function *previous = NULL;
    EACH_FUNCTION(function, module) {
        EXPECT(c, &function->def,
               function->prev == previous && (function->next || function == module->last_function),
               "the list of functions is broken here");
        check_function(c, function);
        previous = function;
    }
}

/* Between steps, blocks may be listed in any order: the optimizer sorts them when it is done with
 * the function. The verifier wants definitions first, so it is shown them sorted. */
static void verify_as_if_sorted(Function *function)
{
    if (function->first && function->order.count == function->block_count)
        cfg_sort_blocks(function);
    verify_function(function);
}

static void run_checks(void *data)
{
    Checker *c = data;
    if (c->function)
        check_function(c, c->function);
    else
        check_module(c);
    c->is_verifying = true;
    if (c->function)
        verify_as_if_sorted(c->function);
    else
        verify_module(c->module);
}

void check_graph(Module *module, Function *function, const char *step)
{
    Context *context = module->context;
    Checker c = {.module = module, .function = function, .arena.context = context};
    Arena *arena = module->arena;
    Arena *scratch = module->scratch;
    module->arena = module->scratch = &c.arena;
    Failure failure = context_try(context, run_checks, &c);
    module->arena = arena;
    module->scratch = scratch;
    while (c.saved.count) {
        Saved saved = VEC_POP(c.saved);
        memcpy(saved.place, saved.copy, saved.size);
    }
    arena_destroy(&c.arena);

    if (failure == FAILURE_MEMORY)
        context_fail(context, failure, "out of memory");
    if (failure)
        context_fail_again(context, "%s broke the %s: ", step, c.is_verifying ? "module" : "graph");
}
