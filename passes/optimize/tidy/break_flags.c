/* Helps unwrap.c with the wrappers that it cannot remove as they are. Drivers take a wrapper for a
 * loop, or put all that follows each break under a test of their own, so plain ifs are better.
 *
 * What is in the way is an *obstacle*: a selection that holds a break from the wrapper, and from
 * which several paths go on to the code that follows. Its breaks are made to stop at its own merge
 * block, with a flag set, and one break follows there:
 *
 *     loop {                                    loop {
 *         switch (k) {                              switch (k) {
 *         case 0: A; break;                         case 0: A; break;
 *         case 1: B; break;                         case 1: B; break;
 *         case 2: break loop;          =>           case 2: done = true; break;
 *         }                                         }
 *                                                   if (done) break;
 *         C; break;                                 C; break;
 *     }                                         }
 *
 * `done` is a phi, and so is each value that the breaks bring to the wrapper's exit. From the new
 * `if` only one path goes on, which is the shape that unwrap.c needs. An `if` cannot be broken out
 * of, so one that is an obstacle gets a wrapper of its own, which unwrap.c removes next.
 *
 * Where whole cases of a switch leave, peel_cases.c does without a flag. It also turns a switch
 * that has got one into ifs.
 *
 * The invocations that go on still meet at the obstacle's merge block, and all take the same side
 * of the new `if`. So C runs with the same ones together, also under maximal reconvergence. */
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"
#include "passes/optimize/tidy/wrappers.h"
#include "rewrite/close_loop.h"

enum {
    MAX_LOOP_BREAKS = 64 /* each flag looks at them all */
};

/* The obstacle to deal with first for the break from `pred`, or NULL. A break cannot be made to
 * cross a switch, so the innermost switch goes first. Else it is the outermost `if`, which leaves
 * those inside it to its new wrapper. */
static Block *first_obstacle(const Block *wrapper, Block *pred)
{
    Block *obstacle = NULL;
    Block *header = pred->merge ? pred : pred->construct;
    for (uint32_t depth = 0; header != wrapper; header = header->construct) {
        if (!header || block_is_loop(header) || ++depth > MAX_NEW_MERGES)
            return NULL;
        if (header->last->opcode == SpvOpSwitch)
            return header;
        if (!has_one_way_on(header))
            obstacle = header;
    }
    return obstacle;
}

/* Notes the wrapper under each of its first obstacles. A loop is worth many flags, since it can
 * then become a switch at least. A switch gets them only if it is likely to go. */
static void find_obstacles(Block *wrapper, Map *wrappers)
{
    const Block *exit = wrapper->merge;
    bool is_loop = block_is_loop(wrapper);
    if (block_is_loop(exit) || exit->preds.count > (is_loop ? MAX_LOOP_BREAKS : MAX_NEW_MERGES))
        return;
    EACH_PHI(phi, exit) {
        if (!value_can_merge(wrapper->function->module, phi) || !edit_is_allowed(phi, EDIT_REMAKE))
            return;
    }
    for (uint32_t i = 0; i < exit->preds.count; i++) {
        Block *pred = block_pred(exit, i);
        Block *obstacle = pred->reachable ? first_obstacle(wrapper, pred) : NULL;
        /* In a loop, an `if` may also hold a break from a switch around it. */
        if (obstacle && (!is_loop || obstacle->last->opcode == SpvOpSwitch))
            map_put(wrappers, obstacle, wrapper);
    }
}

/* Whether a value from inside the obstacle may be used where control gets without passing its merge
 * block: after the wrapper's exit, say, if every way there passes the value's block. Closing the
 * obstacle serves only the uses behind the merge block. */
static bool values_leave_sideways(const Block *obstacle)
{
    for (uint32_t i = obstacle->order; i < obstacle->merge->order; i++) {
        const Block *block = obstacle->function->order.items[i];
        for (uint32_t succ = 0; block->reachable && succ < block->succs.count; succ++) {
            const Block *target = block_succ(block, succ);
            if (target != obstacle->merge && !construct_contains(obstacle, target) &&
                target->idom != obstacle && construct_contains(obstacle, target->idom))
                return true;
        }
    }
    return false;
}

/* The merge block is going to be split, and must have no other role. */
static bool can_take_flag(Optimizer *o, const Block *obstacle, const Block *exit)
{
    for (uint32_t i = 0; i < exit->preds.count; i++) {
        const Block *pred = block_pred(exit, i);
        if (construct_contains(obstacle, pred) && is_in_inner_switch(pred, obstacle))
            return false;
    }
    const Block *merge = obstacle->merge;
    return !block_is_loop(merge) && !merge->continue_of && obstacle->nesting + 1 < MAX_NESTING &&
           !values_leave_sideways(obstacle) &&
           can_close_loop(o, obstacle, merge->preds.count + exit->preds.count);
}

