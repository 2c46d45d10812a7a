/* Where SSA construction puts phis, and which variables are not worth theirs.
 *
 * Phis go on the iterated dominance frontier of a variable's stores. Most variables of a front end
 * are temporaries whose first store dominates every other access; their phis are confined to the
 * blocks below that store, and usually there are none. A few unused phis do no harm, since the next
 * sweep takes them.
 *
 * But N variables can need N * N phi operands, as when each is set in its own case of a switch. So
 * a variable gets an allowance in proportion to its accesses. One that exceeds it is tried again
 * with phis only where it is live, which is enough for the locals of each case. If that fails too,
 * it is costly. A function's costly variables share an allowance in proportion to its size, and
 * past that they all stay in memory: their phis would be many times the size of the code.
 *
 * Vulkan has no phi of handles or logical pointers, so such a variable must do without. */
#include "ir/type.h"
#include "passes/optimize/promote/ssa.h"

/* In phi operands, or in edges that the search for live blocks follows. */
enum {
    OWN_ALLOWANCE = 32,
    OWN_PER_ACCESS = 8,
    SHARED_ALLOWANCE = 2048,
    SHARED_PER_INSTRUCTION = 4,
};

/* A bit for each of a variable's lanes, members or elements. One that has more is a single part. */
typedef uint64_t Parts;
#define MAX_PARTS 64

struct PartsInBlock {
    PartsInBlock *next;
    Block *block;
    Parts read; /* before the block has written them */
    Parts written;
};

typedef struct BlockFacts {
    BlockList frontier;
    uint32_t has_phi, is_queued; /* the number of the last search for which that was so */
    const Variable *subject;     /* of the next two */
    Parts live, written;         /* `live`: at the block's start */
} BlockFacts;

typedef struct Placer {
    Promoter *p;
    Arena *scratch;
    BlockFacts *blocks; /* by dom_index */
    uint32_t search;
    bool knows_accesses;
    size_t shared_operands, shared_edges; /* what is left of the shared allowances */
    VEC(Variable *) costly;
    bool costly_stay;
} Placer;

static bool spend(size_t *allowance, size_t count)
{
    bool has_enough = count <= *allowance;
    *allowance = has_enough ? *allowance - count : 0;
    return has_enough;
}

/* --- Liveness --- */

static Parts all_parts(const Variable *v)
{
    uint32_t count = type_element_count(type_pointee(v->inst->type));
    return count && count <= MAX_PARTS ? UINT64_MAX >> (MAX_PARTS - count) : 1;
}

static void note_access(Placer *placer, const Inst *access, const Place *place)
{
    Variable *v = place->owner;
    if (!v->accessed || v->accessed->block != access->block) {
        PartsInBlock *parts = NEW(placer->scratch, PartsInBlock);
        *parts = (PartsInBlock){.next = v->accessed, .block = access->block};
        v->accessed = parts;
    }
    Parts all = all_parts(v);
    uint32_t depth = place->length && all > 1 ? 1 : 0; /* of the path, as far as bits tell */
    Parts touched = depth ? (Parts)1 << place->path[0] : all;
    if (access->opcode == SpvOpLoad)
        v->accessed->read |= touched & ~v->accessed->written;
    else if (place->length == depth && !place->lane)
        v->accessed->written |= touched;
}

/* Few functions need this walk, so it waits until one variable does, and then serves them all. */
static void require_accesses(Placer *placer)
{
    if (placer->knows_accesses)
        return;
    placer->knows_accesses = true;
    EACH_LISTED_BLOCK(block, placer->p->function->dom_order) {
        EACH_INST(inst, block) {
            const Place *place = accessed_place(placer->p, inst);
            if (place)
                note_access(placer, inst, place);
        }
    }
}

static BlockFacts *liveness_in(Placer *placer, const Block *block, const Variable *v)
{
    BlockFacts *facts = &placer->blocks[block->dom_index];
    if (facts->subject != v) {
        facts->subject = v;
        facts->live = facts->written = 0;
    }
    return facts;
}

/* Goes backwards from each load until stores have covered what it reads. Returns false if that
 * takes too long, as it would for many variables that are live in most of a large function. */
static bool find_live_blocks(Placer *placer, const Variable *v, size_t allowance)
{
    require_accesses(placer);
    BlockList work = {0};
    for (const PartsInBlock *parts = v->accessed; parts; parts = parts->next) {
        BlockFacts *facts = liveness_in(placer, parts->block, v);
        facts->live = parts->read;
        facts->written = parts->written;
        if (parts->read)
            VEC_PUSH(placer->scratch, work, parts->block);
    }
    while (work.count) {
        Block *block = VEC_POP(work);
        if (!spend(&allowance, block->preds.count) &&
            !spend(&placer->shared_edges, block->preds.count))
            return false;
        Parts live = placer->blocks[block->dom_index].live;
        for (uint32_t i = 0; i < block->preds.count; i++) {
            Block *pred = block_pred(block, i);
            BlockFacts *facts = pred->reachable ? liveness_in(placer, pred, v) : NULL;
            if (facts && (live & ~facts->written & ~facts->live)) {
                facts->live |= live & ~facts->written;
                VEC_PUSH(placer->scratch, work, pred);
            }
        }
    }
    return true;
}

