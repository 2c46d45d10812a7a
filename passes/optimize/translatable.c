/* The last step, which rewrites forms that the others bring and that SPIRV-Cross turns into GLSL
 * that does not compile. Any earlier, they would undo it. No edit costs a driver anything. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"
#include "rewrite/close_loop.h"
#include "rewrite/zeros.h"

/* --- Phis that are used at another precision ---
 *
 * In GLSL an operation has the precision of its operands. So where an instruction and its operand
 * differ in RelaxedPrecision, SPIRV-Cross copies the operand into a variable of the instruction's
 * precision. For a phi, it declares that variable in the phi's own block, and a user beyond the
 * braces around that block cannot see it. Such a user gets a copy beside it:
 *
 *     loop { highp s = phi(...); ... }    =>    loop { highp s = phi(...); ... }
 *     mediump r = s * k;                        highp t = s;  mediump r = t * k;
 */

static bool has_precision(Inst *type)
{
    return type && (type_float_of(type) || type_scalar(type)->opcode == SpvOpTypeInt);
}

/* These have their operand's precision in the translation, whatever they state. */
static bool only_hands_on(const Inst *inst)
{
    return inst->opcode == SpvOpPhi || inst->opcode == SpvOpCopyObject ||
           inst->opcode == SpvOpCompositeExtract || inst->opcode == SpvOpVectorShuffle;
}

/* `scope` is the header of the innermost construct that holds the phi. A continue construct may
 * become the last clause of a `for`, which is outside the loop's braces. */
static bool needs_copy(const Inst *user, const Inst *phi, const Block *scope)
{
    if (!((user->flags ^ phi->flags) & INST_RELAXED_PRECISION) || only_hands_on(user) ||
        !has_precision(user->type) || user->block == phi->block)
        return false;
    return !construct_contains(scope, user->block) || block_in_any_continue(user->block);
}

static void copy_for_far_users(Module *module, Inst *phi, const Block *scope)
{
    for (Operand *use = phi->uses, *next; use; use = next) {
        next = use->next_use;
        if (!needs_copy(use->user, phi, scope))
            continue;
        Builder b = builder_before(use->user);
        Inst *copy = build1(&b, SpvOpCopyObject, phi->type, phi);
        inst_set_arg(use->user, use_index(use), inherit_decorations(module, copy, phi));
    }
}

static void copy_across_precisions(Module *module, Block *block)
{
    const Block *scope = block_is_loop(block) ? block : block->construct;
    if (!block->reachable || !scope)
        return;
    EACH_PHI(phi, block) {
        if (has_precision(phi->type) && edit_is_allowed(phi, EDIT_FORWARD))
            copy_for_far_users(module, phi, scope);
    }
}

/* --- Aggregates that are declared ahead ---
 *
 * In HLSL, `{a, b}` can only initialize. But SPIRV-Cross declares a value ahead, and assigns to it,
 * if a user lies outside the braces around it or if it stands in the last clause of a `for`. So far
 * users get a copy, and in that clause the parts are inserted one by one:
 *
 *     S s;  do { s = {a, b}; ... }  use(s)    =>    S t;  do { S s = {a, b};  t = s; ... }  use(t)
 */

static bool is_far_use(const Operand *use, const Block *home, const Block *scope)
{
    const Block *block = use_block(use);
    return block != home && (home == scope || !construct_contains(scope, block) ||
                             (block->continue_of && construct_contains(block->continue_of, home)));
}

static void copy_aggregate_for_far_users(Module *module, Inst *aggregate, const Block *scope)
{
    Inst *copy = NULL;
    for (Operand *use = aggregate->uses, *next; use; use = next) {
        next = use->next_use;
        if (!is_far_use(use, aggregate->block, scope))
            continue;
        if (!copy) {
            Builder b = builder_after(aggregate);
            copy = build1(&b, SpvOpCopyObject, aggregate->type, aggregate);
            inherit_decorations(module, copy, aggregate);
        }
        inst_set_arg(use->user, use_index(use), copy);
    }
}

/* A continue target that is the loop's whole body, or that branches, is written as a body. */
static bool may_become_loop_clause(const Block *block)
{
    const Block *loop = block->continue_of;
    return loop && !block->merge &&
           !(block->preds.count == 1 && block_pred(block, 0) == loop && loop->succs.count == 2);
}

