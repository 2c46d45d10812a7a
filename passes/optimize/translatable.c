/* The last step, which rewrites two forms that phis bring and that SPIRV-Cross turns into GLSL that
 * does not compile. Any earlier, folding would undo it. Neither edit costs a driver anything. */
#include "ir/builder.h"
#include "ir/cfg.h"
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

bool keep_translatable(Optimizer *o, Function *function)
{
    bool mixes_precisions = o->module->has_relaxed_precision;
    if (mixes_precisions)
        cfg_require(function);
    EACH_BLOCK(block, function) {
        if (mixes_precisions)
            copy_across_precisions(o->module, block);
        if (block_is_switch(block) && has_case_with_phi(block))
            make_selector_signed(o->module, block);
    }
    return false;
}
