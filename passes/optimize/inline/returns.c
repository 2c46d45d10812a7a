/* Gives a function one return, outside all constructs, so that inlining can make it a plain branch.
 *
 * The body goes into a loop that runs once, and each return becomes a break. A break leaves only
 * the innermost loop, so a return inside a real loop takes two: one with a flag set, and one after
 * that loop.
 *
 *     while (a) {                   loop {
 *         if (b) return 1;              while (a) { if (b) { r = 1; done = true; break; } }
 *     }                     =>          if (done) break;
 *     return 2;                         r = 2; break;
 *                                   }
 *                                   return r;
 *
 * `r` and `done` are phis. unwrap.c later removes the outer loop where it can. */
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"
#include "rewrite/close_loop.h"

typedef struct Unifier {
    Function *function;
    Module *module;
    NOTES(InstList) returns; /* on a loop's label: those whose innermost loop it is */
    InstList outermost;      /* those in no loop */
} Unifier;

static bool is_return(const Inst *inst)
{
    return inst->opcode == SpvOpReturn || inst->opcode == SpvOpReturnValue;
}

static bool has_early_return(const Function *function)
{
    uint32_t count = 0;
    EACH_LISTED_BLOCK(block, function->dom_order) {
        if (is_return(block->last) && (block->construct || ++count > 1))
            return true;
    }
    return false;
}

bool keeps_early_return(const Optimizer *o, Function *function)
{
    if (o->plan.may.inline_early_returns || o->plan.may.merge_returns)
        return false;
    cfg_require(function);
    return has_early_return(function);
}

bool can_unify_returns(Optimizer *o, Function *function)
{
    cfg_require(function);
    if (!has_early_return(function))
        return true;
    size_t returns = 0;
    EACH_LISTED_BLOCK(block, function->dom_order)
        returns += is_return(block->last) && block->loop;
    Walk checked = walk_begin(o->module);
    EACH_LISTED_BLOCK(block, function->dom_order) {
        Block *loop = is_return(block->last) ? block->loop : NULL;
        for (; loop && walk_visit(checked, &loop->label); loop = loop->loop) {
            if (!can_close_loop(o, loop, loop->merge->preds.count + returns))
                return false;
        }
    }
    return !forbids_phi(o, function->def.type);
}

/* Every loop around `loop` gets a list too, since the return will have to leave each in turn. */
static InstList *returns_in(Unifier *u, Block *loop)
{
    if (!loop)
        return &u->outermost;
    for (Block *outer = loop; outer && !NOTE(InstList, u->returns, &outer->label);
         outer = outer->loop)
        NOTE_SET(u->returns, &outer->label, NEW(u->module->scratch, InstList));
    return NOTE(InstList, u->returns, &loop->label);
}

/* Turns returns into branches to `target`, and gives the phi of their values, if they have any. */
static Inst *branch_instead(Unifier *u, const InstList *returns, Block *target, Inst *flag)
{
    Inst *type = u->function->def.type;
    Inst *value = NULL;
    if (type->opcode != SpvOpTypeVoid) {
        value = build_phi(target, type, const_poison(u->module, type));
        inherit_decorations(u->module, value, &u->function->def);
    }
    EACH(Inst, ret, *returns) {
        uint32_t place = cfg_add_edge(ret->block, target);
        if (value)
            inst_set_arg(value, place, inst_arg(ret, 0));
        if (flag)
            inst_set_arg(flag, place, const_bool(u->module, true));
        inst_rewrite(u->module, ret, SpvOpBranch, NULL, 0);
    }
    return value;
}

/* Turns a loop's returns into breaks, and puts one return behind it, in the loop around it. If the
 * loop has no other way out, that needs no flag. */
static void return_after_loop(Unifier *u, Block *loop)
{
    const InstList *returns = returns_in(u, loop);
    Block *merge = loop->merge;
    Block *exit = merge;
    Inst *flag = NULL;
    if (merge->reachable) {
        Block *rest = cfg_split_before(block_body(merge));
        exit = block_create(u->function, merge);
        flag = build_phi(merge, type_bool(u->module), const_bool(u->module, false));
        Builder b = builder_at_end(merge);
        build_branch_if(&b, flag, exit, rest);
        cfg_set_merge(merge, rest, NULL);
    } else {
        cfg_remove_terminator(merge);
    }
    Builder at_exit = builder_at_end(exit);
    Inst *ret = build_return(&at_exit, branch_instead(u, returns, merge, flag));
    InstList *outer = returns_in(u, loop->loop);
    VEC_PUSH(u->module->scratch, *outer, ret);
}

/* Puts all but the variables into the loop that runs once. `stub` is its continue target. */
static void wrap_body(Unifier *u)
{
    Function *function = u->function;
    Block *entry = function->first;
    Block *body = cfg_split_before(block_body(entry));
    Block *header = block_create(function, entry);
    Block *stub = block_create(function, NULL);
    Block *exit = block_create(function, NULL);
    Block *const edges[][2] = {{entry, header}, {header, body}, {stub, header}};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        Builder b = builder_at_end(edges[i][0]);
        build_branch(&b, edges[i][1]);
    }
    cfg_set_merge(header, exit, stub);
    Builder at_exit = builder_at_end(exit);
    build_return(&at_exit, branch_instead(u, &u->outermost, exit, NULL));
}

bool unify_returns(Function *function)
{
    cfg_require(function);
    if (!has_early_return(function))
        return false;
    EACH_LISTED_BLOCK(block, function->order) {
        if (block_is_loop(block))
            separate_merge_from_loop(block);
    }
    cfg_require(function);

    Unifier u = {function, function->module, {walk_begin(function->module)}, {0}};
    EACH_LISTED_BLOCK(block, function->dom_order) {
        if (is_return(block->last)) {
            InstList *returns = returns_in(&u, block->loop);
            VEC_PUSH(u.module->scratch, *returns, block->last);
        }
    }
    /* Outer loops are closed first, while the dominators still hold, and rewired last. */
    BlockList loops = {0};
    EACH_LISTED_BLOCK(block, function->order) {
        if (NOTE(InstList, u.returns, &block->label)) {
            close_loop(block);
            VEC_PUSH(u.module->scratch, loops, block);
        }
    }
    while (loops.count)
        return_after_loop(&u, VEC_POP(loops));
    wrap_body(&u);
    return true;
}

bool merge_returns(Optimizer *o, Function *function)
{
    return can_unify_returns(o, function) && unify_returns(function);
}