static void insert_parts(Module *module, Inst *aggregate)
{
    Builder b = builder_before(aggregate);
    Inst *whole = const_poison(module, aggregate->type);
    for (uint32_t i = 0; i < aggregate->operand_count; i++) {
        whole = build(&b, SpvOpCompositeInsert, aggregate->type,
                      ARGS(ID(inst_arg(aggregate, i)), ID(whole), LIT(i)));
        inherit_decorations(module, whole, aggregate);
    }
    replace_value(module, aggregate, whole);
}

static void keep_initializers(Module *module, Block *block)
{
    const Block *scope = block_is_loop(block) ? block : block->construct;
    if (!scope || !block->reachable || (block->dom_size == 1 && !block->continue_of))
        return;
    EACH_INST(inst, block) {
        if (inst->opcode != SpvOpCompositeConstruct || !type_is_aggregate(inst->type) ||
            (inst->type->contents & ~PLAIN_CONTENTS) || !edit_is_allowed(inst, EDIT_REMAKE))
            continue;
        if (may_become_loop_clause(block))
            insert_parts(module, inst);
        else
            copy_aggregate_for_far_users(module, inst, scope);
    }
}

/* --- Cases that start with a phi ---
 *
 * A case has a phi if another falls into it. SPIRV-Cross sets that phi in front of the switch,
 * under `if (selector == 1)`. ESSL does not compare an unsigned selector with that signed number,
 * so the selector is cast. */

static bool has_case_with_phi(const Block *header)
{
    for (uint32_t i = 0; i < header->succs.count; i++) {
        const Block *target = block_succ(header, i);
        if (target != header->merge && target->first->opcode == SpvOpPhi)
            return true;
    }
    return false;
}

static void make_selector_signed(Module *module, Block *header)
{
    Inst *selector = inst_arg(header->last, 0);
    if (selector->type != type_u32(module))
        return;
    Builder b = builder_before(header->last);
    inst_set_arg(header->last, 0, build1(&b, SpvOpBitcast, type_int(module, 32, true), selector));
}

/* --- Selectors that are derived constants ---
 *
 * SPIRV-Cross cannot find the type of an OpSpecConstantOp in that place, but can that of a copy. */

static void copy_derived_selector(Block *header)
{
    Inst *selector = inst_arg(header->last, 0);
    if (selector->opcode != SpvOpSpecConstantOp)
        return;
    Builder b = builder_before(header->last);
    inst_set_arg(header->last, 0, build1(&b, SpvOpCopyObject, selector->type, selector));
}

/* --- Pointers that a continue target shares with code after a selection ---
 *
 * An access chain in a selection may have users after it, if the other ways return or break.
 * SPIRV-Cross aborts if a continue target is among its users too, so that gets its own chain. */

static bool may_outlive_selection(const Inst *chain)
{
    const Block *header = chain->block->construct;
    return header && !block_is_loop(header) && header->merge->reachable &&
           block_dominates(chain->block, header->merge);
}

static void repeat_shared_chains(Module *module, Block *continue_target)
{
    EACH_INST(inst, continue_target) {
        Inst *chain = inst->operand_count ? inst_arg(inst, 0) : NULL;
        if (inst->opcode == SpvOpPhi || !chain || !inst_is_access_chain(chain) ||
            chain->block == continue_target || !may_outlive_selection(chain))
            continue;
        Inst *copy = clone_inst(module, chain);
        inst_insert(continue_target, inst, copy);
        inst_set_arg(inst, 0, copy);
    }
}

/* --- Switches that only one case leaves ---
 *
 * SPIRV-Cross declares a value in the block that dominates its uses. If all the breaks of a switch
 * are in one case, as when the others return or fall into it, that block may lie inside the case's
 * braces while a use lies after them. It sees this only if there is a single break, or a single
 * target. So such a switch goes into a wrapper:
 *
 *     switch (s) { case 0: return;  default: if (c) break;  ... }    =>    do { ... } while (false)
 */

static bool is_left_by_one_case(const Block *header)
{
    const Block *merge = header->merge;
    return merge->reachable && merge->idom != header && merge->preds.count > 1 &&
           phis_can_go(merge) && header->nesting < MAX_NESTING / 2;
}

static bool is_any_block(const Block *block, const void *unused)
{
    (void)block, (void)unused;
    return true;
}

