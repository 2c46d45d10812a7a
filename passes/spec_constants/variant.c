/* A variant is a copy of the prototype's graph, so nothing is read or verified again.
 *
 * The globals are copied first, and frozen and folded there. The code is then copied block by
 * block. What the constants decide is worked out on the way: an instruction whose operands have all
 * become known is replaced by its value, and of a block that no taken edge reaches, only the
 * terminator is copied. With `fast` frozen as false:
 *
 *     header: if (fast) goto a, else b          header: if (false) goto a, else b
 *     a:      x = f(...); goto done       =>    a:      goto done
 *     b:      y = g(...); goto done             b:      y = g(...); goto done
 *     done:   phi(a: x, b: y)                   done:   phi(a: poison, b: y)
 *
 * Every block and edge is still there, so the control flow is as well structured as it was. The
 * optimizer knows which edges may go, and simplifies only what has changed (optimize/settled.h). */
#include "passes/spec_constants/variant.h"

#include "analysis/evaluate/evaluate.h"
#include "ir/capability.h"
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
    FloatMode floats;
    OptimizePlan plan;
    InstList spec_constants;
    size_t size;           /* the instructions in functions */
    uint32_t *block_sizes; /* by the index of each label */
    bool is_structured;    /* so that its dominators mean something */
};

Prototype *prototype_of(Module *module, const Options *options, bool is_for_size)
{
    EACH_FUNCTION(function, module)
        cfg_require(function);
    Prototype *prototype = NEW(module->arena, Prototype);
    *prototype = (Prototype){
        .module = module,
        .options = *options,
        .floats = float_mode_of(module, options->strict_float),
        .plan = {.may = all_mechanisms,
                 .goal = is_for_size ? GOAL_SIZE : GOAL_SPEED,
                 .growth_limit = VARIANT_GROWTH,
                 .settled = note_settled(module)},
        .block_sizes = NEW_ARRAY(module->arena, uint32_t, module->inst_count + 1),
        .is_structured = module_is_shader(module),
    };
    EACH_GLOBAL(global, module) {
        if (inst_is_spec_constant(global))
            VEC_PUSH(module->arena, prototype->spec_constants, global);
    }
    EACH_MODULE_INST(inst, module) {
        prototype->block_sizes[inst->block->label.index]++;
        prototype->size++;
    }
    /* Whether these two happen was the pipeline's choice, and no constant changes it. */
    prototype->plan.may.inline_calls = prototype->plan.may.localize = false;
    return prototype;
}

/* What is known of a block of the original, once the copying has come by. */
typedef struct BlockFate {
    bool is_dead;
    const Block *only_target; /* if its branch is decided */
} BlockFate;

typedef struct CodeCopier {
    const Prototype *prototype;
    Replica *replica;
    BlockFate *fates; /* by each block's order */
    /* By index: the instructions with an operand that has become known, and their blocks' labels.
     */
    bool *is_affected;
    size_t copied;
} CodeCopier;

static void affect_users(CodeCopier *c, const Inst *original)
{
    EACH_USE(use, original) {
        c->is_affected[use->user->index] = true;
        if (use->user->block)
            c->is_affected[use->user->block->label.index] = true;
    }
}

/* A predecessor that is yet to be copied is taken to be live, unless the edge is a back edge. */
static bool may_be_reached(const CodeCopier *c, const Block *block)
{
    if (!block->idom)
        return block->reachable;
    if (c->fates[block->idom->order].is_dead)
        return false;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        const Block *pred = block_pred(block, i);
        if (!pred->reachable || block_dominates(block, pred))
            continue;
        BlockFate fate = c->fates[pred->order];
        if (!fate.is_dead && (!fate.only_target || fate.only_target == block))
            return true;
    }
    return false;
}

/* The value of `copy` if its operands are all known. Branches depend on scalars, so all else is
 * left to the optimizer. */
static Inst *new_value(const CodeCopier *c, const Inst *copy)
{
    Inst *values[MAX_ARGUMENTS];
    if (copy->operand_count > MAX_ARGUMENTS)
        return NULL;
    for (uint32_t i = 0; i < copy->operand_count; i++) {
        values[i] = inst_arg(copy, i);
        if (!values[i] || !inst_is_constant(values[i]) || !type_is_scalar(values[i]->type))
            return NULL;
    }
    if (!copy->type || !type_is_scalar(copy->type) || copy->opcode == SpvOpPhi ||
        !decorations_allow(copy, EDIT_REPLACE))
        return NULL;
    return evaluate_inst(c->replica->module, &c->prototype->floats, copy, values);
}

static void copy_and_evaluate(CodeCopier *c, const Block *block)
{
    Replica *replica = c->replica;
    EACH_INST(inst, block) {
        Inst *copy = replicate_inst(replica, inst);
        Inst *value = c->is_affected[inst->index] ? new_value(c, copy) : NULL;
        if (value) {
            inst_replace(replica->module, copy, value);
            replica->copies[inst->index] = value;
            affect_users(c, inst);
            c->copied--;
        }
    }
}

static void copy_live_block(CodeCopier *c, const Block *block)
{
    Replica *replica = c->replica;
    c->copied += c->prototype->block_sizes[block->label.index];
    if (c->is_affected[block->label.index])
        copy_and_evaluate(c, block);
    else
        replicate_code(replica, block);
    const Inst *branch = replica_of(replica, block->last);
    const Inst *condition = block->succs.count > 1 ? inst_arg(branch, 0) : NULL;
    if (condition && inst_is_constant(condition) && block->reachable)
        c->fates[block->order].only_target =
            block_succ(block, taken_successor(branch->block, condition));
}

static void copy_code(CodeCopier *c, const Function *function)
{
    Replica *replica = c->replica;
    c->fates = NEW_ARRAY(replica->module->scratch, BlockFate, function->block_count);
    replicate_blocks(replica, function);
    EACH_BLOCK(block, function) {
        if (!c->prototype->is_structured || may_be_reached(c, block)) {
            copy_live_block(c, block);
            continue;
        }
        replicate_inst(replica, block->last);
        if (block->reachable)
            c->fates[block->order].is_dead = true;
    }
    /* Last, since a loop's header is affected by what comes after it. */
    EACH_BLOCK(block, function)
        replica_of(replica, &block->label)->block->is_as_prepared =
            !c->is_affected[block->label.index];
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
                        ? freeze_named(&run)
                        : freeze_at_bytes(&run, specialization.values, specialization.value_count);
    bool sizes_arrays = fold_derived_globals(module, &prototype->floats, frozen);
    replica_follow_globals(replica);

    CodeCopier copier = {.prototype = prototype,
                         .replica = replica,
                         .is_affected =
                             NEW_ARRAY(module->scratch, bool, prototype->module->inst_count + 1)};
    EACH(Inst, constant, prototype->spec_constants) {
        if (inst_is_constant(replica_of(replica, constant)))
            affect_users(&copier, constant);
    }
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
    optimize_module(module, &prototype->options, plan);
    return module;
}
