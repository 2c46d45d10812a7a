/* Sparse conditional constant propagation, after Wegman and Zadeck.
 *
 * The simplifier must assume that a back edge brings a new value. This assumes that it does not
 * until shown otherwise, and so finds the flag that a loop never really changes. A value's note is
 * nothing (not reached yet), a constant, or the value itself (it varies); it only moves that way.
 */
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_OPERANDS = 8
};

typedef struct Propagator {
    Optimizer *o;
    InstNotes values;
    NOTES(bool) live_edges; /* on the label of a block that is reached: one for each predecessor */
    InstList changed;
    BlockList reached;
    size_t constant_count;
} Propagator;

static Inst *state(const Propagator *p, Inst *value)
{
    return value->block ? NOTE(Inst, p->values, value) : value;
}

static void lower(Propagator *p, Inst *inst, Inst *to)
{
    Inst *from = state(p, inst);
    if (!to || to == from || from == inst)
        return;
    bool is_constant = !from && inst_is_constant(to);
    NOTE_SET(p->values, inst, is_constant ? to : inst);
    p->constant_count += is_constant;
    p->constant_count -= from != NULL;
    VEC_PUSH(p->o->module->scratch, p->changed, inst);
}

static bool *live_edges(const Propagator *p, const Block *block)
{
    return NOTE(bool, p->live_edges, &block->label);
}

static void reach(Propagator *p, Block *block)
{
    Arena *scratch = p->o->module->scratch;
    NOTE_SET(p->live_edges, &block->label, NEW_ARRAY(scratch, bool, block->preds.count));
    VEC_PUSH(scratch, p->reached, block);
}

static void take_edge(Propagator *p, Edge edge)
{
    if (!live_edges(p, edge.block))
        reach(p, edge.block);
    if (live_edges(p, edge.block)[edge.twin])
        return;
    live_edges(p, edge.block)[edge.twin] = true;
    EACH_PHI(phi, edge.block)
        lower(p, phi, state(p, inst_arg(phi, edge.twin)));
}

static void visit_branch(Propagator *p, const Block *block)
{
    const Inst *branch = block->last;
    const Inst *condition = branch->operand_count ? state(p, inst_arg(branch, 0)) : branch;
    if (!condition)
        return;
    if (inst_is_constant(condition)) {
        take_edge(p, block->succs.items[taken_successor(block, condition)]);
        return;
    }
    for (uint32_t i = 0; i < block->succs.count; i++)
        take_edge(p, block->succs.items[i]);
}

static Inst *evaluate(Propagator *p, Inst *inst)
{
    if (!edit_is_allowed(inst, EDIT_REPLACE))
        return inst;
    if (inst->opcode == SpvOpSelect && inst_arg(inst, 0)->type->opcode == SpvOpTypeBool) {
        Inst *condition = state(p, inst_arg(inst, 0));
        if (condition && inst_is_constant(condition))
            return state(p, inst_arg(inst, const_bits(condition) ? 1 : 2));
        Inst *if_true = state(p, inst_arg(inst, 1));
        if (condition && if_true == state(p, inst_arg(inst, 2)))
            return if_true;
    }
    if (inst->operand_count > MAX_OPERANDS || inst_is_variable(inst) ||
        (inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES | TRAIT_CONVERGENT)))
        return inst;
    Inst *values[MAX_OPERANDS] = {0};
    bool waits = false;
    for (uint32_t i = inst_is_ext(inst) ? 1 : 0; i < inst->operand_count; i++) {
        if (!inst_arg(inst, i))
            continue;
        values[i] = state(p, inst_arg(inst, i));
        if (values[i] && !inst_is_constant(values[i]))
            return inst;
        waits |= !values[i];
    }
    if (waits)
        return NULL;
    Inst *constant = fold_evaluate(&p->o->folder, inst, values);
    return constant ? constant : inst;
}

static void visit(Propagator *p, Inst *inst)
{
    if (!inst->next && inst->block->succs.count)
        visit_branch(p, inst->block);
    else if (inst->type && inst->opcode != SpvOpPhi && state(p, inst) != inst)
        lower(p, inst, evaluate(p, inst));
}

static void visit_users(Propagator *p, Inst *value)
{
    EACH_USE(use, value) {
        const bool *edges = live_edges(p, use->user->block);
        if (edges && use->user->opcode != SpvOpPhi)
            visit(p, use->user);
        else if (edges && edges[use_index(use)])
            lower(p, use->user, state(p, value));
    }
}

/* Only a loop phi that starts as a constant, and comes back through a choice, can gain. */
static bool may_gain(const Function *function)
{
    EACH_BLOCK(block, function) {
        if (!block_is_loop(block))
            continue;
        EACH_PHI(phi, block) {
            bool constant = false;
            bool chosen = false;
            EACH_OPERAND(operand, phi) {
                constant |= inst_is_constant(operand->def);
                chosen |= operand->def->opcode == SpvOpPhi || operand->def->opcode == SpvOpSelect;
            }
            if (constant && chosen)
                return true;
        }
    }
    return false;
}

bool propagate_constants(Optimizer *o, Function *function)
{
    if (o->plan.may.fold && !may_gain(function))
        return false;
    Propagator p = {o, .values = {walk_begin(o->module)}};
    p.live_edges.walk = walk_begin(o->module);
    reach(&p, function->first);
    while (p.reached.count || p.changed.count) {
        if (p.changed.count) {
            visit_users(&p, VEC_POP(p.changed));
            continue;
        }
        Block *block = VEC_POP(p.reached);
        EACH_INST(inst, block)
            visit(&p, inst);
    }
    if (!p.constant_count)
        return false;
    bool changed = false;
    EACH_FUNCTION_INST(inst, function) {
        Inst *value = state(&p, inst);
        if (value && inst_is_constant(value) && edit_is_allowed(inst, EDIT_REPLACE)) {
            inst_replace(o->module, inst, value);
            changed = true;
        }
    }
    return changed;
}
