/* --relax-float-ops: lets the device do all 32-bit float work at lower precision. Only
 * instructions are decorated, so variables, and with them the interface, stay as they are. */
#include "ir/image.h"
#include "passes/convert/convert_passes.h"
#include "passes/convert/float_ops.h"

static bool can_relax(const Inst *inst)
{
    SpvOp opcode = inst->opcode;
    /* On a comparison, the decoration speaks of the operands. */
    if (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordGreaterThanEqual)
        return type_is_of_f32(inst_arg(inst, 0)->type);
    return type_is_of_f32(inst->type) &&
           (float_role(inst) != FLOAT_ROLE_NONE || opcode == SpvOpLoad || opcode == SpvOpFConvert ||
            opcode == SpvOpImageRead || opcode_takes_image_offset(opcode));
}

void relax_float_ops(const PassRun *run)
{
    EACH_FUNCTION(function, run->module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block) {
                if (can_relax(inst))
                    decorate(run->module, inst, SpvDecorationRelaxedPrecision);
            }
        }
    }
}
