/* Keeps shaders that mix precisions translatable to ESSL and Vulkan's GLSL.
 *
 * In those languages an operation has the precision of its operands. So where an instruction and
 * its operand differ in RelaxedPrecision, SPIRV-Cross copies the operand into a variable of the
 * instruction's precision. For a phi, it declares that variable in the phi's own block, and a user
 * beyond the braces around that block cannot see it. Such a user gets a copy beside it:
 *
 *     loop { highp s = phi(...); ... }    =>    loop { highp s = phi(...); ... }
 *     mediump r = s * k;                        highp t = s;  mediump r = t * k;
 *
 * A driver removes the copy. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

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

bool copy_across_precisions(Optimizer *o, Function *function)
{
    cfg_require(function);
    EACH_BLOCK(block, function) {
        const Block *scope = block_is_loop(block) ? block : block->construct;
        if (!block->reachable || !scope)
            continue;
        EACH_PHI(phi, block) {
            if (has_precision(phi->type) && edit_is_allowed(phi, EDIT_FORWARD))
                copy_for_far_users(o->module, phi, scope);
        }
    }
    return false;
}
