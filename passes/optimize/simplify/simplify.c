/* One walk in dominator preorder that folds, merges access chains, hoists, numbers values, forwards
 * memory and prunes branches. Every operand but a loop phi's is final when its user is visited, so
 * one walk does what separate passes would need many rounds for.
 *
 * Pruning only removes edges, which leaves the old dominator tree true, if less exact. Blocks that
 * lose all their edges are skipped, and deleted at the end. */
#include "analysis/pointers.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/memory_access.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/settled.h"
#include "passes/optimize/simplify/forward.h"
#include "passes/optimize/simplify/shared_work.h"
#include "passes/optimize/simplify/value_table.h"
#include "rewrite/pointers.h"

enum {
    MAX_SUBGROUP_OPS = 32,
    WATCHED_OPERANDS = 5,
    /* Rules must shrink or canonicalize. This is the net under that promise. */
    REWRITES_PER_INSTRUCTION = 64,
};

/* In the blocks that `arm` dominates, a condition has this truth. */
typedef struct Decision {
    const Block *arm;
    bool truth;
} Decision;

typedef struct Simplifier {
    Optimizer *o;
    Module *module;
    Walk live; /* the labels of the blocks that can still be reached */
    NOTES(Decision) decisions;
    ValueTable values;
    Map equals; /* for find_equal_phi */
    Forwarder forwarder;
    size_t rewrites_left;
    InstList doomed;
    InstList subgroup_ops;    /* of this block, since its last instruction with an effect */
    const Block *latest_stop; /* see hoist_invariant */
    bool pruned;
} Simplifier;

/* Deletes `def` if nothing uses it, and lists it so that its operands are looked at in turn. */
static void doom_if_unused(Simplifier *s, Inst *def)
{
    if (def && !def->uses && def->block && !inst_is_dead(def) && !inst_opens_block(def) &&
        s->o->plan.may.sweep_values && !must_stay(s->o, def)) {
        inst_delete(s->module, def);
        VEC_PUSH(s->module->scratch, s->doomed, def);
    }
}

/* Deletes the operands of `gone` that have lost their last use, and theirs in turn. The rules that
 * ask whether a value has one use thereby get a true answer. */
static void delete_unused(Simplifier *s, const Inst *gone)
{
    for (;; gone = VEC_POP(s->doomed)) {
        EACH_OPERAND(operand, gone)
            doom_if_unused(s, operand->def);
        if (!s->doomed.count)
            return;
    }
}

static void replace(Simplifier *s, Inst *inst, Inst *replacement)
{
    if (s->o->plan.settled)
        unsettle_users(inst);
    replace_value(s->module, inst, replacement);
    if (inst->opcode != SpvOpPhi) /* whose operands may be instructions still to be visited */
        delete_unused(s, inst);
}

/* A rule that rewrites in place may leave former operands unused, so the first few are remembered.
 */
static Inst *fold(Simplifier *s, Inst *inst)
{
    Inst *former[WATCHED_OPERANDS];
    uint32_t count = 0;
    for (; count < WATCHED_OPERANDS && count < inst->operand_count; count++)
        former[count] = inst_arg(inst, count);
    Inst *result = fold_inst(&s->o->folder, inst);
    if (result == inst) {
        while (count)
            doom_if_unused(s, former[--count]);
        delete_unused(s, inst);
    }
    return result;
}

/* A back edge comes from a block that the walk has yet to see, and so is taken to be live. */
static bool edge_is_live(const Simplifier *s, const Block *from, const Block *to)
{
    return walk_has(s->live, &from->label) || (from->reachable && from->order >= to->order);
}

static bool block_is_live(const Simplifier *s, const Block *block)
{
    for (uint32_t i = 0; i < block->preds.count; i++) {
        if (walk_has(s->live, &block_pred(block, i)->label))
            return true;
    }
    return block->order == 0;
}

/* The one value that a phi can have, or NULL. */
static Inst *only_value(const Simplifier *s, const Inst *phi)
{
    const Block *block = phi->block;
    Inst *value = NULL;
    Inst *undefined = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Inst *incoming = inst_arg(phi, i);
        if (incoming == phi || incoming == value || !edge_is_live(s, block_pred(block, i), block))
            continue;
        if (incoming->opcode == SpvOpUndef)
            undefined =
                !undefined || undefined->is_poison ? incoming : undefined; /* the stricter */
        else if (value)
            return NULL;
        else
            value = incoming;
    }
    if (!value || !undefined)
        return value ? value : undefined;
    /* On the undefined path, the value may not exist. */
    if (value->block && (value->block == block || !block_dominates(value->block, block)))
        return NULL;
    /* Legalization must be rid of a handle's phi, and no use of an undefined handle is defined. */
    return may_replace_undef(undefined, value) || !type_can_merge(s->module, phi->type) ? value
                                                                                        : NULL;
}

