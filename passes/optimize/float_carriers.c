/* Keeps the default fast-math mode off the instructions that the optimizer makes to carry floats.
 *
 * Under SPV_KHR_float_controls2, the default applies to every instruction with a float operand or
 * result, a phi too, unless it states a mode of its own. So a NaN that the input passed from one
 * exact instruction to another must not meet a new phi on its way, whose default may be NotNaN. A
 * new instruction inherits the mode of the one that it stands for. But the phis of a promoted
 * variable and the parts of a split struct stand for none, so they get the mode that assumes
 * nothing. That costs a driver nothing, since they compute nothing. */
#include "analysis/evaluate/evaluate.h"
#include "ir/capability.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

bool states_float_modes(Module *module)
{
    if (!module_has_capability(module, (SpvCapability)SpvCapabilityFloatControls2))
        return false;
    EACH_MODULE_INST(inst, module) {
        if (has_decoration(inst, SpvDecorationFPFastMathMode))
            return true;
    }
    return false;
}

static bool only_carries(const Inst *inst)
{
    return opcode_moves_values(inst->opcode) || inst->opcode == SpvOpPhi ||
           inst->opcode == SpvOpLoad;
}

void keep_new_carriers_exact(Module *module, uint32_t last_input_index)
{
    EACH_MODULE_INST(inst, module) {
        if (inst->index > last_input_index && only_carries(inst) && type_float_of(inst->type) &&
            !has_decoration(inst, SpvDecorationFPFastMathMode))
            decorate_with(module, inst, SpvDecorationFPFastMathMode, SpvFPFastMathModeMaskNone);
    }
}