Block *enclose_in_wrapper(Block *header, Block *inner_merge)
{
    Block *merge = header->merge;
    Block *inner = cfg_split_before(header->last);
    cfg_set_merge(inner, inner_merge, NULL);
    cfg_set_merge(header, merge, NULL);
    Builder b = builder_at_end(header);
    build1(&b, SpvOpSwitch, NULL, const_u32(b.module, 0));
    cfg_add_edge(header, inner);
    return inner;
}

/* The `if` keeps its hints, and gets a merge block that nothing reaches. */
static void wrap_if(Block *header)
{
    Builder at_stub = builder_at_end(block_create(header->function, header->merge->prev));
    build0(&at_stub, SpvOpUnreachable, NULL);
    enclose_in_wrapper(header, at_stub.block);
}

/* Sends the edge into `exit` at `place` to `merge`, and returns its place there. A phi takes
 * one value from each block, so if the block leads to `merge` already, the edge gets a new one. */
static uint32_t redirect_break(Block *exit, uint32_t place, Block *merge)
{
    Edge edge = exit->preds.items[place];
    bool is_second = false;
    for (uint32_t i = 0; i < edge.block->succs.count; i++)
        is_second |= block_succ(edge.block, i) == merge;
    if (!is_second)
        return cfg_redirect(edge.block, edge.twin, merge);
    Builder b = builder_at_end(block_create(merge->function, edge.block));
    cfg_redirect(edge.block, edge.twin, b.block);
    return build_branch(&b, merge);
}

/* The phi of `merge` that is to bring the breaks' values to `phi`, at the wrapper's exit. If the
 * paths that go on bring theirs in one, it serves for both, which saves a register. `taken` has
 * those that serve already. */
static Inst *carrier_for(Block *merge, const Inst *phi, Map *taken)
{
    Module *module = merge->function->module;
    EACH_OPERAND(operand, phi) {
        Inst *value = operand->def;
        if (value->opcode == SpvOpPhi && value->block == merge &&
            !((value->flags ^ phi->flags) & INST_DECORATION_FLAGS) &&
            same_decorations(value->annotations, phi->annotations) && map_add(taken, value))
            return value;
    }
    Inst *carrier = build_phi(merge, phi->type, const_poison(module, phi->type));
    return inherit_decorations(module, carrier, phi);
}

static void add_flag(Block *obstacle, Block *exit)
{
    Module *module = obstacle->function->module;
    Block *merge = obstacle->merge;
    close_loop(obstacle);
    Block *rest = cfg_split_before(block_body(merge));
    Inst *flag = build_phi(merge, type_bool(module), const_bool(module, false));
    Builder b = builder_at_end(merge);
    uint32_t last_break = build_branch_if(&b, flag, exit, rest);
    cfg_set_merge(merge, rest, NULL);

    InstList carriers = {0};
    Map taken = {.arena = module->scratch};
    EACH_PHI(phi, exit) {
        Inst *carrier = carrier_for(merge, phi, &taken);
        inst_set_arg(phi, last_break, carrier);
        VEC_PUSH(module->scratch, carriers, carrier);
    }
    /* Backwards, since an edge that goes is replaced in the list by the last one. */
    Inst **values = NEW_ARRAY(module->scratch, Inst *, carriers.count + 1);
    for (uint32_t i = exit->preds.count; i-- > 0;) {
        if (!construct_contains(obstacle, block_pred(exit, i)))
            continue;
        uint32_t count = 0;
        EACH_PHI(phi, exit)
            values[count++] = inst_arg(phi, i);
        uint32_t place = redirect_break(exit, i, merge);
        inst_set_arg(flag, place, const_bool(module, true));
        while (count--)
            inst_set_arg(carriers.items[count], place, values[count]);
    }
    if (obstacle->last->opcode != SpvOpSwitch)
        wrap_if(obstacle);
    else
        peel_into_wrapper(obstacle);
}

bool flag_breaks(Optimizer *o, Function *function)
{
    cfg_require(function);
    Map wrappers = {.arena = o->module->scratch};
    EACH_LISTED_BLOCK(block, function->dom_order) {
        if (is_wrapper(block) && !can_funnel_exits(block))
            find_obstacles(block, &wrappers);
    }
    /* Backwards, and passing over an obstacle that holds one just edited: the facts about all the
     * blocks before the last edit still hold. */
    const Block *edited = NULL;
    for (uint32_t i = wrappers.count ? function->order.count : 0; i-- > 0;) {
        Block *block = function->order.items[i];
        const Block *wrapper = map_get(&wrappers, block);
        if (!wrapper || (edited && construct_contains(block, edited)))
            continue;
        if (peel_leaving_cases(block, wrapper->merge)) {
            edited = block;
        } else if (can_take_flag(o, block, wrapper->merge)) {
            add_flag(block, wrapper->merge);
            edited = block;
        }
    }
    return edited;
}