/* --- Frontiers --- */

/* A block's dominance frontier holds the joins where its stores may meet others: those with a
 * predecessor that it dominates, and that it does not strictly dominate itself. */
static void find_frontiers(Placer *placer)
{
    const Function *function = placer->p->function;
    placer->blocks = NEW_ARRAY(placer->scratch, BlockFacts, function->dom_order.count);
    EACH_LISTED_BLOCK(join, function->dom_order) {
        for (uint32_t i = 0; join->preds.count > 1 && i < join->preds.count; i++) {
            for (Block *b = block_pred(join, i); b->reachable && b != join->idom; b = b->idom) {
                BlockList *frontier = &placer->blocks[b->dom_index].frontier;
                if (frontier->count && VEC_LAST(*frontier) == join)
                    break;
                VEC_PUSH(placer->scratch, *frontier, join);
            }
        }
    }
}

/* Fills v->phi_blocks, unless their operands come to more than *allowance. A phi is a store too, so
 * the list is also the second half of the work list. */
static bool find_joins(Placer *placer, Variable *v, bool only_live, size_t *allowance)
{
    uint32_t search = ++placer->search, stores = v->stores.count;
    v->phi_blocks.count = 0;
    for (uint32_t i = 0; i < stores + v->phi_blocks.count; i++) {
        const Block *block = i < stores ? v->stores.items[i] : v->phi_blocks.items[i - stores];
        BlockFacts *facts = &placer->blocks[block->dom_index];
        if (facts->is_queued == search)
            continue;
        facts->is_queued = search;
        EACH(Block, join, facts->frontier) {
            if (placer->blocks[join->dom_index].has_phi == search ||
                (v->is_temporary && (join == v->home || !block_dominates(v->home, join))) ||
                (only_live && !liveness_in(placer, join, v)->live))
                continue;
            placer->blocks[join->dom_index].has_phi = search;
            VEC_PUSH(placer->scratch, v->phi_blocks, join);
            if (!spend(allowance, join->preds.count))
                return false;
        }
    }
    return true;
}

/* --- Allowances --- */

static bool has_few_phis(Placer *placer, Variable *v, bool only_live, size_t allowance)
{
    return find_joins(placer, v, only_live, &allowance);
}

/* For a variable that cannot stay in memory if the module is to be legal. */
static bool can_afford_required(Placer *placer, Variable *v, bool only_live)
{
    size_t left = SIZE_MAX;
    find_joins(placer, v, only_live, &left);
    return may_grow_for(placer->p->o, WORK_PHIS, true,
                        (SIZE_MAX - left) / PHI_OPERANDS_PER_INSTRUCTION);
}

static void choose_for(Placer *placer, Variable *v)
{
    Optimizer *o = placer->p->o;
    const Inst *type = type_pointee(v->inst->type);
    bool can_merge = o->plan.goal == GOAL_LEGALITY || type_can_merge(o->module, type);
    v->stays = !can_merge && v->home && !v->is_temporary;
    if (v->stays || !v->stores.count)
        return;
    if (!placer->blocks)
        find_frontiers(placer);
    if (!can_merge || !o->plan.may.promote_with_phis) {
        v->stays = !has_few_phis(placer, v, false, 0);
        return;
    }
    size_t own = OWN_ALLOWANCE + (size_t)OWN_PER_ACCESS * v->access_count;
    if (has_few_phis(placer, v, false, own))
        return;
    bool only_live = find_live_blocks(placer, v, own);
    if (only_live && has_few_phis(placer, v, true, own))
        return;
    if (must_dissolve(o, type)) {
        v->stays = !can_afford_required(placer, v, only_live);
        return;
    }
    VEC_PUSH(placer->scratch, placer->costly, v);
    placer->costly_stay |= !find_joins(placer, v, only_live, &placer->shared_operands);
}

void choose_phi_blocks(Promoter *p)
{
    size_t shared = SHARED_ALLOWANCE + SHARED_PER_INSTRUCTION * p->code_size;
    Placer placer = {p, p->module->scratch, .shared_operands = shared, .shared_edges = shared};
    EACH(Variable, v, p->variables)
        choose_for(&placer, v);
    if (!placer.costly_stay)
        return;
    EACH(Variable, v, placer.costly)
        v->stays = true;
    leave_undone(p->o, WORK_VARIABLES);
}
