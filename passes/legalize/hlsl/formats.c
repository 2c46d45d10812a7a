/* DXC guesses the format of an image that is a local or a parameter, and assigns it descriptors of
 * any format. While the optimizer runs, an OpCopyLogical at each such place keeps the types in
 * agreement. The instructions that use the image then take the descriptor itself. */
#include "passes/legalize/hlsl/hlsl.h"

#include "ir/type.h"

bool inst_is_image_cast(const Inst *inst)
{
    return inst->opcode == SpvOpCopyLogical && inst->type->opcode == SpvOpTypeImage;
}

Inst *build_image_cast(Builder *b, Inst *image, Inst *type)
{
    return build1(b, SpvOpCopyLogical, type, image);
}

Inst *without_image_casts(Inst *value)
{
    while (inst_is_image_cast(value))
        value = inst_arg(value, 0);
    return value;
}

static void cast_operand(Inst *user, uint32_t i, Inst *type)
{
    Inst *value = inst_arg(user, i);
    if (!type || type == value->type || type->opcode != SpvOpTypeImage)
        return;
    Builder b = builder_before(user);
    inst_set_arg(user, i, build_image_cast(&b, value, type));
}

static void cast_operands(Inst *inst)
{
    if (inst->opcode == SpvOpStore) {
        cast_operand(inst, 1, type_pointee(inst_arg(inst, 0)->type));
    } else if (inst->opcode == SpvOpReturnValue) {
        cast_operand(inst, 0, inst->block->function->def.type);
    } else if (inst->opcode == SpvOpCompositeConstruct &&
               (inst->type->contents & CONTAINS_HANDLE)) {
        for (uint32_t i = 0; i < inst->operand_count; i++)
            cast_operand(inst, i, type_element(inst->type, i));
    }
}

void cast_images_of_other_formats(Module *module)
{
    EACH_MODULE_INST(inst, module)
        cast_operands(inst);
}

static bool passes_image_on(const Inst *user)
{
    return user->opcode == SpvOpStore || user->opcode == SpvOpReturnValue ||
           user->opcode == SpvOpFunctionCall ||
           (user->type && (user->type->contents & CONTAINS_HANDLE));
}

bool bypass_image_cast(Inst *cast)
{
    bool changed = false;
    EACH_USE(use, cast) {
        if (!passes_image_on(use->user)) {
            operand_set(use, ID(without_image_casts(cast)));
            changed = true;
        }
    }
    return changed;
}
