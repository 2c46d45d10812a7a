/* Control flow that SPIRV-Cross turns into code that does not compile, or that is wrong, gets a
 * construct or a branch that does nothing. translatable.c does the same for values. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"
#include "rewrite/close_loop.h"
#include "rewrite/zeros.h"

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
           phis_can_go(merge);
}

/* As in a variant, whose prepared module has been here before. */
static bool is_wrapped(const Block *header)
{
    const Block *outer = header->construct;
    const Block *merge = header->merge;
    return outer && outer->last->opcode == SpvOpSwitch &&
           inst_is_constant(inst_arg(outer->last, 0)) && block_succ(outer, 0) == header &&
           block_body(merge)->opcode == SpvOpBranch && block_succ(merge, 0) == outer->merge &&
           outer->merge->first->opcode != SpvOpPhi;
}

static void wrap_switch(Module *module, Block *header)
{
    separate_merge_from_loop(header);
    Block *merge = header->merge;
    Block *inner = cfg_split_before(header->last);
    cfg_set_merge(inner, cfg_gather_preds(merge, NULL, NULL), NULL);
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
        if (block->nesting >= MAX_NESTING / 2) /* each level may get a wrapper */
            return false;
        if (block_is_switch(block) && is_left_by_one_case(block) && !is_wrapped(block))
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

static void add_case_to_default(Module *module, Block *header)
{
    Block *target = block_succ(header, 0);
    inst_add_operand(module, header->last, LIT(1));
    uint32_t place = cfg_add_edge(header, target);
    EACH_PHI(phi, target)
        inst_set_arg(phi, place, inst_arg(phi, header->succs.items[0].twin));
}

/* ESSL 100 gets ifs, and so needs a case with a block of its own. But in a continue construct every
 * path must reach the back edge. */
static void add_dead_case(Module *module, Block *header)
{
    Inst *zero = const_scalar(module, type_int(module, 32, true), 0); /* as ESSL 100 has it */
    inst_rewrite(module, header->last, SpvOpSwitch, ARGS(ID(zero)));
    if (block_in_any_continue(header)) {
        add_case_to_default(module, header);
        return;
    }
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

/* --- Continue targets that need statements ---
 *
 * A continue construct without branches becomes the last clause of a `for`, which can hold neither
 * a declaration nor the loop that copies an array. Inlining may have put them there. After an
 * empty switch, which SPIRV-Cross leaves out, they are written in the loop's body. */

/* One that is the loop's whole body is written as that. */
static bool may_become_loop_clause(const Block *block)
{
    const Block *loop = block->continue_of;
    return loop && block->reachable && !block->merge &&
           !(block->preds.count == 1 && block_pred(block, 0) == loop && loop->succs.count == 2);
}

static bool needs_statements(const Block *block)
{
    EACH_INST(inst, block) {
        const Inst *type = inst->opcode == SpvOpStore ? inst_arg(inst, 1)->type : inst->type;
        if (hlsl_declares_result(inst) ||
            (inst->opcode != SpvOpPhi && type && type_is_aggregate(type)))
            return true;
    }
    return false;
}

static void keep_out_of_loop_clauses(Module *module, Function *function)
{
    cfg_require(function);
    EACH_LISTED_BLOCK(block, function->dom_order) {
        if (may_become_loop_clause(block) && needs_statements(block) &&
            block->nesting < MAX_NESTING) {
            Builder b = builder_before(block_body(block));
            build_switch(&b, const_u32(module, 0));
        }
    }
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

bool keep_flow_translatable(Optimizer *o, Function *function)
{
    if (lacks_return_value(function))
        add_dead_return(o->module, function);
    if (has_any_switch(function))
        reshape_switches(o->module, function);
    keep_out_of_loop_clauses(o->module, function);
    return false;
}
