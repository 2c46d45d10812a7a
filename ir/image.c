#include "ir/image.h"

#include "ir/clone.h"

void keep_sampled_images_local(Function *function)
{
    Module *module = function->module;
    Stamp stamp = stamp_new(module); /* an OpSampledImage's note is its latest copy */
    InstList copied = {0};
    EACH_BLOCK(block, function) {
        EACH_INST(user, block) {
            EACH_OPERAND(operand, user) {
                Inst *image = operand->def;
                if (!image || image->opcode != SpvOpSampledImage || image->block == block ||
                    user->opcode == SpvOpPhi)
                    continue;
                Inst *copy = note_get(image, stamp);
                if (!copy)
                    VEC_PUSH(module->scratch, copied, image);
                if (!copy || copy->block != block) {
                    copy = clone_inst(module, image);
                    inst_insert(block, user, copy);
                    note_set(image, stamp, copy);
                }
                operand_set(operand, ID(copy));
            }
        }
    }
    EACH(Inst, image, copied) {
        if (!image->uses)
            inst_delete(module, image);
    }
}
