/* A variant is a copy of the prototype's graph, so nothing is read or verified again.
 *
 * The globals are copied first, and frozen and folded there. The code is then copied block by
 * block. What the constants decide is worked out on the way: an instruction whose operands have all
 * become known is replaced by its value, a branch on such a value keeps one edge, and the blocks
 * that no edge then leads to are never looked at. With `fast` frozen as false:
 *
 *     header: if (fast) goto a, else b          header: goto b
 *     a:      x = f(...); goto done       =>
 *     b:      y = g(...); goto done             b:      y = g(...); goto done
 *     done:   phi(a: x, b: y)                   done:   phi(b: y)
 *
 * The optimizer says which edges may go without harm to the structure. It then simplifies only what
 * has changed (optimize/settled.h). */
#include "passes/spec_constants/variant.h"

#include "analysis/evaluate/evaluate.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/replica.h"
#include "ir/type.h"
#include "passes/optimize/optimize.h"
#include "passes/spec_constants/derived.h"
#include "passes/spec_constants/freeze.h"

enum {
    SMALL_VARIANT = 200, /* instructions */
    /* Unrolling can make a variant many times its module's size. Past this many instructions, a
     * loop stays, with its hint and its known count, for the driver to unroll. */
    VARIANT_GROWTH = 256,
    COPY_BYTES_PER_INSTRUCTION = 320, /* with its share of blocks, and of the output */
};

struct Prototype {
    const Module *module;
    Options options;
    WordList open_ids;
    FloatMode floats;
    OptimizePlan plan;
    size_t size; /* the instructions in functions */
    bool may_prune;
    /* By index: the instructions with an operand that a variant may know, and the labels of their
     * blocks. All else is copied without a look. */
    bool *is_affected;
};

static void affect_users(Prototype *prototype, const Inst *inst)
{
    EACH_USE(use, inst) {
        prototype->is_affected[use->user->index] = true;
        if (use->user->block)
            prototype->is_affected[use->user->block->label.index] = true;
    }
}

/* Branches depend on scalars, so all else is left to the optimizer. */
static bool is_scalar_work(const Inst *inst)
{
    if (!inst->type || !type_is_scalar(inst->type) || inst->opcode == SpvOpPhi ||
        inst->operand_count > MAX_ARGUMENTS || !decorations_allow(inst, EDIT_REPLACE))
        return false;
    EACH_OPERAND(operand, inst) {
        if (!operand->def || !operand->def->type || !type_is_scalar(operand->def->type))
            return false;
    }
    return true;
}

static bool has_knowable_operands(Walk knowable, const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        if (!inst_is_constant(operand->def) && !walk_has(knowable, operand->def))
            return false;
    }
    return true;
}

/* An instruction is knowable if freezing every specialization constant could make it a constant. */
static void find_affected(Prototype *prototype, Module *module)
{
    prototype->is_affected = NEW_ARRAY(module->arena, bool, module->inst_count + 1);
    Walk knowable = walk_begin(module);
    EACH_GLOBAL(global, module) {
        if (inst_is_spec_constant(global)) {
            walk_mark(knowable, global);
            affect_users(prototype, global);
        }
    }
    EACH_MODULE_INST(inst, module) {
        if (prototype->is_affected[inst->index] && is_scalar_work(inst) &&
            has_knowable_operands(knowable, inst)) {
            walk_mark(knowable, inst);
            affect_users(prototype, inst);
        }
    }
}

Prototype *prototype_of(Module *module, const Options *options, bool is_for_size, WordList open_ids)
{
    EACH_FUNCTION(function, module)
        cfg_require(function);
    Prototype *prototype = NEW(module->arena, Prototype);
    *prototype = (Prototype){
        .module = module,
        .options = *options,
        .open_ids = open_ids,
        .floats = float_mode_of(module, options->strict_float),
        .plan = {.may = all_mechanisms,
                 .goal = is_for_size ? GOAL_SIZE : GOAL_SPEED,
                 .growth_limit = VARIANT_GROWTH,
                 .settled = note_settled(module)},
        .may_prune = !obstacle_to_optimizing(module),
        .size = code_size(module),
    };
    find_affected(prototype, module);
    /* Whether these two happen was the pipeline's choice, and no constant changes it. */
    prototype->plan.may.inline_calls = prototype->plan.may.localize = false;
    return prototype;
}

typedef struct CodeCopier {
    const Prototype *prototype;
    Replica *replica;
    size_t copied;
    bool has_pruned;
} CodeCopier;