static void wrap_switch(Module *module, Block *header)
{
    separate_merge_from_loop(header);
    Block *merge = header->merge;
    Block *inner = cfg_split_before(header->last);
    cfg_set_merge(inner, cfg_gather_preds(merge, is_any_block, NULL), NULL);
    cfg_set_merge(header, merge, NULL);
    EACH_PHI(phi, merge) /* it would be the inner phi's only user, and inside the wrapper */
        replace_value(module, phi, inst_arg(phi, 0));
    Builder b = builder_at_end(header);
    build1(&b, SpvOpSwitch, NULL, const_u32(module, 0));
    cfg_add_edge(header, inner);
}

static bool wrap_switches(Module *module, Function *function)
{
    BlockList headers = {0};
    cfg_require(function);
    EACH_BLOCK(block, function) {
        if (block_is_switch(block) && is_left_by_one_case(block))
            VEC_PUSH(module->scratch, headers, block);
    }
    for (uint32_t i = headers.count; i-- > 0;)
        wrap_switch(module, headers.items[i]);
    return headers.count;
}

/* --- Wrappers that hold a continue ---
 *
 * SPIRV-Cross writes a switch without cases as `do { } while (false)`, which would catch a continue
 * that is meant for the loop around it. That compiles, and is wrong. A case keeps it a switch. */

static void add_dead_case(Module *module, Block *header)
{
    Inst *zero = const_scalar(module, type_int(module, 32, true), 0); /* as ESSL 100 has it */
    inst_rewrite(module, header->last, SpvOpSwitch, ARGS(ID(zero)));
    Builder b = builder_at_end(header);
    build_case(&b, header, 1);
    build(&b, SpvOpUnreachable, NULL, NULL, 0);
}

static void let_continues_through(Module *module, Function *function)
{
    BlockList wrappers = {0};
    cfg_require(function);
    Walk seen = walk_begin(module);
    EACH_LISTED_BLOCK(block, function->dom_order) {
        for (uint32_t i = 0; block->continue_of && i < block->preds.count; i++) {
            Block *pred = block_pred(block, i);
            for (Block *header = pred->reachable ? pred->construct : NULL;
                 header && header->loop == block->continue_of && walk_visit(seen, &header->label);
                 header = header->construct) {
                if (header->last->opcode == SpvOpSwitch && !block_is_switch(header))
                    VEC_PUSH(module->scratch, wrappers, header);
            }
        }
    }
    EACH(Block, header, wrappers)
        add_dead_case(module, header);
}

static bool has_any_switch(const Function *function)
{
    EACH_BLOCK(block, function) {
        if (block->last->opcode == SpvOpSwitch)
            return true;
    }
    return false;
}

/* Each edit may call for the other. But a new wrapper has one way out, and so is not wrapped. */
static void reshape_switches(Module *module, Function *function)
{
    let_continues_through(module, function);
    if (wrap_switches(module, function))
        let_continues_through(module, function);
}

/* --- Functions that return no value ---
 *
 * GLSL wants a return statement in a function that has a result. One that always discards has
 * lost it as dead code, and SPIRV-Cross writes none for an OpUndef.
 *
 *     float f() { discard; }    =>    float f() { if (false) return 0.0;  discard; }
 */

static bool lacks_return_value(const Function *function)
{
    const Inst *type = function->def.type;
    if (!type_has_zero(type) || !type_has_null_constant(function->module, type))
        return false;
    EACH_BLOCK(block, function) {
        if (block->last->opcode == SpvOpReturnValue &&
            inst_arg(block->last, 0)->opcode != SpvOpUndef)
            return false;
    }
    return true;
}

static void add_dead_return(Module *module, Function *function)
{
    Builder b = builder_before(function->first->last);
    build_if_begin(&b, const_bool(module, false));
    build_zero_return(&b);
}

bool keep_translatable(Optimizer *o, Function *function)
{
    Module *module = o->module;
    if (lacks_return_value(function))
        add_dead_return(module, function);
    if (has_any_switch(function))
        reshape_switches(module, function);
    cfg_require(function);
    EACH_BLOCK(block, function) {
        if (module->has_relaxed_precision)
            copy_across_precisions(module, block);
        keep_initializers(module, block);
        if (block->continue_of && block->reachable)
            repeat_shared_chains(module, block);
        if (block_is_switch(block) && has_case_with_phi(block))
            make_selector_signed(module, block);
        if (block->last->opcode == SpvOpSwitch)
            copy_derived_selector(block);
    }
    return false;
}
