/* The last step, which copies values that SPIRV-Cross would turn into code that does not compile,
 * or that is wrong. Any earlier, folding would undo it. No copy costs a driver anything. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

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

/* --- Values that HLSL declares where it computes them ---
 *
 * SPIRV-Cross declares a value ahead, and assigns to it, if a user lies outside the braces around
 * it. But `{a, b}` can only initialize, and the result of an atomic or an image query is declared
 * again, which hides the first and leaves it unset. So far users get a copy:
 *
 *     S s;  do { s = {a, b}; ... }  use(s)    =>    S t;  do { S s = {a, b};  t = s; ... }  use(t)
 */

bool hlsl_declares_result(const Inst *inst)
{
    if (inst->opcode == SpvOpCompositeConstruct)
        return type_is_aggregate(inst->type);
    return opcode_is_atomic(inst->opcode) ||
           (inst->opcode >= SpvOpImageQuerySizeLod && inst->opcode <= SpvOpImageQuerySamples);
}

static bool is_far_use(const Operand *use, const Block *home, const Block *scope)
{
    const Block *block = use_block(use);
    return block != home && (home == scope || !construct_contains(scope, block) ||
                             (block->continue_of && construct_contains(block->continue_of, home)));
}

static void share_copy_among_far_users(Module *module, Inst *value, const Block *scope)
{
    Inst *copy = NULL;
    for (Operand *use = value->uses, *next; use; use = next) {
        next = use->next_use;
        if (!is_far_use(use, value->block, scope))
            continue;
        if (!copy) {
            Builder b = builder_after(value);
            copy = build1(&b, SpvOpCopyObject, value->type, value);
            inherit_decorations(module, copy, value);
        }
        inst_set_arg(use->user, use_index(use), copy);
    }
}

static void copy_declared_values(Module *module, Block *block)
{
    const Block *scope = block_is_loop(block) ? block : block->construct;
    if (!scope || !block->reachable || block->dom_size == 1)
        return;
    EACH_INST(inst, block) {
        if (hlsl_declares_result(inst) && edit_is_allowed(inst, EDIT_FORWARD))
            share_copy_among_far_users(module, inst, scope);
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

bool keep_translatable(Optimizer *o, Function *function)
{
    Module *module = o->module;
    cfg_require(function);
    EACH_BLOCK(block, function) {
        if (module->has_relaxed_precision)
            copy_across_precisions(module, block);
        copy_declared_values(module, block);
        if (block->continue_of && block->reachable)
            repeat_shared_chains(module, block);
        if (block_is_switch(block) && has_case_with_phi(block))
            make_selector_signed(module, block);
        if (block->last->opcode == SpvOpSwitch)
            copy_derived_selector(block);
    }
    return false;
}
