#include "analysis/survey.h"

#include "analysis/variables.h"
#include "ir/capability.h"
#include "ir/traits.h"
#include "ir/type.h"

#define MAX_STAGES 64 /* more than exist */

static void add_stage(Survey *survey, SpvExecutionModel model)
{
    if (survey->stages.count < MAX_STAGES && !word_list_has(&survey->stages, model))
        VEC_PUSH(survey->module->arena, survey->stages, model);
}

static void survey_stages(Survey *survey)
{
    /* Exported code may run anywhere, and between them these two have every input that changes. */
    if (module_has_capability(survey->module, SpvCapabilityLinkage)) {
        add_stage(survey, SpvExecutionModelFragment);
        add_stage(survey, SpvExecutionModelIntersectionKHR);
    }
    EACH(EntryPoint, entry, survey->module->entry_points)
        add_stage(survey, entry->model);
}

static void survey_globals(Survey *survey)
{
    EACH_GLOBAL(inst, survey->module) {
        if (inst->opcode == SpvOpTypeImage) {
            survey->has_images = true;
        } else if (inst->opcode == SpvOpTypeStruct) {
            survey->has_qualifiers |=
                (inst->contents & (CONTAINS_VOLATILE | CONTAINS_COHERENT)) != 0;
        } else if (inst_is_variable(inst)) {
            survey->has_qualifiers |= memory_qualifiers(inst->annotations) != 0;
            survey->has_private |= variable_storage(inst) == SpvStorageClassPrivate;
            survey->has_pointer_initializers |=
                inst->operand_count > 1 &&
                inst_is_variable(inst_arg(inst, inst->operand_count - 1));
        }
    }
    EACH_FUNCTION(function, survey->module) {
        EACH(Inst, param, function->params)
            survey->has_qualifiers |= memory_qualifiers(param->annotations) != 0;
    }
    survey->has_overlapping_workgroup_blocks = workgroup_blocks_overlap(survey->module);
}

Survey survey_module(Module *module)
{
    Survey survey = {.module = module};
    survey_stages(&survey);
    survey_globals(&survey);
    return survey;
}

static bool shares_values_between_invocations(const Module *module)
{
    if (module_has_capability(module, SpvCapabilityLinkage)) /* the code that is not here may */
        return true;
    EACH_MODULE_INST(inst, module) {
        if (inst->type && inst->opcode != SpvOpFunctionCall &&
            (inst_traits(inst) & TRAIT_CONVERGENT))
            return true;
    }
    return false;
}

bool helpers_are_heard(Survey *survey)
{
    if (!survey->has_asked_for_helpers) {
        survey->has_asked_for_helpers = true;
        survey->are_helpers_heard = word_list_has(&survey->stages, SpvExecutionModelFragment) &&
                                    shares_values_between_invocations(survey->module);
    }
    return survey->are_helpers_heard;
}
