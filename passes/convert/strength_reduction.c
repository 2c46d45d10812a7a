/* --strength-reduction: a scalar integer times a constant power of two becomes a shift. Both wrap
 * alike, whatever the signs. */
#include "base/bits.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "passes/convert/convert_passes.h"

static void reduce_product(Module *module, Inst *product)
{
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *factor = inst_arg(product, i);
        if (factor->opcode != SpvOpConstant || !is_power_of_two(const_bits(factor)))
            continue;
        Inst *places = const_u32(module, bit_length(const_bits(factor)) - 1);
        inst_rewrite(module, product, SpvOpShiftLeftLogical,
                     ARGS(ID(inst_arg(product, 1 - i)), ID(places)));
        /* 1 * INT_MIN does not overflow, but 1 << 31 does. */
        drop_promises(module, product);
        return;
    }
}

void reduce_strength(const PassRun *run)
{
    EACH_FUNCTION(function, run->module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block) {
                if (inst->opcode == SpvOpIMul && edit_is_allowed(inst, EDIT_REPLACE))
                    reduce_product(run->module, inst);
            }
        }
    }
}
