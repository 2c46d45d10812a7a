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
 * numbers. */
static bool needs_newer_language(const Inst *value)
{
    const Inst *scalar = type_scalar(value->type);
    return (value->opcode >= SpvOpShiftRightLogical && value->opcode <= SpvOpBitCount) ||
           value->opcode == SpvOpImageFetch ||
           (scalar->opcode == SpvOpTypeInt && !type_is_signed(scalar));
}

/* A translator writes each part as a load of its own. */
static bool is_loaded_for_its_parts(const Inst *value)
{
    EACH_USE(use, value) {
        if (use->user->opcode != SpvOpCompositeExtract)
            return false;
    }
    return value->opcode == SpvOpLoad || value->opcode == SpvOpCompositeExtract;
}

static void find_fit(LegacyFit *fit)
{
    fit->is_known = true;
    if (!has_legacy_stage(fit->module))
        return;
    EACH_MODULE_INST(inst, fit->module) {
        if (inst->opcode == SpvOpStore)
            fit->has_array_values |= type_is_array(inst_arg(inst, 1)->type);
        if (!inst->type || !inst->uses) /* an unused value is not written at all */
            continue;
        if (needs_newer_language(inst))
            return;
        if (!type_is_array(inst->type))
            continue;
        if (is_loaded_for_its_parts(inst))
            fit->takes_arrays_apart = true;
        else
            fit->has_array_values = true;
    }
    fit->fits = true;
}

bool may_be_legacy_shader(LegacyFit *fit)
{
    if (!fit->is_known)
        find_fit(fit);
    return fit->fits;
}

bool may_be_essl_100_shader(LegacyFit *fit)
{
    return may_be_legacy_shader(fit) && !fit->has_array_values;
}