/* The value of `copy` if its operands are all known. */
static Inst *new_value(const CodeCopier *c, const Inst *copy)
{
    EACH_OPERAND(operand, copy) {
        if (!operand->def || !inst_is_constant(operand->def))
            return NULL;
    }
    if (!is_scalar_work(copy))
        return NULL;
    Inst *values[MAX_ARGUMENTS];
    for (uint32_t i = 0; i < copy->operand_count; i++)
        values[i] = inst_arg(copy, i);
    return evaluate_inst(c->replica->module, &c->prototype->floats, copy, values);
}

static void copy_and_evaluate(CodeCopier *c, const Block *block)
{
    Replica *replica = c->replica;
    EACH_INST(inst, block) {
        replicate_insts(replica, inst, inst->next);
        Inst *copy = replica_of(replica, inst);
        Inst *value = c->prototype->is_affected[inst->index] ? new_value(c, copy) : NULL;
        if (value) {
            inst_replace(replica->module, copy, value);
            replica->copies[inst->index] = value;
        }
        c->copied += !value;
    }
}

/* Copies only the edge that is taken, if that is known and the others may go. */
static bool copy_decided_branch(CodeCopier *c, const Block *block)
{
    Replica *replica = c->replica;
    Inst *branch = replica_of(replica, block->last);
    const Inst *condition = block->succs.count > 1 ? inst_arg(branch, 0) : NULL;
    if (!condition || !inst_is_constant(condition) || !c->prototype->may_prune)
        return false;
    uint32_t succ = taken_successor(block, condition);
    if (!can_prune_branch(block, succ))
        return false;
    bool is_switch = stays_a_switch(block, succ);
    if (is_switch)
        inst_rewrite(replica->module, branch, SpvOpSwitch, ARGS(ID(const_u32(replica->module, 0))));
    else
        inst_rewrite(replica->module, branch, SpvOpBranch, NULL, 0);
    replicate_edge(replica, block, succ);
    if (is_switch || block_is_loop(block))
        replicate_merge(replica, block);
    c->has_pruned = true;
    return true;
}

static void copy_block(CodeCopier *c, const Block *block)
{
    Replica *replica = c->replica;
    if (c->prototype->is_affected[block->label.index]) {
        copy_and_evaluate(c, block);
        if (copy_decided_branch(c, block))
            return;
    } else {
        c->copied += replicate_insts(replica, block->first, NULL);
        Block *copy = replica_of(replica, &block->label)->block;
        /* Its phis are the same only if it has lost no edge. A loop's back edge is yet to come. */
        copy->is_as_prepared = copy->preds.count + block_is_loop(block) == block->preds.count;
    }
    for (uint32_t succ = 0; succ < block->succs.count; succ++)
        replicate_edge(replica, block, succ);
    if (block->merge)
        replicate_merge(replica, block);
}

static void copy_code(CodeCopier *c, const Function *function)
{
    if (!function->first)
        return;
    replica_begin_function(c->replica, function);
    for (const Block *block; (block = replica_next_block(c->replica));)
        copy_block(c, block);
}

/* Most of the optimizer's steps take time for every instruction, changed or not. So that the cost
 * follows the change, they all run only on a small variant, and the sweep
 * only if enough has gone to make up for it. */
static Effort effort_for(size_t copied, size_t gone)
{
    if (copied <= SMALL_VARIANT)
        return EFFORT_FULL;
    return gone >= copied / 32 ? EFFORT_BRIEF : EFFORT_LEAST;
}

Module *make_variant(Context *context, const Prototype *prototype, Specialization specialization)
{
    arena_expect(&context->arena,
                 array_size(prototype->module->inst_count, COPY_BYTES_PER_INSTRUCTION));
    ArenaScope scratch = arena_open_scope(&context->scratch);
    Replica *replica = replica_begin(context, prototype->module);
    Module *module = replica->module;
    /* --preserve-spec-constants is about the constants that stay open. */
    PassRun run = {module, &(Options){0}, .argument = specialization.settings};
    Frozen frozen = specialization.settings
                        ? freeze_named(&run, prototype->open_ids)
                        : freeze_at_bytes(&run, specialization.values, specialization.value_count);
    bool sizes_arrays = fold_derived_globals(module, &prototype->floats, frozen);
    replica_follow_globals(replica);

    CodeCopier copier = {.prototype = prototype, .replica = replica};
    EACH_FUNCTION(function, prototype->module)
        copy_code(&copier, function);
    replica_link_pending(replica);
    arena_close_scope(scratch);
    if (sizes_arrays)
        check_array_lengths(module);
    if (prototype->options.after_step)
        prototype->options.after_step(module, NULL, "copying");
    OptimizePlan plan = prototype->plan;
    plan.effort = effort_for(copier.copied, prototype->size - copier.copied);
    plan.is_pruned = copier.has_pruned;
    optimize_module(module, &prototype->options, plan);
    return module;
}
