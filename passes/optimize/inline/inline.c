/* Inlining. The last call of a function takes its body; the others take copies, of no more
 * than their constant arguments leave (preview.c).
 *
 * Calls are taken from a stack, so a block's last call goes first: each split then moves only the
 * instructions up to the next call. The calls that a body brings along go on the same stack.
 *
 * SPIR-V's rules: a return becomes a branch, which must not leave a construct (unify_returns);
 * OpKill and its like cannot enter a continue construct; an initializer runs at every call. */
#include "analysis/call_graph.h"
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/inline/arguments.h"
#include "passes/optimize/inline/debug_scopes.h"
#include "passes/optimize/inline/preview.h"
#include "passes/optimize/optimizer.h"

/* In instructions, for -Os: what a function and a call cost besides the body. */
enum {
    FRAME_COST = 4,
    CALL_COST = 2,              /* with the folding across it that it prevents */
    CONSTANT_ARGUMENT_GAIN = 2, /* from algebra, which a preview does not foresee */
    POINTER_ARGUMENT_COST = 3,  /* a variable, a store and a load */
};

typedef struct Site {
    Inst *call;
    uint32_t nesting;
    bool in_continue, in_loop;
} Site;

typedef struct Shape {
    size_t size; /* 0 until size_of is asked */
    uint32_t nesting;
    bool aborts; /* has a path that does not return */
    bool can_unify, is_unified;
    bool is_weighed, copies_are_smaller; /* for -Os */
    PreviewCache previews;
} Shape;

typedef struct Inliner {
    Optimizer *o;
    Function *caller;
    VEC(Site) sites;
    Map shapes;
    Map usages; /* see pointer_usage */
} Inliner;

static bool is_or_points_to_handle(const Inst *type)
{
    const Inst *pointee = type_pointee(type);
    return (pointee ? pointee : type)->contents & CONTAINS_HANDLE;
}

static bool is_selected(const Mechanisms *may, const Function *function)
{
    if (may->inline_calls || !may->inline_opaque)
        return may->inline_calls;
    EACH(Inst, param, function->params) {
        if (is_or_points_to_handle(param->type))
            return true;
    }
    return is_or_points_to_handle(function->def.type);
}

bool can_inline(const Optimizer *o, const Function *function)
{
    if (!is_selected(&o->plan.may, function))
        return false;
    if (!function->first || !edit_is_allowed(&function->def, EDIT_INLINE))
        return false;
    return !(inst_literal(&function->def, 0) & SpvFunctionControlDontInlineMask) ||
           must_inline(o, function);
}

static Shape *shape_of(Inliner *in, Function *callee)
{
    Shape *shape = map_get(&in->shapes, callee);
    if (shape)
        return shape;
    shape = NEW(in->o->module->scratch, Shape);
    map_put(&in->shapes, callee, shape);
    cfg_remove_unreachable(callee);
    cfg_require(callee);
    shape->previews = preview_cache_new(in->o->module->scratch);
    shape->can_unify = !keeps_early_return(in->o, callee) && can_unify_returns(in->o, callee);
    EACH_LISTED_BLOCK(block, callee->dom_order) {
        SpvOp end = block->last->opcode;
        shape->aborts |= !block->succs.count && end != SpvOpReturn && end != SpvOpReturnValue;
        if (block->nesting > shape->nesting)
            shape->nesting = block->nesting;
    }
    return shape;
}

/* What a whole copy of the callee takes. */
static size_t size_of(Shape *shape, const Function *callee)
{
    if (!shape->size)
        shape->size = function_size(callee);
    return shape->size;
}

/* The same with its labels, less the frame. */
static size_t body_size(Shape *shape, const Function *callee)
{
    return size_of(shape, callee) + callee->block_count - 2;
}

/* How much larger than the call a copy is in the end; 0 if it is not. */
static size_t growth_at(Inliner *in, Shape *shape, const Inst *call)
{
    size_t call_cost = CALL_COST, guessed_gain = 0;
    for (uint32_t i = 1; i < call->operand_count; i++) {
        const Inst *argument = inst_arg(call, i);
        call_cost += type_is_pointer(argument->type) ? POINTER_ARGUMENT_COST : 0;
        guessed_gain += inst_is_constant(argument) ? CONSTANT_ARGUMENT_GAIN : 0;
    }
    size_t body = body_size(shape, call_target(call));
    if (body <= call_cost + guessed_gain)
        return 0;
    body -= guessed_gain;
    Preview preview;
    if (preview_call(in->o, &shape->previews, call, &preview) && preview.lasting < body)
        body = preview.lasting;
    return body > call_cost ? body - call_cost : 0;
}