/* The truth of a condition that a dominating branch has tested, as a constant; else itself. */
static Inst *decided(Simplifier *s, Inst *condition, const Block *block)
{
    const Decision *decision =
        condition->type->opcode == SpvOpTypeBool ? NOTE(Decision, s->decisions, condition) : NULL;
    if (!decision || !block_dominates(decision->arm, block))
        return condition;
    return const_bool(s->module, decision->truth);
}

static Inst *rewrite_phi(const Simplifier *s, const Inst *phi)
{
    return s->o->plan.may.fold || s->o->plan.may.prune ? only_value(s, phi) : NULL;
}

/* As fold_inst. */
static Inst *rewrite(Simplifier *s, Inst *inst)
{
    if (!decorations_allow(inst, EDIT_REPLACE))
        return NULL;
    if (inst_is_access_chain(inst)) {
        if (!s->o->plan.may.merge_chains)
            return NULL;
        if (inst->operand_count == 1 && inst->type == inst_arg(inst, 0)->type)
            return inst_arg(inst, 0);
        /* A shared base would have its indices repeated in each chain. */
        bool grows = s->o->plan.goal == GOAL_SIZE && !inst_has_one_use(inst_arg(inst, 0));
        return !grows && merge_with_base(s->module, inst) ? inst : NULL;
    }
    if (inst->opcode == SpvOpPhi)
        return rewrite_phi(s, inst);
    if (!s->o->plan.may.fold)
        return NULL;
    if (inst->opcode == SpvOpSelect)
        inst_set_arg(inst, 0, decided(s, inst_arg(inst, 0), inst->block));
    return fold(s, inst);
}

static bool is_recent_subgroup_op(const Simplifier *s, const Inst *inst)
{
    EACH(Inst, op, s->subgroup_ops) {
        if (op == inst)
            return true;
    }
    return false;
}

/* Whether a quad that is whole in `later` was whole in `earlier`, which dominates it. Invocations
 * leave a loop on different trips, and those with different selectors may run one case of a switch
 * apart; both kinds meet again only at the merge block. */
static bool quad_was_whole(const Block *earlier, const Block *later)
{
    const Block *header = block_is_loop(earlier) ? earlier : earlier->construct;
    for (; header; header = header->construct) {
        if (!header->merge) /* pruning has just made it a plain block */
            continue;
        if (construct_contains(header, later))
            break;
        if (block_is_loop(header) || block_is_switch(header))
            return false;
    }
    return true;
}

static bool can_stand_in(const Simplifier *s, const Inst *earlier, const Inst *inst,
                         uint32_t traits)
{
    const Block *from = earlier->block;
    /* A branch or a demote in between would change who takes part. */
    if ((traits & TRAIT_CONVERGENT) && !(traits & TRAIT_DERIVATIVE))
        return is_recent_subgroup_op(s, earlier);
    if (from == inst->block)
        return true;
    return s->o->plan.may.number && block_dominates(from, inst->block) &&
           (!(traits & TRAIT_DERIVATIVE) || quad_was_whole(from, inst->block));
}

/* What can take the place of `inst`, or NULL. `equal` is the table's entry for it. */
static Inst *find_stand_in(Simplifier *s, Inst *equal, const Inst *inst, uint32_t traits)
{
    bool has_equal = equal && equal != inst;
    if (has_equal && can_stand_in(s, equal, inst, traits))
        return equal;
    if (!s->o->plan.may.share)
        return NULL;
    if (inst->opcode == SpvOpPhi)
        return find_equal_phi(s->o, &s->equals, inst);
    if (!has_equal || !hoist_from_both_arms(s->o, equal, inst, s->latest_stop))
        return NULL;
    ranges_define(&s->o->folder.ranges, equal);
    return equal;
}

/* For an instruction whose result depends on its operands alone. */
static void number_value(Simplifier *s, Inst *inst, uint32_t traits)
{
    if (s->o->plan.may.hoist && innermost_loop(inst->block))
        hoist_invariant(s->o, inst, s->latest_stop);
    if (!s->o->plan.may.number && !s->o->plan.may.number_in_block)
        return;
    ValueEntry *entry = value_entry(&s->values, inst);
    Inst *earlier = find_stand_in(s, entry->inst, inst, traits);
    if (earlier) {
        if (inst_is_decorated(earlier))
            merge_decorations(s->module, earlier, inst);
        replace(s, inst, earlier);
        return;
    }
    entry->inst = inst;
    if ((traits & TRAIT_CONVERGENT) && s->subgroup_ops.count < MAX_SUBGROUP_OPS)
        VEC_PUSH(s->module->scratch, s->subgroup_ops, inst);
}

