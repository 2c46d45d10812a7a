/* Runs a callee on a call's constant arguments, so that inlining copies, and pays for, only what
 * stays after folding. Generated code calls one large switch from many places, each of which needs
 * one case:
 *
 *     node(op, x) { switch (op) { case 0: return sin(x);  case 1: return cos(x);  ... } }
 *     node(1, a)    =>    switch (0) { default: cos(a) }
 *
 * The search follows only the edges that can be taken, so its cost is that of the part that runs.
 * Phis are taken to be unknown. That makes any order right in which a block comes after its
 * dominators, as it does in every search from the entry.
 *
 * A branch is decided only where simplify/branches.c could prune it, and never in a continue
 * construct, where every block must still lead to the back edge. */
#include "passes/optimize/inline/preview.h"

#include "base/sort.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "passes/optimize/inline/arguments.h"

typedef struct Previewer {
    Optimizer *o;
    Arena *scratch;
    PreviewCache *cache;
    Preview *preview;
    Map contents; /* from a pointer parameter to the constant that each load of it gives */
    Walk reached; /* labels */
} Previewer;

typedef struct BranchFacts {
    bool is_known, can_decide;
} BranchFacts;

/* Returns whether there are any. */
static bool bind_constants(Previewer *p, const Inst *call)
{
    const InstList *params = &call_target(call)->params;
    bool found = false;
    for (uint32_t i = 0; i < params->count; i++) {
        Inst *param = params->items[i];
        const Operand *argument = &call->operands[i + 1];
        Inst *content = constant_behind(argument);
        if (inst_is_constant(argument->def)) {
            clone_map(&p->preview->cloner, param, argument->def);
            found = true;
        } else if (content && param->type == argument->def->type &&
                   edit_is_allowed(param, EDIT_REPLACE) &&
                   pointer_usage(p->o->module, &p->cache->usages, param) == USAGE_READ) {
            map_put(&p->contents, param, content);
            found = true;
        }
    }
    return found;
}

static bool folds(Previewer *p, Inst *inst)
{
    if (inst->opcode != SpvOpLoad)
        return map_if_constant(p->o, &p->preview->cloner, inst);
    Inst *content = map_get(&p->contents, inst_arg(inst, 0));
    if (content)
        clone_map(&p->preview->cloner, inst, content);
    return content;
}

/* The first question about a switch also makes the table of its cases. */
static bool can_decide(Previewer *p, Block *block)
{
    BranchFacts *facts = MAP_RECORD(BranchFacts, &p->cache->branches, block, 0);
    if (facts->is_known)
        return facts->can_decide;
    *facts = (BranchFacts){true, !block_in_any_continue(block) && can_prune_any_branch(block)};
    for (uint32_t i = block->succs.count - 1; block_is_switch(block) && i > 0; i--)
        map_put2(&p->cache->cases, block, switch_case_value(block->last, i - 1),
                 &block->succs.items[i]);
    return facts->can_decide;
}

/* The edge that a branch is known to take, or NULL. */
static Edge *decide(Previewer *p, Block *block)
{
    if (block->succs.count < 2)
        return NULL;
    const Inst *condition = clone_lookup(&p->preview->cloner, inst_arg(block->last, 0));
    if (!inst_is_constant(condition) || !can_decide(p, block))
        return NULL;
    if (!block_is_switch(block))
        return &block->succs.items[taken_successor(block, condition)];
    Edge *edge = map_get2(&p->cache->cases, block, const_bits(condition));
    return edge ? edge : &block->succs.items[0];
}

static void reach(Previewer *p, Block *block)
{
    if (walk_visit(p->reached, &block->label))
        VEC_PUSH(p->scratch, p->preview->blocks, block);
}

static void follow_branch(Previewer *p, Block *block)
{
    Preview *preview = p->preview;
    Edge *only = decide(p, block);
    if (only) {
        map_put(&preview->only_edges, block, only);
        reach(p, only->block);
    }
    for (uint32_t i = 0; !only && i < block->succs.count; i++)
        reach(p, block_succ(block, i));
    /* A real choice keeps its branch, its merge instruction, and a label and a branch for each way.
     */
    if (!only && block->succs.count > 1)
        preview->lasting += 2 + 2 * (size_t)block->succs.count;
    /* What is a stub in the callee is copied as it is. */
    if (clone_keeps_merge(&preview->cloner, block) && !block->merge->reachable)
        reach(p, block->merge);
    if (block_is_loop(block) && !block->continue_target->reachable)
        reach(p, block->continue_target);
}

static bool visit_block(Previewer *p, Block *block)
{
    EACH_INST(inst, block) {
        if (!spend_preview_step(p->o))
            return false;
        if (folds(p, inst))
            continue;
        p->preview->copied++;
        p->preview->lasting += inst != block->last;
    }
    follow_branch(p, block);
    return true;
}

static void keep_as_stub(Previewer *p, Block *block)
{
    if (block && walk_visit(p->reached, &block->label))
        VEC_PUSH(p->scratch, p->preview->stubs, block);
}

static int compare_order(const void *a, const void *b)
{
    uint32_t first = (*(Block *const *)a)->order, second = (*(Block *const *)b)->order;
    return (first > second) - (first < second);
}

bool preview_call(Optimizer *o, PreviewCache *cache, const Inst *call, Preview *preview)
{
    if (!o->plan.may.fold || !o->plan.may.prune || !spend_preview_step(o))
        return false;
    Arena *scratch = o->module->scratch;
    *preview = (Preview){cloner_new(o->module), .only_edges.arena = scratch};
    preview->cloner.only_edges = &preview->only_edges;
    Previewer p = {o, scratch, cache, preview, {.arena = scratch}, walk_begin(o->module)};
    if (!bind_constants(&p, call))
        return false;
    cfg_require(call_target(call));
    reach(&p, call_target(call)->first);
    for (uint32_t i = 0; i < preview->blocks.count; i++) {
        if (!visit_block(&p, preview->blocks.items[i]))
            return false;
    }
    sort_items(scratch, (void *)preview->blocks.items, preview->blocks.count, sizeof(Block *),
               compare_order);
    EACH(Block, block, preview->blocks) {
        if (clone_keeps_merge(&preview->cloner, block)) {
            keep_as_stub(&p, block->merge);
            keep_as_stub(&p, block->continue_target);
        }
    }
    return true;
}

void clone_previewed(const Preview *preview, Function *into, Block *after)
{
    const Cloner *cloner = &preview->cloner;
    EACH(Block, stub, preview->stubs)
        clone_map(cloner, &stub->label, &block_create(into, NULL)->label);
    clone_blocks(cloner, &preview->blocks, into, after);
    EACH(Block, stub, preview->stubs) {
        Builder b = builder_at_end(clone_lookup_block(cloner, stub));
        if (b.block->continue_of)
            build_branch(&b, b.block->continue_of);
        else
            build0(&b, SpvOpUnreachable, NULL);
    }
}