/* Whether copies for all of its calls take less than the function and those calls. */
static bool copies_are_smaller(Inliner *in, Shape *shape, const Function *callee)
{
    if (shape->is_weighed)
        return shape->copies_are_smaller;
    shape->is_weighed = true;
    size_t saved = body_size(shape, callee) + FRAME_COST + callee->params.count;
    size_t growth = 0;
    EACH_USE(use, &callee->def) {
        if (use->user->opcode != SpvOpFunctionCall)
            return false;
        growth += growth_at(in, shape, use->user);
        if (growth > saved)
            return false;
    }
    return shape->copies_are_smaller = true;
}

static bool can_pass_arguments(const Function *callee, const Inst *call)
{
    for (uint32_t i = 0; i < callee->params.count; i++) {
        if (!can_bind_parameter(callee->params.items[i], inst_arg(call, i + 1)))
            return false;
    }
    return edit_is_allowed(call, EDIT_INLINE);
}

static bool fits_site(const Shape *shape, const Site *site)
{
    return shape->can_unify && !(site->in_continue && shape->aborts) &&
           site->nesting + shape->nesting < MAX_NESTING;
}

static void push_calls(Inliner *in, Inst *first, const Inst *end, const Block *facts,
                       const Site *outer)
{
    for (Inst *inst = first; inst != end; inst = inst->next) {
        prefetch_insts(inst, 1);
        if (inst->opcode != SpvOpFunctionCall)
            continue;
        bool in_continue = block_in_any_continue(facts) || facts->continue_target == facts;
        VEC_PUSH(
            in->o->module->scratch, in->sites,
            ((Site){inst, outer->nesting + facts->nesting + 1, outer->in_continue || in_continue,
                    outer->in_loop || innermost_loop(facts)}));
    }
}

/* A variable starts afresh at each call. Once it is the caller's, one that is not set on every path
 * would seem to keep its value from the last trip of a loop, and hold a register all the way round.
 * A store of poison says otherwise. Promotion understands it, and forwarding removes it. */
static bool needs_fresh_start(const Optimizer *o, const Site *site, const Inst *variable)
{
    const Inst *type = type_pointee(variable->type);
    return site->in_loop && o->plan.may.promote_with_phis && o->plan.may.forward &&
           type_can_merge(o->module, type) && !(type->contents & (CONTAINS_ARRAY | CONTAINS_OTHER));
}

/* A variable joins the caller's, and its initializer becomes a store before `start`. */
static void adopt_variable(Inliner *in, const Site *site, Inst *variable, Inst *start)
{
    Block *entry = in->caller->first;
    if (variable != entry->first)
        inst_insert(entry, entry->first, variable);
    if (variable->opcode != SpvOpVariable)
        return;
    Builder b = builder_before(start);
    if (variable_initializer(variable)) {
        build_store(&b, variable, variable_initializer(variable));
        inst_truncate(variable, 1);
    } else if (needs_fresh_start(in->o, site, variable)) {
        build_store(&b, variable, const_poison(b.module, type_pointee(variable->type)));
    }
}

static void pass_arguments(Module *module, Function *callee, const Inst *call, const Cloner *cloner)
{
    for (uint32_t i = 0; i < callee->params.count; i++) {
        Inst *param = callee->params.items[i];
        Inst *argument = inst_arg(call, i + 1);
        bind_parameter(module, param, argument);
        if (cloner)
            clone_map(cloner, param, argument);
        else
            inst_replace(module, param, argument);
    }
}

static void finish_call(Module *module, Inst *call, Inst *result)
{
    if (call->type->opcode == SpvOpTypeVoid) /* only non-semantic users, which take any id */
        inst_replace_uses(call, call->type);
    if (!result && call->uses)
        result = const_poison(module, call->type);
    if (result)
        replace_value(module, call, result);
    else
        inst_delete(module, call);
}

/* A body of one block needs no change to the control flow. Records stay in their order. */
static void inline_straight(Inliner *in, const Site *site, Function *callee, const Cloner *cloner,
                            InlinedScopes *scopes)
{
    Inst *call = site->call;
    Inst *before_body = call->prev;
    Inst *records = call->debug_records;
    call->debug_records = NULL;
    Inst *result = NULL;
    InstList variables = {0};
    EACH_INST(original, callee->first) {
        Inst *own =
            cloner ? clone_records(cloner, original->debug_records) : original->debug_records;
        if (!cloner)
            original->debug_records = NULL;
        rescope_records(scopes, own);
        records = records_join(records, own);
        if (!original->next) {
            result = original->operand_count ? inst_arg(original, 0) : NULL;
            break;
        }
        if (cloner && clone_is_mapped(cloner, original))
            continue;
        Inst *inst = cloner ? clone_mapped(cloner, original) : original;
        inst_insert(call->block, call, inst);
        rescope(scopes, inst);
        if (inst_is_variable(inst)) {
            VEC_PUSH(in->o->module->scratch, variables, inst);
        } else {
            inst->debug_records = records;
            records = NULL;
        }
    }
    call->debug_records = records;
    Inst *start = before_body ? before_body->next : call->block->first;
    for (uint32_t i = 0; i < variables.count; i++)
        start = start->next;
    push_calls(in, start, call, callee->first, site);
    EACH(Inst, variable, variables)
        adopt_variable(in, site, variable, start);
    finish_call(in->o->module, call, result && cloner ? clone_lookup(cloner, result) : result);
}