/* A lane of an input is read through the whole vector, so that the lanes share one load and the
 * folder can see them as one value. */
static bool widen_input_load(Simplifier *s, Inst *load, Inst *root)
{
    const Inst *chain = inst_arg(load, 0);
    const Inst *vector = type_pointee(root->type);
    uint32_t lane = 0;
    if (root->opcode != SpvOpVariable || variable_storage(root) != SpvStorageClassInput ||
        vector->opcode != SpvOpTypeVector || !inst_is_access_chain(chain) ||
        chain->operand_count != 2 || !const_as_index(inst_arg(chain, 1), &lane) ||
        lane >= type_lanes(vector) || type_is_storage_only(s->module, vector) ||
        !s->o->plan.may.forward)
        return false;
    Builder b = builder_before(load);
    Inst *whole = build_load(&b, root);
    Inst *part = build_extract(&b, whole, lane);
    inherit_decorations(s->module, whole, load);
    replace(s, load, inherit_decorations(s->module, part, load));
    return true;
}

/* Returns whether it made instructions, which stand before the load's place. */
static bool visit_load(Simplifier *s, Inst *load)
{
    Inst *pointer = inst_arg(load, 0);
    Inst *root = pointer_root(pointer);
    if (memory_is_constant(root, type_storage(root->type))) {
        if (widen_input_load(s, load, root))
            return true;
        number_value(s, load, TRAIT_GUARDED);
        return false;
    }
    Inst *previous = load->prev;
    Inst *value = s->o->plan.may.forward ? forward_load(&s->forwarder, load) : NULL;
    bool made = load->prev != previous;
    if (value)
        replace(s, load, value);
    return made;
}

static void visit_store(Simplifier *s, Inst *store)
{
    /* What the memory holds may be poison, which the input's OpUndef is not. */
    bool stores_nothing = inst_is_poison(inst_arg(store, 1));
    if (s->o->plan.may.forward && (stores_nothing || forward_store(&s->forwarder, store))) {
        inst_delete(s->module, store);
        delete_unused(s, store);
    }
}

/* Returns whether the walk must go back to the instruction's place. */
static bool visit(Simplifier *s, Inst *inst)
{
    SpvOp opcode = inst->opcode;
    if ((opcode == SpvOpLoad || opcode == SpvOpStore) && access_is_plain(&s->o->survey, inst)) {
        if (opcode == SpvOpLoad)
            return visit_load(s, inst);
        visit_store(s, inst);
        return false;
    }
    if (opcode == SpvOpCopyMemory && s->o->plan.may.forward &&
        (type_storage(pointer_root(inst_arg(inst, 0))->type) == SpvStorageClassFunction ||
         type_storage(pointer_root(inst_arg(inst, 1))->type) == SpvStorageClassFunction) &&
        copy_is_of_one_value(inst)) {
        split_copy_memory(inst);
        return true;
    }
    if (inst_is_variable(inst))
        return false;

    Inst *result = s->rewrites_left ? rewrite(s, inst) : NULL;
    if (result) {
        s->rewrites_left--;
        if (result != inst)
            replace(s, inst, result);
        else if (s->o->plan.settled)
            unsettle_users(inst);
        return true;
    }
    uint32_t traits = inst_traits(inst);
    if (traits & (TRAIT_READS | TRAIT_WRITES)) {
        forward_other(&s->forwarder, inst, traits);
        s->subgroup_ops.count = 0;
        if (!(traits & TRAIT_LISTED))
            s->latest_stop = inst->block;
    } else if (inst->type) {
        number_value(s, inst, traits);
    }
    return false;
}

static void visit_branch(Simplifier *s, Block *block)
{
    Inst *branch = block->last;
    if (!block->succs.count || !branch->operand_count)
        return;
    Inst *condition = inst_arg(branch, 0);
    if (s->o->plan.may.fold && condition->opcode == SpvOpLogicalNot) {
        condition = inst_arg(condition, 0);
        inst_set_arg(branch, 0, condition);
        cfg_swap_successors(block);
    }
    if (!s->o->plan.may.prune)
        return;
    condition = decided(s, condition, block);
    if (inst_is_constant(condition)) {
        inst_set_arg(branch, 0, condition);
        unsettle_successors(block);
        s->pruned |= prune_branch(block, taken_successor(block, condition));
    }
}

