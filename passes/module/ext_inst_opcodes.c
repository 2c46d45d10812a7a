/* --fix-opextinst-opcodes: a non-semantic instruction is an OpExtInstWithForwardRefsKHR exactly if
 * it names an id that comes later, and the module declares the extension exactly if one is. */
#include "ir/debug_info.h"
#include "ir/traits.h"
#include "ir/visit.h"
#include "ir/walk.h"
#include "passes/module/module_passes.h"

#define EXTENSION "SPV_KHR_relaxed_extended_instruction"

typedef struct Fixer {
    Walk passed;
    bool any_forward;
} Fixer;

/* Whether the writer leaves a definition where it stands. It moves any other global in front of
 * its first user, so a reference to that is never a forward one. */
static bool keeps_its_place(const Inst *def)
{
    return def->opcode == SpvOpFunction ||
           (inst_is_ext(def) && (def->block || (def->flags & INST_DECLARED_BY_INPUT)));
}

static bool refers_ahead(const Fixer *fixer, const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        const Inst *def = inst_resolve(operand->def);
        /* The writer never lets a debug record name a value that has moved below it. */
        if (def && def->block && (inst->flags & INST_WEAK))
            continue;
        if (def && !walk_has(fixer->passed, def) && keeps_its_place(def))
            return true;
    }
    return false;
}

static void fix_opcode(Fixer *fixer, Inst *inst)
{
    ExtSet set = inst ? inst_ext_set(inst) : EXT_NONE;
    if (set != EXT_SHADER_DEBUG && set != EXT_NON_SEMANTIC)
        return;
    bool forward = refers_ahead(fixer, inst);
    inst->opcode = forward ? SpvOpExtInstWithForwardRefsKHR : SpvOpExtInst;
    fixer->any_forward |= forward;
}

static void fix_inst(Inst *inst, void *data)
{
    Fixer *fixer = data;
    if (inst->location) {
        fix_opcode(fixer, inst->location->debug_line);
        fix_opcode(fixer, inst->location->debug_scope);
    }
    fix_opcode(fixer, inst);
    walk_mark(fixer->passed, inst);
}

void fix_ext_inst_opcodes(const PassRun *run)
{
    Module *module = run->module;
    Fixer fixer = {.passed = walk_begin(module)};
    visit_insts(module, fix_inst, &fixer);
    if (!fixer.any_forward)
        remove_extension(module, EXTENSION);
    else if (grammar_opcode(SpvOpExtInstWithForwardRefsKHR))
        module_add_extension(module, EXTENSION);
    else
        context_fail(module->context, FAILURE_REFUSED, "this build's grammar lacks " EXTENSION);
}