static void inline_blocks(Inliner *in, const Site *site, Function *callee, const Preview *copy,
                          InlinedScopes *scopes)
{
    const Cloner *cloner = copy ? &copy->cloner : NULL;
    const BlockList *blocks = copy ? &copy->blocks : &callee->order;
    Inst *call = site->call;
    Block *head = call->block;
    Block *tail = cfg_split_before(call);
    if (copy)
        clone_previewed(copy, in->caller, head);
    Inst *result = NULL;
    Block *entry = cloner ? clone_lookup_block(cloner, callee->first) : callee->first;
    EACH_LISTED_BLOCK(original, *blocks) {
        Block *block = cloner ? clone_lookup_block(cloner, original) : original;
        if (!cloner)
            block_move_after(block, tail->prev);
        rescope_block(scopes, block);
        push_calls(in, block->first, NULL, original, site);
        Inst *end = block->last;
        if (end->opcode == SpvOpReturn || end->opcode == SpvOpReturnValue) {
            result = end->operand_count ? inst_arg(end, 0) : NULL;
            inst_rewrite(in->o->module, end, SpvOpBranch, NULL, 0);
            cfg_add_edge(block, tail);
        }
    }
    Builder b = builder_at_end(head);
    b.location = call->location;
    build_branch(&b, entry);
    for (Inst *start = block_body(entry); inst_is_variable(entry->first);)
        adopt_variable(in, site, entry->first, start);
    finish_call(in->o->module, call, result);
}

/* Says what to copy: all of the callee, unless a preview finds less. In a continue construct that
 * must be all, since the part that runs might never return. */
static void plan_copy(Inliner *in, const Site *site, Shape *shape, Preview *copy)
{
    Function *callee = call_target(site->call);
    cfg_require(callee);
    if (site->in_continue || !preview_call(in->o, &shape->previews, site->call, copy))
        *copy = (Preview){cloner_new(in->o->module), .blocks = callee->order,
                          .copied = size_of(shape, callee)};
}

static bool copy_pays(Inliner *in, const Site *site, Shape *shape, Preview *copy)
{
    Optimizer *o = in->o;
    Function *callee = call_target(site->call);
    if (o->plan.goal == GOAL_SIZE && !copies_are_smaller(in, shape, callee) &&
        growth_at(in, shape, site->call))
        return false;
    plan_copy(in, site, shape, copy);
    return may_grow_for(o, WORK_INLINING, must_inline(o, callee), copy->copied);
}

/* Returns whether that changed the callee. */
static bool unify_once(Shape *shape, Function *callee)
{
    bool changed = !shape->is_unified && unify_returns(callee);
    shape->is_unified = true;
    if (changed)
        shape->previews = preview_cache_new(callee->module->scratch);
    cfg_require(callee);
    return changed;
}

static void inline_site(Inliner *in, const Site *site)
{
    Module *module = in->o->module;
    Function *callee = call_target(site->call);
    if (!can_inline(in->o, callee) || !can_pass_arguments(callee, site->call))
        return;
    Shape *shape = shape_of(in, callee);
    bool moves = inst_has_one_use(&callee->def) && !function_is_exported(callee) &&
                 !callee->modes.count && !function_is_entry_point(callee);
    Preview preview;
    Preview *copy = moves ? NULL : &preview;
    if (!fits_site(shape, site) || (copy && !copy_pays(in, site, shape, copy)))
        return;
    if (unify_once(shape, callee) && copy)
        plan_copy(in, site, shape, copy);

    if (in->o->plan.may.promote)
        pass_in_place(module, &in->usages, site->call);
    const Cloner *cloner = copy ? &copy->cloner : NULL;
    InlinedScopes scopes = inlined_scopes(module, site->call);
    pass_arguments(module, callee, site->call, cloner);
    SpvOp end = callee->first->last->opcode;
    if (end == SpvOpReturn || end == SpvOpReturnValue)
        inline_straight(in, site, callee, cloner, &scopes);
    else
        inline_blocks(in, site, callee, copy, &scopes);
    if (moves)
        function_delete(callee);
}

bool inline_calls(Optimizer *o, Function *function)
{
    if (o->module->first_function == o->module->last_function)
        return false;
    Inliner in = {.o = o,
                  .caller = function,
                  .shapes.arena = o->module->scratch,
                  .usages.arena = o->module->scratch};
    cfg_require(function);
    EACH_LISTED_BLOCK(block, function->dom_order)
        push_calls(&in, block->first, NULL, block, &(Site){0});
    bool has_calls = in.sites.count;
    while (in.sites.count) {
        Site site = VEC_POP(in.sites);
        inline_site(&in, &site);
    }
    cfg_remove_unreachable(function);
    return has_calls;
}