static void note_decision(Simplifier *s, const Block *block)
{
    if (block->preds.count != 1)
        return;
    const Inst *branch = block_pred(block, 0)->last;
    if (branch->opcode != SpvOpBranchConditional || inst_is_constant(inst_arg(branch, 0)))
        return;
    Decision *decision = NEW(s->module->scratch, Decision);
    *decision = (Decision){block, block->preds.items[0].twin == 0};
    NOTE_SET(s->decisions, inst_arg(branch, 0), decision);
}

/* A phi also depends on which of its edges are live, and the walk must hear of all effects. */
static bool needs_no_folding(const Simplifier *s, const Inst *inst)
{
    return inst->opcode != SpvOpPhi && is_settled(s->o->settled, inst) &&
           !(inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES));
}

/* A changed instruction may now equal a settled one. Its range is worth the time only where
 * unrolling has made new sums of it and a constant, whose tests and clamps may fold. */
static void pass_settled(Simplifier *s, Inst *inst)
{
    if (s->o->plan.effort != EFFORT_FULL || !inst->type || inst_is_variable(inst))
        return;
    number_value(s, inst, inst_traits(inst));
    if (s->o->has_unrolled && s->o->plan.may.fold && !inst_is_dead(inst))
        ranges_define(&s->o->folder.ranges, inst);
}

/* After a rewrite, the walk goes back to just behind the previous instruction, and so sees whatever
 * the rule made. A dead instruction keeps its links, which is how the walk finds its way from one.
 */
static void visit_block(Simplifier *s, Block *block)
{
    walk_mark(s->live, &block->label);
    s->subgroup_ops.count = 0;
    note_decision(s, block);
    if (block->is_as_prepared)
        return;
    if (s->o->plan.may.fold && s->o->plan.effort == EFFORT_FULL)
        ranges_enter_block(&s->o->folder.ranges, block);
    if (s->o->plan.may.forward)
        forward_enter_block(&s->forwarder, block);
    Inst *unvisited = block->first;
    for (Inst *inst = block->first; inst != block->last;) {
        if (inst == unvisited) {
            prefetch_insts(inst, 1);
            unvisited = inst->next;
            s->rewrites_left = REWRITES_PER_INSTRUCTION + (size_t)inst->operand_count * 8;
        }
        Inst *previous = inst->prev;
        Inst *next = inst->next;
        if (s->o->settled && needs_no_folding(s, inst)) {
            pass_settled(s, inst);
        } else if (visit(s, inst)) {
            while (previous && inst_is_dead(previous))
                previous = previous->prev;
            next = previous ? previous->next : block->first;
        } else if (s->o->plan.may.fold && !inst_is_dead(inst)) {
            ranges_define(&s->o->folder.ranges, inst);
            if (s->o->settling)
                settle(s->o->settling, inst);
        }
        inst = next;
        while (inst_is_dead(inst)) /* a new instruction that the next rewrite did without */
            inst = inst->next;
    }
    visit_branch(s, block);
}

/* A loop's phis were visited before the values on their back edges. */
static bool revisit_loop_phis(Simplifier *s, const Function *function)
{
    bool changed = false;
    for (uint32_t i = function->dom_order.count; i-- > 0;) {
        prefetch_listed_blocks(&function->dom_order, i, -1);
        Block *block = function->dom_order.items[i];
        if (!block_is_loop(block) || !walk_has(s->live, &block->label))
            continue;
        EACH_PHI(phi, block) {
            Inst *value = decorations_allow(phi, EDIT_REPLACE) ? rewrite_phi(s, phi) : NULL;
            if (value)
                replace(s, phi, value);
            changed |= value != NULL;
        }
    }
    return changed;
}

bool simplify(Optimizer *o, Function *function)
{
    Module *module = o->module;
    Simplifier s = {o,
                    module,
                    .live = walk_begin(module),
                    .values.arena = module->scratch,
                    .equals.arena = module->scratch,
                    .forwarder.o = o};
    s.decisions.walk = walk_begin(module);
    s.forwarder.facts.walk = walk_begin(module);
    ranges_begin_walk(&o->folder.ranges);
    cfg_require(function);
    EACH_LISTED_BLOCK(block, function->dom_order) {
        if (block_is_live(&s, block))
            visit_block(&s, block);
        else
            unsettle_successors(block);
    }
    bool again = revisit_loop_phis(&s, function);
    if (s.pruned)
        cfg_remove_unreachable(function);
    return again || (s.pruned && function->block_count > 1);
}
