/* One sign of a newer language settles the question, so only the commonest signs are looked for. A
 * wrong "may be" costs a few folds. */
#include "analysis/legacy.h"

#include "ir/type.h"

static bool has_legacy_stage(const Module *module)
{
    EACH(EntryPoint, entry, module->entry_points) {
        if (entry->model == SpvExecutionModelVertex || entry->model == SpvExecutionModelFragment)
            return true;
    }
    return false;
}

/* Constants are no sign: array lengths and indices are often unsigned, and are written as plain
 * numbers. Nor is an unused value, which is not written at all. */
static bool needs_newer_language(const Inst *inst)
{
    if (inst->opcode == SpvOpStore)
        return type_is_array(inst_arg(inst, 1)->type);
    if (!inst->type || !inst->uses)
        return false;
    const Inst *scalar = type_scalar(inst->type);
    return (inst->opcode >= SpvOpShiftRightLogical && inst->opcode <= SpvOpBitCount) ||
           inst->opcode == SpvOpImageFetch || type_is_array(inst->type) ||
           (scalar->opcode == SpvOpTypeInt && !type_is_signed(scalar));
}

static bool fits_legacy_language(const Module *module)
{
    if (!has_legacy_stage(module))
        return false;
    EACH_MODULE_INST(inst, module) {
        if (needs_newer_language(inst))
            return false;
    }
    return true;
}

bool may_be_legacy_shader(LegacyFit *fit)
{
    if (!fit->is_known)
        *fit = (LegacyFit){fit->module, true, fits_legacy_language(fit->module)};
    return fit->fits;
}
